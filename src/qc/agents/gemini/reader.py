"""Reads Gemini CLI's chats.

A message is written again under its id as it grows, and all of them again when the history is
rewritten, so each message and each call is taken once. An older chat is one object that holds them.
"""

from __future__ import annotations

import os
import re

from qc.agents import toolbox as does
from qc.agents.calls import ToolCall
from qc.agents.conversation import Conversation
from qc.agents.envelopes import is_unexpanded_command
from qc.agents.fields import (
    as_count,
    as_model,
    as_name,
    as_record,
    as_records,
    as_text,
    joined_text,
    made_id,
)
from qc.agents.gemini.projects import project_folder
from qc.agents.lines import UNKNOWN_RECORD, Record
from qc.agents.record_reader import RecordReader
from qc.agents.turns import Turn
from qc.agents.usage import Usage

TOOLS = does.Toolbox(
    {
        "run_shell_command": does.SHELL,
        "read_file read_many_files": does.READ,
        "replace": does.EDIT,
        "write_file": does.CREATE,
        "grep_search search_file_content": does.SEARCH,
        "glob": does.FIND,
        "list_directory": does.LIST,
        "web_fetch google_web_search": does.WEB,
        "invoke_agent delegate_to_agent": does.SUBAGENT,
        "codebase_investigator cli_help": does.DELEGATE._replace(effect="read"),
        "list_mcp_resources read_mcp_resource": does.EXTERNAL_READ,
        "activate_skill get_internal_docs": does.INSTRUCTIONS,
        """write_todos update_topic tracker_add_dependency tracker_create_task tracker_get_task
        tracker_list_tasks tracker_update_task tracker_visualize""": does.TODO,
        "list_background_processes read_background_output": does.WAIT,
        "ask_user enter_plan_mode exit_plan_mode complete_task save_memory": does.CHORE,
    },
    mcp_mark="mcp_",
)

_NOTES = ("info", "warning", "error")
_MENTIONED_FILES = "--- Content from referenced files ---"
# The client's own lines follow the command's output, which may hold anything.
_TRAILER = re.compile(
    r"""^(?:Exit\ Code:\ (?P<code>-?\d+)|(?P<signal>Signal:\ \w+))
    (?:\n(?:Signal:|Background\ PIDs:|Process\ Group\ PGID:|</untrusted_context>).*)*\s*\Z""",
    re.VERBOSE | re.MULTILINE,
)
_TRAILER_CHARS = 400


def _outcome(entry: Record, is_command: bool) -> bool | None:
    """Says whether a call succeeded. A command's `status` says only that it could be started."""
    if (status := entry.get("status")) != "success" or not is_command:
        return {"success": True, "error": False, "cancelled": False}.get(as_text(status))
    if as_record(entry.get("args")).get("is_background"):
        return None
    for part in as_records(entry.get("result")):
        response = as_record(as_record(part.get("functionResponse")).get("response"))
        output = as_text(response.get("output"))
        if found := _TRAILER.search(output[-_TRAILER_CHARS:]):
            return found["code"] == "0"
        if "error" in response or "Command was automatically cancelled" in output[:100]:
            return False
    return True


def _usage(message: Record) -> Usage:
    tokens = as_record(message.get("tokens"))
    names = "input", "cached", "output", "thoughts"
    context, read, said, thought = (as_count(tokens.get(name)) for name in names)
    return Usage.of_context(as_model(message.get("model")), context, 0, read, said + thought)


class GeminiReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        return "projectHash" in record or "$set" in record or record.get("type") == "gemini"

    def __init__(self, path: str, log: Conversation) -> None:
        super().__init__(path, log)
        self._path = path
        self._is_subagent = False
        self._began = 0.0
        self._turns: dict[str, Turn | None] = {}  # Of each message so far.
        self._calls: dict[str, bool] = {}  # Whether each call so far is a command.

    def take(self, record: Record) -> None:
        if "projectHash" in record:
            self._take_header(record)
        elif "type" in record:
            self._take_message(record)
        elif "$set" not in record and "$rewindTo" not in record:
            self.log.skipped[UNKNOWN_RECORD] += 1
        for message in as_records(as_record(record.get("$set", record)).get("messages")):
            self._take_message(message)

    def _take_header(self, header: Record) -> None:
        self._is_subagent = header.get("kind") == "subagent"
        self._began = self.log.time(header.get("startTime"))
        parent = os.path.basename(os.path.dirname(self._path))
        folder = project_folder(self._path, as_name(header["projectHash"]))
        self.locate(parent if self._is_subagent else header.get("sessionId"), folder)

    def _take_message(self, message: Record) -> None:
        kind, stamp = message.get("type"), message.get("timestamp")
        key = as_name(message.get("id")) or made_id(self.origin.session, as_text(stamp))
        if kind == "gemini":
            self._take_reply(key, message, stamp)
        elif kind == "user":
            if key not in self._turns and not self._is_subagent:
                self._turns[key] = None
                self._take_prompt(key, message, stamp)
        elif kind not in _NOTES:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _take_prompt(self, key: str, message: Record, stamp: object) -> None:
        """Takes a user's message. If it was expanded, `displayContent` has what was typed."""
        sent = joined_text(message.get("content"))
        if sent.lstrip().startswith("<state_snapshot>"):
            self.log.compact()
        for added in sent.split("<hook_context>")[1:]:
            self.log.inject("", added.partition("</hook_context>")[0])
        text = joined_text(message.get("displayContent"))
        if not text:
            text = sent.partition(_MENTIONED_FILES)[0]
            if is_unexpanded_command(text):
                return
        self.message(key, stamp, text)

    def _take_reply(self, key: str, message: Record, stamp: object) -> None:
        if not self._is_subagent and self._turns.get(key) in (None, self.log.turn):
            self._turns[key] = self.turn(stamp)
            self.log.say(joined_text(message.get("content")))
        if turn := self._turns.get(key):
            reply = self.log.reply(turn, key, stamp)
            if message.get("tokens"):
                reply.usage = _usage(message)
        elif self._is_subagent:
            self.log.spend(key, _usage(message), self.origin, stamp)
        for number, entry in enumerate(as_records(message.get("toolCalls"))):
            call_id = made_id(key, as_name(entry.get("id")) or str(number))
            if call_id not in self._calls:
                call = self._call(entry)
                call.result_id, self._calls[call_id] = call_id, call.command is not None
                if turn:
                    self.log.add_call(turn, call)
                else:
                    self.log.delegate(call_id, call, self.origin, stamp, self._began)
            if (succeeded := _outcome(entry, self._calls[call_id])) is not None:
                self.log.finish(call_id, succeeded, entry.get("timestamp"))

    def _call(self, entry: Record) -> ToolCall:
        name, given = as_name(entry.get("name")), as_record(entry.get("args"))
        call = TOOLS.call(name, given, self.origin.folder, self.log.skipped)
        if (
            name == "read_many_files"
            and type(many := given.get("include", given.get("paths"))) is list
        ):
            call.reads = [path for path in many if "*" not in as_text(path)]
        return call
