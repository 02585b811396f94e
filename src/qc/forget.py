"""Removes work from the history, and from everything that was derived from it."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from qc.base.errors import InputError
from qc.base.home import home_path
from qc.base.project import folder_key, project_root
from qc.history import forgetting
from qc.history.database import connect, writer_lock
from qc.history.forgetting import EVERYTHING, PROJECT, SESSION
from qc.history.store import History
from qc.index.folders import list_indexes
from qc.mining import refresh_derived
from qc.op_model.model import model_path

# An id this long is whole, so it can be forgotten before it is mined.
WHOLE_SESSION_CHARS = 32
_SESSIONS_SHOWN = 5


@dataclass(frozen=True, slots=True)
class Target:
    """`kind` is `SESSION`, `PROJECT` or `EVERYTHING`. `prompts` is how many the history holds."""

    kind: str
    name: str
    prompts: int


def everything() -> Target:
    with History.open() as history:
        return Target(EVERYTHING, "", history.counts().prompts)


def find_project(name: str) -> Target:
    """One that was never mined still counts if it exists: it may have logs, or an index."""
    with History.open() as history:
        project = history.project_named(name)
        if project not in history.projects() and not os.path.isdir(project):
            raise InputError(f"there is no project {name!r}; `qc audit --json` names them")
        return Target(PROJECT, project, history.counts(project).prompts)


def find_session(prefix: str) -> Target:
    if not prefix or not prefix.isprintable():
        raise InputError(f"{prefix!r} is not a session's id; `qc audit` shows them")
    with connect(create=False) as database:
        found = forgetting.sessions_starting(database, prefix)
        if prefix in found or (not found and len(prefix) >= WHOLE_SESSION_CHARS):
            found = [prefix]
        if not found:
            raise InputError(f"no session's id starts with {prefix!r}; `qc audit` shows them")
        if len(found) > 1:
            some = ", ".join(found[:_SESSIONS_SHOWN])
            raise InputError(f"{len(found)} sessions start with {prefix!r} ({some}); give more")
        return Target(SESSION, found[0], forgetting.prompts_of_session(database, found[0]))


def _remove(*parts: str) -> None:
    """A file or a folder under `QC_HOME`."""
    path = home_path(*parts)
    with suppress(FileNotFoundError):
        if os.path.isdir(path) and not os.path.islink(path):
            shutil.rmtree(path)
        else:
            os.unlink(path)


def _remove_journals_naming(session: str) -> None:
    """The hook keeps one file a project, and names the session on each line."""
    for path in Path(home_path("journal")).glob("*"):
        if path.is_file() and json.dumps(session).encode() in path.read_bytes():
            path.unlink(missing_ok=True)


def _remove_indexes(project: str, checkouts: Iterable[str]) -> None:
    trees = {project, *checkouts}
    trees |= {
        index.root for index in list_indexes() if index.root and project_root(index.root) == project
    }
    for tree in trees:
        _remove("indexes", folder_key(tree))


def forget(target: Target) -> None:
    """What was derived goes first: it cannot outlive its source, however this is cut short."""
    with writer_lock(), connect(create=True) as database:
        if target.kind == SESSION:
            _remove_journals_naming(target.name)
        elif target.kind == PROJECT:
            _remove("journal", folder_key(target.name))
            _remove_indexes(target.name, forgetting.checkouts_of(database, target.name))
        else:
            _remove("journal")
            _remove("indexes")
        _remove(model_path())
        _remove("memories")
        forgetting.forget(database, target.kind, target.name)
        refresh_derived(History(database))
