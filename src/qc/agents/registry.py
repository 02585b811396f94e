"""Lists the agents that qc knows. A new agent's `Client` is added to `CLIENTS`."""

from __future__ import annotations

import os

from qc.agents.claude import CLAUDE
from qc.agents.client import Environment
from qc.agents.codex import CODEX
from qc.agents.copilot import COPILOT
from qc.agents.gemini import GEMINI
from qc.agents.opencode import OPENCODE
from qc.agents.pi import PI

CLIENTS = {client.name: client for client in (CLAUDE, CODEX, GEMINI, COPILOT, PI, OPENCODE)}
HOOKS = {name: client.hook for name, client in CLIENTS.items() if client.hook}
# What the MCP server needs of the user's environment, to find its data, git's global ignore file
# and the Read rules. Codex passes on only the variables that it is told to.
MCP_VARIABLES = (
    "QC_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "CLAUDE_CONFIG_DIR",
    "QC_CLAUDE_POLICY_DIR",
)  # fmt: skip


def hooks_file(agent: str, project: str | None = None, environ: Environment = os.environ) -> str:
    """Returns the path of the settings that hold an agent's hooks, the user's or a project's."""
    if project is None:
        return CLIENTS[agent].user_path(HOOKS[agent].user_file, environ=environ)
    return os.path.join(project, HOOKS[agent].project_file)


def start_folder(environ: Environment = os.environ) -> str:
    """Returns the folder in which the calling agent's session began, or "" if it does not say."""
    folders = (environ.get(client.start_variable) for client in CLIENTS.values())
    return next(filter(None, folders), "")
