"""Presents a tree's index: a base segment, less the files that changed, plus their delta."""

from __future__ import annotations

import os
from collections.abc import Sequence

from qc import backends
from qc.index.segment import Segment
from qc.index.source import read_source


class Index:
    """Shows a tree's files as of one moment.

    It is immutable. A file's id holds for this object alone, and the ids in use have gaps.
    """

    def __init__(
        self, root: str, base: Segment, delta: Segment | None = None, dead: Sequence[int] = ()
    ) -> None:
        self.root = root
        self._base, self._delta, self._dead = base, delta, frozenset(dead)
        edits = delta.data if delta else memoryview(b"")
        self.searcher = backends.index.Searcher(base.data, edits, dead)
        self._paths: dict[int, str] = {}
        self._ids = range(base.file_count + (delta.file_count if delta else 0))
        self.file_count = len(self._ids) - len(self._dead)

    def _locate(self, file: int) -> tuple[Segment, int]:
        if self._delta and file >= self._base.file_count:
            return self._delta, file - self._base.file_count
        return self._base, file

    def files(self) -> list[int]:
        return [file for file in self._ids if file not in self._dead]

    def paths(self) -> list[str]:
        return sorted(map(self.path, self.files()))

    def raw_path(self, file: int) -> bytes:
        segment, number = self._locate(file)
        return segment.path(number)

    def path(self, file: int) -> str:
        if file not in self._paths:
            self._paths[file] = os.fsdecode(self.raw_path(file))
        return self._paths[file]

    def kind(self, file: int) -> int:
        """Returns the file's place in `FILE_KINDS`."""
        segment, number = self._locate(file)
        return segment.kind(number)

    def definitions(self, file: int) -> list[tuple[int, int, int, int, int, int]]:
        segment, number = self._locate(file)
        return segment.definitions(number)

    def find(self, path: str | bytes) -> int | None:
        try:
            raw = os.fsencode(path)
        except UnicodeEncodeError:
            return None
        if self._delta and (file := self._delta.find(raw)) is not None:
            return self._base.file_count + file
        file = self._base.find(raw)
        return None if file in self._dead else file

    def text(self, file: int) -> bytes | None:
        """Reads the file as it is on disk now, or None if it can no longer be shown."""
        text = read_source(self.root, self.raw_path(file))
        return None if isinstance(text, str) else text
