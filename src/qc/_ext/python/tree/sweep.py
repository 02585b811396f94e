"""Checks a snapshot against the disk, as `c/tree/sweep.c` does."""

from __future__ import annotations

from qc.base.formats import tree as t


class Sweep:
    """Compares each stamp with that of its path now. In C, `threads` start on it at once."""

    def __init__(
        self, root: bytes, paths: memoryview, starts: memoryview, stamps: memoryview, threads: int
    ) -> None:
        self._root, self._paths = root, paths
        self._starts, self._stamps = starts.cast("I"), stamps.cast("Q")

    def verdicts(self) -> bytes:
        """Gives `SAME`, `CHANGED`, `DAMAGED` or `LINKED` for each entry."""
        return bytes(map(self._verdict, self._starts, self._starts[1:], self._stamps))

    def _verdict(self, start: int, end: int, stamp: int) -> int:
        if not start < end <= len(self._paths) or self._paths[end - 1]:
            return t.DAMAGED
        if stamp == t.UNWATCHED:
            return t.SAME
        status = t.status_of(self._root, bytes(self._paths[start : end - 1]))
        if stamp != (t.stamp_of(status) if status else t.MISSING):
            return t.CHANGED
        return t.LINKED if t.is_linked(status) else t.SAME
