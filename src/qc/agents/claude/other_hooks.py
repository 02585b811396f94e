"""Tells whether a hook that is not qc's may rewrite the input of a tool call.

Claude Code runs all `PreToolUse` hooks at once and keeps the whole `updatedInput` of the last to
finish. So by adding a brief, qc could undo another hook's change, such as a move to a cheaper
model. What a hook will print cannot be known, so every hook that is able to rewrite counts.
"""

from __future__ import annotations

import codecs
import os
import re
from glob import escape, glob
from typing import Any

from qc.agents.claude import SUBAGENT_TOOLS
from qc.agents.claude.plugins import PluginFolder
from qc.agents.hook_file import hook_program
from qc.agents.settings_json import MAX_SETTINGS_BYTES, listed, parse_settings, table
from qc.base.files import read_regular

EVENT = "PreToolUse"

_NAME_LIST = re.compile(r"[\w\- ,|]+", re.ASCII)
_FRONTMATTER_BYTES = 1 << 16
_MOST_LEVELS = 6


def _matches(matcher: object, tool: str) -> bool:
    """Applies a matcher as Claude Code does: as a list of exact names, or else as a regex."""
    names = SUBAGENT_TOOLS if tool in SUBAGENT_TOOLS else (tool,)  # One is the other's old name.
    if not isinstance(matcher, str) or matcher in ("", "*"):
        return True
    if _NAME_LIST.fullmatch(matcher):
        return any(name.strip() in names for name in re.split("[|,]", matcher))
    try:
        return any(re.search(matcher, name) for name in names)
    except (re.error, OverflowError, RecursionError):  # It may be valid in JavaScript.
        return True


def _can_rewrite(handler: dict[str, Any], tool: str) -> bool:
    """A hook in the background ends too late, and one that asks a model only says yes or no."""
    if handler.get("async") or handler.get("asyncRewake") or hook_program(handler):
        return False
    only_for = str(handler.get("if") or "").partition("(")[0].strip()
    is_called = "*" in only_for or _matches(only_for, tool)
    return is_called and handler.get("type") not in ("prompt", "agent")


def in_settings(settings: dict[str, Any], tool: str) -> bool:
    """Looks in parsed settings, or in a plugin's hooks, which may lack the outer `hooks` key."""
    groups = map(table, listed((table(settings, "hooks") or settings).get(EVENT)))
    return any(
        _can_rewrite(table(handler), tool)
        for group in groups
        if _matches(group.get("matcher"), tool)
        for handler in listed(group.get("hooks"))
    )


def _in_file(path: str, tool: str) -> bool:
    """A file that no longer parses may have been loaded before it broke."""
    text = read_regular(path, MAX_SETTINGS_BYTES)
    settings = parse_settings(text)
    return in_settings(settings, tool) if settings else EVENT.encode() in text


def _in_frontmatter(path: str, tool: str) -> bool:
    """Looks at the hooks that a skill or a subagent declares at the top of its file."""
    head = read_regular(path, _FRONTMATTER_BYTES).partition(b"\n---")[0]
    if not head.removeprefix(codecs.BOM_UTF8).startswith(b"---") or EVENT.encode() not in head:
        return False
    import yaml

    try:
        return in_settings(table(yaml.safe_load(head)), tool)
    except (yaml.YAMLError, ValueError, RecursionError):  # Claude Code's parser forgives more.
        return True


def _in_markdown(place: str, tool: str) -> bool:
    """Looks in a skill or a command, or in a folder of them. Only skills are never nested."""
    depths = range(2 if os.path.basename(place.rstrip("/")) == "skills" else _MOST_LEVELS)
    patterns = (f"{escape(place)}/{'*/' * depth}*.md" for depth in depths)
    files = [file for it in patterns for file in glob(it)] if os.path.isdir(place) else [place]
    return any(_in_frontmatter(file, tool) for file in files)


def in_config_folder(folder: str, tool: str) -> bool:
    """Looks in the skills, commands and subagents of the user's or a project's `.claude`."""
    return any(_in_markdown(f"{folder}/{it}", tool) for it in ("skills", "commands", "agents"))


def in_plugin(plugin: PluginFolder, tool: str) -> bool:
    if plugin.manifest().get("name") == "qc":
        return False
    markdown = (it for kind in ("skills", "commands") for it in plugin.declared(kind, kind))
    return any(
        _in_file(hooks, tool) if isinstance(hooks, str) else in_settings(hooks, tool)
        for hooks in plugin.declared("hooks", "hooks/hooks.json")
    ) or any(isinstance(place, str) and _in_markdown(place, tool) for place in markdown)
