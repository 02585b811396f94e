"""Counts what the agents did, and in which order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from qc.agents.records import Pair
from qc.base.ops import EDIT, FIND_FILE, LIST_DIR, READ_FILE, SEARCH_TEXT
from qc.harness.metrics import share
from qc.harness.tables import Board, Table, percent
from qc.safety.shell import classify

COARSE_TO_PRECISE = (LIST_DIR, FIND_FILE, SEARCH_TEXT, READ_FILE, EDIT)

_SHOWN_TRANSITIONS = 10


@dataclass(frozen=True)
class OpShare:
    """Holds the op's share of all calls, and of the prompts under each way of labelling them."""

    op: str
    calls: int
    of_calls: float
    as_dominant: float
    as_first: float


@dataclass(frozen=True)
class Transition:
    """Counts how often one op gave way to another. `share` is of all changes of op."""

    source: str
    target: str
    count: int
    share: float


@dataclass(frozen=True)
class OpsBoard(Board):
    """Holds the counts of ops, and of changes from one op to another.

    `moving` counts the prompts whose work used two or more ops of `COARSE_TO_PRECISE`, and
    `monotonic_share` is the share of those that never went back to a coarser one.
    """

    pairs: int
    ops: Sequence[OpShare]
    commands: int
    pipe_share: float | None
    transitions: Sequence[Transition]
    moving: int
    monotonic_share: float | None

    def tables(self) -> list[Table]:
        shares = [
            (row.op, f"{row.calls:,}", *map(percent, (row.of_calls, row.as_dominant, row.as_first)))
            for row in self.ops
        ]
        changes = [
            (row.source, row.target, f"{row.count:,}", percent(row.share))
            for row in self.transitions[:_SHOWN_TRANSITIONS]
        ]
        pipes = f"{percent(self.pipe_share)} of {self.commands:,} shell commands have a pipe."
        monotonic = (
            f"Of {self.moving:,} resolutions that use two or more of "
            f"{' → '.join(COARSE_TO_PRECISE)}, {percent(self.monotonic_share)} only ever move "
            "from coarse to precise."
        )
        header = ("op", "calls", "of calls", "as dominant op", "as first op")
        return [
            Table("Ops", header, shares, [pipes] if self.commands else []),
            Table(
                "Commonest changes of op",
                ("from", "to", "count", "share"),
                changes,
                [monotonic] if self.moving else [],
            ),
        ]


def ops_board(pairs: Sequence[Pair]) -> OpsBoard:
    sequences = [pair.ops for pair in pairs]
    calls = Counter(op for ops in sequences for op in ops)
    dominant, first = Counter(pair.op for pair in pairs), Counter(ops[0] for ops in sequences)
    changes = Counter(step for ops in sequences for step in pairwise(ops) if step[0] != step[1])
    commands = [call.command for pair in pairs for call in pair.calls if call.command]
    level = {op: number for number, op in enumerate(COARSE_TO_PRECISE)}
    paths = [[level[op] for op in ops if op in level] for ops in sequences]
    moving = [path for path in paths if len(set(path)) > 1]
    return OpsBoard(
        pairs=len(pairs),
        ops=[
            OpShare(
                op, count, count / calls.total(), dominant[op] / len(pairs), first[op] / len(pairs)
            )
            for op, count in calls.most_common()
        ],
        commands=len(commands),
        pipe_share=share(["|" in command and classify(command).piped for command in commands]),
        transitions=[
            Transition(*step, count, count / changes.total())
            for step, count in changes.most_common()
        ],
        moving=len(moving),
        monotonic_share=share([path == sorted(path) for path in moving]),
    )
