"""What a router's answers come to: accuracy, coverage, model calls and turns."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qc.harness.intervals import Interval, Resampler
from qc.history.records import Pair


@dataclass(frozen=True)
class Score:
    """Shares are fractions, and intervals are 95% ones, by resampling session families.

    `accuracy` is of the intents routed, so None if there are none. `model_calls` counts those
    deferred. In `turns` a routed intent costs 1 and a deferred one its real model turns; in
    `honest_turns` a wrong route costs both. `seconds` is the time to route, training aside.
    """

    name: str
    accuracy: float | None
    coverage: float
    model_calls: int
    turns: int
    honest_turns: int
    seconds: float
    accuracy_interval: Interval | None
    coverage_interval: Interval | None


class Truth:
    """The labels and costs of the pairs. Answers are given in the pairs' order."""

    def __init__(self, pairs: Sequence[Pair], seed: int) -> None:
        self.ops = np.array([pair.op for pair in pairs], object)
        self.turns = np.array([pair.turns for pair in pairs])
        self.resampler = Resampler([pair.family for pair in pairs], seed)

    def right(self, answers: Sequence[str | None]) -> NDArray[np.bool_]:
        return np.asarray(self.ops == np.array(answers, object))

    def score(self, name: str, answers: Sequence[str | None], seconds: float) -> Score:
        routed, right = np.array([op is not None for op in answers]), self.right(answers)
        return Score(
            name=name,
            accuracy=float(right.sum() / routed.sum()) if routed.any() else None,
            coverage=float(routed.mean()),
            model_calls=int((~routed).sum()),
            turns=int(routed.sum() + self.turns[~routed].sum()),
            honest_turns=int(routed.sum() + self.turns[~right].sum()),
            seconds=seconds,
            accuracy_interval=self.resampler.share(right, routed),
            coverage_interval=self.resampler.share(routed),
        )


def surest(confidences: Sequence[float], coverage: float) -> NDArray[np.bool_]:
    """Marks the most confident share of the answers: at least one, ties to the earliest."""
    order = np.argsort(-np.asarray(confidences), kind="stable")
    chosen = np.zeros(len(order), bool)
    chosen[order[: max(1, round(coverage * len(order)))]] = True
    return chosen
