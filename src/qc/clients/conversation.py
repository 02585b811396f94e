"""Gathers the events of one log into pairs. Every reader reports to a `Conversation`.

A longer reading of the same log only adds to what a shorter one gave. That is what lets the
history take a live log again and again and end up as if it had read it once.

Of two copies of a pair the history keeps the one with the greater `extent`. So that a better
reader's copy replaces an older one, the extent counts all that the pair's stretch of the log holds,
also calls that are no operations and turns that are split off from it.
"""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from qc.clients.calls import ToolCall
from qc.clients.envelopes import FALLBACK_PREFIX
from qc.clients.fields import as_time
from qc.history.entries import DelegatedRow, LogContents, PairRow, StoredCall
from qc.redaction import safe_end, safe_start

MAX_INTENT_CHARS = 100_000
MAX_PREVIOUS_INTENT_CHARS = 2000
MAX_PREVIOUS_REPLY_CHARS = 1000
MAX_PREVIOUS_OPS = 200
# What is kept of one log, which bounds the miner's memory. A long session keeps a thousandth of it.
MAX_KEPT_CHARS = 100_000_000
_CHARS_PER_ENTRY = 500

OWN_SESSION = "sessions of qc's own fallback"

_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class LogTooLargeError(Exception):
    """Says that no more of this log can be kept. What the conversation holds so far is sound."""


class Origin(NamedTuple):
    """Says where a turn was taken.

    `inherited` counts the forks that it may have been copied through.
    """

    session: str
    folder: str
    branch: str | None = None
    commit: str | None = None
    inherited: int = 0


class Previous(NamedTuple):
    id: str | None = None
    intent: str = ""
    reply: str = ""
    ops: str = ""


@dataclass(slots=True)
class Turn:
    id: str
    origin: Origin
    time: float
    intent: str
    previous: Previous
    calls: list[StoredCall] = field(default_factory=list)
    usage: dict[str, tuple[int, int]] = field(default_factory=dict)
    last_stamp: object = None
    requests: int = 0  # Calls of any tool, whether or not they are operations.
    steers: str | None = None  # The turn that this one was split off from.

    def awaits_reply(self, prompt: str) -> bool:
        return not self.usage and self.intent == safe_start(prompt, MAX_INTENT_CHARS)

    def extent(self) -> int:
        results = sum("succeeded" in call for call in self.calls)
        others = max(self.requests - len(self.calls), 0)
        return len(self.usage) + len(self.calls) + results + 2 * others


def _size(call: StoredCall) -> int:
    listed = (*call.get("reads", ()), *call.get("edits", ()), *call.get("patterns", ()))
    return len(call.get("command", "")) + len(call.get("folder", "")) + sum(map(len, listed))


