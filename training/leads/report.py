"""Makes the tables of `python -m training.leads`. Every figure is with its repository left out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from qc.answers.leads.ranking import MAX_LISTED, chances_of
from qc.harness.metrics import calibration
from qc.harness.tables import Table
from training.leads.examples import SETTINGS, Example
from training.leads.fitting import Ranking, fit_chances, rank_held_out

SIGNALS = {
    "similar prompts": ["history.similar*", "history.nearest"],
    "term × file": ["history.terms"],
    "recently used": [f"history.{name}*" for name in ("la", "recent", "often", "folder")],
    "used together": ["history.with_*"],
    "commits": ["commits.*"],
    "twins, folders": ["*.twin", "*.near"],
    "previous turn": ["context.*"],
    "files seen": ["*seen*"],
}
_EDGES = (0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.65, 1)


def _figures(rankings: Sequence[Ranking]) -> Iterator[str]:
    for setting in SETTINGS:
        own = [opened for e, _, opened in rankings if e.is_scored and e.setting == setting]
        ranks = np.array([opened.argmax() + 1 if opened.any() else np.inf for opened in own])
        yield f"{np.mean(ranks <= MAX_LISTED):.3f} / {np.mean(1 / ranks):.3f}" if own else "-"


def by_repository(rankings: Sequence[Ranking]) -> Table:
    names = dict.fromkeys(example.repository for example, _, _ in rankings)
    groups = {name: [r for r in rankings if r.example.repository == name] for name in names}
    rows = [(name, *_figures(own)) for name, own in (groups | {"all": rankings}).items()]
    return Table("hit@5 / mean reciprocal rank", ("repository", *SETTINGS), rows)


def ablation(examples: Sequence[Example]) -> Table:
    rows = [
        (name, *_figures(rank_held_out(examples, patterns, seeds=1)))
        for name, patterns in ({"nothing": list[str]()} | SIGNALS).items()
    ]
    note = "Fitted again with one seed. The files that a signal proposes remain candidates."
    return Table("Without one signal", ("without", *SETTINGS), rows, [note])


def _reliability(title: str, outcomes: Sequence[tuple[float, bool]]) -> Table:
    stated, observed = np.array(outcomes, float).T
    bins = calibration(stated, observed, _EDGES)
    rows = [(f"{b.count:,}", f"{b.stated:.3f}", f"{b.observed:.3f}") for b in bins]
    return Table(title, ("count", "stated", "observed"), rows)


def calibration_table(fair: Sequence[Ranking]) -> Table:
    outcomes: list[tuple[float, bool]] = []
    for name in dict.fromkeys(example.repository for example, _, _ in fair):
        network = fit_chances([r for r in fair if r.example.repository != name])
        for ranking in (r for r in fair if r.example.repository == name):
            chances = chances_of(network, ranking.chance_rows.data)
            outcomes += zip(chances, ranking.opened[:MAX_LISTED], strict=False)
    return _reliability("A lead is opened", outcomes)
