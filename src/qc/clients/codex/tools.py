"""Says what each of Codex's tools does."""

from __future__ import annotations

import re
import shlex
from collections import Counter

from qc.base import ops
from qc.clients.calls import UNKNOWN_TOOL, ToolCall, absolute
from qc.clients.codex.javascript import tool_calls
from qc.clients.fields import as_name, as_text
from qc.clients.lines import Record

COMPUTED_CALL = "calls that a script computes, kept as other"

# Planning, asking, and minding work that is already under way are not operations.
_NOT_OPERATIONS = frozenset(
    """update_plan request_user_input request_permissions tool_search write_stdin wait wait_agent
    close_agent list_agents create_goal get_goal update_goal""".split()  # noqa: SIM905
)
_SHELL_TOOLS = frozenset({"exec_command", "shell", "shell_command", "container.exec"})
_DELEGATING = frozenset(
    {"spawn_agent", "resume_agent", "send_input", "send_message", "followup_task"}
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): ([^\r\n]+)", re.M)


def _command(given: Record) -> str:
    """Returns a call's command.

    Older versions give an argument list, usually a shell and its script.
    """
    command = given.get("cmd") or given.get("command")
    if type(command) is not list:
        return as_text(command)
    match words := [as_text(word) for word in command]:
        case [shell, "-c" | "-lc", script] if shell.rpartition("/")[2] in ("bash", "zsh", "sh"):
            return script
    return shlex.join(words)


def _patch_call(patch: str, folder: str) -> ToolCall:
    files = [*dict.fromkeys(_PATCHED_FILE.findall(patch))]
    return ToolCall("apply_patch", ops.EDIT, ops.WRITE, folder=folder, edits=files)


def _call(tool: str, given: Record, folder: str, skipped: Counter[str]) -> ToolCall:
    if tool in _SHELL_TOOLS:
        command, workdir = _command(given), as_name(given.get("workdir"))
        folder = absolute(workdir, folder) if workdir else folder
        if command.startswith("apply_patch"):
            return _patch_call(command, folder)
        if command:
            return ToolCall(
                tool, folder=folder, command=command, description=given.get("description")
            )
        skipped[COMPUTED_CALL] += 1
    elif tool == "apply_patch":
        return _patch_call(as_text(given.get("input")), folder)
    elif tool in ("read_file", "view_image"):
        path = given.get("file_path") or given.get("path")
        return ToolCall(tool, ops.READ_FILE, folder=folder, reads=[path])
    elif tool == "grep_files":
        return ToolCall(tool, ops.SEARCH_TEXT, patterns=[given.get("pattern")])
    elif tool == "list_dir":
        return ToolCall(tool, ops.LIST_DIR)
    elif tool in ("web_search", "web__run"):
        return ToolCall(tool, ops.WEB)
    elif tool in _DELEGATING:
        return ToolCall(tool, ops.DELEGATE, ops.WRITE)
    elif "__" in tool:
        return ToolCall(tool, ops.EXTERNAL, ops.WRITE)
    else:
        skipped[UNKNOWN_TOOL] += 1
    return ToolCall(tool, ops.OTHER, ops.WRITE)


def codex_calls(tool: str, given: Record, folder: str, skipped: Counter[str]) -> list[ToolCall]:
    """Returns the operations of one call: a script can hold several, and planning is none."""
    inner = list(tool_calls(as_text(given.get("input")))) if tool == "exec" else [(tool, given)]
    return [
        _call(as_name(name), argument, folder, skipped)
        for name, argument in inner
        if name not in _NOT_OPERATIONS
    ]
