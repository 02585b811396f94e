"""Runs routers over a split, so that each pair is answered by one that never saw its family."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from qc.harness.metrics import Truth
from qc.harness.routers.learned import LearnedRouter
from qc.harness.split import DEFAULT_FOLDS, split
from qc.history.records import Pair

Model = TypeVar("Model")
Result = TypeVar("Result")


class Folds:
    """Trains and tests on each fold of a split.

    `pairs` lists the test sets one after another, and every result follows that order.
    """

    def __init__(self, pairs: Sequence[Pair], count: int = DEFAULT_FOLDS, seed: int = 0) -> None:
        self._folds = split(pairs, count, seed)
        self.count = count
        self.pairs = [pair for _, test in self._folds for pair in test]
        self.truth = Truth(self.pairs, seed)

    def train(self, trainer: Callable[[Sequence[Pair]], Model]) -> list[Model]:
        return [trainer(training) for training, _ in self._folds]

    def test(
        self, models: Sequence[Model], apply: Callable[[Model, Sequence[Pair]], Iterable[Result]]
    ) -> tuple[list[Result], float]:
        """Applies each model to its test set, and gives the results and the seconds taken."""
        start, results = time.perf_counter(), list[Result]()
        for model, (_, test) in zip(models, self._folds, strict=True):
            results += apply(model, test)
        return results, time.perf_counter() - start

    @cached_property
    def learned(self) -> list[LearnedRouter]:
        """Fits the learned router for each fold, once, since several boards use it."""
        return self.train(LearnedRouter)
