"""Scores whole answers against labelled questions: their hits, their commits, or "none"."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, NamedTuple

from qc.answers.records import CONVERGED, Answer, Hit
from qc.compiler import Compiler
from qc.harness.boards.lookups import Place, read_place
from qc.harness.metrics import share
from qc.harness.tables import Board, Table, percent, shorten

NONE, MODEL = "none", "model"
RIGHT, WRONG, MISSED, LEFT = "right", "wrong", "missed", "left"
_EXPECT = '"expect" is "none", "model", or has lists "first", "all", "within" or "commit"'


class Expected(NamedTuple):
    """Holds what a converged answer must show. An empty part asks for nothing."""

    first: tuple[Place, ...] = ()
    groups: tuple[tuple[Place, ...], ...] = ()
    within: tuple[str, ...] = ()
    commits: tuple[str, ...] = ()


class LabelledQuestion(NamedTuple):
    """Is asked in the `folder` of a tree. `expected` may be `NONE`, or `MODEL` for no answer."""

    ask: str
    expected: Expected | str
    corpus: str = ""
    kind: str = "question"
    context: str | None = None
    folder: str = ""


def _read_expected(given: object) -> Expected | str:
    if given in (NONE, MODEL):
        return str(given)
    known = isinstance(given, dict) and given.keys() <= {"first", "all", "within", "commit"}
    if not isinstance(given, dict) or not known or not given:
        raise ValueError(_EXPECT)
    groups = given.get("all")
    if not all(it and isinstance(it, list) for it in (*given.values(), *(groups or ()))):
        raise ValueError(_EXPECT)
    return Expected(
        tuple(map(read_place, given.get("first", ()))),
        tuple(tuple(map(read_place, group)) for group in groups or ()),
        tuple(map(str, given.get("within", ()))),
        tuple(map(str, given.get("commit", ()))),
    )


def read_question(row: object) -> LabelledQuestion:
    match row:
        case {"ask": str(ask), "expect": expected, **rest} if ask.strip():
            corpus, kind = str(rest.get("corpus") or rest.get("repo") or ""), rest.get("kind")
            context, folder = rest.get("context"), str(rest.get("cwd") or "")
            return LabelledQuestion(
                ask,
                _read_expected(expected),
                corpus,
                str(kind or "question"),
                str(context) if context else None,
                folder,
            )
    raise ValueError('each line needs an "ask" and an "expect", as the first has')


def _lies_in(hit: Hit, places: Sequence[Place]) -> bool:
    return any(
        it.path == hit.path and (not it.lines or it.lines[0] <= (hit.line or 0) <= it.lines[1])
        for it in places
    )


class Outcome(NamedTuple):
    """Holds an answer whose paths are from the top of the tree."""

    question: LabelledQuestion
    answer: Answer

    def _fits(self, expected: Expected) -> bool:
        hits, commits = self.answer.hits, self.answer.commits
        return (
            (not expected.first or any(_lies_in(it, expected.first) for it in hits[:1]))
            and all(any(_lies_in(it, group) for it in hits) for group in expected.groups)
            and (not expected.within or all(it.path in expected.within for it in hits))
            and (
                not expected.commits
                or any(it.hash.startswith(expected.commits) for it in commits[:1])
            )
        )

    @property
    def verdict(self) -> str:
        expected = self.question.expected
        if self.answer.absent:
            return RIGHT if expected == NONE else WRONG
        if self.answer.status != CONVERGED:
            return LEFT if expected == MODEL else MISSED
        return RIGHT if isinstance(expected, Expected) and self._fits(expected) else WRONG


def summarise(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """`solved` is of the questions with an answer, and the others are of the answers given."""
    given = [it for it in outcomes if it.verdict in (RIGHT, WRONG)]
    return {
        "solved": share(it.verdict == RIGHT for it in outcomes if it.question.expected != MODEL),
        "precision": share(it.verdict == RIGHT for it in given),
        "stated": fmean(it.answer.confidence for it in given) if given else None,
    }


@dataclass(frozen=True)
class QuestionsBoard(Board):
    outcomes: Sequence[Outcome]

    def by_kind(self) -> dict[str, list[Outcome]]:
        kinds = sorted({it.question.kind for it in self.outcomes})
        return {kind: [it for it in self.outcomes if it.question.kind == kind] for kind in kinds}

    def _with(self, verdict: str) -> list[dict[str, str]]:
        return [
            {"corpus": question.corpus, "ask": question.ask, "reason": answer.reason}
            for question, answer in (it for it in self.outcomes if it.verdict == verdict)
        ]

    def as_dict(self) -> dict[str, Any]:
        return {
            "rows": len(self.outcomes),
            **summarise(self.outcomes),
            "kinds": {k: {"rows": len(v), **summarise(v)} for k, v in self.by_kind().items()},
            **{verdict: self._with(verdict) for verdict in (WRONG, MISSED)},
        }

    def tables(self) -> list[Table]:
        groups = [*self.by_kind().items(), ("all", self.outcomes)]
        figures = [[k, str(len(v)), *map(percent, summarise(v).values())] for k, v in groups]
        tables = [Table("Questions", ["kind", "rows", *summarise(self.outcomes)], figures)]
        for title, verdict in (("Wrong answers", WRONG), ("Not answered", MISSED)):
            rows = [
                [shorten(it["ask"], 50), shorten(it["reason"], 70)] for it in self._with(verdict)
            ]
            tables.append(Table(f"{title}: {len(rows)}", ["question", "reason"], rows))
        return tables


def from_the_top(question: LabelledQuestion, answer: Answer) -> Outcome:
    paths = (os.path.normpath(os.path.join(question.folder, it.path)) for it in answer.hits)
    hits = tuple(it.replace(path=path) for it, path in zip(answer.hits, paths, strict=True))
    return Outcome(question, answer.replace(hits=hits))


def questions_board(
    questions: Sequence[LabelledQuestion], compiler_in: Callable[[str, str], Compiler]
) -> QuestionsBoard:
    """Puts each question to the compiler of its corpus and folder."""
    answers = (
        compiler_in(it.corpus, it.folder).ask(it.ask, context=it.context) for it in questions
    )
    return QuestionsBoard(list(map(from_the_top, questions, answers)))
