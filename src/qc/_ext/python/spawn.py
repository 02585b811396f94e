"""Runs the fan-out in plain Python, as a thread pool over `subprocess`."""

from __future__ import annotations

import os
import selectors
import signal
import subprocess
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

# The program's absolute path, and the argv.
Job = tuple[bytes, tuple[bytes, ...]]
# The outcome; the exit code, minus the signal, or the errno of a failed spawn; both outputs.
Report = tuple[str, int, bytes, bytes]

TURN_SECONDS = 0.05
READ_BYTES = 1 << 16


def is_supported() -> bool:
    return True


def run(
    jobs: tuple[Job, ...],
    environment: tuple[bytes, ...],
    folder: bytes | None,
    workers: int,
    timeout: float,
    deadline: float,
    max_output: int,
    check: Callable[[], None],
) -> list[Report]:
    last_moment = time.monotonic() + deadline
    env = dict(entry.split(b"=", 1) for entry in environment)
    cancelled = threading.Event()

    def run_one(job: Job) -> Report:
        began_at = time.monotonic()
        if began_at >= last_moment or cancelled.is_set():
            return "not-started", 0, b"", b""
        try:
            child = subprocess.Popen(
                job[1],
                executable=job[0],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=env,
                process_group=0,
            )
        except OSError as error:
            return "spawn-failed", error.errno or 0, b"", b""
        out, err = bytearray(), bytearray()
        with child:
            try:
                ends_at = min(began_at + timeout, last_moment)
                outcome = _follow(child, (out, err), ends_at, max_output, cancelled)
            finally:
                # macOS refuses to signal a group that holds only zombies.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(child.pid, signal.SIGKILL)
                child.kill()
        return outcome, child.returncode, bytes(out[:max_output]), bytes(err[:max_output])

    with ThreadPoolExecutor(workers) as pool:
        try:
            futures = [pool.submit(run_one, job) for job in jobs]
            # Ctrl-C may be delivered to another thread, which would not wake an endless wait.
            while wait(futures, TURN_SECONDS).not_done:
                check()
            return [future.result() for future in futures]
        finally:
            cancelled.set()


def _follow(
    child: subprocess.Popen[bytes],
    outputs: tuple[bytearray, bytearray],
    ends_at: float,
    max_output: int,
    cancelled: threading.Event,
) -> str:
    """Drains both pipes together, then waits for the exit. Returns the outcome."""
    with selectors.PollSelector() as pipes:
        for pipe, output in zip((child.stdout, child.stderr), outputs, strict=True):
            assert pipe
            pipes.register(pipe, selectors.EVENT_READ, output)
        while (left := ends_at - time.monotonic()) > 0 and not cancelled.is_set():
            if not pipes.get_map():
                with suppress(subprocess.TimeoutExpired):
                    child.wait(min(left, TURN_SECONDS))
                    return "ended"
                continue
            for key, _ in pipes.select(min(left, TURN_SECONDS)):
                if chunk := os.read(key.fd, READ_BYTES):
                    key.data.extend(chunk)
                else:
                    pipes.unregister(key.fileobj)
                if len(key.data) > max_output:
                    return "truncated"
    return "timed-out"
