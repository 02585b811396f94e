"""Finds where qc is installed for an agent, by `qc install` or as a plugin, and whether it runs."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NamedTuple

from qc.agents.client import Environment
from qc.agents.hook_file import SettingsFile
from qc.agents.registry import CLIENTS, HOOKS, hooks_file
from qc.agents.setup import Setup
from qc.base.errors import QcError
from qc.base.project import checkout_root, project_root


class Install(NamedTuple):
    """Describes qc's entries in one file.

    `missing_events` are those that `qc install` would add, and `untrusted_events` those that the
    agent skips until the user has reviewed them. `switched_off` is the reason why the agent runs
    none of them, or empty.
    """

    agent: str
    file: str
    events: list[str]
    missing_events: list[str]
    untrusted_events: list[str]
    switched_off: str


def settings_folders(start: str) -> list[str]:
    """Lists the folders whose settings may apply to a session begun at `start`, outermost first."""
    return [*dict.fromkeys((project_root(start), checkout_root(start) or start, start))]


def load_setup(agent: str, folders: Sequence[str], environ: Environment = os.environ) -> Setup:
    module, _, name = HOOKS[agent].setup.partition(":")
    kind: type[Setup] = getattr(import_module(module), name) if module else Setup
    return kind(CLIENTS[agent], folders, environ)


def find_install(setup: Setup, file: str) -> Install | None:
    """Looks for qc's entries in a file. Raises `QcError` if it is broken, or their qc is gone."""
    agent = setup.client.name
    if not (entries := SettingsFile.load(file, HOOKS[agent]).entries()):
        return None
    for program, _, _ in entries.values():
        if os.path.isabs(program) and not os.access(program, os.X_OK):
            raise QcError(f"{file} runs {program}, which is gone; run `qc install {agent}` again")
    missing = [event for event in HOOKS[agent].events if event not in entries]
    untrusted = [event for event, entry in entries.items() if not setup.trusts(file, event, entry)]
    switched_off = next(filter(None, map(setup.switched_off, entries.values())), "")
    return Install(agent, file, list(entries), missing, untrusted, switched_off)


def will_run(agent: str, event: str, start: str, environ: Environment) -> bool:
    """Says whether an entry from `qc install` runs at this event, in a session begun at `start`."""
    setup = load_setup(agent, settings_folders(start), environ)
    for scope in dict.fromkeys((None, start, checkout_root(start))):
        with suppress(QcError, OSError):
            file = hooks_file(agent, scope, environ)
            entry = SettingsFile.load(file, HOOKS[agent]).entries().get(event)
            exists = entry and shutil.which(entry.program, path=environ.get("PATH", os.defpath))
            if entry and exists and setup.trusts(file, event, entry):
                return not setup.switched_off(entry)
    return False
