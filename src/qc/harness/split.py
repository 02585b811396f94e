"""Makes folds in which training and test never share a session family."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence

from qc.base.errors import InputError
from qc.history.records import Pair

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
