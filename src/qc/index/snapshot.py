"""Holds what a tree looked like, and checks it against the disk. See `qc.base.formats.tree`."""

from __future__ import annotations

import os
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence

from qc._ext import backends
from qc.base.cores import usable_cores
from qc.base.errors import DamagedCacheError
from qc.base.formats.tree import CHANGED, DAMAGED, FILE, Entry, pack_columns
from qc.index.paths import path_after

Bytes = bytes | bytearray | memoryview

_MAX_SWEEP_THREADS = 4
_FEW_ENTRIES = 256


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

    def replacing(self, parts: Mapping[int, Snapshot]) -> Snapshot:
        """Puts a snapshot in the place of each of these entries."""
        runs, start = [], 0
        for number in sorted(parts):
            runs += [(self, range(start, number)), (parts[number], range(len(parts[number])))]
            start = number + 1
        paths, starts, stamps, sizes, kinds = columns = [bytearray() for _ in self.columns]
        starts += bytes(4)
        for source, span in (*runs, (self, range(start, len(self)))):
            part, shift = slice(span.start, span.stop), len(paths) - source._starts[span.start]
            starts += struct.pack(
                f"{len(span)}I", *(end + shift for end in source._starts[1:][part])
            )
            paths += source._text(span)
            stamps += source.stamps[part]
            sizes += source.sizes[part]
            kinds += source._kinds[part]
        return Snapshot(columns)

    def __len__(self) -> int:
        return len(self._kinds)

    def path(self, number: int) -> bytes:
        return bytes(self._paths[self._starts[number] : self._starts[number + 1] - 1])

    def _text(self, span: range) -> memoryview:
        return self._paths[self._starts[span.start] : self._starts[span.stop]]

    def paths(self, span: range | None = None) -> list[bytes]:
        span = range(len(self)) if span is None else span
        paths = bytes(self._text(span)).split(b"\0")[:-1]
        if len(paths) != len(span):
            raise DamagedCacheError("a snapshot has the wrong number of paths")
        return paths

    def entry(self, number: int) -> Entry:
        return self._kinds[number], self.stamps[number], self.sizes[number]

    def entries(self, span: range | None = None) -> dict[bytes, Entry]:
        part = slice(None) if span is None else slice(span.start, span.stop)
        rows = zip(self._kinds[part], self.stamps[part], self.sizes[part], strict=True)
        return dict(zip(self.paths(span), rows, strict=True))

    def positions_of_kind(self, kind: int) -> Iterator[int]:
        return _positions(bytes(self._kinds), kind)

    def sizes_of_kind(self, kind: int) -> dict[bytes, int]:
        if kind != FILE:
            return {
                self.path(number): self.sizes[number] for number in self.positions_of_kind(kind)
            }
        rows = zip(self.paths(), self._kinds, self.sizes, strict=True)
        return {path: size for path, found, size in rows if found == kind}

    def span(self, top: bytes) -> range:
        """Finds the entries at and below a path."""
        stop = self.position(path_after(top)) if top else len(self)
        return range(min(self.position(top), stop), stop)

    def children(self, folder: bytes) -> dict[bytes, Entry]:
        found, span = {}, self.span(folder)
        number = span.start
        while number < span.stop:
            name, slash, rest = self.path(number)[len(folder) :].partition(b"/")
            if name and not rest:
                found[folder + name + slash] = self.entry(number)
            number += 1
            if slash:
                after = path_after(folder + name + slash)
                number = bisect_left(range(span.stop), after, number, key=self.path)
        return found

    def position(self, path: bytes) -> int:
        """Finds the first entry that does not sort before `path`."""
        return bisect_left(range(len(self)), path, key=self.path)

    def get(self, path: bytes) -> Entry | None:
        number = self.position(path)
        return self.entry(number) if number < len(self) and self.path(number) == path else None

    def sweep(self, root: str) -> Callable[[], list[bytes]]:
        """Starts the check in the background. Call the result to finish it: the changed paths."""
        helpers = min(usable_cores(), _MAX_SWEEP_THREADS) - 1 if len(self) > _FEW_ENTRIES else 0
        paths, starts, stamps = self.columns[:3]
        sweep = backends.tree.Sweep(os.fsencode(root), paths, starts, stamps, helpers)

        def finish() -> list[bytes]:
            found = sweep.verdicts()
            if DAMAGED in found:
                raise DamagedCacheError("a path of a snapshot lies outside it")
            return [self.path(number) for number in _positions(found, CHANGED)]

        return finish
