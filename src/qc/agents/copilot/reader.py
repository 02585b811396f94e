"""Reads the events of a session of GitHub Copilot CLI, which include its subagents'."""

from __future__ import annotations

import os
import re
from operator import add

from qc.agents import toolbox as does
from qc.agents.conversation import Conversation
from qc.agents.fields import as_count, as_model, as_name, as_record, as_text, made_id
from qc.agents.lines import UNKNOWN_RECORD, Record
from qc.agents.record_reader import RecordReader
from qc.agents.turns import ModelReply, Turn
from qc.agents.usage import Usage

TOOLS = does.Toolbox(
    {
        "bash": does.SHELL,
        "powershell": does.RUN,
        "view": does.READ,
        "edit str_replace insert str_replace_editor": does.EDIT,
        "create": does.CREATE,
        "apply_patch": does.PATCH,
        "grep rg": does.SEARCH,
        "glob": does.FIND,
        "lsp": does.INSPECT,
        "web_fetch web_search": does.WEB,
        "task": does.SUBAGENT,
        "write_agent": does.DELEGATE,
        "skill fetch_copilot_cli_documentation": does.INSTRUCTIONS,
        "update_todo report_intent sql": does.TODO,  # Its to-do list is a table.
        "read_bash write_bash list_bash read_powershell read_agent list_agents": does.WAIT,
        """task_complete ask_user stop_bash stop_powershell session_store_sql store_memory
        exit_plan_mode tool_search_tool_regex""": does.CHORE,
    },
    mcp_mark="-",
)

# An event's type is `SUBJECT.WHAT`. Any other event of these subjects says nothing of the work.
_SUBJECTS = frozenset(
    """session user assistant tool subagent system hook skill permission abort model command
    user_input elicitation external_tool exit_plan_mode mcp sampling""".split()  # noqa: SIM905
)
_EXIT_CODE = re.compile(r"<[^<>\n]* with exit code (-?\d+)>\s*\Z")
_TRAILER_CHARS = 100
_TOKENS = ("inputTokens", "cacheWriteTokens", "cacheReadTokens", "outputTokens")


class CopilotReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        subject, dot, _ = as_text(record.get("type")).partition(".")
        return bool(dot) and subject in _SUBJECTS and "data" in record

    def __init__(self, path: str, log: Conversation) -> None:
        folder, name = os.path.split(path)
        super().__init__(folder if name == "events.jsonl" else path, log)
        self._replies = 0
        self._commands: set[str] = set()
        self._launched_by: dict[str, Turn] = {}

    def take(self, record: Record) -> None:
        kind, stamp = as_text(record.get("type")), record.get("timestamp")
        data = as_record(record.get("data"))
        key = as_name(record.get("id")) or made_id(self.origin.session, as_text(stamp), kind)
        in_subagent = bool(record.get("agentId") or data.get("parentToolCallId"))
        if kind == "tool.execution_start":
            self._take_call(key, data, stamp, in_subagent)
        elif kind == "tool.execution_complete":
            self._take_result(data, stamp)
        elif kind == "session.usage_record":
            self._take_usage(key, as_record(data.get("usage")), stamp, in_subagent)
        elif kind.partition(".")[0] not in _SUBJECTS:
            self.log.skipped[UNKNOWN_RECORD] += 1
        elif not in_subagent:
            self._take_main(kind, key, data, stamp)

    def _take_main(self, kind: str, key: str, data: Record, stamp: object) -> None:
        if kind in ("session.start", "session.resume", "session.context_changed"):
            context = as_record(data.get("context", data))
            self.locate(data.get("sessionId"), context.get("cwd"))
            if "cwd" in context:
                branch, commit = (as_name(context.get(it)) for it in ("branch", "headCommit"))
                self.origin = self.origin._replace(branch=branch or None, commit=commit or None)
        elif kind == "user.message":
            if data.get("source") in (None, "user") and not data.get("isAutopilotContinuation"):
                self.message(key, stamp, as_text(data.get("content")))
        elif kind == "assistant.turn_start":
            self._replies += 1
        elif kind == "assistant.message":
            reply = self._reply(stamp)
            if not reply.usage.context:
                output = reply.usage.output or as_count(data.get("outputTokens"))
                reply.usage = Usage(output=output)
            self.log.say(as_text(data.get("content")))
        elif kind == "session.compaction_complete":
            self.log.compact()

    def _take_usage(self, key: str, given: Record, stamp: object, in_subagent: bool) -> None:
        counts = (as_count(given.get(name)) for name in _TOKENS)
        usage = Usage.of_context(as_model(given.get("model")), *counts)
        if in_subagent or given.get("parentToolCallId") or given.get("initiator") == "sub-agent":
            self.log.spend(key, usage, self.origin, stamp, self.log.turn)
        elif self.log.turn:
            reply = self._reply(stamp)
            if reply.usage.context:  # A further request within one of its turns.
                usage = Usage(usage.model, *map(add, usage[1:], reply.usage[1:]))
            reply.usage = usage

    def _reply(self, stamp: object) -> ModelReply:
        return self.log.reply(self.turn(stamp), str(self._replies), stamp)

    def _take_call(self, key: str, data: Record, stamp: object, in_subagent: bool) -> None:
        name, given = as_name(data.get("toolName")), data.get("arguments")
        given = {"input": given} if type(given) is str else as_record(given)
        if name == "str_replace_editor" and given.get("command") in ("view", "create"):
            name = given["command"]
        call = TOOLS.call(name, given, self.origin.folder, self.log.skipped)
        call.result_id = call_id = as_name(data.get("toolCallId"))
        if call.command is not None:
            self._commands.add(call_id)
        turn = self._launched_by.get(as_name(data.get("parentToolCallId"))) or self.turn(stamp)
        if call.op == "delegate":
            self._launched_by[call_id] = turn
        if in_subagent:
            self.log.delegate(key, call, self.origin, stamp, turn)
        else:
            if str(self._replies) not in turn.replies:
                self._reply(stamp)
            self.log.add_call(turn, call)

    def _take_result(self, data: Record, stamp: object) -> None:
        """Takes a result. A command's `success` says only that it could be started."""
        call_id = as_name(data.get("toolCallId"))
        succeeded = data["success"] if type(data.get("success")) is bool else None
        if succeeded and call_id in self._commands:
            text = as_text(as_record(data.get("result")).get("content"))
            found = _EXIT_CODE.search(text[-_TRAILER_CHARS:])
            code = as_record(data.get("shellExecution")).get("exitCode", found and found[1])
            succeeded = None if code is None else code in (0, "0")
        self._commands.discard(call_id)
        self.log.finish(call_id, succeeded, stamp)
