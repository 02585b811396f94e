"""Reads one session of OpenCode's, as `database.session_lines` gives it.

A fork copies its parent's messages under new ids but with their own times, so a prompt's id is a
digest of its time and its text.
"""

from __future__ import annotations

from qc.agents import toolbox as does
from qc.agents.conversation import Conversation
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
from qc.agents.lines import UNKNOWN_RECORD, Record
from qc.agents.record_reader import RecordReader
from qc.agents.turns import Turn
from qc.agents.usage import Usage

TOOLS = does.Toolbox(
    {
        "bash shell": does.SHELL,
        "read": does.READ,
        "edit multiedit": does.EDIT,
        "write": does.CREATE,
        "apply_patch patch": does.PATCH,
        "grep": does.SEARCH,
        "glob": does.FIND,
        "list": does.LIST,
        "lsp": does.INSPECT,
        "webfetch websearch codesearch": does.WEB,
        "task subagent": does.SUBAGENT,
        "execute": does.EXTERNAL,  # A script that calls MCP tools and makes HTTP requests.
        "skill": does.INSTRUCTIONS,
        "todowrite todoread": does.TODO,
        "question plan_enter plan_exit invalid batch StructuredOutput": does.CHORE,
    },
    mcp_mark="_",
)

_OWN_SHELL_LINE = "The following tool was executed by the user"
_BOOKKEEPING = ("agent-switched", "model-switched", "synthetic", "system", "skill", "idle")


def _outcome(state: Record, is_command: bool) -> bool | None:
    if (status := state.get("status")) == "completed" and is_command:
        code = as_record(state.get("metadata")).get("exit")
        return code == 0 if type(code) is int else None
    return {"completed": True, "error": False}.get(as_text(status))


def _usage(message: Record) -> Usage:
    tokens = as_record(message.get("tokens"))
    cache = as_record(tokens.get("cache"))
    return Usage(
        as_model(message.get("modelID") or as_record(message.get("model")).get("id")),
        as_count(tokens.get("input")),
        as_count(cache.get("write")),
        as_count(cache.get("read")),
        as_count(tokens.get("output")) + as_count(tokens.get("reasoning")),
    )


class OpenCodeReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("opencode") in ("session", "message", "session_message")

    def __init__(self, path: str, log: Conversation) -> None:
        super().__init__(path, log)
        self._is_subagent = False
        self._created = self._task_began = 0.0

    def take(self, record: Record) -> None:
        data, stamp = as_record(record.get("data")), record.get("time")
        message, parts = as_record(data.get("message")), as_records(data.get("parts"))
        if record.get("opencode") == "session":
            self._is_subagent, self._created = bool(record.get("parent")), self.log.time(stamp)
            self.locate(record.get("parent") or record.get("id"), record.get("folder"))
        elif record.get("opencode") == "session_message":
            self._take_v2(record, message, parts or as_records(message.get("content")))
        elif message.get("role") == "user":
            self._take_prompt(parts, stamp)
        elif message.get("role") == "assistant" and message.get("summary"):
            self.log.compact()
        elif message.get("role") == "assistant":
            self._take_reply(as_name(record.get("id")), message, parts, stamp)

    def _take_v2(self, row: Record, message: Record, parts: list[Record]) -> None:
        """Takes a message of version 2, whose row has a type where version 1 has a role."""
        kind, stamp = as_text(row.get("type")), row.get("time")
        if kind in ("user", "shell"):
            text = message.get("text") if kind == "user" else _OWN_SHELL_LINE
            self._take_prompt([{"type": "text", "text": text}], stamp)
        elif kind == "assistant":
            self._take_reply(as_name(row.get("id")), message, parts, stamp)
        elif kind == "location-switched":
            self.locate(None, as_record(message.get("location")).get("directory"))
        elif kind == "compaction":
            self.log.compact()
        elif kind not in _BOOKKEEPING:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _take_prompt(self, parts: list[Record], stamp: object) -> None:
        time = self._task_began = self.log.time(stamp)
        if self._is_subagent:
            return
        self.origin = self.origin._replace(inherited=int(time < self._created))
        texts = [part for part in parts if part.get("type") == "text"]
        typed = joined_text([it for it in texts if not (it.get("synthetic") or it.get("ignored"))])
        if joined_text(texts) == _OWN_SHELL_LINE:
            self.log.begin(made_id(str(time)), self.origin, stamp)
        else:
            self.message(made_id(str(time), typed), stamp, typed)

    def _take_reply(self, key: str, message: Record, parts: list[Record], stamp: object) -> None:
        self.locate(None, as_record(message.get("path")).get("cwd"))
        turn = None if self._is_subagent else self.turn(stamp)
        if turn:
            ended = as_record(message.get("time")).get("completed", stamp)
            reply = self.log.reply(turn, key, ended)
            reply.began, reply.usage = stamp, _usage(message)
            self.log.say(joined_text([part for part in parts if part.get("type") == "text"]))
        else:
            self.log.spend(key, _usage(message), self.origin, stamp)
        for number, part in enumerate(parts):
            if part.get("type") == "tool":
                self._take_call(made_id(key, str(number)), part, turn, stamp)

    def _take_call(self, key: str, part: Record, turn: Turn | None, stamp: object) -> None:
        state = as_record(part.get("state"))
        if state.get("status") in ("pending", "streaming"):  # Its arguments are still arriving.
            return
        name, given = as_name(part.get("tool") or part.get("name")), as_record(state.get("input"))
        call = TOOLS.call(name, given, self.origin.folder, self.log.skipped)
        call.result_id = key
        if turn:
            self.log.add_call(turn, call)
        else:
            self.log.delegate(key, call, self.origin, stamp, self._task_began)
        outcome = _outcome(state, call.command is not None)
        error = as_record(state.get("error")).get("message", state.get("error"))
        self.log.finish(key, outcome, error=as_text(error))