class Conversation:
    """Takes what a reader finds in one log, and turns it into rows for the history."""

    def __init__(self, agent: str, skipped: Counter[str]) -> None:
        self.skipped = skipped
        self.start = ""
        self.sessions: set[str] = set()
        self.turn: Turn | None = None
        self._agent = agent
        self._turns: dict[str, Turn] = {}
        self._delegations: dict[str, tuple[str, DelegatedRow, StoredCall]] = {}
        self._unfinished: dict[str, list[StoredCall]] = {}
        self._previous_at: dict[str, Previous] = {}
        self._since_prompt: list[Turn] = []
        self._reply = ""
        self._is_own = False
        self._room = MAX_KEPT_CHARS

    def _keep(self, chars: int) -> None:
        self._room -= chars + _CHARS_PER_ENTRY
        if self._room < 0:
            raise LogTooLargeError

    def time(self, stamp: object) -> float:
        """Reads a timestamp.

        A record without a usable time takes that of the turn that it is in.
        """
        return as_time(stamp) or (self.turn.time if self.turn else 0.0)

    def notice_fallback(self, text: str) -> None:
        """Recognises a session of qc's own fallback.

        Call it with any message that is no person's prompt.
        """
        if not self._turns and text.lstrip().startswith(FALLBACK_PREFIX):
            self._is_own = True

    def begin(
        self, turn_id: str, origin: Origin, stamp: object, prompt: str = "", after: str = ""
    ) -> Turn:
        """Starts a turn: a person's when it has a prompt.

        Prompts with the same `after` are alternatives, as after a rewind, and share their context.
        """
        if turn_id in self._turns:
            self.turn = self._turns[turn_id]
            return self.turn
        previous = Previous()
        if prompt:
            previous = self._previous()
            if after:
                previous = self._previous_at.setdefault(after, previous)
            self._since_prompt, self._reply = [], ""
        intent = safe_start(prompt, MAX_INTENT_CHARS)
        self._keep(len(intent) + len(previous.intent) + len(previous.reply))
        self.turn = self._turns[turn_id] = Turn(turn_id, origin, self.time(stamp), intent, previous)
        self._since_prompt.append(self.turn)
        self.sessions.add(origin.session)
        return self.turn

    def steer(self, turn_id: str, origin: Origin, stamp: object, prompt: str) -> None:
        """Starts a turn for words that a person typed within another, as on refusing a call."""
        within = self.turn
        if self.begin(turn_id, origin, stamp, prompt) is not within and within and self.turn:
            self.turn.steers = within.steers or within.id

    def _previous(self) -> Previous:
        kept = [turn for turn in self._since_prompt if turn.intent or turn.calls]
        if not kept:
            return Previous()
        ops = [call["op"] for turn in kept for call in turn.calls]
        return Previous(
            kept[0].id,
            kept[0].intent[:MAX_PREVIOUS_INTENT_CHARS],
            safe_end(self._reply.rstrip(), MAX_PREVIOUS_REPLY_CHARS),
            " ".join(ops[-MAX_PREVIOUS_OPS:]),
        )

    def say(self, text: str) -> None:
        if text and not text.isspace():
            self._reply = text

    def attach(self, call: ToolCall) -> None:
        """Notes a file that the client itself showed to the model. It is no part of a pair."""

    def _stored(self, call: ToolCall) -> StoredCall:
        self._keep(_size(stored := call.stored()))
        if call.result_id is not None:
            self._unfinished.setdefault(call.result_id, []).append(stored)
        return stored

    def add_call(self, turn: Turn, call: ToolCall) -> None:
        """Adds a call to the turn's latest reply."""
        turn.calls.append(self._stored(call))
        turn.calls[-1]["turn"] = len(turn.usage) - 1

    def finish(self, call_id: str, succeeded: bool | None) -> None:
        for call in self._unfinished.pop(call_id, ()):
            if succeeded is not None:
                call["succeeded"] = succeeded

    def delegate(
        self, key: str, call: ToolCall, origin: Origin, stamp: object, serves: Turn | float
    ) -> None:
        """Adds a subagent's call, which serves a turn of this log.

        In a subagent's own log, it serves what `origin.session` was doing at the time given.
        """
        if isinstance(serves, Turn):
            session, since, pair = serves.origin.session, None, serves.id
        else:
            session, since, pair = origin.session, serves, None
        self.sessions.add(session)
        position = len(self._delegations)
        row = DelegatedRow(key, session, self.time(stamp), position, since, False, "", pair)
        self._delegations.setdefault(key, (origin.folder, row, self._stored(call)))

    def _row(self, position: int, turn: Turn, split_off: int) -> PairRow:
        ended = as_time(turn.last_stamp) or turn.time
        return PairRow(
            id=turn.id,
            session=turn.origin.session,
            time=turn.time,
            position=position,
            inherited=turn.origin.inherited,
            extent=turn.extent() + split_off,
            agent=self._agent,
            branch=turn.origin.branch,
            commit_id=turn.origin.commit,
            turns=len(turn.usage),
            input_tokens=sum(tokens for tokens, _ in turn.usage.values()),
            output_tokens=sum(tokens for _, tokens in turn.usage.values()),
            seconds=round(max(ended - turn.time, 0.0), 3) if turn.time else 0.0,
            ops=" ".join([call["op"] for call in turn.calls]),
            intent=turn.intent,
            previous_id=turn.previous.id,
            previous_intent=turn.previous.intent,
            previous_reply=turn.previous.reply,
            previous_ops=turn.previous.ops,
            calls=_encode(turn.calls),
        )

    def contents(self) -> LogContents:
        if self._is_own:
            return LogContents("", [], [], [], Counter([OWN_SESSION]))
        split_off: Counter[str | None] = Counter()
        for turn in self._turns.values():
            split_off[turn.steers] += turn.extent()
        pairs = [
            (turn.origin.folder, self._row(position, turn, split_off[turn.id]))
            for position, turn in enumerate(self._turns.values())
            if turn.intent or turn.calls
        ]
        delegated = [
            (folder, row._replace(finished="succeeded" in call, call=_encode(call)))
            for folder, row, call in self._delegations.values()
        ]
        return LogContents(self.start, sorted(self.sessions), pairs, delegated, self.skipped)
