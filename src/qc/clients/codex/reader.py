"""Reads Codex's rollouts.

A fork opens with its own `session_meta` and then repeats its parent's records under fresh
timestamps. So a prompt's id is its turn's, or where there is none a digest of the conversation so
far: either way every copy has the same one.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from qc.clients.calls import ToolCall
from qc.clients.codex.tools import codex_calls
from qc.clients.conversation import Conversation, Origin, Turn
from qc.clients.envelopes import human_text, starts_machine_turn
from qc.clients.fields import as_count, as_folder, as_name, as_record, as_text, joined_text, made_id
from qc.clients.lines import UNKNOWN_RECORD, Record, parse_line, parse_object

# A subagent's copy of its parent's records is written at once; its own first call needs a model.
REPLAY_SECONDS = 0.5
UUID_CHARS = 36
MAX_FORKS = 1000

_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")
_OTHER_ITEMS = frozenset(
    """reasoning agent_message tool_search_call tool_search_output image_generation_call
    ghost_snapshot compaction compaction_summary context_compaction""".split()  # noqa: SIM905
)
_CONVERSATION = ("session_meta", "turn_context", "response_item", "event_msg")
_BOOKKEEPING = ("compacted", "world_state", "inter_agent_communication_metadata")
_OUTCOME = re.compile(
    r"""^(?:Process\ exited\ with\ code|Exit\ code:)\ (?P<code>-?\d{1,10})$
    | ^Process\ running\ with\ session\ ID\ (?P<running>\d{1,10})$
    | \A(?P<failed>Script\ failed|aborted|\w{1,40}\ (?:verification\ )?failed)
    | ^Output:$""",
    re.VERBOSE | re.MULTILINE,
)


class CodexReader:
    @staticmethod
    def recognises(record: Record) -> bool:
        return "payload" in record and record.get("type") in _CONVERSATION

    def __init__(self, name: str, log: Conversation) -> None:
        self._log = log
        self._origin = Origin(name, "")
        self._lineage: list[str] = []
        self._is_subagent = False
        self._replay_ends = 0.0
        self._task_began = 0.0
        self._turn_id = ""
        self._last_prompt_id = ""
        self._last_message = ("", -1, False)
        self._replies = 0
        self._total_usage: object = None
        self._running: dict[str, str] = {}
        self._polled: dict[str, str] = {}

    def read(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            for record in parse_line(line, self._log.skipped):
                self._take(record)

    def _take(self, record: Record) -> None:
        kind, stamp = record.get("type"), record.get("timestamp")
        payload = as_record(record.get("payload"))
        if kind == "response_item":
            self._take_item(payload, stamp)
        elif kind == "event_msg":
            self._take_event(payload, stamp)
        elif kind == "turn_context":
            folder = as_folder(payload.get("cwd")) or self._origin.folder
            self._origin = self._origin._replace(folder=folder)
        elif kind == "session_meta":
            self._take_meta(payload, stamp)
        elif kind not in _BOOKKEEPING:
            self._log.skipped[UNKNOWN_RECORD] += 1

    def _take_meta(self, meta: Record, stamp: object) -> None:
        """Takes a `session_meta`.

        The first is the rollout's own. Later ones repeat it, or are those of its ancestors.
        """
        session = as_name(meta.get("id")) or self._origin.session
        forked_from = as_name(meta.get("forked_from_id"))
        if not self._lineage:
            self._is_subagent = type(meta.get("source")) is dict
            self._task_began = self._log.time(stamp)
            self._replay_ends = self._task_began + REPLAY_SECONDS if forked_from else 0.0
            git = as_record(meta.get("git"))
            self._origin = Origin(
                session=_served_session(meta, session) if self._is_subagent else session,
                folder=as_folder(meta.get("cwd")),
                branch=as_name(git.get("branch")) or None,
                commit=as_name(git.get("commit_hash")) or None,
            )
            self._log.start = self._origin.folder
        for relative in (session, forked_from):
            if relative and relative not in self._lineage and len(self._lineage) < MAX_FORKS:
                self._log.sessions.add(relative)
                self._lineage.append(relative)
        self._origin = self._origin._replace(inherited=len(self._lineage) - 1)

    def _take_event(self, event: Record, stamp: object) -> None:
        kind = event.get("type")
        if kind == "token_count":
            self._take_usage(as_record(event.get("info")))
        elif kind == "user_message":
            self._take_message(as_text(event.get("message")), stamp)
        elif kind == "agent_message":
            self._take_reply(as_text(event.get("message")), stamp)
        elif kind == "task_started":
            self._turn_id = as_name(event.get("turn_id"))
            self._task_began = self._log.time(stamp)
        elif kind == "exec_command_end" and type(event.get("exit_code")) is int:
            self._log.finish(as_name(event.get("call_id")), event["exit_code"] == 0)
        elif kind == "item_completed" and as_record(event.get("item")).get("type") == "UserMessage":
            # Paginated rollouts have this in place of `user_message`.
            self._take_message(joined_text(event["item"].get("content")), stamp, is_item=True)

    def _take_message(self, text: str, stamp: object, *, is_item: bool = False) -> None:
        if self._is_subagent:
            return
        prompt = human_text(text)
        if prompt is None:
            self._log.notice_fallback(text)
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
        self._log.begin(prompt_id, self._origin, stamp, prompt or "")

    def _root(self) -> str:
        return self._lineage[-1] if self._lineage else self._origin.session

    def _replying(self, stamp: object) -> Turn:
        """Returns the current turn, with the model's current reply counted."""
        turn = self._log.turn or self._log.begin(made_id(self._root()), self._origin, stamp)
        turn.usage.setdefault(str(self._replies), (0, 0))
        turn.last_stamp = stamp
        return turn

    def _take_reply(self, text: str, stamp: object) -> None:
        self._log.say(text)
        if self._log.turn:
            self._replying(stamp)

    def _take_usage(self, info: Record) -> None:
        """Takes a token count.

        One follows each reply, and is repeated unchanged when only the rate limits are news.
        """
        total, last = info.get("total_token_usage"), as_record(info.get("last_token_usage"))
        if not total or total == self._total_usage:
            return
        self._total_usage = total
        if self._log.turn:
            used = as_count(last.get("input_tokens")), as_count(last.get("output_tokens"))
            self._log.turn.usage[str(self._replies)] = used
        self._replies += 1

    def _take_item(self, item: Record, stamp: object) -> None:
        kind = as_text(item.get("type"))
        if kind in _CALLS:
            self._take_call(kind, item, stamp)
        elif kind in _RESULTS:
            self._take_result(as_name(item.get("call_id")), joined_text(item.get("output")))
        elif kind == "message":
            if item.get("role") == "assistant":
                self._take_reply(joined_text(item.get("content")), stamp)
        elif kind not in _OTHER_ITEMS:
            self._log.skipped[UNKNOWN_RECORD] += 1

    def _take_call(self, kind: str, item: Record, stamp: object) -> None:
        call_id = as_name(item.get("call_id"))
        tool, given = _tool_and_arguments(kind, item)
        if tool == "write_stdin" and (process := str(given.get("session_id"))) in self._running:
            self._polled[call_id] = self._running[process]
        calls = codex_calls(tool, given, self._origin.folder, self._log.skipped)
        # A script's output does not say which of several calls it is about.
        if len(calls) == 1 and call_id:
            calls[0].result_id = call_id
        if self._is_subagent:
            self._delegate(call_id or as_text(stamp), calls, stamp)
        else:
            turn = self._replying(stamp)
            for call in calls:
                self._log.add_call(turn, call)

    def _delegate(self, call_id: str, calls: list[ToolCall], stamp: object) -> None:
        # An automatic reviewer names no parent, so its calls serve no pair.
        if self._origin.session != self._lineage[0] and self._log.time(stamp) >= self._replay_ends:
            for number, call in enumerate(calls):
                key = made_id(self._lineage[0], call_id, str(number))
                self._log.delegate(key, call, self._origin, stamp, self._task_began)

    def _take_result(self, call_id: str, output: str) -> None:
        is_poll = call_id in self._polled
        call_id = self._polled.pop(call_id, call_id)
        if output.startswith("{"):
            code = as_record(parse_object(output).get("metadata")).get("exit_code")
            self._log.finish(call_id, code == 0 if type(code) is int else None)
        elif outcome := _OUTCOME.search(output):
            if outcome["running"]:
                self._running[outcome["running"]] = call_id
            elif outcome["code"]:
                self._log.finish(call_id, int(outcome["code"]) == 0)
            elif outcome["failed"] and not is_poll:
                self._log.finish(call_id, False)


def _served_session(meta: Record, own: str) -> str:
    """Returns the thread that a subagent works for: the topmost if it is named, else its parent."""
    spawn = as_record(as_record(meta["source"].get("subagent")).get("thread_spawn"))
    named = (meta.get("session_id"), spawn.get("parent_thread_id"), meta.get("parent_thread_id"))
    return next((name for name in map(as_name, named) if name not in ("", own)), own)


def _tool_and_arguments(kind: str, item: Record) -> tuple[str, Record]:
    if kind == "web_search_call":
        return "web_search", {}
    if kind == "local_shell_call":
        action = as_record(item.get("action"))
        return "shell", {"cmd": action.get("command"), "workdir": action.get("working_directory")}
    tool, namespace = as_name(item.get("name")), as_name(item.get("namespace"))
    if namespace.startswith(("mcp__", "codex_app")):
        tool = f"{namespace}__{tool}"
    if kind == "custom_tool_call":
        return tool, {"input": item.get("input")}
    arguments = item.get("arguments")
    return tool, parse_object(arguments) if type(arguments) is str else as_record(arguments)
