"""Says where qc keeps its data, and replaces a file there safely."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable


def home() -> str:
    """Returns `QC_HOME`, else the platform's user data folder, which need not exist."""
    if chosen := os.environ.get("QC_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "darwin":
        return os.path.expanduser("~/Library/Application Support/qc")
    shared = os.environ.get("XDG_DATA_HOME", "")
    return os.path.join(
        shared if os.path.isabs(shared) else os.path.expanduser("~/.local/share"), "qc"
    )


def home_path(*parts: str) -> str:
    return os.path.join(home(), *parts)


def file_identity(path: str) -> tuple[int, int, int] | None:
    """Returns a value that changes whenever the file does, or None if it is not there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


def make_private_folder(folder: str) -> None:
    """Creates a folder and its missing parents, each for this user alone."""
    if os.path.isdir(folder):
        return
    parent = os.path.dirname(folder)
    if parent and parent != folder:
        make_private_folder(parent)
    try:
        os.mkdir(folder, 0o700)
    except FileExistsError:
        if not os.path.isdir(folder):
            raise


def publish(
    path: str,
    chunks: Iterable[bytes | bytearray | memoryview],
    *,
    mode: int = 0o600,
    mtime: int | None = None,
    durable: bool = True,
) -> None:
    """Writes beside `path`, then renames: a reader sees the old file or the new one, whole."""
    make_private_folder(os.path.dirname(os.path.abspath(path)))
    draft = f"{path}.{os.urandom(6).hex()}.tmp"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        with open(descriptor, "wb") as file:
            file.writelines(chunks)
            file.flush()
            if mtime is not None:
                os.utime(descriptor, (mtime, mtime))
            if durable:
                os.fsync(descriptor)
        os.replace(draft, path)
    except BaseException:
        os.unlink(draft)
        raise
