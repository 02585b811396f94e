"""Fits the two networks of code briefs."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatch
from typing import NamedTuple

import numpy as np

from qc.briefs.code import decision, files
from qc.history.predict.first_look import FirstLookModel
from qc.kernels.models.network import Network, sigmoid
from training.briefs.examples import Example
from training.briefs.replay import Opening
from training.leads.fitting import UNUSED
from training.listwise import Options, Query, fit_classifier, fit_ranker, scores_of

FILES = Options(hidden=16, seeds=(0, 1, 2), epochs=5, rate=0.005, decay=0.7, batch=48)
SPEAK = Options(hidden=8, seeds=(0, 1, 2, 3, 4), epochs=12, batch=64, rate=0.005, decay=1.0)
# A brief usually shows about this many files.
_FILES_SHOWN = 7


class Situation(NamedTuple):
    """Holds what the decision knows of a prompt, and whether one of its best files was opened."""

    opening: Opening
    row: list[float]
    least_chance: float
    is_hit: bool


def fit_files(examples: Sequence[Example]) -> Network:
    names = [name for name in files.FEATURES if not any(fnmatch(name, p) for p in UNUSED)]
    columns = [files.FEATURES.index(name) for name in names]
    queries = [
        Query(it.rows[:, columns], np.array([path in it.opening.opened for path in it.paths]))
        for it in examples
        if not it.opening.opened.isdisjoint(it.paths)
    ]
    return fit_ranker(names, queries, FILES, any_of=0.5, noise=0.05).over(files.FEATURES)


def rankers_left_out(examples: Sequence[Example]) -> dict[str, Network]:
    """For each repository, fits a ranker without it."""
    names = dict.fromkeys(example.opening.repository for example in examples)
    return {
        name: fit_files([it for it in examples if it.opening.repository != name]) for name in names
    }


def situations(examples: Sequence[Example], rankers: Mapping[str, Network]) -> Iterator[Situation]:
    """Describes each prompt as it was recorded, its files ranked by its repository's ranker."""
    first_look = FirstLookModel.prior()
    for example in examples:
        opening, ranker = example.opening, rankers[example.opening.repository]
        if example.as_recorded and (ranking := example.ranked_by(ranker)).unseen:
            look = first_look.predict(opening.prompt, session=opening.session)
            is_hit = any(it.path in opening.opened for it in ranking.unseen[:_FILES_SHOWN])
            row = decision.situation(ranking, look)
            yield Situation(opening, row, decision.least_chance(ranking), is_hit)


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
