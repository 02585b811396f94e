"""Parses files' symbols into the cache ahead of need, in a child process, while the server idles.

Parsing holds the GIL and leaves memory in use, so the server does not do it. The child works for a
short turn each time it gets input. So it pauses while the server is busy, and ends when that does.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import suppress

from qc.answers.repository import Repository
from qc.index import symbols

TURN_SECONDS = 0.5
# More would only push the first ones out of the cache.
MAX_FILES = 20_000
_NICENESS = 19


class Outliner:
    """Runs that process for one tree after another."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def take_turn(self, roots: Iterable[str]) -> str | None:
        """Lets the work go on, or else begins on the first of `roots` and returns that."""
        root = None
        if self._process and self._process.poll() is not None:
            self.stop()
        if not self._process and (root := next(iter(roots), None)):
            command = [sys.executable, "-P", "-m", __name__, root]
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, bufsize=0)
        if self._process and self._process.stdin:
            with suppress(BrokenPipeError):
                self._process.stdin.write(b"\n")
        return root

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.kill()


def _outline(root: str) -> None:
    index = Repository(root, wait_for_build=False).index()
    known = [file for file in index.files() if symbols.language_of(index.path(file)).name]
    turn_ends = 0.0
    for file in sorted(known, key=index.kind)[:MAX_FILES]:  # Source comes before tests.
        if time.monotonic() > turn_ends:
            if not os.read(0, 4096):
                return
            turn_ends = time.monotonic() + TURN_SECONDS
        if text := index.text(file):
            symbols.outline(index.path(file), text)
            symbols.clear_memory()


if __name__ == "__main__":
    os.nice(_NICENESS)
    _outline(sys.argv[1])
