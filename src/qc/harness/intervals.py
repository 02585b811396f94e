"""Computes 95% intervals by resampling whole session families, whose prompts are alike."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

RESAMPLES = 1000

Interval = tuple[float, float]


class Resampler:
    """Bootstraps observations by their families.

    The same draws serve every figure, so rows are paired.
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

        None unless two families are among: one alone shows no spread, and would seem certain.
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
