"""Holds a turn while its log is read: a prompt, the model's replies to it, and their calls."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import NamedTuple

from qc.agents.fields import as_time
from qc.agents.rows import PairRow, StoredCall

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
    input_tokens: int = 0
    output_tokens: int = 0
    chores: list[str] = field(default_factory=list)

    def seconds(self) -> float:
        began, ended = as_time(self.began), as_time(self.ended)
        return round(max(ended - began, 0.0), 3) if began and ended else 0.0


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
            input_tokens=sum(reply.input_tokens for reply in replies),
            output_tokens=sum(reply.output_tokens for reply in replies),
            seconds=round(max(ended - self.time, 0.0), 3) if self.time else 0.0,
            ops=" ".join([call["op"] for call in self.calls]),
            intent=self.intent,
            previous_id=self.previous.id,
            previous_intent=self.previous.intent,
            previous_reply=self.previous.reply,
            previous_ops=self.previous.ops,
            calls=encode(self.calls),
            replies=encode(
                [(it.input_tokens, it.output_tokens, it.seconds(), it.chores) for it in replies]
            ),
        )
