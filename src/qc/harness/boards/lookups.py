"""Scores answers against labelled lookups: questions with their expected files and lines."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any, TypeVar

from qc.answers.records import CONVERGED, DEFERRED, Answer
from qc.base.errors import InputError
from qc.compiler import Compiler
from qc.harness.metrics import calibration, share
from qc.harness.tables import Board, Table, percent, shorten

T = TypeVar("T")

# A bug's title is not a lookup, so it does not count against coverage if it is deferred.
_NEEDS_NO_ANSWER = "issue"
_EDGES = (0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 1.0)


@dataclass(frozen=True)
class Place:
    """Names an expected file. `lines` is the first and the last, counted from 1."""

    path: str
    lines: tuple[int, int] | None = None


@dataclass(frozen=True)
class Lookup:
    """Holds a labelled question.

    Any one of `expected` is right. With none, the right outcome is no answer.
    """

    query: str
    expected: tuple[Place, ...]
    corpus: str = ""
    kind: str = "lookup"

    def accepts(self, path: str) -> bool:
        return any(place.path == path for place in self.expected)

    def spans(self, path: str) -> list[tuple[int, int]]:
        return [place.lines for place in self.expected if place.path == path and place.lines]


def read_place(entry: object) -> Place:
    match entry:
        case {"path": str(path), "lines": [int(first), int(last)]} if 0 < first <= last:
            return Place(path, (first, last))
        case {"path": str(path), **rest} if rest.get("lines") is None:
            return Place(path)
    raise ValueError('each expected place needs a "path", and "lines" as [first, last] or null')


def read_lookup(row: object) -> Lookup:
    match row:
        case {"query": str(query), "expected": list(places), **rest} if query.strip():
            corpus, kind = str(rest.get("corpus") or ""), str(rest.get("kind") or "lookup")
            return Lookup(query, tuple(map(read_place, places)), corpus, kind)
    raise ValueError('each line needs a "query" and a list "expected"')


def read_rows(path: Path, read: Callable[[object], T]) -> list[T]:
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                rows.append(read(json.loads(line)))
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    if not rows:
        raise InputError(f"{path} holds no lookups; write one JSON object a line")
    return rows


def read_lookups(path: Path) -> list[Lookup]:
    return read_rows(path, read_lookup)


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
        """Says whether the first hit is within the labelled lines.

        It is None unless the first file is right and its label gives lines.
        """
        if not self.answer.hits or not (spans := self.lookup.spans(self.answer.hits[0].path)):
            return None
        return any(first <= (self.answer.hits[0].line or 0) <= last for first, last in spans)


def summarise(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Computes the figures of a set of outcomes. A figure is None when no row bears on it."""
    answerable = [outcome for outcome in outcomes if outcome.lookup.expected]
    converged = [outcome for outcome in outcomes if outcome.converged]
    return {
        "hit@1": share(outcome.hit_within(1) for outcome in answerable),
        "hit@5": share(outcome.hit_within(5) for outcome in answerable),
        "precision": share(outcome.hit_within(1) for outcome in converged),
        "coverage": share(o.converged for o in answerable if o.lookup.kind != _NEEDS_NO_ANSWER),
        "line": share(o.on_line for o in converged if o.on_line is not None),
        "false_answers": share(o.converged for o in outcomes if not o.lookup.expected),
    }


@dataclass(frozen=True)
class LookupsBoard(Board):
    outcomes: Sequence[Outcome]

    def _by_kind(self) -> dict[str, list[Outcome]]:
        kinds = sorted({outcome.lookup.kind for outcome in self.outcomes})
        return {kind: [o for o in self.outcomes if o.lookup.kind == kind] for kind in kinds}

    def _wrong(self) -> list[dict[str, str]]:
        wrong = (o for o in self.outcomes if o.converged and not o.hit_within(1))
        return [
            {"corpus": o.lookup.corpus, "query": o.lookup.query, "path": o.files[0]} for o in wrong
        ]

    def _calibration(self) -> list[dict[str, float]]:
        """Bins the outcomes that were not deferred.

        A deferred intent's confidence is low by design, however good its first lead is.
        """
        kept = [o for o in self.outcomes if o.answer.status != DEFERRED]
        stated, right = [o.answer.confidence for o in kept], [o.hit_within(1) for o in kept]
        names = ("from", "to", "rows", "stated", "observed")
        return [
            dict(zip(names, astuple(b), strict=True)) for b in calibration(stated, right, _EDGES)
        ]

    def as_dict(self) -> dict[str, Any]:
        return {
            "rows": len(self.outcomes),
            **summarise(self.outcomes),
            "kinds": {k: {"rows": len(v), **summarise(v)} for k, v in self._by_kind().items()},
            "calibration": self._calibration(),
            "wrong": self._wrong(),
        }

    def tables(self) -> list[Table]:
        groups = [*self._by_kind().items(), ("all", self.outcomes)]
        figures = [[k, str(len(v)), *map(percent, summarise(v).values())] for k, v in groups]
        bands = [
            [
                f"{b['from']:g}–{b['to']:g}",
                str(b["rows"]),
                *map(percent, (b["stated"], b["observed"])),
            ]
            for b in self._calibration()
        ]
        wrong = [[shorten(row["query"], 60), row["path"]] for row in self._wrong()]
        return [
            Table("Lookups", ["kind", "rows", *summarise(self.outcomes)], figures),
            Table("Calibration", ["confidence", "rows", "stated", "observed"], bands),
            Table(f"Wrong answers: {len(wrong)}", ["query", "first file"], wrong),
        ]


def lookups_board(lookups: Sequence[Lookup], compilers: dict[str, Compiler]) -> LookupsBoard:
    """Puts each lookup to the compiler of its corpus."""
    return LookupsBoard([Outcome(row, compilers[row.corpus].ask(row.query)) for row in lookups])
