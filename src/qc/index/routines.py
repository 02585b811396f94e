"""The tokeniser, the segment builder and the searcher: in C, or as the twins in this package."""

from __future__ import annotations

from qc.kernels.selection import wants_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from qc._reference.index.search import Searcher


def _routines() -> Any:
    if wants_compiled():
        from qc._ext import index

        return index
    from qc._reference import index as twins

    return twins


def build(
    root_fd: int, paths: list[bytes], kinds: bytes, syntaxes: bytes
) -> tuple[bytes, dict[bytes, int]]:
    """The segment of the sorted `paths`, and the status of each file that is left out of it."""
    from qc.index.snapshot import usable_cores

    segment, skipped = _routines().build(root_fd, paths, kinds, syntaxes, usable_cores())
    return segment, skipped


def searcher(base: memoryview, delta: memoryview, dead: Sequence[int]) -> Searcher:
    opened: Searcher = _routines().Searcher(base, delta, dead)
    return opened
