"""Reads many logs at once, in fresh interpreters.

`multiprocessing` would either fork, which is unsafe with threads and on macOS, or import the
caller's main module again, which needs a guard there. A worker ends when its pipe closes, so none
outlives a miner that is killed.
"""

from __future__ import annotations

import gc
import os
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from multiprocessing.connection import Connection, Pipe, wait

from qc.agents.rows import LogContents
from qc.base.cores import usable_cores

MAX_WORKERS = 8
# Logs are queued ahead for each worker, so that it need not wait while a result is stored.
LOGS_IN_HAND = 4

Reading = tuple[str, LogContents | None]


def start_python(code: str, descriptor: int) -> subprocess.Popen[bytes]:
    """Starts a silent interpreter with this one's import path, which inherits only `descriptor`."""
    # -P keeps the current folder, which may be anyone's repository, off the import path.
    script = f"import sys; sys.path[:] = sys.argv[1:]; {code}"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", script, *map(str, sys.path)],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[descriptor],
    )


def serve(descriptor: int) -> None:
    from qc.agents.reading import read_log

    # Parsed records hold no cycles, and looking for some among them is slow.
    gc.set_threshold(100_000)
    with Connection(descriptor) as miner:
        while True:
            miner.send(read_log(miner.recv()))


class _Worker:
    def __init__(self) -> None:
        self.in_hand: deque[str] = deque()
        self.pipe, theirs = Pipe()
        with theirs:
            try:
                code = f"from qc.history.miner.workers import serve; serve({theirs.fileno()})"
                self._process = start_python(code, theirs.fileno())
            except OSError:
                self.pipe.close()
                raise

    def fill(self, waiting: deque[str]) -> None:
        while waiting and len(self.in_hand) < LOGS_IN_HAND:
            self.in_hand.append(waiting.popleft())
            self.pipe.send(self.in_hand[-1])

    def stop(self) -> None:
        self.pipe.close()
        self._process.kill()
        self._process.wait()


def usable_workers() -> int:
    """Counts the workers that can run: none where `sys.executable` is not a Python, as in a frozen
    or an embedding program.
    """
    name = os.path.basename(sys.executable or "").lower()
    if getattr(sys, "frozen", False) or not name.startswith(("python", "pypy")):
        return 0
    return min(usable_cores(), MAX_WORKERS)


def _gather(workers: list[_Worker], waiting: deque[str]) -> Iterator[Reading]:
    for worker in workers:
        worker.fill(waiting)
    while busy := [worker for worker in workers if worker.in_hand]:
        ready = wait([worker.pipe for worker in busy])
        for worker in busy:
            if worker.pipe in ready:
                contents = worker.pipe.recv()
                yield worker.in_hand.popleft(), contents
                worker.fill(waiting)


def read_in_workers(paths: Sequence[str], count: int) -> Generator[Reading]:
    """Yields the logs' contents in any order.

    It stops early when a worker fails, and the caller reads what is left.
    """
    workers: list[_Worker] = []
    try:
        for _ in range(count):
            workers.append(_Worker())
        yield from _gather(workers, deque(paths))
    except (OSError, EOFError):
        return
    finally:
        for worker in workers:
            worker.stop()
