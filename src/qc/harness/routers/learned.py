"""Uses the op model as a router: the code that ships, without the built-in prior."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.base.ops import OP_KINDS
from qc.harness.routers.base import SHOWN_OPS, Explanation, Router
from qc.history.predict.fit import examples_of
from qc.history.predict.training import fit_op_model
from qc.kernels.models.linear import log_softmax


@dataclass(frozen=True)
class Ranking:
    """Holds all ops, best first, and the probability of the first."""

    ops: list[str]
    confidence: float


class LearnedRouter(Router):
    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.op_model = fit_op_model(pairs)

    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        op, confidence = self.op_model.route(intent, context)[0]
        return op if confidence >= self.op_model.threshold else None

    def explain(self, intent: str, context: Context | None = None) -> Explanation:
        best = self.op_model.route(intent, context)[:SHOWN_OPS]
        shares = ", ".join(f"{op} {share:.0%}" for op, share in best)
        pulled = "words, shape, previous turn" if context else "words, shape"
        return Explanation(pulled, f"{shares}; defers below {self.op_model.threshold:.0%}")

    def rank_pairs(self, pairs: Sequence[Pair]) -> list[Ranking]:
        """Does the work of `OpModel.route` for a batch."""
        columns, ordered = examples_of(pairs).ranking(self.op_model.matrix, len(OP_KINDS))
        confidences = np.exp(log_softmax(ordered * np.float32(self.op_model.sharpness))[:, 0])
        return [
            Ranking([OP_KINDS[column] for column in row], confidence)
            for row, confidence in zip(columns.tolist(), confidences.tolist(), strict=True)
        ]

    def route_pairs(self, pairs: Sequence[Pair]) -> list[str | None]:
        return [
            ranking.ops[0] if ranking.confidence >= self.op_model.threshold else None
            for ranking in self.rank_pairs(pairs)
        ]


def _without_previous_turn(pairs: Sequence[Pair]) -> list[Pair]:
    return [replace(p, previous_intent="", previous_reply="", previous_ops=()) for p in pairs]


class PromptOnlyRouter(Router):
    """Fits and asks the learned router on the prompt alone, which is all that the others see."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._learned = LearnedRouter(_without_previous_turn(pairs))

    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        return self._learned(intent)

    def explain(self, intent: str, context: Context | None = None) -> Explanation:
        return self._learned.explain(intent)

    def route_pairs(self, pairs: Sequence[Pair]) -> list[str | None]:
        return self._learned.route_pairs(_without_previous_turn(pairs))
