"""Finds where qc's hook is installed."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from qc.base.errors import QcError
from qc.clients.client import Environment
from qc.clients.hook_file import SettingsFile
from qc.clients.registry import HOOKS, hooks_file


def will_run(agent: str, event: str, project: str, environ: Environment) -> bool:
    """Says whether the agent's settings make it run `qc hook` at this event."""
    for scope in (None, project):
        with suppress(QcError, OSError):
            file = SettingsFile.load(hooks_file(agent, scope, environ), HOOKS[agent])
            program = file.programs().get(event)
            if program and shutil.which(program, path=environ.get("PATH", os.defpath)):
                return True
    return False
