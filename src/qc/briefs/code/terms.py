"""Weighs what a prompt asks about: its terms, the names in it, and those of the last turn."""

from __future__ import annotations

import re
from functools import lru_cache

from qc.answers.question.arguments import last_name, stems_of
from qc.answers.retrieve.query import Query
from qc.base.english.context import Context

_MOST_TERMS = 24
# No few lines hold all the terms of a long prompt, so this many of the weightiest count as all.
_FULL_COVER = 4
_IDENTIFIER = re.compile(r"\b\w*(?:[a-z][A-Z]|[a-z]_)\w+|(?<=`)\w+")


@lru_cache(maxsize=1 << 14)
def _parts(name: str) -> tuple[bytes, ...]:
    return tuple(stem for word in stems_of(name) for stem in word[:-1] or word)


class Covers(dict[int, float]):
    """Gives the weight of a set of the prompt's terms, which is a mask."""

    def __init__(self, weights: list[float]) -> None:
        full = sum(sorted(weights)[-_FULL_COVER:]) or 1.0
        self._weights = [weight / full for weight in weights]

    def __missing__(self, terms: int) -> float:
        lowest = terms & -terms
        self[terms] = terms and self._weights[lowest.bit_length() - 1] + self[terms ^ lowest]
        return self[terms]


class Terms:
    """Holds the prompt's weightiest terms. Each of `probes` is a stem and the set it stands for."""

    def __init__(self, query: Query, context: Context | None) -> None:
        self.request, weights = query.request, query.request.weights
        present = [at for at, counts in enumerate(query.frequencies) if counts[0]]
        kept = sum(1 << at for at in sorted(present, key=lambda at: -weights[at])[:_MOST_TERMS])
        self.weights = [weight * (kept >> at & 1) for at, weight in enumerate(weights)]
        self.cover = Covers(self.weights)
        probes = [probe for probe in query.request.probes if probe[1] & kept]
        self.probes = [(stem, credit) for stem, credit, is_loose in probes if not is_loose]
        self._credits = {stem: credit for stem, credit, _ in reversed(probes)}
        self.symbols = sum(1 << at for at, term in enumerate(query.terms) if term.whole)
        given = query.arguments
        self.names = {last_name(name) for name in (*given.symbols, *given.quotes)} - {""}
        said = f"{context.prompt[:2000]} {context.reply[-2000:]}" if context else ""
        self.last_names = set(_IDENTIFIER.findall(said))

    def in_name(self, name: str) -> tuple[int, float]:
        """Gives the set of terms in a name, synonyms included, and the share of it they make."""
        terms, found, parts = 0, 0, _parts(name)
        for part in parts:
            if credit := self._credits.get(part):
                terms, found = terms | credit, found + 1
        return terms, found / len(parts) if parts else 0.0
