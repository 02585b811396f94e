"""Lists a tree as `c/tree/walk.c` does."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence

from qc._ext.python.tree.patterns import Patterns
from qc.base.formats import tree as t
from qc.base.formats.rules import Rules, table_kind
from qc.base.formats.tree import FILE, FOLDER, UNWATCHED, Entry


def walk(
    root_fd: int,
    start: bytes,
    rules: Rules,
    descend: bool,
    settled: tuple[int, int],
    max_entries: int,
) -> Sequence[bytes]:
    """Lists `start` and what it holds, as a snapshot's columns.

    Unless it descends, subfolders come as `FOLDER` with no stamp. A folder below `start` is
    skipped if it holds one of `rules.markers`.
    Past `max_entries` it raises an `OSError` with `E2BIG`.
    """
    entries: dict[bytes, Entry] = {}
    listed = 0

    def stamped(path: bytes, kind: int) -> Entry:
        try:
            status = os.lstat(path.removesuffix(b"/") or b".", dir_fd=root_fd)
        except OSError:
            return kind, t.MISSING, 0
        size = 0 if path[-1:] in (b"", b"/") else min(status.st_size, 2**32 - 1)
        return kind, t.settled_stamp(status, settled), size

    def walk_folder(folder: bytes, rules: Rules) -> None:
        nonlocal listed
        entries[folder] = _, stamp, _ = stamped(folder, t.UNREADABLE)
        if (names := _names(root_fd, folder)) is None:
            return
        if (listed := listed + len(names)) > max_entries:
            raise OSError(errno.E2BIG, os.strerror(errno.E2BIG))
        marks = (table_kind(rules.markers, name) for name in names if folder != start)
        marked = next(filter(None, marks), None)
        entries[folder] = marked or FOLDER, stamp, 0
        if marked:
            return
        for name in t.IGNORE_FILES:
            if names.get(name) == FILE:
                entries[folder + name] = stamped(folder + name, FILE)
                rules = rules.adding(folder, name, _ignore_file(root_fd, folder + name), Patterns)
        for name, found in names.items():
            path = folder + name
            kind = rules.verdict(path) or found
            if kind <= FOLDER and (len(path) > t.MAX_PATH_BYTES or path.count(b"/") > t.MAX_DEPTH):
                kind = t.TOO_DEEP
            if kind == FOLDER and descend:
                walk_folder(path, rules)
            elif path in entries:
                entries[path] = kind, *entries[path][1:]
            else:
                entries[path] = stamped(path, kind) if kind == FILE else (kind, UNWATCHED, 0)

    walk_folder(start, rules)
    return t.pack_columns(entries)


def _names(root_fd: int, folder: bytes) -> dict[bytes, int] | None:
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    try:
        descriptor = os.open(folder[:-1] or b".", flags, dir_fd=root_fd)
    except OSError:
        return None
    try:
        return dict(sorted(map(_name_and_kind, os.scandir(descriptor))))
    finally:
        os.close(descriptor)


def _name_and_kind(entry: os.DirEntry[str]) -> tuple[bytes, int]:
    name = os.fsencode(entry.name)
    if entry.is_symlink():
        return name, t.SYMLINK
    if entry.is_dir():
        return name + b"/", FOLDER
    return name, FILE if entry.is_file() else t.SPECIAL


def _ignore_file(root_fd: int, path: bytes) -> bytes:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with open(os.open(path, flags, dir_fd=root_fd), "rb") as file:
            return file.read(t.MAX_IGNORE_BYTES)
    except OSError:
        return b""
