"""Defines what a log reader hands to the history: rows that are redacted and ready to store."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Required, TypedDict


class StoredCall(TypedDict, total=False):
    """Holds the fields of `records.Call`, with absolute paths."""

    op: Required[str]
    effect: str
    tool: str
    turn: int
    command: str
    description: str
    folder: str
    succeeded: bool
    patterns: list[str]
    reads: list[str]
    edits: list[str]
    refused: bool


class PairRow(NamedTuple):
    """Holds a row of the table `pairs`, without the id of its folder, which the writer adds."""

    id: str
    session: str
    time: float
    position: int
    inherited: int
    extent: int
    agent: str
    branch: str | None
    commit_id: str | None
    turns: int
    input_tokens: int
    output_tokens: int
    seconds: float
    ops: str
    intent: str
    previous_id: str | None
    previous_intent: str
    previous_reply: str
    previous_ops: str
    calls: str
    replies: str = "[]"


class DelegatedRow(NamedTuple):
    """Holds a row of the table `delegated`, a subagent's call, without the id of its folder."""

    id: str
    session: str
    time: float
    position: int
    since: float | None
    finished: bool
    call: str
    pair: str | None


class SubagentRow(NamedTuple):
    """Holds a row of the table `subagent_turns`, without the id of its folder."""

    id: str
    session: str
    time: float
    pair: str | None
    model: str
    input: int
    cache_write: int
    cache_read: int
    output: int
    hour_write: int


class LogContents(NamedTuple):
    """Holds one log's rows.

    Each row comes with its working folder. `start` is the folder in which the session began, and
    `sessions` lists it with the sessions that it resumes or was forked from.
    """

    start: str
    sessions: list[str]
    pairs: list[tuple[str, PairRow]]
    delegated: list[tuple[str, DelegatedRow]]
    skipped: Counter[str]
    subagent_turns: Sequence[tuple[str, SubagentRow]] = ()
