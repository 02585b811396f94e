"""Gathers the events of one log into pairs: each prompt with the calls that were made for it.

Every reader reports to a `Conversation`. Reading more of a log only ever adds to the pairs that its
start gave, so a growing log can be mined repeatedly with the same result as mining it once.
"""

from __future__ import annotations

import re
from collections import Counter

from qc.agents.calls import ToolCall
from qc.agents.envelopes import BRIEF_OPENINGS, FALLBACK_PREFIX
from qc.agents.fields import as_time
from qc.agents.rows import DelegatedRow, LogContents, StoredCall, SubagentRow
from qc.agents.turns import ModelReply, Origin, Previous, Turn, encode
from qc.agents.usage import Usage
from qc.safety.secrets.redaction import safe_end, safe_start

MAX_INTENT_CHARS = 100_000
MAX_PREVIOUS_INTENT_CHARS = 2000
MAX_PREVIOUS_REPLY_CHARS = 1000
MAX_PREVIOUS_OPS = 200
MAX_HOOK_NAME_CHARS = 80
MAX_HOOKS_PER_REPLY = 32
# What is kept of one log, which bounds the miner's memory. A long session keeps a thousandth of it.
MAX_KEPT_CHARS = 100_000_000
_CHARS_PER_ENTRY = 500

OWN_HOOK = "qc"
OWN_SESSION = "sessions of qc's own fallback"

_STALE_EDIT = re.compile(r"has not been read yet|must read (?:the )?file|has been modified since")


