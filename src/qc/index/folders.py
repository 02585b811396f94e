"""The folders under `QC_HOME/indexes`: locking one, listing them, and evicting the unused.

Each holds `base`, `delta` and `root`, the tree's path. Its own mtime is its last use.
"""

from __future__ import annotations

import fcntl
import os
import time

from qc.base.frozen import Frozen
from qc.base.home import home_path, make_private_folder

UNUSED_DAYS = 30
# A builder that holds the lock for longer may have been suspended. Building twice does no harm.
LOCK_WAIT_SECONDS = 60.0
_LOCK_POLL_SECONDS = 0.01
_ROOT_FILE = "root"


class StoredIndex(Frozen):
    folder: str
    root: str  # empty if it was never written
    size: int  # bytes on disk
    last_used: float


class FolderLock:
    """Spares concurrent builders the same work. It dies with its process."""

    def __init__(self, folder: str, wait_seconds: float) -> None:
        self._folder, self._wait_seconds, self._descriptor = folder, wait_seconds, -1

    def __enter__(self) -> bool:
        """Whether the lock was had."""
        deadline = time.monotonic() + self._wait_seconds
        try:
            self._descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
            while not self._try_lock():
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_LOCK_POLL_SECONDS)
        except OSError:
            return False
        except BaseException:
            self.__exit__()
            raise
        return True

    def _try_lock(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def __exit__(self, *_: object) -> None:
        if self._descriptor < 0:
            return
        try:
            # Closing alone would leave it held by any child that was forked meanwhile.
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)
        except OSError:
            pass
        os.close(self._descriptor)


def lock_for_building(folder: str) -> FolderLock:
    try:
        make_private_folder(folder)
    except OSError:
        pass
    return FolderLock(folder, LOCK_WAIT_SECONDS)


def prepare(folder: str, root: str) -> None:
    """Under the lock: names the folder's tree, and removes the drafts of killed builders."""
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
    try:
        with open(os.path.join(folder, _ROOT_FILE), "rb") as file:
            root = os.fsdecode(file.read())
    except FileNotFoundError:
        root = ""
    with os.scandir(folder) as entries:
        size = sum(entry.stat().st_size for entry in entries)
    return StoredIndex(folder, root, size, os.stat(folder).st_mtime)


def list_indexes() -> list[StoredIndex]:
    """The most recently used first."""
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
    """Whoever has it mapped can go on reading."""
    for name in os.listdir(index.folder):
        os.unlink(os.path.join(index.folder, name))
    os.rmdir(index.folder)


def evict() -> None:
    """Removes the indexes of trees that are gone or long unused."""
    oldest = time.time() - UNUSED_DAYS * 24 * 3600
    for index in list_indexes():
        if index.last_used < oldest or (index.root and not os.path.isdir(index.root)):
            try:
                with FolderLock(index.folder, 0) as locked:
                    if locked:
                        remove_index(index)
            except OSError:
                continue
