"""Reads pi's sessions.

Entries form a tree, in which abandoned branches stay. A fork copies its parent's entries as they
are. Their ids are too short to be unique among sessions, so a prompt's id also covers its time.
"""

from __future__ import annotations

import re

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
from qc.agents.usage import Usage

TOOLS = does.Toolbox(
    {
        "bash": does.SHELL,
        "powershell": does.RUN,
        "read": does.READ,
        "edit": does.EDIT,
        "write": does.CREATE,
        "grep": does.SEARCH,
        "find": does.FIND,
        "ls": does.LIST,
        "codemode": does.RUN,
        "list_mcp_resources list_mcp_resource_templates read_mcp_resource": does.EXTERNAL_READ,
        "tool_search": does.CHORE,
    },
    mcp_mark="mcp_",
)

_BOOKKEEPING = frozenset(
    """model_change thinking_level_change branch_summary custom label session_info
    usage""".split()  # noqa: SIM905
)
_TOKENS = ("input", "cacheWrite", "cacheRead", "output")
_SKILL = re.compile(r'<skill name="([^"]{1,200})"')


def _as_typed(text: str) -> str:
    """Turns the text that `/skill:NAME arguments` expanded to back into that command."""
    skill = _SKILL.match(text)
    return f"/skill:{skill[1]} {text.rpartition('</skill>')[2].strip()}" if skill else text


class PiReader(RecordReader):
    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        if kind == "session":
            return "cwd" in record and "id" in record
        return kind == "message" and "parentId" in record and "message" in record

    def __init__(self, path: str, log: Conversation) -> None:
        super().__init__(path, log)
        self._forked = 0.0

    def take(self, record: Record) -> None:
        kind = as_text(record.get("type"))
        if kind == "message":
            self._take_message(record, as_record(record.get("message")))
        elif kind == "session":
            self.locate(record.get("id"), record.get("cwd"))
            if record.get("parentSession") or record.get("branchedFrom"):
                self._forked = self.log.time(record.get("timestamp"))
        elif kind in ("compaction", "context_edit"):
            self.log.compact()
        elif kind == "custom_message":  # An extension's, which is pi's form of a hook.
            self.log.inject(as_name(record.get("customType")), joined_text(record.get("content")))
        elif kind not in _BOOKKEEPING:
            self.log.skipped[UNKNOWN_RECORD] += 1

    def _take_message(self, entry: Record, message: Record) -> None:
        role, stamp = message.get("role"), entry.get("timestamp")
        if role == "user":
            text, time = _as_typed(joined_text(message.get("content"))), self.log.time(stamp)
            self.origin = self.origin._replace(inherited=int(time < self._forked))
            self.message(made_id(str(time), text), stamp, text, as_text(entry.get("parentId")))
        elif role == "assistant":
            self._take_reply(message, stamp)
        elif role == "toolResult":
            self.log.finish(as_name(message.get("toolCallId")), not message.get("isError"), stamp)

    def _take_reply(self, message: Record, stamp: object) -> None:
        turn, usage = self.turn(stamp), as_record(message.get("usage"))
        reply = self.log.reply(turn, str(len(turn.replies)), stamp)
        counts = (as_count(usage.get(name)) for name in _TOKENS)
        reply.usage = Usage(as_model(message.get("model")), *counts)
        self.log.say(joined_text(message.get("content")))
        for block in as_records(message.get("content")):
            if block.get("type") == "toolCall":
                name, given = as_name(block.get("name")), as_record(block.get("arguments"))
                call = TOOLS.call(name, given, self.origin.folder, self.log.skipped)
                call.result_id = as_name(block.get("id"))
                self.log.add_call(turn, call)