class LogTooLargeError(Exception):
    """Says that no more of this log can be kept. What the conversation holds so far is sound."""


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
        self._subagent_turns: dict[str, tuple[str, SubagentRow]] = {}
        self._unfinished: dict[str, list[StoredCall]] = {}
        self._previous_at: dict[str, Previous] = {}
        self._since_prompt: list[Turn] = []
        self._reply = ""
        self._waiting_since: object = None  # When the model was last given something to answer.
        self._has_compacted = False  # Since the last reply, like `_injected`.
        self._injected: dict[str, int] = {}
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
        """Marks the log as not to be mined if `qc ask --fallback` wrote its first message."""
        if not self._turns and text.lstrip().startswith(FALLBACK_PREFIX):
            self._is_own = True

    def begin(
        self, turn_id: str, origin: Origin, stamp: object, prompt: str = "", after: str = ""
    ) -> Turn:
        """Starts a turn. One with no `prompt` is work that no person asked for.

        `after` is the id of the record that the prompt follows. After a rewind several prompts
        follow the same record, and all are given the same previous turn.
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
        self._waiting_since = stamp
        self.sessions.add(origin.session)
        return self.turn

    def steer(self, turn_id: str, origin: Origin, stamp: object, prompt: str) -> None:
        """Starts a turn for what a person typed in mid-turn, such as why they refused a call."""
        within = self.turn
        # Each call of a reply is refused with the same words.
        if within and not within.replies and within.intent == safe_start(prompt, MAX_INTENT_CHARS):
            return
        self.split(turn_id, origin, stamp, prompt)

    def split(self, turn_id: str, origin: Origin, stamp: object, prompt: str) -> None:
        """Starts a turn whose calls an earlier version of qc stored with the current turn."""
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

    def reply(self, turn: Turn, reply_id: str, stamp: object) -> ModelReply:
        """Finds or adds the model's reply with this id, and extends its time to `stamp`."""
        if (reply := turn.replies.get(reply_id)) is None:
            self._keep(0)
            reply = turn.replies[reply_id] = ModelReply(self._waiting_since, stamp)
            reply.follows_compaction, self._has_compacted = self._has_compacted, False
            if self._injected:
                reply.injected, self._injected = self._injected, {}
        reply.ended = turn.last_stamp = self._waiting_since = stamp
        return reply

    def wait_for_model(self, stamp: object) -> None:
        """Notes when a tool's result went to the model. Its next reply is timed from then."""
        self._waiting_since = stamp or self._waiting_since

    def say(self, text: str) -> None:
        if text and not text.isspace():
            self._reply = text

    def attach(self, call: ToolCall) -> None:
        """Notes a file that the client itself showed to the model. It is no part of a pair."""

    def compact(self) -> None:
        """Notes that the model no longer holds what it has read."""
        self._has_compacted = True

    def inject(self, hook: str, text: str) -> None:
        """Notes the length of a text that a hook added to the model's next request."""
        if (text := text.strip()) and len(self._injected) < MAX_HOOKS_PER_REPLY:
            is_own = text.startswith(BRIEF_OPENINGS) or hook.endswith(f" {OWN_HOOK}")
            name = OWN_HOOK if is_own else safe_start(hook, MAX_HOOK_NAME_CHARS) or "unnamed"
            self._injected[name] = self._injected.get(name, 0) + len(text)

    def _stored(self, call: ToolCall) -> StoredCall:
        self._keep(_size(stored := call.stored()))
        if call.result_id is not None:
            self._unfinished.setdefault(call.result_id, []).append(stored)
        return stored

    def add_call(self, turn: Turn, call: ToolCall) -> None:
        """Adds a call to the turn's latest reply."""
        if call.chore:
            next(reversed(turn.replies.values())).chores.append(call.chore)
        else:
            turn.calls.append(self._stored(call))
            turn.calls[-1]["turn"] = len(turn.replies) - 1

    def finish(
        self, call_id: str, succeeded: bool | None, stamp: object = None, error: str = ""
    ) -> None:
        """Records how the calls whose `result_id` is `call_id` ended. `error` is their message."""
        self.wait_for_model(stamp)
        for call in self._unfinished.pop(call_id, ()):
            if succeeded is not None:
                call["succeeded"] = succeeded
            if error and "edits" in call and _STALE_EDIT.search(error):
                call["refused"] = True

    def delegate(
        self, key: str, call: ToolCall, origin: Origin, stamp: object, serves: Turn | float
    ) -> None:
        """Adds a call that a subagent made for the turn `serves`.

        A subagent's own log does not hold that turn. There `serves` is a time, and the history
        later finds the turn that the parent session, `origin.session`, was in at that time.
        """
        if call.chore:
            return
        if isinstance(serves, Turn):
            session, since, pair = serves.origin.session, None, serves.id
        else:
            session, since, pair = origin.session, serves, None
        self.sessions.add(session)
        position = len(self._delegations)
        row = DelegatedRow(key, session, self.time(stamp), position, since, False, "", pair)
        self._delegations.setdefault(key, (origin.folder, row, self._stored(call)))

    def spend(
        self, key: str, usage: Usage, origin: Origin, stamp: object, serves: Turn | None = None
    ) -> None:
        """Adds the tokens of a subagent's reply. Of those with one `key`, the last counts."""
        if not usage.context:
            return
        if key not in self._subagent_turns:
            self._keep(0)
        session, pair = (serves.origin.session, serves.id) if serves else (origin.session, None)
        row = SubagentRow(key, session, self.time(stamp), pair, *usage)
        self._subagent_turns[key] = origin.folder, row

    def contents(self) -> LogContents:
        if self._is_own:
            return LogContents("", [], [], [], Counter([OWN_SESSION]))
        # Of two copies of a turn the history keeps the larger. An earlier version of qc may have
        # stored this one with the calls of those split off from it, so these count towards it.
        split_off: Counter[str | None] = Counter()
        for turn in self._turns.values():
            split_off[turn.steers] += turn.extent()
        pairs = [
            (
                turn.origin.folder,
                turn.row(self._agent, position, turn.extent() + split_off[turn.id]),
            )
            for position, turn in enumerate(self._turns.values())
            if turn.intent or turn.calls or any(it.usage.context for it in turn.replies.values())
        ]
        delegated = [
            (folder, row._replace(finished="succeeded" in call, call=encode(call)))
            for folder, row, call in self._delegations.values()
        ]
        spent = [*self._subagent_turns.values()]
        return LogContents(self.start, sorted(self.sessions), pairs, delegated, self.skipped, spent)
