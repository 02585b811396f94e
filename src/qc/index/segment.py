"""Builds and reads a segment, the immutable index of some files.

`qc.base.formats.segment` gives its layout.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Container, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import compress, count

from qc._ext import backends
from qc.base.cores import usable_cores
from qc.base.errors import QcError
from qc.base.formats import segment as f
from qc.base.formats.tree import SKIP_REASONS
from qc.index.kinds import classify_paths
from qc.index.source import may_be_password_page, read_source

Definition = tuple[int, int, int, int, int, int]
LINE, NAME_HASH = range(2)


@contextmanager
def _opened(root: str) -> Iterator[int]:
    root_fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield root_fd
    except MemoryError:
        raise QcError(f"not enough memory to index {root}; choose a smaller folder") from None
    finally:
        os.close(root_fd)


def _without_password_lists(root: str, paths: list[bytes]) -> tuple[list[bytes], dict[bytes, str]]:
    """Sets apart each passwords.txt that is secret, which the compiled reader cannot tell."""
    pages = filter(may_be_password_page, paths)
    lists = {path: "secret" for path in pages if read_source(root, path) == "secret"}
    return [path for path in paths if path not in lists] if lists else paths, lists


def build_segment(
    root: str, paths: list[bytes], included: Container[bytes] = ()
) -> tuple[memoryview, dict[bytes, str]]:
    """Returns the segment of the sorted `paths`, and why each file not in it was skipped.

    Files that are `included` count even if they are generated.
    """
    paths, lists = _without_password_lists(root, paths)
    kinds, syntaxes = classify_paths(paths)
    with _opened(root) as root_fd:
        cores = usable_cores()
        segment, skipped = backends.index.build(root_fd, paths, kinds, syntaxes, cores, included)
    return segment, {path: SKIP_REASONS[status] for path, status in skipped.items()} | lists


def digest_files(
    root: str, paths: list[bytes], included: Container[bytes]
) -> tuple[dict[bytes, int], dict[bytes, str]]:
    """Returns the digest that each file would have in a segment, and why the others would not."""
    paths, lists = _without_password_lists(root, paths)
    with _opened(root) as root_fd:
        digests, skipped = backends.index.digest_files(root_fd, paths, included)
    return digests, {path: SKIP_REASONS[status] for path, status in skipped.items()} | lists


class Segment:
    def __init__(self, data: bytes | bytearray | memoryview) -> None:
        self.data = memoryview(data)
        files, _, self._definitions, self._paths, *_ = f.split_segment(self.data)
        words, width = files.cast("I"), f.FILE.size // 4
        (
            self._path_starts,
            self._definition_starts,
            _,
            _,
            self._facts,
            *self._digests,
            self._hiding,
        ) = (words[field::width] for field in range(width))
        self.file_count: int
        self.text_bytes: int
        self.file_count, *_, self.text_bytes = f.HEADER.unpack_from(self.data)

    def path(self, file: int) -> bytes:
        return self._paths[self._path_starts[file] : self._path_starts[file + 1]].tobytes()

    def kind(self, file: int) -> int:
        return self._facts[file] & 255

    def digest(self, file: int) -> int:
        return self._digests[0][file] | self._digests[1][file] << 32

    def _definition_rows(self, file: int) -> memoryview:
        starts, size = self._definition_starts, f.DEFINITION.size
        return self._definitions[starts[file] * size : starts[file + 1] * size]

    def definitions(self, file: int) -> list[Definition]:
        """Lists each one's line, name hash, kind, indent, parts, and lines of comment above."""
        return list(f.DEFINITION.iter_unpack(self._definition_rows(file)))

    def definitions_where(self, file: int, field: int, values: Container[int]) -> list[Definition]:
        """Unpacks only those whose `LINE` or `NAME_HASH` is one of the values."""
        rows, size = self._definition_rows(file), f.DEFINITION.size
        fits = map(values.__contains__, rows.cast("I")[field :: size // 4].tolist())
        return [f.DEFINITION.unpack_from(rows, at) for at in compress(count(0, size), fits)]

    @cached_property
    def files_hiding_words(self) -> list[int]:
        """Lists the files with words that were not indexed, which a complete search must read."""
        return list(compress(range(self.file_count), self._hiding))

    def find(self, path: bytes) -> int | None:
        low = bisect_left(range(self.file_count), path, key=self.path)
        return low if low < self.file_count and self.path(low) == path else None
