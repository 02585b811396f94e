"""Tells which repository a folder belongs to, by reading `.git` without running git."""

from __future__ import annotations

import os
import zlib

from qc.base.errors import InputError
from qc.base.files import read_regular

_POINTER_BYTES = 8192


def posix_path(path: str) -> str:
    """Gives a path in POSIX form.

    A log may come from Windows, as under WSL: `C:\\shop` is kept as `/C:/shop`.
    """
    if path[1:3] in (":\\", ":/") and path[0].isalpha():
        return f"/{path[0].upper()}" + path[1:].replace("\\", "/")
    return path


def real_folder(folder: str | os.PathLike[str]) -> str:
    """Returns the real path of a folder that a user named."""
    if not isinstance(folder, str | bytes | os.PathLike):
        raise InputError(f"the repository must be a folder's path, not {folder!r}")
    if not os.path.isdir(named := os.fsdecode(folder)):
        raise InputError(f"{named!r} is not a folder; name a project's folder")
    return os.path.realpath(named)


def is_home(folder: str) -> bool:
    """Says whether a real path is the user's home folder."""
    return folder == os.path.realpath(os.path.expanduser("~"))


def checkout_root(folder: str) -> str | None:
    return checkout_around(os.path.realpath(folder))


def checkout_around(real_path: str) -> str | None:
    """Finds the nearest folder at or above a real path that holds a `.git`: a clone or a worktree.

    It never climbs to the home folder or to `/`. A repository there keeps settings, and is not the
    project of everything below it.
    """
    current = real_path
    while not os.path.lexists(f"{current}/.git"):
        if current == (current := os.path.dirname(current)):
            return None
    return None if current != real_path and (current == "/" or is_home(current)) else current


def _follow(pointer: str, prefix: str = "") -> str | None:
    """Returns the folder that a one-line file of git's points at."""
    line = os.fsdecode(read_regular(pointer, _POINTER_BYTES).partition(b"\n")[0]).rstrip("\r")
    if not line or not line.startswith(prefix) or "\0" in line:
        return None
    return os.path.realpath(os.path.join(os.path.dirname(pointer), line[len(prefix) :]))


def git_folders(checkout: str) -> tuple[str, str]:
    """Returns the checkout's own git folder and the one that its worktrees share."""
    entry = os.path.join(checkout, ".git")
    own = _follow(entry, "gitdir: ") or entry
    return own, _follow(os.path.join(own, "commondir")) or own


def project_root(folder: str) -> str:
    """Identifies a folder's project: subfolders and worktrees count as their repository."""
    checkout = checkout_root(folder)
    if checkout is None:
        return os.path.realpath(folder)
    own, shared = git_folders(checkout)
    if own == shared:
        return checkout
    return os.path.dirname(shared) if os.path.basename(shared) == ".git" else shared


def folder_key(folder: str) -> str:
    """Makes a file name for data about `folder`, from its name and two checksums."""
    raw = os.fsencode(folder)
    name = "".join(c if c.isascii() and c.isalnum() else "-" for c in os.path.basename(folder))
    return f"{name[:40]}-{zlib.crc32(raw):08x}{zlib.crc32(raw[::-1]):08x}"
