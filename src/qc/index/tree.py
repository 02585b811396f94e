"""Compiles ignore patterns, and tells when a file's times can be trusted."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.base.formats.tree import COARSE_SETTLE_NS, FILE, Entry, settled_stamp, status_of

if TYPE_CHECKING:
    from qc._ext.python.tree import Patterns


# Linux takes file times from CLOCK_REALTIME_COARSE, which `time` does not name.
_FILE_CLOCK = 5 if sys.platform == "linux" else time.CLOCK_REALTIME
# A later ctime comes from another clock. Distrusting it would mean re-reading at every ask.
_FUTURE_NS = 60_000_000_000


def compile_patterns(text: bytes) -> Patterns:
    """Compiles text in the syntax of .gitignore."""
    return backends.tree.Patterns(text)


def unsettled_times() -> tuple[int, int]:
    """Returns the range of ctimes at which a file could be written without its stamp changing."""
    now = time.clock_gettime_ns(_FILE_CLOCK)
    return now, now + _FUTURE_NS


def stamp_file(root: str, path: bytes, unsettled: tuple[int, int] | None = None) -> Entry:
    unsettled = unsettled or unsettled_times()
    status = status_of(root, path)
    return FILE, settled_stamp(status, unsettled), min(status.st_size, 2**32 - 1) if status else 0


def await_next_tick() -> None:
    """Waits until all that was written has settled, except on a coarse file system."""
    now = time.time_ns()
    while 0 <= now - time.clock_gettime_ns(_FILE_CLOCK) < COARSE_SETTLE_NS:
        time.sleep(0.001)
