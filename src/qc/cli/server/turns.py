"""Lets one thread at a time run the server, and another take over while that waits for git.

A call never moves between threads, and one that does not wait for git involves no second thread.
"""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from qc.cli.server.caller import Declined

MAX_ASIDE = 16


class Turns:
    """Repeats `step` in whichever thread has the turn. `wake` must end a step's wait for callers.

    `aside` counts the calls that have given up the turn and do not have it back.
    """

    def __init__(self, step: Callable[[], None], wake: Callable[[], None]) -> None:
        self._step, self._wake = step, wake
        self._wanting: deque[threading.Event] = deque()
        self.aside = 0

    def run(self, is_over: Callable[[], bool]) -> None:
        """Runs in the main thread, which gets the turn back whenever another is done with it."""
        while self.aside or not is_over():
            if self._wanting:
                self._wanting.append(turn := threading.Event())
                self._wanting.popleft().set()
                turn.wait()
            else:
                self._step()

    @contextmanager
    def stepping_aside(self) -> Iterator[None]:
        """Gives up the turn for a block. Afterwards this goes before any call that is queued."""
        if self.aside >= MAX_ASIDE:
            raise Declined
        self.aside += 1
        try:
            threading.Thread(target=self._stand_in, daemon=True).start()
        except RuntimeError:  # The system allows no more threads.
            self.aside -= 1
            raise Declined from None
        try:
            yield
        finally:
            self._wanting.append(turn := threading.Event())
            self._wake()
            turn.wait()
            self.aside -= 1

    def _stand_in(self) -> None:
        try:
            while not self._wanting:
                self._step()
        except BaseException:
            os._exit(1)  # No thread would ever have the turn again.
        self._wanting.popleft().set()
