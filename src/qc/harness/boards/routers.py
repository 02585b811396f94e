"""Scores every way of routing, on the same folds."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from qc.harness.folds import Folds
from qc.harness.metrics import Interval, Score, surest
from qc.harness.routers import EMBEDDING, LEARNED, ROUTERS, VERB_ARITY
from qc.harness.routers.base import Router
from qc.harness.routers.embedding import EmbeddingUnavailableError, Encoder
from qc.harness.routers.learned import LearnedRouter
from qc.harness.routers.nearest import EmbeddingRouter
from qc.harness.tables import Board, Table, percent, span

TENTHS = [tenth / 10 for tenth in range(1, 11)]

_CONTRACT_FIELDS = ("accuracy", "coverage", "model_calls", "turns", "seconds")


@dataclass(frozen=True)
class Unavailable:
    name: str
    reason: str


@dataclass(frozen=True)
class CurvePoint:
    """Scores the learned router on its surest intents. `stated` is its mean confidence there."""

    coverage: float
    accuracy: float
    interval: Interval | None
    stated: float


@dataclass(frozen=True)
class RoutersBoard(Board):
    """Holds each router's score. `matched` is the learned router at the coverage of verb-arity.

    In a wider report, `among` counts all of its prompts.
    """

    pairs: int
    sessions: int
    folds: int
    real_turns: int
    rows: Sequence[Score | Unavailable]
    curve: Sequence[CurvePoint]
    matched: CurvePoint
    among: int | None = None

    def scores(self) -> dict[str, Score]:
        return {row.name: row for row in self.rows if isinstance(row, Score)}

    def _row_as_dict(self, row: Score | Unavailable) -> dict[str, Any]:
        if isinstance(row, Unavailable):
            return {"name": row.name, **dict.fromkeys(_CONTRACT_FIELDS), "note": row.reason}
        if row.name != LEARNED:
            return asdict(row)
        return asdict(row) | {
            "accuracy_at": {str(point.coverage): point.accuracy for point in self.curve},
            "curve": [asdict(point) for point in self.curve],
            "at_verb_arity_coverage": asdict(self.matched),
        }

    def as_dict(self) -> dict[str, Any]:
        return {
            "pairs": self.pairs,
            "sessions": self.sessions,
            "folds": self.folds,
            "real_turns": self.real_turns,
            "routers": [self._row_as_dict(row) for row in self.rows],
        }

    def _scope(self) -> str:
        if self.among:
            return f"The {self.pairs / self.among:.0%} of the prompts that led to a call"
        return f"{self.pairs:,} prompts in {self.sessions:,} sessions"

    def in_short(self) -> Table:
        rows = [_cells(score, self.pairs)[:4] for score in self.scores().values()]
        title = f"Routers. {self._scope()}, each predicted from other sessions"
        return Table(title, ("router", "accuracy", "95%", "coverage"), rows)

    def tables(self) -> list[Table]:
        header = ["router", "accuracy", "95%", "coverage", "95%", "model calls", "turns"]
        header += ["honest turns", "µs each"]
        rows = [
            _cells(row, self.pairs) if isinstance(row, Score) else (row.name, *"-" * 8)
            for row in self.rows
        ]
        took = "" if self.among else f" They really took {self.real_turns:,} model turns."
        notes = [
            f"{self._scope()}, {self.folds} folds.{took} Turns count a routed prompt as 1, and "
            "honest turns add the real ones when the op was wrong. Neither is a saving: the right "
            f"op is not yet an answer. Only {LEARNED} sees the previous turn.",
            *(f"{row.name}: {row.reason}" for row in self.rows if isinstance(row, Unavailable)),
        ]
        curve = [
            (
                f"{point.coverage:.0%}",
                percent(point.accuracy),
                span(point.interval),
                percent(point.stated),
            )
            for point in self.curve
        ]
        comparison = (
            f"At the coverage of {VERB_ARITY} ({percent(self.matched.coverage)}), {LEARNED} is "
            f"{percent(self.matched.accuracy)} right against "
            f"{percent(self.scores()[VERB_ARITY].accuracy)}."
        )
        return [
            Table("Routers", header, rows, notes),
            Table(
                "The learned router on its surest prompts",
                ("coverage", "accuracy", "95%", "stated confidence"),
                curve,
                [comparison],
            ),
        ]


def _cells(score: Score, pairs: int) -> tuple[str, ...]:
    counts = (score.model_calls, score.turns, score.honest_turns, score.seconds / pairs * 1e6)
    return (
        score.name,
        percent(score.accuracy),
        span(score.accuracy_interval),
        percent(score.coverage),
        span(score.coverage_interval),
        *(f"{count:,.0f}" for count in counts),
    )


def _score(folds: Folds, name: str, make_encoder: Callable[[], Encoder]) -> Score | Unavailable:
    trainer, encoding_seconds = ROUTERS[name], 0.0
    if name == EMBEDDING:
        try:
            encoder = make_encoder()
        except EmbeddingUnavailableError as error:
            return Unavailable(name, str(error))
        # All folds share the vectors, but embedding an intent is part of routing it.
        start = time.perf_counter()
        encoder.encode([pair.intent for pair in folds.pairs])
        encoding_seconds = time.perf_counter() - start
        trainer = partial(EmbeddingRouter, encoder=encoder)
    routers: Sequence[Router] = folds.learned if name == LEARNED else folds.train(trainer)
    answers, seconds = folds.test(routers, lambda router, pairs: router.route_pairs(pairs))
    return folds.truth.score(name, answers, seconds + encoding_seconds)


def routers_board(
    folds: Folds,
    make_encoder: Callable[[], Encoder] = Encoder,
    names: Sequence[str] = tuple(ROUTERS),
    progress: Callable[[str], None] = lambda text: None,
) -> RoutersBoard:
    """Scores the routers in `names`, which must hold verb-arity and the learned one."""
    rows = {}
    for number, name in enumerate(names, 1):
        progress(f"scoring router {number} of {len(names)}")
        rows[name] = _score(folds, name, make_encoder)
    rankings, _ = folds.test(folds.learned, LearnedRouter.rank_pairs)
    right = folds.truth.right([ranking.ops[0] for ranking in rankings])
    confidences = [ranking.confidence for ranking in rankings]

    def point(coverage: float) -> CurvePoint:
        chosen = surest(confidences, coverage)
        interval = folds.truth.resampler.share(right & chosen, chosen)
        stated = np.mean(confidences, where=chosen)
        return CurvePoint(coverage, float(right[chosen].mean()), interval, float(stated))

    verb_arity = rows[VERB_ARITY]
    assert isinstance(verb_arity, Score)
    return RoutersBoard(
        pairs=len(folds.pairs),
        sessions=len({pair.family for pair in folds.pairs}),
        folds=folds.count,
        real_turns=int(folds.truth.turns.sum()),
        rows=list(rows.values()),
        curve=[point(coverage) for coverage in TENTHS],
        matched=point(verb_arity.coverage),
    )
