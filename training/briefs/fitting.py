"""Fits the three networks of code briefs."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatch
from typing import cast

import numpy as np

from qc.briefs import decision, files, signals
from qc.models.network import Network
from training.briefs.examples import Graded, Outcome
from training.leads.examples import Flags
from training.leads.fitting import UNUSED
from training.listwise import Options, Query, fit_classifier, fit_ranker

FILES = Options(hidden=16, seeds=(0, 1), epochs=4, rate=0.005, decay=0.7, batch=48)
PASSAGES = Options(
    hidden=16, seeds=(0, 1), epochs=6, rate=0.005, decay=0.5, signs=dict.fromkeys(signals.LINKS, 1)
)
SPEAK = Options(hidden=8, seeds=(0, 1, 2), epochs=12, batch=64, rate=0.005, decay=1.0)
# Questions are fewer than tasks, and theirs are the briefs that are mostly sent.
_QUESTION_WEIGHT = 2.0


def _queries(examples: Sequence[Graded], columns: list[int]) -> list[Query]:
    # The ranker takes a grade from 0 to 1 wherever it takes a flag.
    return [
        Query(it.rows[:, columns], cast("Flags", it.grades), _QUESTION_WEIGHT if it.asks else 1)
        for it in examples
        if it.grades.any()
    ]


def fit_files(examples: Sequence[Graded]) -> Network:
    names = [name for name in files.FEATURES if not any(fnmatch(name, p) for p in UNUSED)]
    queries = _queries(examples, [files.FEATURES.index(name) for name in names])
    return fit_ranker(names, queries, FILES, any_of=0.5, noise=0.05).over(files.FEATURES)


def fit_passages(examples: Sequence[Graded]) -> Network:
    queries = _queries(examples, list(range(len(signals.FEATURES))))
    return fit_ranker(signals.FEATURES, queries, PASSAGES, any_of=0.0)


def fit_speak(outcomes: Sequence[Outcome], without: Sequence[str] = ()) -> Network:
    """Fits the decision on the prompts whose work is visible, and that have code to show."""
    names = [name for name in decision.FEATURES if name not in without]
    known = [it for it in outcomes if it.size and not it.opening.is_delegated]
    rows = np.array([it.situation for it in known])[:, [*map(decision.FEATURES.index, names)]]
    return fit_classifier(names, rows, [it.is_used for it in known], SPEAK).over(decision.FEATURES)
