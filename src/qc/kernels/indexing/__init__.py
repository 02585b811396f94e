"""The tokeniser, the segment builder and the searcher: in C, or as the twins in this package."""

from __future__ import annotations

from qc.frozen import Frozen
from qc.kernels.selection import wants_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from qc.kernels.indexing.search import Searcher

MAX_QUERY_TERMS = 64
MAX_NAMES = 16


class Request(Frozen):
    """A query as the searcher takes it. A set of the query's terms is a mask, with a bit for each.

    A probe is a term of the index, the set of query terms that it stands for, and whether it does
    so only loosely, as a synonym does. `weights` sum to 1, and `totals` counts each term's lines in
    the whole tree. `focus` is the set of symbols, and `names` the `name_hash` of their spellings.
    """

    probes: Sequence[tuple[bytes, int, bool]]
    weights: Sequence[float]
    totals: Sequence[float]
    focus: int = 0
    names: Sequence[int] = ()


def _routines() -> Any:
    if wants_compiled():
        from qc._ext import index

        return index
    from qc.kernels.indexing import twins

    return twins


def tokenise(text: bytes) -> list[tuple[int, int, tuple[bytes, ...]]]:
    """Each word's start, end and terms. Of several terms, the last stands for the whole word."""
    words: list[tuple[int, int, tuple[bytes, ...]]] = _routines().tokenise(text)
    return words


def build(
    root_fd: int, paths: list[bytes], kinds: bytes, syntaxes: bytes
) -> tuple[bytes, dict[bytes, int]]:
    """The segment of the sorted `paths`, and the status of each file that is left out of it."""
    from qc.kernels.snapshot import usable_cores

    segment, skipped = _routines().build(root_fd, paths, kinds, syntaxes, usable_cores())
    return segment, skipped


def searcher(base: memoryview, delta: memoryview, dead: Sequence[int]) -> Searcher:
    opened: Searcher = _routines().Searcher(base, delta, dead)
    return opened
