"""Fits the decision to send a code brief."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from qc.briefs.code import decision
from qc.kernels.models.network import Network, sigmoid
from training.briefs.examples import Situation
from training.listwise import Options, fit_classifier, scores_of

SPEAK = Options(hidden=8, seeds=(0, 1, 2, 3, 4), epochs=12, batch=64, rate=0.005, decay=1.0)


def briefed(known: Sequence[Situation], speak: Network) -> list[Situation]:
    """Keeps the prompts that the decision would send a brief for."""
    chances = map(sigmoid, scores_of(speak, [it.row for it in known]).tolist())
    return [it for it, chance in zip(known, chances, strict=True) if chance >= it.least_chance]


def fit_speak(known: Sequence[Situation], without: Sequence[str] = ()) -> Network:
    """Fits the decision on the prompts whose work is not hidden in a subagent."""
    names = [name for name in decision.FEATURES if name not in without]
    known = [it for it in known if not it.opening.is_delegated]
    rows = np.array([it.row for it in known])[:, [*map(decision.FEATURES.index, names)]]
    return fit_classifier(names, rows, [it.is_hit for it in known], SPEAK).over(decision.FEATURES)
