"""The op model as a router: the code that ships, without the built-in prior."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from qc import kernels
from qc.base.ops import OP_KINDS
from qc.harness.routers.base import SHOWN_OPS, Explanation, Router
from qc.history.records import Pair
from qc.intent.context import Context
from qc.models.linear import log_softmax
from qc.op_model.fit import examples_of
from qc.op_model.training import fit_op_model


@dataclass(frozen=True)
class Ranking:
    """All ops, best first, and the probability of the first."""

    ops: list[str]
    confidence: float


class LearnedRouter(Router):
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.graph = fit_op_model(pairs)

    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        op, confidence = self.graph.route(intent, context)[0]
        return op if confidence >= self.graph.threshold else None

    def explain(self, intent: str, context: Context | None = None) -> Explanation:
        best = self.graph.route(intent, context)[:SHOWN_OPS]
        shares = ", ".join(f"{op} {share:.0%}" for op, share in best)
        pulled = "words, shape, previous turn" if context else "words, shape"
        return Explanation(pulled, f"{shares}; defers below {self.graph.threshold:.0%}")

    def rank_pairs(self, pairs: Sequence[Pair]) -> list[Ranking]:
        """`OpModel.route` for a batch."""
        scores = examples_of(pairs).scores(self.graph.matrix)
        columns, ordered = kernels.get().top_k_batch(scores, len(OP_KINDS))
        confidences = np.exp(log_softmax(ordered * np.float32(self.graph.sharpness))[:, 0])
        return [
            Ranking([OP_KINDS[column] for column in row], confidence)
            for row, confidence in zip(columns.tolist(), confidences.tolist(), strict=True)
        ]

    def route_pairs(self, pairs: Sequence[Pair]) -> list[str | None]:
        return [
            ranking.ops[0] if ranking.confidence >= self.graph.threshold else None
            for ranking in self.rank_pairs(pairs)
        ]
