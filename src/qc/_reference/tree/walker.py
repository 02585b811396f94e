"""Lists a tree as `c/tree/walk.c` does."""

from __future__ import annotations

import errno
import os
from collections.abc import Sequence

from qc._reference.tree.patterns import Patterns
from qc.formats import tree as t
from qc.formats.tree import FILE, FOLDER, IGNORED, UNWATCHED, Entry

# Patterns, and for each of their lines the kind of what it matches.
Table = tuple[Patterns, bytes]
# Patterns that see a path as `prefix + path[skip:]`.
IgnoreFile = tuple[Patterns, bytes, int]
Ignores = Sequence[IgnoreFile]


def walk(
    root_fd: int,
    start: bytes,
    exclusions: Table,
    markers: Table,
    ignores: Ignores,
    descend: bool,
    settled: tuple[int, int],
    max_entries: int,
) -> Sequence[bytes]:
    """Lists `start` and what it holds, as a snapshot's columns.

    Unless it descends, subfolders come as `FOLDER` with no stamp. `exclusions` see lower-cased
    paths, and a name in `markers` gives its kind to the folder that holds it. `ignores` apply from
    above, outermost first. Past `max_entries` it raises an `OSError` with `E2BIG`.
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

    def walk_folder(folder: bytes, ignores: Ignores) -> None:
        nonlocal listed
        entries[folder] = _, stamp, _ = stamped(folder, t.UNREADABLE)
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
            if kind <= FOLDER and (len(path) > t.MAX_PATH_BYTES or path.count(b"/") > t.MAX_DEPTH):
                kind = t.TOO_DEEP
            if kind == FOLDER and descend:
                walk_folder(path, ignores)
            elif path in entries:
                entries[path] = kind, *entries[path][1:]
            else:
                entries[path] = stamped(path, kind) if kind == FILE else (kind, UNWATCHED, 0)

    walk_folder(start, ignores)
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


def _ignore_file(root_fd: int, folder: bytes) -> Patterns:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with open(os.open(folder + b".gitignore", flags, dir_fd=root_fd), "rb") as file:
            return Patterns(file.read(t.MAX_IGNORE_BYTES))
    except OSError:
        return Patterns(b"")


def _table_kind(table: Table, path: bytes) -> int:
    patterns, kinds = table
    line = patterns.match(path)
    return 0 if line < 0 or line in patterns.negated else kinds[line]


def _ignored(ignores: Ignores, path: bytes) -> int:
    for patterns, prefix, skip in reversed(ignores):
        if (line := patterns.match(prefix + path[skip:])) >= 0:
            return 0 if line in patterns.negated else IGNORED
    return 0
