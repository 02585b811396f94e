"""The Python twin of `c/tree/walk.c`."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from qc._reference.tree.patterns import PatternList
from qc.index import snapshot
from qc.index.snapshot import FILE, FOLDER, IGNORED, UNWATCHED, Snapshot
from qc.index.tree import MAX_DEPTH, MAX_IGNORE_BYTES, MAX_PATH_BYTES, settled_stamp

if TYPE_CHECKING:
    from qc.index.snapshot import Entry

Table = tuple[PatternList, bytes]
Ignores = Sequence[tuple[PatternList, bytes, int]]


def walk(
    root_fd: int,
    start: bytes,
    exclusions: Table,
    markers: Table,
    ignores: Ignores,
    descend: bool,
    unsettled: tuple[int, int],
    max_entries: int,
) -> list[memoryview]:
    entries: dict[bytes, Entry] = {}
    listed = 0

    def stamped(path: bytes, kind: int) -> Entry:
        try:
            status = os.lstat(path.removesuffix(b"/") or b".", dir_fd=root_fd)
        except OSError:
            return kind, snapshot.MISSING, 0
        size = 0 if path[-1:] in (b"", b"/") else min(status.st_size, 2**32 - 1)
        return kind, settled_stamp(status, unsettled), size

    def walk_folder(folder: bytes, ignores: Ignores) -> None:
        nonlocal listed
        entries[folder] = _, stamp, _ = stamped(folder, snapshot.UNREADABLE)
        if (names := _names(root_fd, folder)) is None:
            return
        if (listed := listed + len(names)) > max_entries:
            raise OSError(errno.E2BIG, os.strerror(errno.E2BIG))
        marks = (_table_kind(markers, name) for name in names if folder)
        marked = next(filter(None, marks), None)
        entries[folder] = marked or FOLDER, stamp, 0
        if marked:
            return
        if names.get(b".gitignore") == FILE:
            entries[folder + b".gitignore"] = stamped(folder + b".gitignore", FILE)
            ignores = [*ignores, (_ignore_file(root_fd, folder), b"", len(folder))]
        for name, found in names.items():
            path = folder + name
            kind = _table_kind(exclusions, path.lower()) or _ignored(ignores, path) or found
            if kind <= FOLDER and (len(path) > MAX_PATH_BYTES or path.count(b"/") > MAX_DEPTH):
                kind = snapshot.TOO_DEEP
            if kind == FOLDER and descend:
                walk_folder(path, ignores)
            elif path in entries:
                entries[path] = kind, *entries[path][1:]
            else:
                entries[path] = stamped(path, kind) if kind == FILE else (kind, UNWATCHED, 0)

    walk_folder(start, ignores)
    return Snapshot.of(entries).columns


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
        return name, snapshot.SYMLINK
    if entry.is_dir():
        return name + b"/", FOLDER
    return name, FILE if entry.is_file() else snapshot.SPECIAL


def _ignore_file(root_fd: int, folder: bytes) -> PatternList:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with open(os.open(folder + b".gitignore", flags, dir_fd=root_fd), "rb") as file:
            return PatternList(file.read(MAX_IGNORE_BYTES))
    except OSError:
        return PatternList(b"")


def _table_kind(table: Table, path: bytes) -> int:
    patterns, kinds = table
    line = patterns.match(path)
    return 0 if line < 0 or line in patterns.negated else kinds[line]


def _ignored(ignores: Ignores, path: bytes) -> int:
    for patterns, prefix, skip in reversed(ignores):
        if (line := patterns.match(prefix + path[skip:])) >= 0:
            return 0 if line in patterns.negated else IGNORED
    return 0
