"""Compares a classifier, both dispatchers and `qc ask`, on the op and the files that they pick."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from qc.answers.records import CONVERGED, DEFERRED, STALLED
from qc.base import ops
from qc.base.errors import InputError, QcError
from qc.harness.boards.contenders import KERNEL, Case, VerifyOptions, run_project
from qc.harness.folds import Folds
from qc.harness.metrics import Interval, Resampler, share
from qc.harness.replay import Trial
from qc.harness.routers import ROUTERS, VERB_ARITY
from qc.harness.tables import Board, Table, percent, span

LABELS = (ops.READ_FILE, ops.SEARCH_TEXT, ops.FIND_FILE)
TOP_FILES = 5
FOLDER_GONE, OUT_OF_TIME = "the project's folder is gone", "out of time"


@dataclass(frozen=True)
class VerifyRow:
    """Holds one method's scores.

    For the op, `accuracy` is over the prompts that it answered, and `correct` over all. For files,
    only prompts count whose agent opened a file that the tree has: `hit_at_1` and `hit_at_5` are
    over all of those, and `precision` is hit@1 over those answered. A classifier picks no files.
    `seconds` is the mean for a prompt.
    """

    name: str
    accuracy: float | None
    coverage: float
    correct: float
    correct_interval: Interval | None
    hit_at_1: float | None
    hit_at_5: float | None
    hit_at_5_interval: Interval | None
    precision: float | None
    seconds: float


@dataclass(frozen=True)
class VerifyBoard(Board):
    """Holds each contender's row.

    `with_files` of the `pairs` are scored by result. `skipped` counts the others by reason.
    """

    pairs: int
    with_files: int
    labels: dict[str, int]
    skipped: dict[str, int]
    verify: Sequence[VerifyRow]
    kernel: dict[str, float]

    def _by_label(self) -> Table:
        header = ["contender", "accuracy", "coverage", "correct of all", "95%", "ms each"]
        rows = [
            [
                row.name,
                *map(percent, (row.accuracy, row.coverage, row.correct)),
                span(row.correct_interval),
                f"{row.seconds * 1000:.1f}",
            ]
            for row in self.verify
        ]
        op, count = max(self.labels.items(), key=lambda entry: entry[1])
        ends = ", ".join(f"{self.kernel[end]:,} {end}" for end in (CONVERGED, STALLED, DEFERRED))
        notes = [
            f"Always answering {op} would be right on {percent(count / self.pairs)}. The kernel "
            f"commits only when it converges: {ends}, in {self.kernel['mean_steps']:.1f} steps on "
            "average. Its op is the most frequent among its steps.",
            *(f"Left out: {count:,} ({reason})." for reason, count in self.skipped.items()),
        ]
        return Table(f"By op label, on {self.pairs:,} held-out prompts", header, rows, notes)

    def _by_result(self) -> Table:
        header = ["contender", "hit@1", f"hit@{TOP_FILES}", "95%", "hit@1 when committed"]
        rows = [
            [
                row.name,
                *map(percent, (row.hit_at_1, row.hit_at_5)),
                span(row.hit_at_5_interval),
                percent(row.precision),
            ]
            for row in self.verify
            if row.hit_at_1 is not None
        ]
        note = (
            "A hit is a file that the agent went on to open. The kernel returns its best files "
            "whether or not it converges. It runs without history, but with its built-in weights."
        )
        title = f"By result, on the {self.with_files:,} that led to a file in the tree"
        return Table(title, header, rows, [note])

    def tables(self) -> list[Table]:
        return [self._by_label(), self._by_result()]


def _row(name: str, trials: Sequence[Trial], resampler: Resampler) -> VerifyRow:
    replies = [trial.predictions[name] for trial in trials]
    committed = np.array([reply.op is not None for reply in replies])
    right = np.array([trial.predictions[name].op == trial.pair.op for trial in trials])
    judged = np.array([bool(trial.opened) and name != VERB_ARITY for trial in trials])
    first, among_top = (np.array([t.hit(name, depth) for t in trials]) for depth in (1, TOP_FILES))
    return VerifyRow(
        name=name,
        accuracy=share(right[committed]),
        coverage=float(committed.mean()),
        correct=float(right.mean()),
        correct_interval=resampler.share(right),
        hit_at_1=share(first[judged]),
        hit_at_5=share(among_top[judged]),
        hit_at_5_interval=resampler.share(among_top, judged),
        precision=share(first[judged & committed]),
        seconds=float(np.mean([reply.seconds for reply in replies])),
    )


def held_out_cases(folds: Folds, skipped: Counter[str]) -> dict[str, list[Case]]:
    """Groups the held-out cases by project, for those whose folder is still there."""
    models = list(zip(folds.train(ROUTERS[VERB_ARITY]), folds.learned, strict=True))
    cases, _ = folds.test(models, lambda m, pairs: (Case(p, m[0], m[1].op_model) for p in pairs))
    by_project: dict[str, list[Case]] = {}
    for case in cases:
        if case.pair.op not in LABELS or not case.pair.intent.strip():
            continue
        if os.path.isdir(case.pair.project):
            by_project.setdefault(case.pair.project, []).append(case)
        else:
            skipped[FOLDER_GONE] += 1
    return by_project


def verify_board(
    folds: Folds,
    rules: VerifyOptions,
    *,
    remedies: Mapping[str, str],
    seed: int = 0,
    seconds: float = float("inf"),
    report: Callable[[int, int], None] = lambda done, total: None,
) -> VerifyBoard:
    """Scores every contender on the held-out prompts, and begins none after `seconds`.

    `report` is told how many are done after each. `remedies` holds the caller's advice for each
    reason why a prompt may be skipped.
    """
    skipped, trials = Counter[str](), list[Trial]()
    by_project = held_out_cases(folds, skipped)
    total, end = sum(map(len, by_project.values())), time.monotonic() + seconds
    for project, cases in by_project.items():
        done, reason = len(trials), "older than the project's first commit"
        try:
            with closing(run_project(project, cases, rules)) as running:
                while time.monotonic() < end and (trial := next(running, None)):
                    trials.append(trial)
                    report(len(trials), total)
            reason = reason if time.monotonic() < end else OUT_OF_TIME
        except QcError as error:
            reason = str(error)
        skipped += Counter({reason: len(cases) - (len(trials) - done)})
    skipped = Counter({why + remedies.get(why, ""): count for why, count in skipped.items()})
    if not trials:
        why = "; ".join(f"{count:,}: {reason}" for reason, count in skipped.items())
        raise InputError(
            f"no prompt labelled {', '.join(LABELS)} could be run ({why or 'there is none yet'})"
        )

    resampler = Resampler([trial.pair.family for trial in trials], seed)
    kernel = [trial.predictions[KERNEL] for trial in trials]
    ends = {end: sum(r.status == end for r in kernel) for end in (CONVERGED, STALLED, DEFERRED)}
    return VerifyBoard(
        pairs=len(trials),
        with_files=sum(bool(trial.opened) for trial in trials),
        labels={op: sum(trial.pair.op == op for trial in trials) for op in LABELS},
        skipped=dict(skipped),
        verify=[_row(name, trials, resampler) for name in trials[0].predictions],
        kernel={**ends, "mean_steps": float(np.mean([reply.steps for reply in kernel]))},
    )
