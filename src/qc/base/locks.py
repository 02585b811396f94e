"""A file lock, so that only one of qc's processes writes a store at a time."""

from __future__ import annotations

import fcntl
import os
import time

from qc.base.home import make_private_folder

_POLL_SECONDS = 0.005


class Lock:
    """Locks a folder, or a file that it creates if need be. The lock dies with its process.

    It waits `wait_seconds`, or with None for ever, and `held` then says if it was acquired. A file
    is open for reading and appending as `descriptor`.
    """

    def __init__(self, path: str, wait_seconds: float | None = None) -> None:
        self._path, self._wait_seconds = path, wait_seconds
        self.held = False

    def __enter__(self) -> Lock:
        make_private_folder(os.path.dirname(self._path))
        flags = os.O_RDONLY if os.path.isdir(self._path) else os.O_RDWR | os.O_CREAT | os.O_APPEND
        self.descriptor = os.open(self._path, flags | os.O_NONBLOCK, 0o600)
        try:
            self.held = self._acquire()
        except BaseException:
            os.close(self.descriptor)
            raise
        return self

    def _acquire(self) -> bool:
        mode = fcntl.LOCK_EX | (0 if self._wait_seconds is None else fcntl.LOCK_NB)
        deadline = time.monotonic() + (self._wait_seconds or 0)
        while True:
            try:
                fcntl.flock(self.descriptor, mode)
                return True
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    return False
                time.sleep(_POLL_SECONDS)

    def __exit__(self, *_: object) -> None:
        # Closing alone would leave it held by any child that was forked meanwhile.
        fcntl.flock(self.descriptor, fcntl.LOCK_UN)
        os.close(self.descriptor)
