"""Accepts callers, queues their requests, and tells them whether to go on waiting.

A caller waits for as long as it gets signs of life. A thread sends those while the server finishes
calls or uses the processor. So a server that is slow only because the machine is busy keeps its
callers, for whom starting Python would be slower still, and one that is blocked loses them.
"""

from __future__ import annotations

import os
import selectors
import socket
import threading
import time
from collections import deque
from contextlib import suppress
from typing import NamedTuple

from qc.cli.server import control
from qc.cli.server.protocol import TAKEN, WORKING, BadRequestError, Request, frame, parse_request

BEAT_SECONDS = 0.1
# About the processor time of a call with no server. Each time that one call has used so much, the
# first in the queue is told to run its own.
COLD_CALL_SECONDS = 0.15
# A hook is told so only if the server gets this share of a core, which shows that the machine is
# not busy, and with this much time left. Otherwise it would start Python only to miss its deadline.
IDLE_SHARE, COLD_HOOK_SECONDS = 0.75, 0.5
MAX_ARRIVING = 32
MAX_QUEUED = 128
ARRIVAL_SECONDS = 5.0
SEND_SECONDS = 1.0
# Less processor time than this in a beat is only the error of measuring it.
_LEAST_WORK_SECONDS = 0.0005
_READ_BYTES = 1 << 16


class Call(NamedTuple):
    connection: socket.socket
    request: Request


class _Arrival(NamedTuple):
    """Holds a request that has not all come yet."""

    since: float
    data: bytearray


def _signal(connection: socket.socket, kind: int) -> bool:
    """Sends a bare frame without waiting, and says whether the caller is still there."""
    try:
        connection.send(frame(kind))
    except OSError:
        return False
    return True


def _work_of_other_threads() -> float:
    return time.process_time() - time.thread_time()


def _can_run_alone(request: Request, share: float) -> bool:
    """Judges that on a machine where a process now gets this `share` of a core."""
    if request.is_hook:
        return share > IDLE_SHARE and request.seconds_left() > COLD_HOOK_SECONDS
    return request.arguments != control.STATUS.arguments


class Reception:
    """Hands out calls in order. No caller can hold up another by sending slowly."""

    def __init__(self, listener: socket.socket) -> None:
        self._listener, self._selector = listener, selectors.PollSelector()
        self._bell, self._ringer = socket.socketpair()
        self._ringer.setblocking(False)
        for source in listener, self._bell:
            source.setblocking(False)
            self._selector.register(source, selectors.EVENT_READ)
        # The first lock guards the selector and the arrivals, and the second the calls.
        self._admitting, self._lock = threading.Lock(), threading.Lock()
        self._arriving: dict[socket.socket, _Arrival] = {}
        self._queued: deque[Call] = deque()
        self._taken: set[socket.socket] = set()
        self._steps = 0
        threading.Thread(target=self._keep_callers, daemon=True).start()

    def take(self, seconds: float) -> Call | None:
        """Gives the next call, which must get a `reply`. It waits at most so long, or to `wake`."""
        if not self._queued:
            with self._admitting:
                self._admit(0 if self._queued else seconds)
        with self._lock:
            self._steps += 1
            while self._queued:
                call = self._queued.popleft()
                if _signal(call.connection, TAKEN):
                    self._taken.add(call.connection)
                    return call
                call.connection.close()
        return None

    def is_awaited(self, call: Call) -> bool:
        """Says whether the caller of a call that was taken is still there."""
        with self._lock:
            return _signal(call.connection, WORKING)

    def wake(self) -> None:
        with suppress(BlockingIOError):  # The bell goes unheard while calls are queued.
            self._ringer.send(b"\0")

    def reply(self, call: Call, frames: bytes) -> None:
        with self._lock:
            self._taken.remove(call.connection)
        with call.connection as connection, suppress(OSError):
            connection.settimeout(SEND_SECONDS)
            connection.sendall(frames)

    def drop_stalled(self) -> None:
        with self._admitting:
            for connection, arrival in list(self._arriving.items()):
                if time.monotonic() - arrival.since > ARRIVAL_SECONDS:
                    self._arrived(connection).close()

    def _keep_callers(self) -> None:
        steps, work, in_one_step = self._steps, _work_of_other_threads(), 0.0
        while True:
            began = time.monotonic()
            time.sleep(BEAT_SECONDS)
            self._admit_all()
            before, work = work, _work_of_other_threads()
            share = (work - before) / (time.monotonic() - began)
            with self._lock:
                if steps != self._steps:
                    steps, in_one_step = self._steps, 0.0
                elif work - before > _LEAST_WORK_SECONDS:
                    in_one_step += work - before
                else:
                    continue
                if in_one_step > COLD_CALL_SECONDS and self._send_one_away(share):
                    in_one_step -= COLD_CALL_SECONDS
                for connection in (*self._taken, *(it.connection for it in self._queued)):
                    _signal(connection, WORKING)

    def _send_one_away(self, share: float) -> bool:
        for call in self._queued:
            if _can_run_alone(call.request, share):
                self._queued.remove(call)
                call.connection.close()
                return True
        return False

    def _admit_all(self) -> None:
        """Does that for a server that is in a call. One that is idle holds the lock."""
        if self._admitting.acquire(blocking=False):
            try:
                for _ in range(MAX_QUEUED):
                    if not self._admit(0, hears_bell=False):
                        break
            finally:
                self._admitting.release()

    def _admit(self, seconds: float, *, hears_bell: bool = True) -> bool:
        """Accepts and reads what is ready, and says whether any caller was."""
        ready = [key for key, _ in self._selector.select(seconds)]
        for key in ready:
            if key.fileobj is self._listener:
                self._accept()
            elif key.fileobj in self._arriving:
                self._read(key.data)
            elif key.fileobj is self._bell and hears_bell:
                self._bell.recv(_READ_BYTES)
        return any(key.fileobj is not self._bell for key in ready)

    def _accept(self) -> None:
        try:
            connection, _ = self._listener.accept()
            _, user = control.peer(connection)
        except OSError:
            return
        if user != os.geteuid() or len(self._queued) >= MAX_QUEUED:
            connection.close()
            return
        if len(self._arriving) >= MAX_ARRIVING:
            self._arrived(next(iter(self._arriving))).close()
        connection.setblocking(False)
        self._arriving[connection] = _Arrival(time.monotonic(), bytearray())
        self._selector.register(connection, selectors.EVENT_READ, connection)
        self._read(connection)

    def _arrived(self, connection: socket.socket) -> socket.socket:
        del self._arriving[connection]
        self._selector.unregister(connection)
        return connection

    def _read(self, connection: socket.socket) -> None:
        data, request = self._arriving[connection].data, None
        try:
            while request is None and (chunk := connection.recv(_READ_BYTES)):
                data += chunk
                request = parse_request(bytes(data))
        except BlockingIOError:
            return
        except (OSError, BadRequestError):
            pass
        self._arrived(connection)
        if request:
            with self._lock:
                self._queued.append(Call(connection, request))
        else:
            connection.close()
