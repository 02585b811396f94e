"""Scores the leads on repositories that were left out of the fit, and without each signal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from qc.answers.leads.ranking import MAX_LISTED, LeadModel, chances_of
from qc.harness.metrics import calibration
from qc.harness.tables import Table
from training.leads.examples import SETTINGS, all_examples
from training.leads.fitting import (
    Ranking,
    fair_sample,
    models_left_out,
    rank_each,
    rankers_left_out,
)
from training.workspace import Workspace

SIGNALS = {
    "similar prompts": ["history.similar*", "history.nearest"],
    "term × file": ["history.terms*"],
    "similar sessions": ["history.session*"],
    "recently used": [f"history.{name}*" for name in ("la", "recent", "often", "folder")],
    "used together": ["history.with_*"],
    "commits": ["commits.*"],
    "twins, folders": ["*.twin", "*.near"],
    "calls and imports": ["links.*"],
    "verbatim": ["verbatim.*"],
    "word pairs": ["pairs.*"],
    "previous turn": ["context.*"],
    "files seen": ["*seen*"],
}
_EDGES = (0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 1)


def _figures(rankings: Sequence[Ranking]) -> Iterator[str]:
    for setting in SETTINGS:
        own = [opened for e, _, opened in rankings if e.is_scored and e.setting == setting]
        ranks = np.array([opened.argmax() + 1 if opened.any() else np.inf for opened in own])
        yield f"{np.mean(ranks <= MAX_LISTED):.3f} / {np.mean(1 / ranks):.3f}" if own else "-"


def left_out(workspace: Workspace) -> Iterator[Table]:
    models = models_left_out(workspace)
    rankings = rank_each({name: it.rank for name, it in models.items()}, all_examples(workspace))
    rows = [("hit@5 / mean reciprocal rank", *_figures(rankings))]
    yield Table("Leads", ("left out", *SETTINGS), rows)
    yield _calibration(models, fair_sample(rankings))


def ablation(workspace: Workspace) -> Iterator[Table]:
    examples = all_examples(workspace)
    rows = [
        (name, *_figures(rank_each(rankers_left_out(examples, patterns, seeds=1), examples)))
        for name, patterns in ({"nothing": list[str]()} | SIGNALS).items()
    ]
    note = "Fitted again with one seed. The files that a signal proposes remain candidates."
    yield Table("Leads: hit@5 / mean reciprocal rank", ("without", *SETTINGS), rows, [note])


def _calibration(models: Mapping[str, LeadModel], fair: Sequence[Ranking]) -> Table:
    outcomes: list[tuple[float, bool]] = []
    for example, described, opened in fair:
        chances = chances_of(models[example.repository].chance, described.data)
        outcomes += zip(chances, opened[:MAX_LISTED], strict=False)
    stated, observed = np.array(outcomes, float).T
    bins = calibration(stated, observed, _EDGES)
    rows = [
        ("stated", *(f"{it.stated:.3f}" for it in bins)),
        ("observed", *(f"{it.observed:.3f}" for it in bins)),
    ]
    return Table("A lead is opened", ("leads", *(f"{it.count:,}" for it in bins)), rows)
