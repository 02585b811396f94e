"""Computes the evaluation's figures: accuracy, coverage, model calls, turns and calibration."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qc.agents.records import Pair

RESAMPLES = 1000

Interval = tuple[float, float]


class Resampler:
    """Bootstraps 95% intervals by whole session families, since a session's prompts are alike.

    Every figure uses the same resamples, so that the rows of a table can be compared.
    """

    def __init__(self, families: Sequence[str], seed: int = 0) -> None:
        names, self._family_of = np.unique(np.array(families, object), return_inverse=True)
        count = len(names)
        generator = np.random.default_rng(abs(seed))
        self._draws = np.empty((RESAMPLES, count), np.float32)
        for draw in self._draws:
            draw[:] = np.bincount(generator.integers(count, size=count), minlength=count)

    def share(self, counted: ArrayLike, among: ArrayLike | None = None) -> Interval | None:
        """Gives the interval of `sum(counted) / sum(among)`, or the mean of `counted`.

        It is None if fewer than two families contribute, since one alone would seem certain.
        """
        among = np.ones(len(self._family_of)) if among is None else among
        if len(np.unique(self._family_of[np.asarray(among, bool)])) < 2:
            return None
        above, below = (
            self._draws @ np.bincount(self._family_of, np.asarray(values, float)).astype(np.float32)
            for values in (counted, among)
        )
        low, high = np.percentile(above[below > 0] / below[below > 0], (2.5, 97.5))
        return float(low), float(high)


@dataclass(frozen=True)
class Score:
    """Reports how well a router did.

    Shares are fractions, and intervals are 95% ones, by resampling session families.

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


class Labels:
    """Holds the labels and costs of the pairs. Answers are given in the pairs' order."""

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


@dataclass(frozen=True)
class Bin:
    """Holds one bin of a reliability diagram: its mean confidence, and the share that was right."""

    low: float
    high: float
    count: int
    stated: float
    observed: float


def calibration(
    confidences: ArrayLike, right: ArrayLike, edges: Sequence[float], weights: ArrayLike = 1
) -> list[Bin]:
    """Gives the non-empty bins of a reliability diagram. Only the last includes its upper edge."""
    columns = np.array(np.broadcast_arrays(confidences, right, weights), float)
    stated, bins = columns[0], []
    for low, high in pairwise(edges):
        if (inside := (low <= stated) & ((stated < high) | (high == edges[-1]))).any():
            means = np.average(columns[:2, inside], axis=1, weights=columns[2, inside])
            bins.append(Bin(low, high, int(inside.sum()), *means.tolist()))
    return bins


def share(flags: Iterable[bool]) -> float | None:
    """Gives the fraction that is true, or None if there are no flags."""
    values = list(flags)
    return float(sum(values) / len(values)) if values else None


def surest(confidences: Sequence[float], coverage: float) -> NDArray[np.bool_]:
    """Marks the most confident share of the answers: at least one, ties to the earliest."""
    order = np.argsort(-np.asarray(confidences), kind="stable")
    chosen = np.zeros(len(order), bool)
    chosen[order[: max(1, round(coverage * len(order)))]] = True
    return chosen
