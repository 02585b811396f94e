"""Reads Codex's rollouts.

A fork opens with its own `session_meta` and then repeats its parent's records under fresh
timestamps. So a prompt's id is its turn's, or where there is none a digest of the conversation so
far: either way every copy has the same one.

A prompt is normally logged twice: as an event, and as an item in the user's role. The event is used
where there is one, since Codex gives that role to its own context too.
"""

from __future__ import annotations

import re

from qc.agents.calls import ToolCall
from qc.agents.codex.outcomes import Outcomes
from qc.agents.codex.tools import COMPUTED_CALL, codex_call, completed_call, requests
from qc.agents.conversation import Conversation
from qc.agents.envelopes import human_text, starts_machine_turn
from qc.agents.fields import (
    as_count,
    as_folder,
    as_model,
    as_name,
    as_record,
    as_records,
    as_text,
    joined_text,
    made_id,
)
from qc.agents.lines import UNKNOWN_RECORD, Record
from qc.agents.record_reader import RecordReader
from qc.agents.turns import Origin, Turn
from qc.agents.usage import Usage
from qc.base import ops

# A subagent's copy of its parent's records is written at once; its own first call needs a model.
REPLAY_SECONDS = 0.5
UUID_CHARS = 36
MAX_FORKS = 1000
MAX_USER_ITEMS = 64

# Codex gives each piece of its own context a block of its own, in a tag whose name HTML lacks.
_CONTEXT_BLOCK = re.compile(r"\s*(?:<([a-z]+[_-][\w-]+)[\s>].*</\1>|</?image\b[^<>]*>)\s*", re.S)
# Codex's own messages in the developer's role that may come after a turn's context.
_OWN_NOTES = ("<", "Approved command prefix saved", "Allowed network rule", "Denied network rule")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_OTHER_ITEMS = frozenset(
    """reasoning agent_message tool_search_call tool_search_output image_generation_call
    ghost_snapshot compaction compaction_summary context_compaction additional_tools""".split()  # noqa: SIM905
)
_CONVERSATION = ("session_meta", "turn_context", "response_item", "event_msg")
_BOOKKEEPING = frozenset(
    """world_state inter_agent_communication inter_agent_communication_metadata token_usage_record
    additional_tools retained_context security_risk_score realtime_item""".split()  # noqa: SIM905
)


class CodexReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        return "payload" in record and record.get("type") in _CONVERSATION

    def __init__(self, path: str, log: Conversation) -> None:
        super().__init__(path, log)
        self._outcomes = Outcomes(log)
        self._reports_items = False
        self._lineage: list[str] = []
        self._is_subagent = False
        self._replay_ends = 0.0
        self._task_began = 0.0
        self._turn_id = ""
        self._last_prompt_id = ""
        self._last_message = ("", -1, False)
        self._has_event = False  # Whether an event has given this turn's prompt.
        self._user_items: list[tuple[str, object]] = []  # With their times, until a reply comes.
        self._replies = 0
        self._total_usage: object = None
        self._model = ""
        self._has_context = False  # Whether this turn's `turn_context` has come.

    def take(self, record: Record) -> None:
        kind, stamp = record.get("type"), record.get("timestamp")
        payload = as_record(record.get("payload"))
        if kind == "response_item":
            self._take_item(payload, stamp)
        elif kind == "event_msg":
            self._take_event(payload, stamp)
        elif kind == "turn_context":
            folder = as_folder(payload.get("cwd")) or self.origin.folder
            self.origin = self.origin._replace(folder=folder)
            self._model, self._has_context = as_model(payload.get("model")) or self._model, True
        elif kind == "session_meta":
            self._take_meta(payload, stamp)
        elif kind == "compacted":
            self._has_context = False
            self.log.compact()
        elif as_text(kind) not in _BOOKKEEPING:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _take_meta(self, meta: Record, stamp: object) -> None:
        """Takes a `session_meta`.

        The first is the rollout's own. Later ones repeat it, or are those of its ancestors.
        """
        session = as_name(meta.get("id")) or self.origin.session
        forked_from = as_name(meta.get("forked_from_id"))
        if not self._lineage:
            source = meta.get("source")
            self._is_subagent = type(source) is dict and "custom" not in source
            self._reports_items = meta.get("history_mode") == "paginated"
            self._task_began = self.log.time(stamp)
            self._replay_ends = self._task_began + REPLAY_SECONDS if forked_from else 0.0
            git = as_record(meta.get("git"))
            self.origin = Origin(
                session=_served_session(meta, session) if self._is_subagent else session,
                folder=as_folder(meta.get("cwd")),
                branch=as_name(git.get("branch")) or None,
                commit=as_name(git.get("commit_hash")) or None,
            )
            self.log.start = self.origin.folder
        for relative in (session, forked_from):
            if relative and relative not in self._lineage and len(self._lineage) < MAX_FORKS:
                self.log.sessions.add(relative)
                self._lineage.append(relative)
        self.origin = self.origin._replace(inherited=len(self._lineage) - 1)

    def _take_event(self, event: Record, stamp: object) -> None:
        kind = event.get("type")
        if kind == "token_count":
            self._take_usage(as_record(event.get("info")), stamp)
        elif kind == "user_message":
            self._take_message(as_text(event.get("message")), stamp)
        elif kind == "agent_message":
            self._take_reply(as_text(event.get("message")), stamp)
        elif kind == "task_started":
            self._turn_id, self._has_event = as_name(event.get("turn_id")), False
            self._task_began, self._has_context = self.log.time(stamp), False
        elif kind == "exec_command_end" and type(event.get("exit_code")) is int:
            self.log.finish(as_name(event.get("call_id")), event["exit_code"] == 0)
        elif kind == "item_completed":
            self._take_completed(as_record(event.get("item")), stamp)

    def _take_message(self, text: str, stamp: object, *, is_item: bool = False) -> None:
        if self._is_subagent:
            return
        self._has_event, self._user_items = True, []
        prompt = human_text(text)
        if prompt is None:
            self.log.notice_fallback(text)
            if text.strip() and not starts_machine_turn(text):
                return
        # Some versions log a message in both forms.
        if self._last_message == (text, self._replies, not is_item):
            return
        self._last_message = (text, self._replies, is_item)
        if len(self._turn_id) == UUID_CHARS:
            prompt_id = self._turn_id
        else:
            prompt_id = made_id(self._last_prompt_id or self._root(), text)
        # A second message within the turn steers it, and needs an id of its own.
        self._turn_id, self._last_prompt_id = "", prompt_id
        self.log.begin(prompt_id, self.origin, stamp, prompt or "")

    def _take_user_item(self, item: Record, stamp: object) -> None:
        """Holds back a message in the user's role, since its event may still follow.

        A fork's copy of its parent's is left out, as it may lack the event that gave it its id.
        """
        if self._has_event or self._is_subagent or self.log.time(stamp) < self._replay_ends:
            return
        texts = [as_text(block.get("text")) for block in as_records(item.get("content"))]
        text = "\n".join(it for it in texts if starts_machine_turn(it) or not _is_context(it))
        if text and len(self._user_items) < MAX_USER_ITEMS:
            self._user_items.append((text, stamp))

    def _begin_user_items(self) -> None:
        """Starts a turn for each prompt that no event has reported.

        Earlier versions of qc stored such a log's first calls as a turn with no prompt. The first
        prompt takes that turn's id, so that it replaces it in the history.
        """
        for text, stamp in self._user_items:
            self.log.notice_fallback(text)
            if self.log.turn or len(self._lineage) > 1:
                before = self.log.turn.id if self.log.turn else self._root()
                turn_id = made_id(before, self._turn_id, text)
            else:
                turn_id = made_id(self._root())
            self.log.split(turn_id, self.origin, stamp, human_text(text) or "")
        self._user_items = []

    def _root(self) -> str:
        return self._lineage[-1] if self._lineage else self.origin.session

    def _replying(self, stamp: object) -> Turn:
        """Returns the current turn, after adding the model's current reply to it if that is new."""
        turn = self.log.turn or self.log.begin(made_id(self._root()), self.origin, stamp)
        self.log.reply(turn, str(self._replies), stamp or turn.last_stamp)
        return turn

    def _take_reply(self, text: str, stamp: object) -> None:
        self._begin_user_items()
        self.log.say(text)
        if self.log.turn:
            self._replying(stamp)

    def _take_usage(self, info: Record, stamp: object) -> None:
        """Takes a token count.

        One follows each reply, and is repeated unchanged when only the rate limits are news.
        """
        total, last = info.get("total_token_usage"), as_record(info.get("last_token_usage"))
        if not total or total == self._total_usage:
            return
        self._total_usage = total
        names = "input_tokens", "cache_write_input_tokens", "cached_input_tokens", "output_tokens"
        usage = Usage.of_context(self._model, *(as_count(last.get(name)) for name in names))
        if self._is_subagent:
            if self.log.time(stamp) >= self._replay_ends:
                self.log.spend(made_id(self._root(), str(total)), usage, self.origin, stamp)
        elif turn := self.log.turn:
            key = str(self._replies)
            reply = turn.replies.get(key) or self.log.reply(turn, key, turn.last_stamp)
            reply.usage = usage
        self._replies += 1

    def _take_item(self, item: Record, stamp: object) -> None:
        kind = as_text(item.get("type"))
        if kind in _CALLS:
            self._take_call(kind, item, stamp)
        elif kind in _RESULTS:
            self._outcomes.take_output(as_name(item.get("call_id")), item.get("output"), stamp)
        elif kind == "message":
            if item.get("role") == "assistant":
                self._take_reply(joined_text(item.get("content")), stamp)
            else:
                self._take_injection(item)
                if item.get("role") == "user":
                    self._take_user_item(item, stamp)
        elif kind not in _OTHER_ITEMS and kind not in _BOOKKEEPING:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _take_injection(self, item: Record) -> None:
        """Takes what a hook added. In older versions, only its place tells it from Codex's own."""
        text = joined_text(item.get("content"))
        metadata = as_record(item.get("internal_chat_message_metadata_passthrough"))
        if text.startswith("<hook_prompt"):
            self.log.inject("Stop", text)
        elif kinds := metadata.get("content_item_kinds"):
            self.log.inject("", text if kinds == ["hooks.additional_context"] else "")
        elif item.get("role") == "developer" and self._has_context:
            self.log.inject("", "" if text.startswith(_OWN_NOTES) else text)

    def _take_call(self, kind: str, item: Record, stamp: object) -> None:
        call_id, skipped = as_name(item.get("call_id")) or as_text(stamp), self.log.skipped
        asked = [
            (codex_call(*it, self.origin.folder, skipped), it[1]) for it in requests(kind, item)
        ]
        self._outcomes.expect(call_id, asked)
        calls = []
        for call, _ in asked:
            is_computed = call.command == "" or (call.tool == "apply_patch" and not call.edits)
            if is_computed and self._reports_items:
                continue  # An item will say what it was.
            if call.command == "":
                skipped[COMPUTED_CALL] += 1
                call = ToolCall(call.tool, ops.OTHER, ops.WRITE, result_id=call.result_id)
            calls.append(call)
        self._add(call_id, calls, stamp)

    def _take_completed(self, item: Record, stamp: object) -> None:
        """Takes an item of a paginated rollout, which has these in place of most events."""
        kind, key = item.get("type"), as_name(item.get("id")) or as_text(stamp)
        if kind == "UserMessage":
            self._take_message(joined_text(item.get("content")), stamp, is_item=True)
        elif kind == "AgentMessage":
            self._begin_user_items()
            self.log.say(joined_text(item.get("content")))
        elif done := completed_call(item, self.origin.folder):
            call, succeeded = done
            if not self._outcomes.report(call, succeeded) and self._reports_items:
                call.result_id = key
                self._add(key, [call], stamp if self._is_subagent else None)
                self.log.finish(key, succeeded)

    def _add(self, call_id: str, calls: list[ToolCall], stamp: object) -> None:
        if self._is_subagent:
            self._delegate(call_id, [call for call in calls if not call.chore], stamp)
        else:
            self._begin_user_items()
            turn = self._replying(stamp)
            for call in calls:
                self.log.add_call(turn, call)

    def _delegate(self, call_id: str, calls: list[ToolCall], stamp: object) -> None:
        # An automatic reviewer names no parent, so its calls serve no pair.
        if self.origin.session != self._lineage[0] and self.log.time(stamp) >= self._replay_ends:
            for number, call in enumerate(calls):
                key = made_id(self._lineage[0], call_id, str(number))
                self.log.delegate(key, call, self.origin, stamp, self._task_began)


def _is_context(block: str) -> bool:
    return not human_text(block) or bool(_CONTEXT_BLOCK.fullmatch(block))


def _served_session(meta: Record, own: str) -> str:
    """Returns the thread that a subagent works for: the topmost if it is named, else its parent."""
    spawn = as_record(as_record(meta["source"].get("subagent")).get("thread_spawn"))
    named = (meta.get("session_id"), spawn.get("parent_thread_id"), meta.get("parent_thread_id"))
    return next((name for name in map(as_name, named) if name not in ("", own)), own)
