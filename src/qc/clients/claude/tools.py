"""Says what each of Claude Code's tools does."""

from __future__ import annotations

from collections import Counter

from qc.base import ops
from qc.base.literals import Effect, Op
from qc.clients.calls import UNKNOWN_TOOL, ToolCall
from qc.clients.fields import as_text
from qc.clients.lines import Record

# Planning, asking, and minding work that is already under way are not operations.
_NOT_OPERATIONS = frozenset(
    """TodoWrite TodoRead TaskCreate TaskUpdate TaskList TaskGet AskUserQuestion ToolSearch
    EnterPlanMode ExitPlanMode exit_plan_mode TaskOutput TaskStop BashOutput KillBash KillShell
    AgentOutputTool ScheduleWakeup CronCreate CronDelete CronList StructuredOutput""".split()  # noqa: SIM905
)
_EDITORS = frozenset({"Edit", "MultiEdit", "Write", "NotebookEdit"})
_READ_ONLY_SUBAGENTS = ("Explore", "Plan")
_PLAIN: dict[str, tuple[Op, Effect]] = {
    "LS": (ops.LIST_DIR, ops.READ),
    "LSP": (ops.INSPECT, ops.READ),
    **dict.fromkeys(("WebFetch", "WebSearch", "web_fetch", "web_search"), (ops.WEB, ops.READ)),
    **dict.fromkeys(("SendMessage", "Workflow"), (ops.DELEGATE, ops.WRITE)),
    **dict.fromkeys(("TeamCreate", "TeamDelete"), (ops.DELEGATE, ops.WRITE)),
    **dict.fromkeys(("EnterWorktree", "ExitWorktree"), (ops.GIT, ops.WRITE)),
    **dict.fromkeys(("ListMcpResourcesTool", "ReadMcpResourceTool"), (ops.EXTERNAL, ops.READ)),
    **dict.fromkeys(("Skill", "SlashCommand"), (ops.OTHER, ops.READ)),
    **dict.fromkeys(("Monitor", "PowerShell"), (ops.RUN_SCRIPT, ops.WRITE)),
}


def claude_call(tool: str, given: Record, folder: str, skipped: Counter[str]) -> ToolCall | None:
    """Describes a call, or returns None when the tool is no operation."""
    if tool == "Bash":
        command = as_text(given.get("command"))
        return ToolCall(tool, folder=folder, command=command, description=given.get("description"))
    if tool in _EDITORS or tool in ("Read", "NotebookRead"):
        paths = [given.get("file_path") or given.get("notebook_path") or given.get("path")]
        if tool in _EDITORS:
            return ToolCall(tool, ops.EDIT, ops.WRITE, folder=folder, edits=paths)
        return ToolCall(tool, ops.READ_FILE, folder=folder, reads=paths)
    if tool in ("Grep", "Glob"):
        op: Op = ops.SEARCH_TEXT if tool == "Grep" else ops.FIND_FILE
        return ToolCall(tool, op, patterns=[given.get("pattern")])
    if tool in _NOT_OPERATIONS:
        return None
    if tool in ("Agent", "Task"):
        reads = given.get("subagent_type") in _READ_ONLY_SUBAGENTS
        effect: Effect = ops.READ if reads else ops.WRITE
        return ToolCall(tool, ops.DELEGATE, effect, description=given.get("description"))
    if tool in _PLAIN:
        return ToolCall(tool, *_PLAIN[tool])
    if tool.startswith("mcp__"):
        return ToolCall(tool, ops.EXTERNAL, ops.WRITE)
    skipped[UNKNOWN_TOOL] += 1
    return ToolCall(tool, ops.OTHER, ops.WRITE)
