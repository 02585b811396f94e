"""Runs `qc eval`'s boards on the public logs."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import patch

from qc.base.settings import Settings
from qc.harness.boards import hook
from qc.harness.boards.ops import ops_board
from qc.harness.boards.recall import recall_board
from qc.harness.boards.routers import routers_board
from qc.harness.boards.verdict import Estimate
from qc.harness.boards.waste import waste_board
from qc.harness.folds import Folds
from qc.harness.routers.embedding import Encoder
from qc.harness.tables import Table, percent
from training.sources.logs import in_time_order, mined, prompted_work
from training.sources.prompts import history_of, project_pairs
from training.workspace import Workspace, say

_WHOLE_HISTORY = "entireio/git-sync"
_COMMONEST_OPS = 7


def whole_history(workspace: Workspace) -> Iterator[Table]:
    pairs = project_pairs(workspace, _WHOLE_HISTORY)
    project = history_of(workspace, _WHOLE_HISTORY, pairs)
    estimate = Estimate.of(list(hook.trials(project, pairs, Settings().threshold)))
    yield replace(estimate.table(), title=_WHOLE_HISTORY, notes=estimate.sentences())


def waste(workspace: Workspace) -> Iterator[Table]:
    board = waste_board(in_time_order(mined(workspace)), replay=lambda _: [])
    shares = {it.name: it.share for it in board.classes} | {"any": board.wasted / board.turns}
    row = (f"{board.turns:,}", *map(percent, shares.values()))
    yield Table("Where the turns go", ("turns", *shares), [row])


def fetch_encoder(workspace: Workspace) -> Encoder:
    """Loads the embedding model, which is downloaded into the workspace by the user's settings."""
    models = {"HF_HOME": str(workspace.build / "models")}
    with patch.dict(os.environ, {**(workspace.user_environment or {}), **os.environ, **models}):
        return Encoder(say)


def routers(workspace: Workspace) -> Iterator[Table]:
    pairs = prompted_work(in_time_order(mined(workspace)))
    folds = Folds(pairs)
    scores, curve = routers_board(folds, lambda: fetch_encoder(workspace)).tables()
    # The last column is a time, which belongs to the benchmarks.
    yield replace(scores, header=scores.header[:-1], rows=[row[:-1] for row in scores.rows])
    yield _on_its_side(curve)
    yield from recall_board(folds).tables()
    shares = ops_board(pairs).tables()[0]
    yield _on_its_side(replace(shares, rows=shares.rows[:_COMMONEST_OPS]))


def _on_its_side(table: Table) -> Table:
    header, *rows = zip(table.header, *table.rows, strict=True)
    return replace(table, header=header, rows=rows)
