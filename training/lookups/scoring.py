"""Asks labelled lookups with given weights, and scores the answers."""

from __future__ import annotations

from collections.abc import Sequence
from math import log2
from statistics import fmean

from qc.answers.converge.question import Models, Question
from qc.answers.lookups.model import LookupModel
from qc.answers.records import Answer
from qc.answers.repository import Repository
from qc.base.settings import Settings
from qc.harness.boards.lookups import Outcome, summarise


def _ndcg(outcome: Outcome) -> float:
    """Computes the normalised discounted gain of the first ten files."""
    gains = [1 / log2(rank + 2) for rank in range(10)]
    ranked = zip(gains, outcome.files, strict=False)
    best = sum(gains[: len({place.path for place in outcome.lookup.expected})])
    return sum(gain for gain, path in ranked if outcome.lookup.accepts(path)) / best


def figures(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    """Adds to the board's figures the answers' mean stated confidence, and NDCG@10."""
    stated = [outcome.answer.confidence for outcome in outcomes if outcome.converged]
    gains = [_ndcg(outcome) for outcome in outcomes if outcome.lookup.expected]
    means = {"stated": stated, "NDCG@10": gains}
    return summarise(outcomes) | {name: fmean(v) if v else None for name, v in means.items()}


def ask_fully(repository: Repository, question: Question, model: LookupModel) -> Answer:
    return repository.answer(question, Settings().threshold, models=Models(lookups=model))
