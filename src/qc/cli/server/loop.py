"""Runs the queued calls, and between them looks after the trees and the server's lifetime."""

from __future__ import annotations

import gc
import json
import os
import signal
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from threading import Semaphore

from qc.answers.repository import lender
from qc.base.cores import usable_cores
from qc.base.version import QC_VERSION
from qc.cli.server import control
from qc.cli.server.caller import Declined, Impersonator
from qc.cli.server.lifetime import Lifetime, memory_in_use
from qc.cli.server.outlining import TURN_SECONDS
from qc.cli.server.protocol import EXIT, OUTPUT, Request, frame
from qc.cli.server.reception import Call, Reception
from qc.cli.server.trees import Trees
from qc.cli.server.turns import Turns
from qc.fanout import waiting_check
from qc.safety.running.git_runner import while_git_runs

# Work that takes this long is stuck, and the alarm's default action then ends the process.
STUCK_SECONDS = 30
TICK_SECONDS = TURN_SECONDS
QUIET_SECONDS = 1.5
# What a hook needs for git and then for the wording.
_HOOK_GIT_SECONDS = 1.0


class _GitWait:
    """Lets other calls run during each of one call's rounds of git commands.

    A hook's git has little time, and would run out of it on a shared core. So a hook first waits
    for one of the `places`, for as long as its deadline allows, and keeps it to the `end`.
    Git is stopped once the call no longer `is_awaited`, as after Ctrl-C or the next key in fzf.
    """

    def __init__(
        self,
        request: Request,
        impersonator: Impersonator,
        turns: Turns,
        places: Semaphore,
        is_awaited: Callable[[], bool],
    ) -> None:
        self._request, self._impersonator, self._turns = request, impersonator, turns
        self._places, self._has_place, self._is_awaited = places, False, is_awaited

    def _check_caller(self) -> None:
        if not self._is_awaited():
            raise Declined

    @contextmanager
    def round(self) -> Iterator[None]:
        with self._impersonator.pausing(self._request), self._turns.stepping_aside():
            if self._request.is_hook and not self._has_place:
                spare = max(self._request.seconds_left() - _HOOK_GIT_SECONDS, 0)
                self._has_place = self._places.acquire(timeout=spare)
            token = waiting_check.set(self._check_caller)
            try:
                yield
            finally:
                waiting_check.reset(token)

    def end(self) -> None:
        if self._has_place:
            self._places.release()


class Server:
    """Serves until its `Lifetime` ends. `run` runs a call and gives its exit code."""

    def __init__(
        self, listener: socket.socket, name: str, trees: Trees, run: Callable[[Request], int]
    ) -> None:
        self._name, self._trees, self._run = name, trees, run
        self._lifetime, self._impersonator = Lifetime(control.socket_path(name)), Impersonator()
        self._reception = Reception(listener)
        self._turns = Turns(self._step, self._reception.wake)
        self._git_places = Semaphore(usable_cores())
        self._served, self._is_over, self._next_tick = 0, False, 0.0

    def serve(self) -> None:
        gc.freeze()
        self._turns.run(lambda: self._is_over)
        self._trees.close()

    def _step(self) -> None:
        signal.alarm(STUCK_SECONDS)
        if (seconds := self._next_tick - time.monotonic()) <= 0:
            self._tick()
            self._next_tick = time.monotonic() + TICK_SECONDS
        elif call := self._reception.take(seconds):
            self._reception.reply(call, self._reply(call))

    def _retire(self) -> None:
        """Ends the loop, and removes the socket so that the next caller can start a new server."""
        self._is_over = True
        if self._lifetime.has_socket():
            control.remove(self._name)

    def _tick(self) -> None:
        self._reception.drop_stalled()
        lifetime = self._lifetime
        if not lifetime.has_socket() or lifetime.is_spent():
            self._retire()
        elif time.monotonic() - lifetime.last_used > QUIET_SECONDS and not self._turns.aside:
            self._trees.use_idle_moment()

    def _reply(self, call: Call) -> bytes:
        """Returns a call's output. On an error it returns none, and the caller reruns the call."""
        if self._is_over or not self._lifetime.may_serve():
            self._retire()
            return b""
        if call.request.arguments == control.STATUS.arguments:
            text = json.dumps(self._status()).encode()
            return frame(OUTPUT, len(text)) + text + frame(EXIT)
        try:
            return self._answer(call)
        except (Exception, Declined, SystemExit):
            return b""

    def _answer(self, call: Call) -> bytes:
        if not control.is_within_reach(control.peer(call.connection)[0]):
            raise Declined
        lender.set(self._trees.open)  # Each thread has its own.
        is_awaited = partial(self._reception.is_awaited, call)
        wait = _GitWait(call.request, self._impersonator, self._turns, self._git_places, is_awaited)
        token = while_git_runs.set(wait.round)
        try:
            with self._impersonator.acting_for(call.request) as frames:
                code = self._run(call.request)
        finally:
            while_git_runs.reset(token)
            wait.end()
            self._lifetime.last_used = time.monotonic()
        self._served += 1
        return b"".join([*frames, frame(EXIT, code)])

    def _status(self) -> dict[str, object]:
        return {
            "pid": os.getpid(),
            "version": QC_VERSION,
            "seconds": round(time.monotonic() - self._lifetime.began),
            "served": self._served,
            "memory_bytes": memory_in_use(),
            "trees": self._trees.roots(),
        }
