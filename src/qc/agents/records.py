"""Defines what the history holds: prompts, and the tool calls that resolved them."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from qc.agents.usage import NO_USAGE, Usage
from qc.base.literals import Effect, Op
from qc.base.ops import READ, WRITE
from qc.safety.secrets.values import REDACTED as REDACTED


def dominant_op(ops: tuple[Op, ...]) -> Op | None:
    """Returns the most frequent op, ties to the earliest."""
    return Counter(ops).most_common(1)[0][0] if ops else None


@dataclass(frozen=True, slots=True)
class Call:
    """Records one operation of the agent's.

    Paths are relative to the checkout, with `/`, or absolute when they lie outside it.
    `turn` counts the model's replies within the pair from 0. `folder` is where a command ran.
    """

    op: Op
    effect: Effect = READ
    tool: str = ""
    turn: int = 0
    command: str | None = None
    description: str | None = None
    folder: str = ""
    succeeded: bool | None = None
    patterns: tuple[str, ...] = ()
    reads: tuple[str, ...] = ()
    edits: tuple[str, ...] = ()
    refused: bool = False  # An edit, because its file was unread or had changed since.


@dataclass(frozen=True, slots=True)
class ModelTurn:
    """One reply of the model's. `chores` are its calls that are no ops, such as a to-do list's.

    `input_tokens` includes the cached ones. `usage` splits them, and is empty if the log gave no
    count or was last mined by an earlier release. `ended` is in seconds after the prompt.
    `injected` gives the characters that each hook added since the reply before.
    """

    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    chores: tuple[Literal["todo", "wait", "other"], ...] = ()
    usage: Usage = NO_USAGE
    ended: float = 0.0
    follows_compaction: bool = False
    injected: tuple[tuple[str, int], ...] = ()


class SubagentTurn(NamedTuple):
    """Holds the tokens of one reply of a subagent's, with the family of sessions that it served."""

    family: str
    project: str
    time: float
    usage: Usage


@dataclass(frozen=True, slots=True)
class Pair:
    """Records a prompt that a person typed, and the calls that the agent made for it.

    `family` is shared by a session's resumes, forks and subagents. `project` is the repository's
    identity, `checkout` the clone or worktree in which the prompt was typed, and `root` that folder
    as the log's commands spell it. `time` is in seconds since the epoch. `calls` is the main
    chain, and `delegated` what subagents did for it.
    The `previous_` fields describe the turn before it in the same session. Work that no
    person's prompt set off (a plan, a notification) has an empty `intent`.
    """

    id: str
    session: str
    family: str
    project: str
    time: float
    intent: str
    calls: tuple[Call, ...] = ()
    delegated: tuple[Call, ...] = ()
    agent: str = "claude"
    checkout: str = ""
    root: str = ""
    branch: str | None = None
    commit: str | None = None
    turns: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    previous_intent: str = ""
    previous_reply: str = ""
    previous_ops: tuple[Op, ...] = ()
    replies: tuple[ModelTurn, ...] = ()  # By `Call.turn`; empty if its log was mined by 0.1.0.

    @property
    def ops(self) -> tuple[Op, ...]:
        return tuple(call.op for call in self.calls)

    @property
    def op(self) -> Op | None:
        return dominant_op(self.ops)

    @property
    def files(self) -> tuple[str, ...]:
        """Lists the files read or edited, in the order of first use."""
        return tuple(dict.fromkeys(p for call in self.calls for p in (*call.reads, *call.edits)))

    @property
    def wrote(self) -> bool:
        return any(call.effect == WRITE for call in self.calls)


class Footprint(NamedTuple):
    """Holds just the files that a pair and its subagents used, which load faster than its calls."""

    family: str
    time: float
    intent: str
    files: tuple[str, ...]
    delegated_files: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Outline:
    """Holds a pair without its calls, which is several times quicker to read."""

    id: str
    session: str
    family: str
    project: str
    time: float
    intent: str
    ops: tuple[Op, ...]
    turns: int
    previous_intent: str
    previous_reply: str
    previous_ops: tuple[Op, ...]

    @property
    def op(self) -> Op | None:
        return dominant_op(self.ops)
