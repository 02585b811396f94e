"""Measures how each passage of a file bears on a prompt."""

from __future__ import annotations

import re
from array import array
from functools import lru_cache
from math import log, log1p

from qc.briefs.files import RankedFile
from qc.briefs.sources import TRAITS, Source
from qc.formats import segment as f
from qc.index.view import Index
from qc.intent.arguments import last_name, stems_of
from qc.intent.context import Context
from qc.retrieve.query import Query

_OF_THE_FILE = (
    "lookup.log_share", "named", "cited", "seen", "is_test", "is_doc", "is_source", "is_config",
    "file_name_share", "asks",
)  # fmt: skip
# What earlier moves have shown: that the section is used there, or that the passage uses them.
LINKS = ("is_used_by_shown", "uses_shown", "section.uses_shown")
FEATURES = (
    *LINKS,
    *TRAITS,
    *_OF_THE_FILE,
    "file.log_share",
    "section.cover", "section.density", "section.best_line", "section.has_symbol", "name.cover",
    "name.share", "name.is_asked", "name.in_last_turn",
    "cover", "loose", "local_cover", "best_line", "density", "pair", "in_comment", "in_string",
    "in_call", "has_symbol", "beside", "cover_of_section",
)  # fmt: skip
_MOST_TERMS = 24
_IDENTIFIER = re.compile(r"\w{4,}")
_LEAST_SHARE = 1e-4


@lru_cache(maxsize=1 << 14)
def name_terms(name: str) -> tuple[bytes, ...]:
    """Lists the stems of a name's parts."""
    return tuple(stem for word in stems_of(name) for stem in word[:-1] or word)


class Covers(dict[int, float]):
    """Gives the weight of a set of the prompt's terms, which is a mask."""

    def __init__(self, weights: list[float]) -> None:
        total = sum(weights) or 1.0
        self._weights = [weight / total for weight in weights]

    def __missing__(self, terms: int) -> float:
        lowest = terms & -terms
        self[terms] = terms and self._weights[lowest.bit_length() - 1] + self[terms ^ lowest]
        return self[terms]


class Wording:
    """Holds what is looked for: the prompt's weightiest terms, its names and the last turn's."""

    def __init__(self, query: Query, context: Context | None) -> None:
        weights = list(query.request.weights)
        present = [at for at, counts in enumerate(query.frequencies) if counts[0]]
        kept = sum(1 << at for at in sorted(present, key=lambda at: -weights[at])[:_MOST_TERMS])
        self.weights = [weight * (kept >> at & 1) for at, weight in enumerate(weights)]
        self.cover = Covers(self.weights)
        self.probes = [probe for probe in query.request.probes if probe[1] & kept]
        self.credits = {stem: credit for stem, credit, _ in reversed(self.probes)}
        self.symbols = sum(1 << at for at, term in enumerate(query.terms) if term.whole)
        given = query.arguments
        self.names = {last_name(name) for name in (*given.symbols, *given.quotes)}
        said = f"{context.prompt} {context.reply}" if context else ""
        self.last_names = set(_IDENTIFIER.findall(said))

    def terms_of(self, name: str) -> tuple[int, float]:
        """Gives the set of terms in a name, and the share of its parts that they are."""
        terms, found, parts = 0, 0, name_terms(name)
        for part in parts:
            if credit := self.credits.get(part):
                terms, found = terms | credit, found + 1
        return terms, found / len(parts) if parts else 0.0


class _Hits:
    """Gathers the sets of terms in a passage, and the most that one line holds."""

    __slots__ = ("best_line", "by_role", "exact", "loose", "pair", "total")

    def __init__(self) -> None:
        self.exact = self.loose = 0
        self.by_role = [0] * (1 << f.ROLE_BITS)
        self.best_line = self.pair = self.total = 0.0


_NO_HITS = _Hits()


