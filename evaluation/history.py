"""Runs `qc eval`'s boards on the public logs."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

from qc.agents.records import Pair, SubagentTurn
from qc.base.settings import Settings
from qc.harness.boards import hook
from qc.harness.boards.cost import cost_board
from qc.harness.boards.ops import ops_board
from qc.harness.boards.recall import recall_board
from qc.harness.boards.routers import routers_board
from qc.harness.boards.verdict import Estimate
from qc.harness.boards.waste import waste_board
from qc.harness.folds import Folds
from qc.harness.routers.embedding import Encoder
from qc.harness.tables import Table, percent, span
from qc.history.miner.run import mine_logs
from qc.history.store.database import connect, writer_lock
from qc.history.store.reading import History
from training.sources.logs import folder_of, in_time_order, mined, pinned_logs, prompted_work
from training.sources.prompts import history_of, project_pairs
from training.workspace import Workspace, say, throw_away_home

_WHOLE_HISTORY = "entireio/git-sync"
_COMMONEST_OPS = 7
_CLAUDE_TOKENS = (
    "input_tokens",
    "cache_creation_input_tokens",
    "cache_read_input_tokens",
    "output_tokens",
)


def whole_history(workspace: Workspace) -> Iterator[Table]:
    pairs = project_pairs(workspace, _WHOLE_HISTORY)
    project = history_of(workspace, _WHOLE_HISTORY, pairs)
    estimate = Estimate.of(list(hook.trials(project, pairs, Settings().threshold)))
    notes = [f"Of {estimate.prompts:,} prompts, {estimate.balance()}.", estimate.sentence()]
    yield replace(estimate.table(), title=_WHOLE_HISTORY, notes=notes)


def _folders(workspace: Workspace, *agents: str) -> list[Path]:
    sources = dict.fromkeys((log.agent, log.repo) for log in pinned_logs())
    return [folder_of(workspace, *it) for it in sources if not agents or it[0] in agents]


def _all_turns(folders: Sequence[Path]) -> tuple[list[Pair], list[SubagentTurn]]:
    with throw_away_home(), writer_lock(), connect(create=True) as database:
        mine_logs(database, list(map(str, folders)), Settings())
        history = History(database)
        return list(history.work()), history.subagent_turns()


def _counted_apart(folders: Sequence[Path]) -> list[int]:
    """Sums the usage of Claude Code's unique main-chain replies, with none of qc's readers."""
    replies = {}
    for path in (path for folder in folders for path in folder.rglob("*.jsonl")):
        for line in path.read_bytes().splitlines():
            with suppress(ValueError, KeyError):
                record = json.loads(line)
                if record["type"] == "assistant" and not record.get("isSidechain"):
                    message = record["message"]
                    replies[message.get("id") or record["uuid"]] = message["usage"]
    return [sum(usage.get(name) or 0 for usage in replies.values()) for name in _CLAUDE_TOKENS]


def cost(workspace: Workspace) -> Iterator[Table]:
    folders = _folders(workspace, "claude")
    work, subagent_turns = _all_turns(folders)
    with throw_away_home():
        board = cost_board(work, subagent_turns)
    counts = {"qc": [*board.tokens.values()], "counted apart": _counted_apart(folders)}
    rows = [(name, *(f"{count:,}" for count in it)) for name, it in counts.items()]
    yield Table("Tokens", ("", *board.tokens), rows)
    shares = {source.name: percent(source.share) for source in board.sources}
    yield Table("Where the cost goes", [*shares], [[*shares.values()]])
    rows = [(it.name, percent(it.saving), span(it.range)) for it in board.advice]
    notes = [f"Shares of {board.replayed.words()}."] if board.replayed else []
    yield Table("Advice", ("advice", "saving", "range"), rows, notes)


def waste(workspace: Workspace) -> Iterator[Table]:
    board = waste_board(_all_turns(_folders(workspace))[0], replay=lambda _: [])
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
