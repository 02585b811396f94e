"""Removes work from the history, and from everything that was derived from it."""

from __future__ import annotations

import os

from qc.base.errors import InputError
from qc.history.derived import STORES, Target, refresh_derived
from qc.history.store import forgetting
from qc.history.store.database import connect, writer_lock
from qc.history.store.forgetting import EVERYTHING, PROJECT, SESSION
from qc.history.store.reading import History

# An id this long is not a prefix, so its session can be forgotten even before it is mined.
WHOLE_SESSION_CHARS = 32
_SESSIONS_SHOWN = 5


def everything() -> Target:
    with History.open() as history:
        return Target(EVERYTHING, "", history.counts().prompts)


def find_project(name: str) -> Target:
    """Finds a project.

    One that was never mined still counts if it exists: it may have logs, or an index.
    """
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


def forget(target: Target) -> None:
    """Removes the target for good.

    Derived data is deleted first, so that an interruption cannot leave it behind without its
    source.
    """
    with writer_lock(), connect(create=True) as database:
        is_project = target.kind == PROJECT
        checkouts = [*forgetting.checkouts_of(database, target.name)] if is_project else []
        for store in STORES:
            store.remove(target, checkouts)
        forgetting.forget(database, target.kind, target.name)
        refresh_derived(History(database))
