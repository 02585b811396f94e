"""Turns a call into a `ToolCall`, given a table of what each of an agent's tools does.

Agents name their tools differently but their arguments much alike, so the arguments' names are
listed here once.
"""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple

from qc.agents.calls import UNKNOWN_TOOL, ToolCall, absolute
from qc.agents.fields import as_count, as_name, as_text
from qc.agents.lines import Record
from qc.agents.shown_lines import WHOLE_FILE, Lines
from qc.base import ops
from qc.base.literals import Effect, Op


class Tool(NamedTuple):
    """Says what a tool does. `takes` names the kind of argument that is kept of a call.

    A `chore` is the agent's housekeeping, such as a to-do list, a question or a wait. It is no op.
    """

    op: Op = ops.OTHER
    effect: Effect = ops.READ
    takes: str = ""
    chore: str = ""


SHELL = Tool(takes="command")
READ = Tool(ops.READ_FILE, takes="path")
EDIT = Tool(ops.EDIT, ops.WRITE, "path")
CREATE = Tool(ops.EDIT, ops.WRITE, "whole file")
PATCH = Tool(ops.EDIT, ops.WRITE, "patch")
SEARCH = Tool(ops.SEARCH_TEXT, takes="pattern")
FIND = Tool(ops.FIND_FILE, takes="pattern")
LIST = Tool(ops.LIST_DIR)
INSPECT = Tool(ops.INSPECT)
WEB = Tool(ops.WEB)
SUBAGENT = Tool(ops.DELEGATE, ops.WRITE, "subagent")
DELEGATE = Tool(ops.DELEGATE, ops.WRITE)
RUN = Tool(ops.RUN_SCRIPT, ops.WRITE)
EXTERNAL, EXTERNAL_READ = Tool(ops.EXTERNAL, ops.WRITE), Tool(ops.EXTERNAL)
INSTRUCTIONS = Tool()  # Loads a skill or a manual.
TODO, WAIT, CHORE = Tool(chore="todo"), Tool(chore="wait"), Tool(chore="other")

_UNKNOWN = Tool(ops.OTHER, ops.WRITE)
_PATHS = ("file_path", "filePath", "notebook_path", "absolute_path", "path")
_SUBAGENT_TYPES = ("subagent_type", "agent_type", "agent_name", "agent")
_READ_ONLY_SUBAGENTS = ("explore", "plan", "codebase_investigator", "cli_help")
_PATCHES = ("input", "patch", "patchText")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)", re.M)
# As each client spells the tools of an MCP server that is named `qc`, or is in qc's plugin.
_OWN_TOOL = re.compile(r"(?:mcp_+)?(?:plugin_qc_)?qc[_-]+(?:ask|brief|search_history)").fullmatch


def _first(given: Record, names: tuple[str, ...]) -> object:
    return next(filter(None, map(given.get, names)), None)


def _lines_read(given: Record) -> Lines:
    first, last = as_count(given.get("start_line")), as_count(given.get("end_line"))
    if type(span := given.get("view_range")) is list and len(span) == 2:
        first, last = map(as_count, span)
    elif "offset" in given or "limit" in given:
        first, limit = as_count(given.get("offset")) or 1, as_count(given.get("limit"))
        last = limit and first + limit - 1
    return first or 1, last or WHOLE_FILE[1]


def _describe(call: ToolCall, takes: str, given: Record) -> None:
    if takes == "command":
        call.command, call.description = as_text(given.get("command")), given.get("description")
        if folder := as_name(given.get("workdir") or given.get("dir_path")):
            call.folder = absolute(folder, call.folder)
    elif takes == "pattern":
        call.patterns = [given.get("pattern")]
    elif takes == "patch":
        call.edits = [*dict.fromkeys(_PATCHED_FILE.findall(as_text(_first(given, _PATCHES))))]
    elif takes == "subagent":
        call.description = given.get("description")
        if as_text(_first(given, _SUBAGENT_TYPES)).lower() in _READ_ONLY_SUBAGENTS:
            call.effect = ops.READ
    elif call.op == ops.READ_FILE:
        call.reads, call.lines = [_first(given, _PATHS)], _lines_read(given)
    else:
        call.edits = [_first(given, _PATHS)]
        call.lines = WHOLE_FILE if takes == "whole file" else None


class Toolbox:
    """Knows one agent's tools. `tools` maps names, with spaces between them, to what they do.

    `mcp_mark` is what the agent puts in the name of an MCP server's tool.
    """

    def __init__(self, tools: dict[str, Tool], mcp_mark: str) -> None:
        self._tools = {name: tool for names, tool in tools.items() for name in names.split()}
        self._mcp_mark = mcp_mark

    def _unlisted(self, name: str, skipped: Counter[str]) -> Tool:
        if _OWN_TOOL(name):
            return Tool(ops.SEARCH_TEXT)
        if self._mcp_mark in name:
            return EXTERNAL
        skipped[UNKNOWN_TOOL] += 1
        return _UNKNOWN

    def call(self, name: str, given: Record, folder: str, skipped: Counter[str]) -> ToolCall:
        tool = self._tools.get(name) or self._unlisted(name, skipped)
        call = ToolCall(name, tool.op, tool.effect, folder, chore=tool.chore)
        if tool.takes:
            _describe(call, tool.takes, given)
        return call
