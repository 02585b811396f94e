"""Fits the ranker, and calibrates it on repositories that it has not seen."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from typing import NamedTuple

import numpy as np

from qc.answers.leads.ranking import CHANCE_FEATURES, MAX_LISTED, LeadModel, chance_rows
from qc.answers.leads.signals import FEATURES
from qc.kernels.models.network import Network
from training.leads.examples import (
    COMMITS,
    CONTENT,
    FIRST_DAY,
    HISTORY,
    SESSION,
    Example,
    Flags,
    all_examples,
)
from training.listwise import Floats, Options, Query, fit_classifier, fit_ranker, scores_of
from training.workspace import Workspace

# Made for lookups, or tell one repository's files apart and mislead in the next.
UNUSED = (
    "block_[bclpqs]*", "block_name", "focus_[cmpu]*", "loose_*", "symbol_*", "definitions", "depth",
    "name_parts", "hidden", "is_[cehms]*", "is_data", "is_translation",
)  # fmt: skip
RANKER = Options(hidden=16, seeds=(0, 1, 2), epochs=4, rate=0.005, decay=0.7, batch=48)
_CHANCE = Options(hidden=0, seeds=(0,), epochs=10, batch=256, signs={"log_share": 1})
_CALIBRATED = 2 * MAX_LISTED


class Ranking(NamedTuple):
    """Holds an example's unseen candidates, best first. `chance_rows` describes the first few."""

    example: Example
    chance_rows: Floats
    opened: Flags


def _queries(examples: Sequence[Example], columns: list[int]) -> Iterator[Query]:
    for example in examples:
        if example.opened.any():
            weight = 0.4 if example.setting in (CONTENT, COMMITS) else 1.0
            rows = example.rows[example.unseen][:, columns]
            yield Query(rows, example.opened[example.unseen], weight)
        # Where qc is not told what the session has read, a file that is read again is right too.
        if example.setting == HISTORY and example.touched.any():
            yield Query(example.rows[:, columns], example.touched, 0.5)


def fit_rank(examples: Sequence[Example], without: Sequence[str] = (), seeds: int = 3) -> Network:
    """Fits the ranker. `without` holds patterns for the names of features."""
    names = [name for name in FEATURES if not any(fnmatch(name, p) for p in (*UNUSED, *without))]
    queries = list(_queries(examples, [FEATURES.index(name) for name in names]))
    return fit_ranker(names, queries, replace(RANKER, seeds=range(seeds)), any_of=0.5, noise=0.05)


def rank_held_out(
    examples: Sequence[Example], without: Sequence[str] = (), seeds: int = 3
) -> list[Ranking]:
    """Ranks each example with a ranker that was fitted without its repository."""
    rankings = []
    for name in dict.fromkeys(example.repository for example in examples):
        others = [example for example in examples if example.repository != name]
        network = fit_rank(others, without, seeds).over(FEATURES)
        for example in (example for example in examples if example.repository == name):
            rankings.append(rank(network, example))
    return rankings


def rank(network: Network, example: Example) -> Ranking:
    rows = example.rows[example.unseen]
    scores = scores_of(network, rows)
    order = np.argsort(-scores, kind="stable")
    best = rows[order[:_CALIBRATED]].tolist()
    table = np.array(chance_rows(scores[order].tolist(), best) if best else [], np.float32)
    opened = example.opened[example.unseen][order]
    return Ranking(example, table.reshape(-1, len(CHANCE_FEATURES)), opened)


def fit_chances(rankings: Sequence[Ranking]) -> Network:
    """Fits the chance that a lead is opened.

    `rankings` must be a fair sample of all prompts, with those that opened nothing.
    """
    rows = np.vstack([ranking.chance_rows for ranking in rankings])
    labels = np.concatenate([opened[:_CALIBRATED] for _, _, opened in rankings])
    return fit_classifier(CHANCE_FEATURES, rows, labels, _CHANCE)


def fair_sample(rankings: Sequence[Ranking]) -> list[Ranking]:
    """Keeps the rankings of the settings that every prompt has, whether or not it opened a file."""
    return [it for it in rankings if it.example.setting in (SESSION, FIRST_DAY) and len(it.opened)]


def models_left_out(workspace: Workspace) -> dict[str, LeadModel]:
    """For each repository, fits a model without it."""
    examples = all_examples(workspace)
    fair = fair_sample(rank_held_out(examples, seeds=1))
    return {
        name: LeadModel(
            fit_rank([it for it in examples if it.repository != name]).over(FEATURES),
            fit_chances([it for it in fair if it.example.repository != name]),
        )
        for name in dict.fromkeys(example.repository for example in examples)
    }
