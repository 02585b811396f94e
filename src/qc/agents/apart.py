"""Runs work in a forked process, so that nothing it does can hold up or crash the hook."""

from __future__ import annotations

import os

from qc.errors import QcError

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal as signals
    from collections.abc import Callable
else:
    import _signal as signals  # `signal` imports `enum`

_INHERITED_DESCRIPTORS = 256


class OutOfTimeError(Exception):
    """Not a `QcError` or an `OSError`, so that nothing takes it for a failure of its own."""


class Deadline:
    """Raises `OutOfTimeError` in the main thread, even from a call that is waiting."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds

    def _expire(self, *_: object) -> None:
        raise OutOfTimeError(f"gave up after {self._seconds:g} s")

    def __enter__(self) -> None:
        self._handler = signals.signal(signals.SIGALRM, self._expire)
        signals.pthread_sigmask(signals.SIG_UNBLOCK, [signals.SIGALRM])
        signals.setitimer(signals.ITIMER_REAL, self._seconds)

    def __exit__(self, *_: object) -> None:
        signals.setitimer(signals.ITIMER_REAL, 0)
        signals.signal(signals.SIGALRM, self._handler)


def _fork(work: Callable[[], object], seconds_to_live: int) -> int:
    signals.signal(signals.SIGCHLD, signals.SIG_DFL)  # Inherited as ignored, it breaks `waitpid`.
    if child := os.fork():
        return child
    try:
        # A client waits until the hook's pipes are closed, by whoever holds them.
        nothing = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nothing, stream)
        signals.signal(signals.SIGALRM, signals.SIG_DFL)
        signals.alarm(seconds_to_live)
        work()
    finally:
        os._exit(0)


def in_background(work: Callable[[], object], seconds_to_live: int) -> None:
    """It outlives the hook and its client, and yields the processor to them."""

    def detached() -> None:
        os.setsid()
        os.closerange(3, _INHERITED_DESCRIPTORS)
        os.nice(10)
        _fork(work, seconds_to_live)

    # Waited for, so that the work has left the hook's process group before a client can kill it.
    os.waitpid(_fork(detached, seconds_to_live), 0)


def result_of(work: Callable[[], str], seconds_to_live: int) -> str:
    """The line that `work` returns. Its process is killed if a `Deadline` passes."""
    reading, writing = os.pipe()

    def report() -> None:
        with open(writing, "wb") as pipe:
            pipe.write(f"{work()}\n".encode())

    child = _fork(report, seconds_to_live)
    try:
        os.close(writing)
        with open(reading, "rb") as pipe:
            received = pipe.readline()
        # In a container with no init, an orphan would stay a zombie.
        code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    except OutOfTimeError:
        os.kill(child, signals.SIGKILL)
        raise
    if not received.endswith(b"\n"):
        raise QcError("the search died" + (f" of signal {-code}" if code < 0 else ""))
    return received.decode()
