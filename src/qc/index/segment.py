"""Builds and reads a segment, the immutable index of some files.

`qc.formats.segment` gives its layout.
"""

from __future__ import annotations

import os
from bisect import bisect_left

from qc import backends
from qc.base.cores import usable_cores
from qc.base.errors import QcError
from qc.formats import segment as f
from qc.formats.tree import SKIP_REASONS
from qc.index.kinds import classify_paths


def build_segment(root: str, paths: list[bytes]) -> tuple[bytes, dict[bytes, str]]:
    """Returns the segment of the sorted `paths`, and why each file not in it was skipped."""
    kinds, syntaxes = classify_paths(paths)
    root_fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        segment, skipped = backends.index.build(root_fd, paths, kinds, syntaxes, usable_cores())
    except MemoryError:
        raise QcError(f"not enough memory to index {root}; choose a smaller folder") from None
    finally:
        os.close(root_fd)
    return segment, {path: SKIP_REASONS[status] for path, status in skipped.items()}


class Segment:
    def __init__(self, data: bytes | bytearray | memoryview) -> None:
        self.data = memoryview(data)
        self._files, _, self._definitions, self._paths, *_ = f.split_segment(self.data)
        self._fields = self._files.cast("I")
        self.file_count: int
        self.text_bytes: int
        self.file_count, *_, self.text_bytes = f.HEADER.unpack_from(self.data)

    def path(self, file: int) -> bytes:
        return self._paths[self._fields[5 * file] : self._fields[5 * file + 5]].tobytes()

    def kind(self, file: int) -> int:
        return self._fields[5 * file + 4] & 255

    def definitions(self, file: int) -> list[tuple[int, int, int, int, int, int]]:
        """Lists each one's line, name hash, kind, indent, parts, and lines of comment above."""
        start, end = (self._fields[5 * n + 1] * f.DEFINITION.size for n in (file, file + 1))
        return list(f.DEFINITION.iter_unpack(self._definitions[start:end]))

    def find(self, path: bytes) -> int | None:
        low = bisect_left(range(self.file_count), path, key=self.path)
        return low if low < self.file_count and self.path(low) == path else None
