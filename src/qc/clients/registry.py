"""Lists the agents that qc knows. A new agent's record is added to `CLIENTS`."""

from __future__ import annotations

import os

from qc.clients.claude import CLAUDE
from qc.clients.client import Environment
from qc.clients.codex import CODEX

CLIENTS = {client.name: client for client in (CLAUDE, CODEX)}
HOOKS = {name: client.hook for name, client in CLIENTS.items() if client.hook}


def hooks_file(agent: str, project: str | None = None, environ: Environment = os.environ) -> str:
    """Returns the path of the settings that hold an agent's hooks, the user's or a project's."""
    if project is None:
        return CLIENTS[agent].user_path(HOOKS[agent].user_file, environ=environ)
    return os.path.join(project, HOOKS[agent].project_file)


def start_folder(environ: Environment = os.environ) -> str:
    """Returns the folder in which the calling agent's session began, or "" if it does not say."""
    folders = (environ.get(client.start_variable) for client in CLIENTS.values())
    return next(filter(None, folders), "")
