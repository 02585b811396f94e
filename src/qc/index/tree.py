"""Lists folders under the rules that it is given. `qc.index.walk` supplies the rules."""

from __future__ import annotations

import os
import sys
import time

from qc.base.frozen import Frozen
from qc.index.snapshot import MISSING, UNSETTLED, Snapshot, stamp_of
from qc.kernels.selection import wants_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, Protocol

    class Patterns(Protocol):
        def match(self, path: bytes) -> int:
            """The last line that matches, from 0, or -1. A folder's path ends in a slash."""

    # Patterns, and for each of their lines the kind of what it matches.
    Table = tuple[Patterns, bytes]
    # Patterns that see a path as `prefix + path[skip:]`.
    IgnoreFile = tuple[Patterns, bytes, int]


MAX_DEPTH = 64
MAX_PATH_BYTES = 1000
MAX_IGNORE_BYTES = 1 << 20

# Linux takes file times from CLOCK_REALTIME_COARSE, which `time` does not name.
_FILE_CLOCK = 5 if sys.platform == "linux" else time.CLOCK_REALTIME
_COARSE_TICK_NS = 10_000_000
_COARSE_SETTLE_NS = 2_000_000_000
# A later ctime comes from another clock. Distrusting it would mean re-reading at every ask.
_FUTURE_NS = 60_000_000_000


class Rules(Frozen):
    exclusions: Table  # matched against lower-cased paths
    markers: Table  # names that give their kind to the folder that holds them
    ignores: Sequence[IgnoreFile]  # those that apply from above, outermost first


def compile_patterns(text: bytes) -> Patterns:
    """`text` is in the syntax of .gitignore."""
    if wants_compiled():
        from qc._ext import tree

        return tree.Patterns(text)
    from qc._reference.tree.patterns import PatternList

    return PatternList(text)


def unsettled_times() -> tuple[int, int]:
    """A file with a ctime in this range could be written again without its stamp changing."""
    now = time.clock_gettime_ns(_FILE_CLOCK)
    return now, now + _FUTURE_NS


def await_next_tick() -> None:
    """After this, all that was written before it has settled, but on a coarse file system."""
    now = time.time_ns()
    while 0 <= now - time.clock_gettime_ns(_FILE_CLOCK) < _COARSE_SETTLE_NS:
        time.sleep(0.001)


def settled_stamp(status: os.stat_result | None, unsettled: tuple[int, int]) -> int:
    if status is None:
        return MISSING
    slack = 0 if status.st_ctime_ns % _COARSE_TICK_NS else _COARSE_SETTLE_NS
    recent = unsettled[0] - slack <= status.st_ctime_ns < unsettled[1]
    return UNSETTLED if recent else stamp_of(status)


def list_folder(
    root: str, folder: bytes, rules: Rules, *, descend: bool, max_entries: int
) -> Snapshot:
    """`folder` and what it holds. Unless it descends, subfolders come as `FOLDER` with no stamp.

    Past `max_entries` it raises an `OSError` with `E2BIG`.
    """
    walk: Any
    if wants_compiled():
        from qc._ext import tree

        walk = tree.walk
    else:
        from qc._reference.tree.walk import walk

    root_fd = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    try:
        tables = rules.exclusions, rules.markers, rules.ignores
        return Snapshot(walk(root_fd, folder, *tables, descend, unsettled_times(), max_entries))
    finally:
        os.close(root_fd)
