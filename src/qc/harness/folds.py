"""Cross-validates by session family (a session and its forks), so no prompt leaks into its test."""

from __future__ import annotations

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from qc.agents.records import Pair
from qc.base.errors import InputError
from qc.harness.metrics import Labels
from qc.harness.routers.learned import LearnedRouter

Model = TypeVar("Model")
Result = TypeVar("Result")
DEFAULT_FOLDS = 5


class TooFewSessionsError(InputError):
    """Says that the history has too few sessions to be split."""


def fold_numbers(pairs: Sequence[Pair], folds: int = DEFAULT_FOLDS, seed: int = 0) -> list[int]:
    """Gives the fold in which each pair is tested.

    Folds are about equal, whatever the pairs' order.
    """
    if folds < 2:
        raise InputError(f"a split needs at least 2 folds, not {folds}")
    sizes = Counter(pair.family for pair in pairs)
    if len(sizes) < folds:
        raise TooFewSessionsError(
            f"too few sessions to score: {folds} with tool calls are needed, one for each fold, "
            f"and there are {len(sizes)} (a session's resumes and forks count as one). "
            f"Run `qc mine` after {folds - len(sizes)} more"
        )
    families = sorted(sizes)
    random.Random(seed).shuffle(families)
    loads, fold_of = [0] * folds, {}
    for family in families:
        fold_of[family] = lightest = loads.index(min(loads))
        loads[lightest] += sizes[family]
    return [fold_of[pair.family] for pair in pairs]


def split(
    pairs: Sequence[Pair], folds: int = DEFAULT_FOLDS, seed: int = 0
) -> list[tuple[list[Pair], list[Pair]]]:
    """Gives `(training, test)` for each fold. Every pair is tested exactly once."""
    numbered = list(zip(fold_numbers(pairs, folds, seed), pairs, strict=True))
    return [
        ([p for n, p in numbered if n != fold], [p for n, p in numbered if n == fold])
        for fold in range(folds)
    ]


class Folds:
    """Trains and tests on each fold of a split.

    `pairs` lists the test sets one after another, and every result follows that order.
    """

    def __init__(self, pairs: Sequence[Pair], count: int = DEFAULT_FOLDS, seed: int = 0) -> None:
        self._folds = split(pairs, count, seed)
        self.count = count
        self.pairs = [pair for _, test in self._folds for pair in test]
        self.truth = Labels(self.pairs, seed)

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
