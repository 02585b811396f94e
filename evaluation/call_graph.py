"""Compares callers, callees and importers with what four compilers say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from statistics import mean
from typing import Any

from evaluation import DATA
from evaluation.tables import table_of
from qc.answers.records import CONVERGED, Answer
from qc.compiler import Compiler
from qc.harness.tables import Table
from training.sources import read_rows
from training.workspace import Workspace

Place = tuple[str, int]
Scores = dict[str, float | None]


def _errors(offered: set[Place], right: set[Place], unknown: set[Place]) -> tuple[int, int]:
    """Counts the wrong and the missed places. A call over two lines may be given by either."""
    wrong, missed, spare = offered - right - unknown, right - offered, unknown - offered
    for unmatched in missed, spare:
        for path, line in sorted(wrong):
            if beside := unmatched & {(path, line - 1), (path, line + 1)}:
                unmatched.remove(min(beside))
                wrong.remove((path, line))
    return len(wrong), len(missed)


def _scores(row: Mapping[str, Any], answer: Answer) -> Scores:
    def places(pairs: Iterable[Sequence[Any]]) -> set[Place]:
        return {(path, 0 if row["kind"] == "importers" else line or 0) for path, line in pairs}

    right, unknown = places(row["sites"]), places(row["unknown"])
    claimed = [it for it in answer.hits if it.certain and answer.status == CONVERGED]
    wrong, missed = _errors(places((it.path, it.line) for it in claimed), right, unknown)
    _, unseen = _errors(places((it.path, it.line) for it in answer.hits), right, unknown)
    found = len(right) - missed
    return {
        "precision": found / (found + wrong) if found or wrong else None,
        "recall": found / len(right) if right else None,
        "recall_with_uncertain": 1 - unseen / len(right) if right else None,
        "exact": float(not wrong and not missed),
        "false_none": float(answer.absent) if right else None,
    }


def _means(rows: Sequence[Scores]) -> Scores:
    columns = {name: [it for row in rows if (it := row[name]) is not None] for name in rows[0]}
    return {"rows": len(rows)} | {name: mean(it) if it else None for name, it in columns.items()}


def call_graph(workspace: Workspace) -> Iterator[Table]:
    compiler = cache(lambda repository, commit: Compiler(workspace.tree(repository, commit)))
    kinds, languages = defaultdict(list), defaultdict(list)
    for row in read_rows(DATA / "call_graph.jsonl"):
        scores = _scores(row, compiler(row["repo"], row["commit"]).ask(row["ask"], all=True))
        kinds[row["kind"]].append(scores)
        languages[row["language"]].append(scores)
    every = [it for rows in kinds.values() for it in rows]
    groups = {"all": every, **dict(sorted(kinds.items())), **dict(sorted(languages.items()))}
    yield table_of("The call graph", "", {name: _means(rows) for name, rows in groups.items()})
