"""Holds a turn while its log is read: a prompt, the model's replies to it, and their calls."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from qc.agents.fields import as_time
from qc.agents.rows import PairRow, StoredCall
from qc.agents.usage import NO_USAGE, Usage

encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Origin(NamedTuple):
    """Says in which session, folder and git state a turn took place.

    A forked session repeats its parent's turns. `inherited` counts the forks that this turn may
    have been copied through, so that the history can prefer the original.
    """

    session: str
    folder: str
    branch: str | None = None
    commit: str | None = None
    inherited: int = 0


class Previous(NamedTuple):
    """Describes the turn before a prompt, which is stored with it as its context."""

    id: str | None = None
    intent: str = ""
    reply: str = ""
    ops: str = ""


@dataclass(slots=True)
class ModelReply:
    """Holds one response of the model's. `began` and `ended` are timestamps as the log has them."""

    began: object
    ended: object
    follows_compaction: bool = False
    injected: dict[str, int] | None = None
    usage: Usage = NO_USAGE
    chores: list[str] = field(default_factory=list)

    def stored(self, prompted: float) -> list[object]:
        """Returns the form that `history.store.schema` describes."""
        began, ended, usage = as_time(self.began), as_time(self.ended), self.usage
        seconds = round(max(ended - began, 0.0), 3) if began and ended else 0.0
        after = round(ended - prompted) if ended and prompted else 0
        row = [usage.context, usage.output, seconds, self.chores, usage.model, usage.cache_write]
        row += usage.cache_read, usage.hour_write, after
        if self.follows_compaction or self.injected:
            row += int(self.follows_compaction), self.injected or {}
        return row


@dataclass(slots=True)
class Turn:
    id: str
    origin: Origin
    time: float
    intent: str
    previous: Previous
    calls: list[StoredCall] = field(default_factory=list)
    replies: dict[str, ModelReply] = field(default_factory=dict)
    last_stamp: object = None
    steers: str | None = None  # The turn that this one was split off from.

    def extent(self) -> int:
        """Measures how complete this copy of the turn is. Of two, the history keeps the larger.

        A chore, such as updating a to-do list, counts as much as a call with its result. So when
        a tool is reclassified as a chore, the new copy is not smaller than the stored one.
        """
        results = sum("succeeded" in call for call in self.calls)
        chores = sum(len(reply.chores) for reply in self.replies.values())
        return len(self.replies) + len(self.calls) + results + 2 * chores

    def row(self, agent: str, position: int, extent: int) -> PairRow:
        ended, replies = as_time(self.last_stamp) or self.time, self.replies.values()
        return PairRow(
            id=self.id,
            session=self.origin.session,
            time=self.time,
            position=position,
            inherited=self.origin.inherited,
            extent=extent,
            agent=agent,
            branch=self.origin.branch,
            commit_id=self.origin.commit,
            turns=len(replies),
            input_tokens=sum(reply.usage.context for reply in replies),
            output_tokens=sum(reply.usage.output for reply in replies),
            seconds=round(max(ended - self.time, 0.0), 3) if self.time else 0.0,
            ops=" ".join([call["op"] for call in self.calls]),
            intent=self.intent,
            previous_id=self.previous.id,
            previous_intent=self.previous.intent,
            previous_reply=self.previous.reply,
            previous_ops=self.previous.ops,
            calls=encode(self.calls),
            replies=encode([reply.stored(self.time) for reply in replies]),
        )
