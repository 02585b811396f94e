"""Locks, lists and evicts the folders under `QC_HOME/indexes`.

Each holds `base`, `delta` and `root`, the tree's path. Its own mtime is its last use.
"""

from __future__ import annotations

import os
import time
from typing import NamedTuple

from qc.base.files import read_regular
from qc.base.home import home_path
from qc.base.locks import Lock

UNUSED_DAYS = 30
# A builder that holds the lock for longer may have been suspended. Building twice does no harm.
LOCK_WAIT_SECONDS = 60.0
_ROOT_FILE = "root"
_MAX_ROOT_BYTES = 1 << 16


class StoredIndex(NamedTuple):
    folder: str
    root: str  # empty if it was never written
    size: int  # bytes on disk
    last_used: float


class BuildLock(Lock):
    """Spares concurrent builders the same work. Where no lock can be made, it is just not held."""

    def __init__(self, folder: str, wait_seconds: float = LOCK_WAIT_SECONDS) -> None:
        super().__init__(f"{folder}/", wait_seconds)  # With the slash, it creates the folder.

    def __enter__(self) -> Lock:
        try:
            super().__enter__()
        except OSError:
            self.descriptor = -1
        return self

    def __exit__(self, *_: object) -> None:
        if self.descriptor >= 0:
            super().__exit__()


def prepare(folder: str, root: str) -> None:
    """Names the folder's tree, and removes the drafts of killed builders. It needs the lock."""
    try:
        for name in os.listdir(folder):
            if name.endswith(".tmp"):
                os.unlink(os.path.join(folder, name))
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with open(os.open(os.path.join(folder, _ROOT_FILE), flags, 0o600), "wb") as file:
            file.write(os.fsencode(root))
    except OSError:
        pass


def _describe(folder: str) -> StoredIndex:
    root = os.fsdecode(read_regular(os.path.join(folder, _ROOT_FILE), _MAX_ROOT_BYTES))
    with os.scandir(folder) as entries:
        size = sum(entry.stat().st_size for entry in entries)
    return StoredIndex(folder, root, size, os.stat(folder).st_mtime)


def list_indexes() -> list[StoredIndex]:
    """Lists the stored indexes, the most recently used first."""
    found = []
    top = home_path("indexes")
    for name in os.listdir(top) if os.access(top, os.R_OK) and os.path.isdir(top) else ():
        try:
            if not os.path.islink(folder := os.path.join(top, name)):
                found.append(_describe(folder))
        except OSError:
            continue
    return sorted(found, key=lambda index: -index.last_used)


def remove_index(index: StoredIndex) -> None:
    """Deletes a stored index. Whoever has it mapped can go on reading."""
    for name in os.listdir(index.folder):
        os.unlink(os.path.join(index.folder, name))
    os.rmdir(index.folder)


def evict() -> None:
    """Removes the indexes of trees that are gone or long unused."""
    oldest = time.time() - UNUSED_DAYS * 24 * 3600
    for index in list_indexes():
        if index.last_used < oldest or (index.root and not os.path.isdir(index.root)):
            try:
                with BuildLock(index.folder, 0) as lock:
                    if lock.held:
                        remove_index(index)
            except OSError:
                continue
