"""Fits the decision to send a map, and the ranker of its symbols."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from qc.briefs.code import decision, symbols
from qc.kernels.models.network import Network, sigmoid
from training.briefs.examples import Situation
from training.listwise import Options, fit_classifier, fit_ranker, scores_of

SPEAK = Options(hidden=8, seeds=(0, 1, 2, 3, 4), epochs=12, batch=64, rate=0.005, decay=1.0)
# A few hundred prompts have an edit in a candidate, which is too few for a hidden layer.
SYMBOLS = Options(hidden=0, seeds=(0,), epochs=30)


def briefed(known: Sequence[Situation], speak: Network) -> list[tuple[Situation, float]]:
    """Keeps the prompts that the decision would send a map for, each with its chance."""
    chances = map(sigmoid, scores_of(speak, [it.row for it in known]).tolist())
    both = zip(known, chances, strict=True)
    return [(it, chance) for it, chance in both if chance >= it.least_chance]


def fit_speak(known: Sequence[Situation], without: Sequence[str] = ()) -> Network:
    """Fits the decision on the prompts whose work is not hidden in a subagent."""
    names = [name for name in decision.FEATURES if name not in without]
    known = [it for it in known if not it.opening.is_delegated]
    rows = np.array([it.row for it in known])[:, [*map(decision.FEATURES.index, names)]]
    return fit_classifier(names, rows, [it.is_hit for it in known], SPEAK).over(decision.FEATURES)


def fit_symbols(known: Sequence[Situation]) -> Network:
    queries = [it.symbols for it in known if it.symbols]
    return fit_ranker(symbols.FEATURES, queries, SYMBOLS, any_of=0.5, noise=0.02)


def edited_among(known: Sequence[Situation], ranker: Network, depth: int) -> list[bool]:
    """Says for each prompt with an edit whether it was in one of the `depth` best symbols."""
    queries = (it.symbols for it in known if it.symbols)
    return [any(it.positives[np.argsort(-scores_of(ranker, it.rows))[:depth]]) for it in queries]
