"""Scores answers against labelled lookups: questions with their expected files and lines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from qc.answer import CONVERGED, Answer
from qc.errors import InputError

# A bug's title is no lookup, so leads are enough for it.
_NEEDS_NO_ANSWER = "issue"


@dataclass(frozen=True)
class Place:
    """`lines` is the first and the last, counted from 1."""

    path: str
    lines: tuple[int, int] | None = None
    secondary: bool = False


@dataclass(frozen=True)
class Lookup:
    """Any one of `expected` is right. With none, the right outcome is no answer."""

    query: str
    expected: tuple[Place, ...]
    corpus: str = ""
    kind: str = "lookup"

    def accepts(self, path: str) -> bool:
        return any(place.path == path for place in self.expected)

    def spans(self, path: str) -> list[tuple[int, int]]:
        return [place.lines for place in self.expected if place.path == path and place.lines]


def _read_place(entry: object) -> Place:
    match entry:
        case {"path": str(path), "lines": [int(first), int(last)], **rest} if 0 < first <= last:
            return Place(path, (first, last), bool(rest.get("secondary")))
        case {"path": str(path), **rest} if rest.get("lines") is None:
            return Place(path, None, bool(rest.get("secondary")))
    raise ValueError('each expected place needs a "path", and "lines" as [first, last] or null')


def _read_lookup(row: object) -> Lookup:
    match row:
        case {"query": str(query), "expected": list(places), **rest} if query.strip():
            corpus, kind = str(rest.get("corpus") or ""), str(rest.get("kind") or "lookup")
            return Lookup(query, tuple(map(_read_place, places)), corpus, kind)
    raise ValueError('each line needs a "query" and a list "expected"')


def read_lookups(path: Path) -> list[Lookup]:
    lookups = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                lookups.append(_read_lookup(json.loads(line)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not lookups:
        raise InputError(f"{path} holds no lookups; write one JSON object a line")
    return lookups


@dataclass(frozen=True)
class Outcome:
    lookup: Lookup
    answer: Answer

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(hit.path for hit in self.answer.hits))

    @property
    def converged(self) -> bool:
        return self.answer.status == CONVERGED

    def hit_within(self, rank: int) -> bool:
        return any(map(self.lookup.accepts, self.files[:rank]))

    @property
    def on_line(self) -> bool | None:
        """None unless the first file is right and its label gives lines."""
        if not self.answer.hits or not (spans := self.lookup.spans(self.answer.hits[0].path)):
            return None
        return any(first <= (self.answer.hits[0].line or 0) <= last for first, last in spans)


def _share(flags: Iterable[bool]) -> float | None:
    values = list(flags)
    return sum(values) / len(values) if values else None


def summarise(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """A figure is None when no row bears on it."""
    answerable = [outcome for outcome in outcomes if outcome.lookup.expected]
    converged = [outcome for outcome in outcomes if outcome.converged]
    return {
        "hit@1": _share(outcome.hit_within(1) for outcome in answerable),
        "hit@5": _share(outcome.hit_within(5) for outcome in answerable),
        "precision": _share(outcome.hit_within(1) for outcome in converged),
        "coverage": _share(o.converged for o in answerable if o.lookup.kind != _NEEDS_NO_ANSWER),
        "line": _share(o.on_line for o in converged if o.on_line is not None),
        "false_answers": _share(o.converged for o in outcomes if not o.lookup.expected),
    }
