"""Says what each of Codex's tools does, and finds the calls in an item of a rollout."""

from __future__ import annotations

import shlex
from collections import Counter
from urllib.parse import unquote

from qc.agents import toolbox as does
from qc.agents.calls import ToolCall
from qc.agents.codex.javascript import tool_calls
from qc.agents.fields import as_folder, as_name, as_record, as_text
from qc.agents.lines import Record, parse_object
from qc.base import ops

COMPUTED_CALL = "calls that a script computes, kept as other"

_SHELL_TOOLS = "exec_command shell shell_command container.exec"
TOOLS = does.Toolbox(
    {
        _SHELL_TOOLS: does.SHELL,
        "apply_patch": does.PATCH,
        "read_file view_image": does.READ,
        "grep_files": does.SEARCH,
        "list_dir": does.LIST,
        "web_search web__run": does.WEB,
        "spawn_agent resume_agent send_input send_message followup_task": does.DELEGATE,
        "list_mcp_resources list_mcp_resource_templates read_mcp_resource": does.EXTERNAL_READ,
        "update_plan create_goal get_goal update_goal": does.TODO,
        "goals__create_goal goals__get_goal goals__update_goal": does.TODO,
        "write_stdin wait wait_agent sleep clock__sleep": does.WAIT,
        """request_user_input request_user_input_async send_message_to_user_async tool_search
        request_permissions close_agent interrupt_agent list_agents list_agent_models curr_time
        clock__curr_time load_workspace_dependencies""": does.CHORE,
    },
    mcp_mark="__",
)


def _command_line(command: object) -> str:
    """Returns a command, which may be given as a list of arguments: a shell's, mostly."""
    if type(command) is not list:
        return as_text(command)
    match words := [as_text(word) for word in command]:
        case [shell, "-c" | "-lc", script] if shell.rpartition("/")[2] in ("bash", "zsh", "sh"):
            return script
    return shlex.join(words)


def requests(kind: str, item: Record) -> list[tuple[str, Record]]:
    """Returns each tool that an item calls, with its arguments. A script can call several."""
    if kind == "web_search_call":
        return [("web_search", {})]
    if kind == "local_shell_call":
        action = as_record(item.get("action"))
        return [("shell", action | {"workdir": action.get("working_directory")})]
    tool, namespace = as_name(item.get("name")), as_name(item.get("namespace"))
    if namespace.startswith(("mcp__", "codex_app")):
        tool = f"{namespace}__{tool}"
    if kind == "custom_tool_call":
        given = {"input": item.get("input")}
    elif type(arguments := item.get("arguments")) is str:
        given = parse_object(arguments)
    else:
        given = as_record(arguments)
    return list(tool_calls(as_text(given.get("input")))) if tool == "exec" else [(tool, given)]


def codex_call(tool: str, given: Record, folder: str, skipped: Counter[str]) -> ToolCall:
    if tool in _SHELL_TOOLS.split():
        command = _command_line(given.get("cmd") or given.get("command"))
        call = TOOLS.call(tool, given | {"command": command}, folder, skipped)
        if not command.startswith("apply_patch"):
            return call
        tool, given, folder = "apply_patch", {"input": command}, call.folder
    return TOOLS.call(as_name(tool), given, folder, skipped)


def completed_call(item: Record, folder: str) -> tuple[ToolCall, bool | None] | None:
    """Returns the agent's command or patch that an item reports, and whether it succeeded."""
    kind, status = item.get("type"), as_text(item.get("status"))
    succeeded = {"completed": True, "failed": False, "declined": False}.get(status)
    if kind == "FileChange" and (files := [*as_record(item.get("changes"))]):
        return ToolCall("apply_patch", ops.EDIT, ops.WRITE, folder, edits=files), succeeded
    # The others are a person's own shell line, and input to a command that is running.
    is_start = item.get("source") not in ("user_shell", "unified_exec_interaction")
    if (
        kind != "CommandExecution"
        or not is_start
        or not (line := _command_line(item.get("command")))
    ):
        return None
    cwd, code = as_text(item.get("cwd")), item.get("exit_code")
    cwd = unquote(cwd.removeprefix("file://")) if cwd.startswith("file://") else cwd
    call = ToolCall("exec_command", folder=as_folder(cwd) or folder, command=line)
    return call, code == 0 if type(code) is int else succeeded
