"""What a tree looked like: a sorted table of paths, and the sweep that checks it against the disk.

A folder's path ends in a slash and the root's is empty, so all that a folder holds follows it in
one run. An absolute path is a file of git's that bears on the tree. The columns are:

    paths   each ends in a NUL
    starts  u32, one more than there are entries: where each path begins
    stamps  u64, a digest of size, mtime, ctime, inode and mode; or one of the three values below
    sizes   u32, a file's bytes
    kinds   u8, an index into `KINDS`
"""

from __future__ import annotations

import os
import struct

from qc.base.errors import DamagedCacheError
from qc.kernels.selection import wants_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping, Sequence

    Bytes = bytes | bytearray | memoryview
    Entry = tuple[int, int, int]  # kind, stamp, size

# From "ignored" on, each is a reason for leaving the entry out.
KINDS = (
    *("file", "folder", "ignored", "symlink", "special", "unreadable", "too deep"),  # as in walk.h
    *("gone", "version control", "nested repository", "vendored", "generated", "binary", "secret"),
    *("qc's own data", "backup"),
)
FILE, FOLDER, IGNORED, SYMLINK, SPECIAL, UNREADABLE, TOO_DEEP, GONE = range(8)

# Never checked; taken too soon after a write to be trusted, so always changed; no such file.
UNWATCHED, UNSETTLED, MISSING = range(3)

COLUMN_COUNT = 5
_SAME, _CHANGED, _DAMAGED = range(3)
_MAX_SWEEP_THREADS = 4


def stamp_of(status: os.stat_result) -> int:
    """The twin of `qc_stamp`."""
    digest, mask = 0, 2**64 - 1
    times = status.st_mtime_ns, status.st_ctime_ns
    for field in (status.st_size, *times, status.st_ino, status.st_mode):
        digest = (digest ^ field) * 0x9E3779B97F4A7C15 & mask
        digest ^= digest >> 32
    return digest if digest > MISSING else digest ^ mask


def status_of(root: str, path: bytes) -> os.stat_result | None:
    """Follows a link only for an absolute path: git's settings are often links."""
    try:
        return os.stat(os.path.join(os.fsencode(root), path), follow_symlinks=path[:1] == b"/")
    except (OSError, ValueError):
        return None


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _positions(values: bytes, wanted: int) -> Iterator[int]:
    at = -1
    while (at := values.find(wanted, at + 1)) >= 0:
        yield at


class Snapshot:
    def __init__(self, columns: Sequence[Bytes]) -> None:
        self.columns = paths, starts, stamps, sizes, kinds = [memoryview(c) for c in columns]
        count = len(kinds)
        if (len(starts), len(stamps), len(sizes)) != (4 * count + 4, 8 * count, 4 * count):
            raise DamagedCacheError("the columns of a snapshot differ in length")
        self._paths, self._starts, self._kinds = paths, starts.cast("I"), kinds
        self.stamps, self.sizes = stamps.cast("Q"), sizes.cast("I")

    @classmethod
    def of(cls, entries: Mapping[bytes, Entry]) -> Snapshot:
        paths, starts = sorted(entries), [0]
        for path in paths:
            starts.append(starts[-1] + len(path) + 1)
        kinds, stamps, sizes = ([entries[path][field] for path in paths] for field in range(3))
        numbers = zip("IQIB", (starts, stamps, sizes, kinds), strict=True)
        packed = (struct.pack(f"{len(values)}{code}", *values) for code, values in numbers)
        return cls([b"\0".join([*paths, b""]), *packed])

    def __len__(self) -> int:
        return len(self._kinds)

    def path(self, number: int) -> bytes:
        return bytes(self._paths[self._starts[number] : self._starts[number + 1] - 1])

    def paths(self) -> list[bytes]:
        paths = bytes(self._paths).split(b"\0")[:-1]
        if len(paths) != len(self):
            raise DamagedCacheError("a snapshot has the wrong number of paths")
        return paths

    def entry(self, number: int) -> Entry:
        return self._kinds[number], self.stamps[number], self.sizes[number]

    def entries(self) -> dict[bytes, Entry]:
        rows = zip(self._kinds, self.stamps, self.sizes, strict=True)
        return dict(zip(self.paths(), rows, strict=True))

    def sizes_of_kind(self, kind: int) -> dict[bytes, int]:
        if kind not in bytes(self._kinds):
            return {}
        rows = zip(self.paths(), self._kinds, self.sizes, strict=True)
        return {path: size for path, found, size in rows if found == kind}

    def position(self, path: bytes) -> int:
        """The first entry that does not sort before `path`."""
        low, high = 0, len(self)
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if self.path(middle) < path else (low, middle)
        return low

    def get(self, path: bytes) -> Entry | None:
        number = self.position(path)
        return self.entry(number) if number < len(self) and self.path(number) == path else None

    def sweep(self, root: str) -> Callable[[], list[bytes]]:
        """Starts the check in the background. Call the result to finish it: the changed paths."""
        verdicts: Callable[[], bytes]
        if wants_compiled():
            from qc._ext import tree

            helpers = min(usable_cores(), _MAX_SWEEP_THREADS) - 1
            paths, starts, stamps = self.columns[:3]
            verdicts = tree.Sweep(os.fsencode(root), paths, starts, stamps, helpers).verdicts
        else:

            def verdicts() -> bytes:
                return bytes(self._verdict(root, number) for number in range(len(self)))

        def finish() -> list[bytes]:
            found = verdicts()
            if _DAMAGED in found:
                raise DamagedCacheError("a path of a snapshot lies outside it")
            return [self.path(number) for number in _positions(found, _CHANGED)]

        return finish

    def _verdict(self, root: str, number: int) -> int:
        start, end = self._starts[number : number + 2]
        if not start < end <= len(self._paths) or self._paths[end - 1]:
            return _DAMAGED
        if self.stamps[number] == UNWATCHED:
            return _SAME
        status = status_of(root, self.path(number))
        stamp = stamp_of(status) if status else MISSING
        return _SAME if stamp == self.stamps[number] else _CHANGED
