"""Holds what a tree looked like, and checks it against the disk. See `qc.formats.tree`."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from qc import backends
from qc.base.cores import usable_cores
from qc.base.errors import DamagedCacheError
from qc.formats.tree import CHANGED, DAMAGED, KINDS, SPECIAL, SYMLINK, Entry, pack_columns

Bytes = bytes | bytearray | memoryview

__all__ = ["KINDS", "SPECIAL", "SYMLINK", "Bytes", "Snapshot"]

_MAX_SWEEP_THREADS = 4


def _positions(values: bytes, wanted: int) -> Iterator[int]:
    at = -1
    while (at := values.find(wanted, at + 1)) >= 0:
        yield at


class Snapshot:
    """Lists paths in order, each with its kind, its stamp and its size."""

    def __init__(self, columns: Sequence[Bytes]) -> None:
        self.columns = paths, starts, stamps, sizes, kinds = [memoryview(c) for c in columns]
        count = len(kinds)
        if (len(starts), len(stamps), len(sizes)) != (4 * count + 4, 8 * count, 4 * count):
            raise DamagedCacheError("the columns of a snapshot differ in length")
        self._paths, self._starts, self._kinds = paths, starts.cast("I"), kinds
        self.stamps, self.sizes = stamps.cast("Q"), sizes.cast("I")

    @classmethod
    def of(cls, entries: Mapping[bytes, Entry]) -> Snapshot:
        return cls(pack_columns(entries))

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
        """Finds the first entry that does not sort before `path`."""
        return bisect_left(range(len(self)), path, key=self.path)

    def get(self, path: bytes) -> Entry | None:
        number = self.position(path)
        return self.entry(number) if number < len(self) and self.path(number) == path else None

    def sweep(self, root: str) -> Callable[[], list[bytes]]:
        """Starts the check in the background. Call the result to finish it: the changed paths."""
        helpers = min(usable_cores(), _MAX_SWEEP_THREADS) - 1
        paths, starts, stamps = self.columns[:3]
        sweep = backends.tree.Sweep(os.fsencode(root), paths, starts, stamps, helpers)

        def finish() -> list[bytes]:
            found = sweep.verdicts()
            if DAMAGED in found:
                raise DamagedCacheError("a path of a snapshot lies outside it")
            return [self.path(number) for number in _positions(found, CHANGED)]

        return finish
