"""Brings the index and the history up to date in the background, where time does not count."""

from __future__ import annotations

import fcntl
import gc
import os
from functools import partial

from qc.agents import journal
from qc.agents.failures import describe
from qc.agents.journal import Entry
from qc.errors import InputError
from qc.home import home, home_path, make_private_folder
from qc.index.store import IndexStore
from qc.index.walk import check_root
from qc.learn.past import Past


def is_project(root: str) -> bool:
    """A session in the home folder is no fault, but has nothing to index."""
    try:
        check_root(root)
    except InputError:
        return False
    return True


def _index(root: str, *, rebuild: bool) -> None:
    if not is_project(root):
        return
    store = IndexStore(root)
    if rebuild:
        store.rebuild()
    store.current()
    Past.load(root)


def _mine() -> None:
    """Unless another refresh is at it. The lock dies with its process."""
    make_private_folder(home())
    with open(os.open(home_path("refresh.lock"), os.O_RDWR | os.O_CREAT, 0o600), "rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return
        from qc.learn.mining import mine

        mine()


def refresh(root: str, *, mine: bool, rebuild: bool = False) -> Entry:
    """The index comes first, since a prompt may be waiting. One failure does not stop the rest."""
    gc.enable()  # The hook's process has it off, being short-lived.
    failures = []
    index = partial(_index, root, rebuild=rebuild)
    for step in (index, _mine) if mine else (index,):
        try:
            step()
        except Exception as error:
            failures.append(describe(error))
    if failures:
        return Entry(journal.REFRESH_FAILED, "; ".join(failures))
    return Entry(journal.REFRESHED)
