"""Bounds the time spent on one text. CPU time is counted, so a busy machine changes no result."""

from __future__ import annotations

import time

# Scanning and parsing end after one period. A parser that does not end is stopped after two, and
# the query after three.
PERIOD_SECONDS = 0.35


class Budget:
    """Counts this thread's CPU time from when it was made."""

    def __init__(self) -> None:
        self._began = time.thread_time()
        self.was_exceeded = False

    def has_spent(self, periods: int = 1) -> bool:
        """Tells whether so many periods have gone by, and so that the work is being cut short."""
        is_late = time.thread_time() - self._began > periods * PERIOD_SECONDS
        self.was_exceeded |= is_late
        return is_late
