"""Writes, lists and evicts the folders under `QC_HOME/indexes`.

Each holds `root`, the tree's path, and the files of `qc.index.generation`. Its own mtime is its
last use.
"""

from __future__ import annotations

import errno
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from qc.base.files import read_regular
from qc.base.home import home_path, make_private_folder
from qc.base.locks import Lock
from qc.base.project import folder_key

UNUSED_DAYS = 30
# A builder that holds the lock for longer may have been suspended. Building twice does no harm.
LOCK_WAIT_SECONDS = 60.0
# After a failed write, no build is started in the background for so long.
RETRY_SECONDS = 600
_LEAST_FREE_BYTES = 1 << 20
_EVICTION_SECONDS = 3600
# A tree that was too large is not listed again from its subfolders for so long.
_TOO_LARGE_SECONDS = 24 * 3600
_ROOT_FILE, _FAILED_FILE, _TOO_LARGE_FILE = "root", "failed", "too-large"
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
        self.error: OSError | None = None

    def __enter__(self) -> BuildLock:
        try:
            super().__enter__()
        except OSError as error:
            self.descriptor, self.error = -1, error.with_traceback(None)
        return self

    def __exit__(self, *_: object) -> None:
        if self.descriptor >= 0:
            super().__exit__()


class FolderWriter:
    """Writes into a folder as it was when this was entered, and never creates it.

    So a build that `qc forget` has overtaken cannot put its index back.
    """

    def __init__(self, folder: str) -> None:
        self._folder, self._descriptor = folder, -1
        self.error: OSError | None = None  # why the latest write failed

    def __enter__(self) -> FolderWriter:
        try:
            self._descriptor = os.open(self._folder, os.O_RDONLY | os.O_DIRECTORY)
        except OSError as error:
            self.error = error.with_traceback(None)
        return self

    def __exit__(self, *_: object) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)

    def _open(self, name: str, flags: int) -> int:
        return os.open(name, flags, 0o600, dir_fd=self._descriptor)

    def prepare(self, root: str) -> None:
        """Names the folder's tree, and removes the drafts of killed builders. It needs the lock."""
        if self._descriptor >= 0:
            self.remove(name for name in os.listdir(self._descriptor) if name.endswith(".tmp"))
            self.write(_ROOT_FILE, [os.fsencode(root)])

    def write(
        self, name: str, pieces: Iterable[bytes | bytearray | memoryview], seal: int = 0
    ) -> bool:
        """Publishes a file by rename, and says whether it could. A `seal` becomes its mtime."""
        if (folder := self._descriptor) < 0:
            return False
        draft = f"{name}.{os.urandom(6).hex()}.tmp"
        try:
            with open(draft, "xb", opener=self._open) as file:
                file.writelines(pieces)
                file.flush()
                if seal:  # It will not be checksummed, so it has to be whole on the disk.
                    os.utime(file.fileno(), (seal, seal))
                    os.fsync(file.fileno())
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            self.error = None
        except OSError as error:
            self.error = error.with_traceback(None)
        finally:
            self.remove([draft])
        return self.error is None

    def remove(self, names: Iterable[str]) -> None:
        for name in names:
            with suppress(OSError):
                os.unlink(name, dir_fd=self._descriptor)

    def note_outcome(self) -> None:
        """Leaves a mark for `storage_problem` if the latest write failed. It takes no space."""
        self.remove([_FAILED_FILE, _TOO_LARGE_FILE])
        if self.error:
            with suppress(OSError):
                os.close(self._open(_FAILED_FILE, os.O_WRONLY | os.O_CREAT))


def index_folder(root: str) -> str:
    return home_path("indexes", folder_key(root))


def storage_problem(root: str) -> str | None:
    """Says why an index of this real path could not be stored, if that can be foreseen."""
    folder = index_folder(root)
    try:
        make_private_folder(nearest := folder if os.path.isdir(folder) else os.path.dirname(folder))
        if not os.access(nearest, os.W_OK):
            return os.strerror(errno.EACCES)
        disk = os.statvfs(nearest)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < _LEAST_FREE_BYTES:
            return os.strerror(errno.ENOSPC)
    except OSError as error:
        return error.strerror
    with suppress(OSError):
        if abs(time.time() - os.stat(f"{folder}/{_FAILED_FILE}").st_mtime) < RETRY_SECONDS:
            return "The last attempt to write it failed"
    return None


def mark_too_large(root: str) -> None:
    """Remembers that a tree is past the limits, until an index of it is built."""
    with FolderWriter(index_folder(root)) as writer:
        writer.write(_TOO_LARGE_FILE, [])


def was_too_large(root: str) -> bool:
    try:
        age = time.time() - os.stat(f"{index_folder(root)}/{_TOO_LARGE_FILE}").st_mtime
    except OSError:
        return False
    return abs(age) < _TOO_LARGE_SECONDS


def mark_used(folder: str) -> None:
    """Keeps an index from eviction, and after a pause in its use looks for others to evict."""
    with suppress(OSError):
        idle_seconds = time.time() - os.stat(folder).st_mtime
        os.utime(folder)
        if idle_seconds > _EVICTION_SECONDS:
            evict()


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


def remove_folder(folder: str) -> None:
    """Deletes a folder that a builder may be writing to. Whoever has mapped a file can read on."""
    import shutil

    while os.path.lexists(folder):
        try:
            shutil.rmtree(folder)
        except OSError as error:
            if error.errno not in (errno.ENOTEMPTY, errno.ENOENT):
                raise


def evict() -> None:
    """Removes the indexes of trees that are gone or long unused."""
    oldest = time.time() - UNUSED_DAYS * 24 * 3600
    for index in list_indexes():
        # A folder that names no tree is about to be built in, or else was left by a failure.
        is_nameless = not index.root and index.last_used < time.time() - _EVICTION_SECONDS
        if (
            index.last_used < oldest
            or is_nameless
            or (index.root and not os.path.isdir(index.root))
        ):
            try:
                with BuildLock(index.folder, 0) as lock:
                    if lock.held:
                        remove_folder(index.folder)
            except OSError:
                continue
