"""Makes the part of `qc status` that says where qc is installed, and whether it runs there."""

from __future__ import annotations

import shutil
from collections.abc import Sequence
from typing import Any

from qc.agents.installs import find_install, load_setup
from qc.agents.registry import CLIENTS, HOOKS, hooks_file
from qc.base.errors import QcError


def gather_installs(folders: Sequence[str], problems: list[str]) -> dict[str, Any]:
    """Returns the report's `installed` and `plugins`, and adds what is wrong to `problems`."""
    installed, plugins = [], []
    for agent in HOOKS:
        setup = load_setup(agent, folders)
        for file in dict.fromkeys(hooks_file(agent, scope) for scope in (None, *folders)):
            try:
                if found := find_install(setup, file):
                    installed.append(found._asdict())
            except (QcError, OSError) as error:
                problems.append(str(error))
        if plugin := setup.plugin():
            plugins.append({"agent": agent, **plugin._asdict()})
        if any(it["agent"] == agent for it in (*installed, *plugins)):
            problems += setup.warnings()
    if plugins and not shutil.which("qc"):
        problems.append("the plugin runs `qc`, which is not on PATH")
    return {"installed": installed, "plugins": plugins}


def _lines(found: dict[str, Any], way: str) -> list[str]:
    agent, title = found["agent"], CLIENTS[found["agent"]].title
    lines = [f"{title}: {way}{found['file']}"]
    if found["switched_off"]:
        lines.append(f"  not running: {found['switched_off']}")
    if untrusted := ", ".join(found["untrusted_events"]):
        lines.append(f"  not running: {title} skips {untrusted} until you trust it under /hooks")
    if missing := ", ".join(found.get("missing_events", ())):
        scope = "" if found["file"] == hooks_file(agent) else " --project"
        lines.append(f"  run `qc install {agent}{scope}` again to add {missing}")
    return lines


def describe_installs(report: dict[str, Any]) -> list[str]:
    lines = [line for found in report["installed"] for line in _lines(found, "")]
    lines += [line for found in report["plugins"] for line in _lines(found, "the plugin, in ")]
    return lines or ["nowhere; " + " or ".join(f"`qc install {agent}`" for agent in HOOKS)]