class Reading:
    """Holds one file with the prompt's terms found in it. `hits` is by section, then passage."""

    def __init__(self, index: Index, wording: Wording, file: RankedFile, source: Source) -> None:
        self.file, self.source, self._wording = file, source, wording
        self._of_the_file = (*map(file.feature, _OF_THE_FILE), log(file.share + _LEAST_SHARE))
        self.hits: dict[int, dict[int, _Hits]] = {}
        lines: dict[int, int] = {}
        counts = [0] * len(wording.weights)
        for stem, credit, is_loose in wording.probes:
            mentions = index.searcher.lines_with(stem, file.file)
            counts[credit.bit_length() - 1] += 0 if is_loose else len(mentions)
            for line, role in mentions:
                if role != f.IMPORT and (hits := self._hits_at(line)):
                    hits.loose |= credit
                    if not is_loose:
                        hits.by_role[role] |= credit
                        lines[line] = lines.get(line, 0) | credit
        # A term that is all over the file does not tell its passages apart.
        size = len(source.lines) + 1
        self._local = Covers(
            [w * log(1 + size / (n + 1)) ** 2 for w, n in zip(wording.weights, counts, strict=True)]
        )
        cover = wording.cover
        for line, terms in lines.items():
            hits = self._hits_at(line) or _Hits()
            hits.exact |= terms
            hits.total += (weight := cover[terms])
            hits.best_line = max(hits.best_line, weight)
            if neighbours := terms & terms >> 1:
                hits.pair = max(hits.pair, cover[neighbours | neighbours << 1])

    def _hits_at(self, line: int) -> _Hits | None:
        if not (place := self.source.place(line)):
            return None
        passages = self.hits.setdefault(place[0], {})
        return passages.get(place[1]) or passages.setdefault(place[1], _Hits())

    def promise(self, section: int) -> float:
        """Guesses cheaply how well a section will score, so that only the best need be measured."""
        found, terms, best = self.hits.get(section, {}).values(), 0, 0.0
        for hits in found:
            terms, best = terms | hits.loose, max(best, hits.best_line)
        symbol, wording = self.source.sections[section].symbol, self._wording
        named = wording.cover[wording.terms_of(symbol.name)[0]] if symbol else 0.0
        echoed = bool(symbol and symbol.name in wording.last_names)
        return (0.05 + self._local[terms] + best + named + echoed) * self.file.share**0.4

    def terms_in(self, section: int, passage: int) -> int:
        return self.hits.get(section, {}).get(passage, _NO_HITS).exact

    def rows(self, section: int) -> array[float]:
        """Computes `FEATURES` for each passage of a section, with no links."""
        (symbol, passages), wording = self.source.sections[section], self._wording
        found, cover = self.hits.get(section, {}), wording.cover
        terms, total, best = 0, 0.0, 0.0
        for hits in found.values():
            terms, total, best = terms | hits.exact, total + hits.total, max(best, hits.best_line)
        name = symbol.name if symbol else ""
        named, share = wording.terms_of(name)
        shared = (
            *self._of_the_file,
            cover[terms],
            log1p(total / len(passages)),
            best,
            cover[terms & wording.symbols],
            cover[named],
            share,
            name in wording.names,
            name in wording.last_names,
        )
        values: list[float] = []
        for at, passage in enumerate(passages):
            hits = found.get(at, _NO_HITS)
            beside = found.get(at - 1, _NO_HITS).exact | found.get(at + 1, _NO_HITS).exact
            values += (
                *_UNLINKED,
                *passage.traits,
                *shared,
                cover[hits.exact],
                cover[hits.loose],
                self._local[hits.exact],
                hits.best_line,
                log1p(hits.total),
                hits.pair,
                cover[hits.by_role[f.COMMENT]],
                cover[hits.by_role[f.STRING]],
                cover[hits.by_role[f.CALL]],
                cover[hits.exact & wording.symbols],
                cover[beside],
                cover[hits.exact] / (cover[terms] or 1),
            )
        return array("f", values)


_UNLINKED = (0.0,) * len(LINKS)
