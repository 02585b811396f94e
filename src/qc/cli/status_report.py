"""Gathers what `qc status` shows. It changes nothing, and one broken part hides no other."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from qc import __version__, kernels
from qc.base.errors import QcError
from qc.base.home import home
from qc.base.project import checkout_root, project_root
from qc.base.settings import load_settings
from qc.clients import registry as clients
from qc.clients.hook_file import SettingsFile
from qc.history.store import History
from qc.hooks import journal
from qc.index.folders import list_indexes

RECENT_FAILURES = 5

_OF_A_PROMPT = (journal.ANSWERED, journal.SHOWN, journal.LED, journal.QUIET, journal.FAILED)


def _backend() -> dict[str, str]:
    backend = kernels.get()
    return {"name": backend.name, "instruction_set": backend.instruction_set}


def _history(project: str) -> dict[str, Any]:
    with History.open() as history:
        return asdict(history.counts()) | {"pairs_here": history.counts(project).pairs}


def _indexes() -> list[dict[str, Any]]:
    return [
        {"root": index.root, "bytes": index.size, "last_used": index.last_used}
        for index in list_indexes()
        if index.root
    ]


def _installation(agent: str, path: str) -> dict[str, Any] | None:
    programs = SettingsFile.load(path).programs()
    if not programs:
        return None
    gone = [name for name in programs.values() if "/" in name and not os.access(name, os.X_OK)]
    if gone and os.path.isabs(gone[0]):
        raise QcError(f"{path} runs {gone[0]}, which is gone; run `qc install {agent}` again")
    return {"agent": agent, "file": path, "events": list(programs)}


def _hook(project: str | None) -> dict[str, Any]:
    entries = journal.entries(project)
    outcomes = Counter(entry.outcome for entry in entries)
    quiet = Counter(entry.reason for entry in entries if entry.outcome == journal.QUIET)
    failures = [e for e in entries if e.outcome in (journal.FAILED, journal.REFRESH_FAILED)]
    refreshes = [entry.time for entry in entries if entry.outcome == journal.REFRESHED]
    return {
        **{outcome: outcomes[outcome] for outcome in _OF_A_PROMPT},
        "since": entries[0].time if entries else None,
        "quiet_because": dict(quiet.most_common()),
        "refreshed": max(refreshes, default=None),
        "failures": [
            {"time": entry.time, "project": entry.project, "reason": entry.reason}
            for entry in failures[-RECENT_FAILURES:]
        ],
    }


def gather(repo: str | None) -> dict[str, Any]:
    """The hook's figures are for the project at `repo`, or with none for all projects."""
    folder = os.path.realpath(repo or ".")
    project, problems = project_root(folder), list[str]()

    def part(read: Callable[..., Any], *arguments: str) -> Any:
        try:
            return read(*arguments)
        except (QcError, OSError) as error:
            problems.append(str(error))
            return None

    scopes = (None, folder, checkout_root(folder), project)
    files = {clients.hooks_file(agent, scope): agent for agent in clients.NAMES for scope in scopes}
    installed = [part(_installation, agent, path) for path, agent in files.items()]
    return {
        "version": __version__,
        "home": home(),
        "project": project,
        "backend": part(_backend),
        "settings": part(lambda: load_settings().as_dict()),
        "history": part(_history, project),
        "indexes": part(_indexes),
        "installed": [found for found in installed if found],
        "hook": _hook(repo and project),
        "problems": problems,
    }


def last_told(repo: str | None) -> journal.Entry | None:
    told = [entry for entry in journal.entries(repo and project_root(repo)) if entry.text]
    return told[-1] if told else None
