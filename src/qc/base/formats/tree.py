"""Defines a snapshot, the sorted table of a tree's paths, and the limits of reading a tree.

A folder's path ends in a slash and the root's is empty, so a folder's contents follow it directly.
An absolute path is one of git's files, such as a config, that affects which files are indexed.
A stamp is a hash of a file's status: a file whose stamp is unchanged need not be read again.
The columns are:

    paths   each ends in a NUL
    starts  u32, one more than there are entries: where each path begins
    stamps  u64, a digest of size, mtime, ctime, inode and mode; or one of the three values below
    sizes   u32, a file's bytes
    kinds   u8, an index into `KINDS`
"""

from __future__ import annotations

import os
import stat
import struct
from collections.abc import Mapping

Entry = tuple[int, int, int]  # kind, stamp, size

# From "ignored" on, each is a reason for leaving the entry out. The first row is as in walk.h.
KINDS = (
    *("file", "folder", "ignored", "symlink", "special", "unreadable", "too deep", "excluded"),
    *("gone", "version control", "nested repository", "vendored", "generated", "binary", "secret"),
    *("qc's own data", "backup"),
)
FILE, FOLDER, IGNORED, SYMLINK, SPECIAL, UNREADABLE, TOO_DEEP, EXCLUDED, GONE = range(9)
VERSION_CONTROL, NESTED_REPOSITORY, VENDORED = range(9, 12)
GIT_IGNORE, PLAIN_IGNORE = IGNORE_FILES = b".gitignore", b".ignore"

# Special stamps. UNWATCHED: the path is never checked. UNSETTLED: it was written so recently that
# another write could leave its times unchanged, so it always counts as changed. MISSING: no file.
UNWATCHED, UNSETTLED, MISSING = range(3)

# What a sweep, which compares every stamp with the disk, says of each entry.
# LINKED is an unchanged file that has a further hard link.
SAME, CHANGED, DAMAGED, LINKED = range(4)
COLUMN_COUNT = 5

MAX_DEPTH = 64
MAX_PATH_BYTES = 1000
MAX_IGNORE_BYTES = 1 << 20
MAX_FILE_BYTES = 8 << 20
# A notebook is mostly output, so the first limit holds only for its cells.
MAX_NOTEBOOK_BYTES = 64 << 20
# Why a file's text is not read, as in `qc_source_status`.
SKIP_REASONS = {1: "unreadable", 2: "too large", 3: "binary", 4: "generated", 5: "secret"}
NOT_READABLE, TOO_LARGE, BINARY, GENERATED, SECRET = SKIP_REASONS

_COARSE_TICK_NS = 10_000_000
COARSE_SETTLE_NS = 2_000_000_000


def pack_columns(entries: Mapping[bytes, Entry]) -> list[bytes]:
    paths, starts = sorted(entries), [0]
    for path in paths:
        starts.append(starts[-1] + len(path) + 1)
    kinds, stamps, sizes = ([entries[path][field] for path in paths] for field in range(3))
    numbers = zip("IQIB", (starts, stamps, sizes, kinds), strict=True)
    packed = (struct.pack(f"{len(values)}{code}", *values) for code, values in numbers)
    return [b"\0".join([*paths, b""]), *packed]


def composed(path: bytes) -> bytes:
    """Joins letters to their accents (NFC), as people type them. macOS often stores them apart."""
    if path.isascii():
        return path
    from unicodedata import normalize

    joined = normalize("NFC", path.decode(errors="surrogateescape"))
    return min(path, joined.encode(errors="surrogateescape"), key=len)


def stamp_of(status: os.stat_result) -> int:
    """Digests a file's status, as `qc_stamp` does."""
    digest, mask = 0, 2**64 - 1
    times = status.st_mtime_ns, status.st_ctime_ns
    for field in (status.st_size, *times, status.st_ino, status.st_mode):
        digest = (digest ^ field) * 0x9E3779B97F4A7C15 & mask
        digest ^= digest >> 32
    return digest if digest > MISSING else digest ^ mask


def status_of(root: str | bytes, path: bytes) -> os.stat_result | None:
    """Stats a path. Only an absolute one is followed, since git's settings are often links."""
    try:
        return os.stat(os.path.join(os.fsencode(root), path), follow_symlinks=path[:1] == b"/")
    except (OSError, ValueError):
        return None


def is_linked(status: os.stat_result | None) -> bool:
    return status is not None and stat.S_ISREG(status.st_mode) and status.st_nlink > 1


def settled_stamp(status: os.stat_result | None, unsettled: tuple[int, int]) -> int:
    """Stamps a file, unless its ctime is in the range in which a write could go unnoticed."""
    if status is None:
        return MISSING
    slack = 0 if status.st_ctime_ns % _COARSE_TICK_NS else COARSE_SETTLE_NS
    recent = unsettled[0] - slack <= status.st_ctime_ns < unsettled[1]
    return UNSETTLED if recent else stamp_of(status)
