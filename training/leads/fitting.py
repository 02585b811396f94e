"""Fits the ranker, and calibrates it on repositories that it has not seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import fnmatch
from math import sqrt
from typing import NamedTuple

import numpy as np

from qc.answers.leads.ranking import (
    CHANCE_FEATURES,
    MAX_LISTED,
    LeadModel,
    chance_rows,
    file_scores,
)
from qc.answers.leads.signals import FEATURES
from qc.answers.lookups import files as lookups
from qc.answers.retrieve import evidence as content
from qc.kernels.models.network import Network
from training.leads.examples import (
    COMMIT_MESSAGE,
    COMMITS,
    CONTENT,
    FIRST_DAY,
    HISTORY,
    SESSION,
    Example,
    Flags,
    all_examples,
)
from training.listwise import Floats, Options, Query, fit_classifier, fit_ranker
from training.workspace import Workspace

# Made for lookups, or tell one repository's files apart and mislead in the next.
UNUSED = (
    "block_[bclpqs]*", "block_name", "focus_[cmpu]*", "loose_*", "symbol_*", "definitions", "depth",
    "name_parts", "hidden", "is_[cehmrs]*", "is_data", "is_dump", "is_translation",
    *set(lookups.FEATURES).difference(content.FEATURES, ["terms"]),
)  # fmt: skip
RANKER = Options(hidden=24, epochs=6, rate=0.005, decay=0.3, dropout=0.3, batch=48)
_CHANCE = Options(hidden=0, seeds=(0,), epochs=10, batch=256, signs={"log_share": 1})
_CALIBRATED = 2 * MAX_LISTED
_WEIGHTS = {SESSION: 1, FIRST_DAY: 1, HISTORY: 1, COMMITS: 0.4, CONTENT: 0.2, COMMIT_MESSAGE: 0.5}
_WEIGHT_WITH_SEEN = 0.4
# Beyond this many, a repository's examples count for less, so that its habits are not the rule.
_MANY_EXAMPLES = 1200


class Ranking(NamedTuple):
    """Holds an example's unseen candidates, best first. `chance_rows` describes the first few."""

    example: Example
    chance_rows: Floats
    opened: Flags


def _queries(examples: Sequence[Example], columns: list[int]) -> Iterator[Query]:
    counts = Counter(it.repository for it in examples)
    for it in examples:
        own = min(sqrt(_MANY_EXAMPLES / counts[it.repository]), 1)
        if it.opened.any():
            weight = own * _WEIGHTS[it.setting]
            yield Query(it.rows[it.unseen][:, columns], it.used[it.unseen], weight)
        # A brief weighs the new files against those that the agent will read again.
        if it.setting in (SESSION, HISTORY) and it.used.any() and not it.unseen.all():
            yield Query(it.rows[:, columns], it.used, own * _WEIGHT_WITH_SEEN)


def fit_rank(examples: Sequence[Example], without: Sequence[str] = (), seeds: int = 3) -> Network:
    """Fits the ranker. `without` holds patterns for the names of features."""
    names = [name for name in FEATURES if not any(fnmatch(name, p) for p in (*UNUSED, *without))]
    queries = list(_queries(examples, [FEATURES.index(name) for name in names]))
    return fit_ranker(names, queries, replace(RANKER, seeds=range(seeds)), any_of=0.4)


def rankers_left_out(
    examples: Sequence[Example], without: Sequence[str] = (), seeds: int = 3
) -> dict[str, Network]:
    """For each repository that has prompts, fits a ranker without it."""
    names = dict.fromkeys(it.repository for it in examples if it.setting != COMMIT_MESSAGE)
    return {
        name: fit_rank([it for it in examples if it.repository != name], without, seeds).over(
            FEATURES
        )
        for name in names
    }


def rank(network: Network, example: Example) -> Ranking:
    rows = example.rows[example.unseen]
    table = content.Evidence([*range(len(rows))], FEATURES, bytearray(rows.tobytes()))
    scores = np.array(file_scores(network, table))
    order = np.argsort(-scores, kind="stable")
    best = rows[order[:_CALIBRATED]].tolist()
    described = np.array(chance_rows(scores[order].tolist(), best) if best else [], np.float32)
    opened = example.used[example.unseen][order]
    return Ranking(example, described.reshape(-1, len(CHANCE_FEATURES)), opened)


def rank_each(rankers: Mapping[str, Network], examples: Sequence[Example]) -> list[Ranking]:
    """Ranks each example with the ranker for its repository, if there is one."""
    return [rank(rankers[it.repository], it) for it in examples if it.repository in rankers]


def fair_sample(rankings: Sequence[Ranking]) -> list[Ranking]:
    """Keeps the settings that every prompt has, whether or not it opened a file.

    What a subagent opened is not labelled, so a right lead for delegated work would count as wrong.
    """
    visible = (it for it in rankings if len(it.opened) and not it.example.is_delegated)
    return [it for it in visible if it.example.setting in (SESSION, FIRST_DAY)]


def fit_chances(rankings: Sequence[Ranking]) -> Network:
    """Fits the chance that a lead is opened, on a `fair_sample`."""
    rows = np.vstack([ranking.chance_rows for ranking in rankings])
    labels = np.concatenate([opened[:_CALIBRATED] for _, _, opened in rankings])
    return fit_classifier(CHANCE_FEATURES, rows, labels, _CHANCE)


def models_left_out(workspace: Workspace) -> dict[str, LeadModel]:
    """For each repository that has prompts, fits both networks without it."""
    rankers = rankers_left_out(examples := all_examples(workspace))
    fair = fair_sample(rank_each(rankers, examples))
    return {
        name: LeadModel(ranker, fit_chances([it for it in fair if it.example.repository != name]))
        for name, ranker in rankers.items()
    }
