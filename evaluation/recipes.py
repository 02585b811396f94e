"""Scores `qc do` on the public logs, with the shipped weights and with each project left out."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator

from qc.harness.boards.recipes import COVERAGES, score
from qc.harness.tables import Table, percent
from qc.history.recipes import shipped_network
from qc.kernels.models.network import Network
from training.recipes import fit, replayed
from training.workspace import Workspace

_FOLDS = 5


def _repository(project: str) -> str:
    """Clones of one repository share their folder's name, but for punctuation."""
    return "".join(filter(str.isalnum, os.path.basename(project)))


def shipped_and_left_out(workspace: Workspace) -> Iterator[Table]:
    ended, live = (replayed(workspace, live=live) for live in (False, True))
    sizes = Counter(_repository(example.project) for example in ended)
    folds = {name: rank % _FOLDS for rank, (name, _) in enumerate(sizes.most_common())}
    blind = [
        fit([it for it in (*ended, *live) if folds[_repository(it.project)] != fold])
        for fold in range(_FOLDS)
    ]
    arms: dict[str, Callable[[str], Network]] = {
        "shipped weights": lambda _: shipped_network(),
        "left out": lambda project: blind[folds[_repository(project)]],
    }
    rows = [
        (
            f"{curve.phrases:,} {kind}, {arm}",
            *(percent(point.accuracy) for point in curve.points),
            percent(curve.known),
        )
        for arm, network_for in arms.items()
        for kind, curve in score(ended, network_for).items()
    ]
    header = ("right, of the surest", *(f"{it:.0%}" for it in COVERAGES), "seen before")
    yield Table("Recipes", header, sorted(rows, key=lambda row: row[0].split()[1]))
