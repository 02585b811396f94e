"""Where Claude Code and Codex keep their settings."""

from __future__ import annotations

import os
import sys

CLAUDE, CODEX = "claude", "codex"
NAMES = {CLAUDE: "Claude Code", CODEX: "Codex"}

_HOME_VARIABLES = {CLAUDE: "CLAUDE_CONFIG_DIR", CODEX: "CODEX_HOME"}


def user_folder(agent: str) -> str:
    chosen = os.environ.get(_HOME_VARIABLES[agent]) or f"~/.{agent}"
    return os.path.abspath(os.path.expanduser(chosen))


def hooks_file(agent: str, project: str | None = None) -> str:
    """The user's, or a project's: for Claude its personal one, as the entry names a local path."""
    if project is None:
        name = "settings.json" if agent == CLAUDE else "hooks.json"
        return os.path.join(user_folder(agent), name)
    name = "settings.local.json" if agent == CLAUDE else "hooks.json"
    return os.path.join(project, f".{agent}", name)


def claude_policy_folder() -> str:
    """Where an organisation puts the settings that it enforces."""
    on_mac = sys.platform == "darwin"
    usual = "/Library/Application Support/ClaudeCode" if on_mac else "/etc/claude-code"
    return os.environ.get("QC_CLAUDE_POLICY_DIR") or usual
