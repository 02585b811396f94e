"""Accepts connections, and runs their requests one at a time."""

from __future__ import annotations

import gc
import json
import os
import selectors
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from qc.answers.repository import lender
from qc.base.version import QC_VERSION
from qc.cli.server import control
from qc.cli.server.caller import Declined, Impersonator
from qc.cli.server.lifetime import Lifetime, memory_in_use
from qc.cli.server.outlining import TURN_SECONDS
from qc.cli.server.protocol import (
    EXIT,
    OUTPUT,
    TAKEN,
    BadRequestError,
    Request,
    frame,
    parse_request,
)
from qc.cli.server.trees import Trees

# Work that takes this long is stuck, and the alarm's default action then ends the process.
STUCK_SECONDS = 30
TICK_SECONDS = TURN_SECONDS
QUIET_SECONDS = 1.5
MAX_ARRIVING = 32
ARRIVAL_SECONDS = 5.0
SEND_SECONDS = 1.0
_READ_BYTES = 1 << 16


class _Arrival(NamedTuple):
    """Holds a request that has not all come yet."""

    since: float
    data: bytearray


class Server:
    """Serves until its `Lifetime` ends. `run` runs a call and gives its exit code.

    No caller can hold up another by sending or reading slowly, and one that waits too long for its
    turn runs its call itself.
    """

    def __init__(
        self, listener: socket.socket, name: str, trees: Trees, run: Callable[[Request], int]
    ) -> None:
        self._listener, self._name, self._trees, self._run = listener, name, trees, run
        self._lifetime, self._impersonator = Lifetime(control.socket_path(name)), Impersonator()
        self._selector = selectors.PollSelector()
        self._arriving: dict[socket.socket, _Arrival] = {}
        self._served, self._is_over = 0, False

    def serve(self) -> None:
        lender.set(self._trees.open)
        self._listener.setblocking(False)
        self._selector.register(self._listener, selectors.EVENT_READ)
        gc.freeze()
        next_tick = 0.0
        while not self._is_over:
            signal.alarm(STUCK_SECONDS)
            if time.monotonic() >= next_tick:
                self._tick()
                next_tick = time.monotonic() + TICK_SECONDS
                continue
            for key, _ in self._selector.select(next_tick - time.monotonic()):
                if key.fileobj is self._listener:
                    self._accept()
                elif key.fileobj in self._arriving:
                    self._read(key.data)
        self._trees.close()

    def _retire(self) -> None:
        """Ends the loop, and removes the socket so that the next caller can start a new server."""
        self._is_over = True
        if self._lifetime.has_socket():
            control.remove(self._name)

    def _tick(self) -> None:
        now, lifetime = time.monotonic(), self._lifetime
        for connection, arrival in list(self._arriving.items()):
            if now - arrival.since > ARRIVAL_SECONDS:
                self._take(connection).close()
        if not lifetime.has_socket() or lifetime.is_spent():
            self._retire()
        elif now - lifetime.last_used > QUIET_SECONDS:
            self._trees.use_idle_moment()

    def _accept(self) -> None:
        try:
            connection, _ = self._listener.accept()
            _, user = control.peer(connection)
        except OSError:
            return
        if user != os.geteuid():
            connection.close()
            return
        if len(self._arriving) >= MAX_ARRIVING:
            self._take(next(iter(self._arriving))).close()
        connection.setblocking(False)
        self._arriving[connection] = _Arrival(time.monotonic(), bytearray())
        self._selector.register(connection, selectors.EVENT_READ, connection)
        self._read(connection)

    def _take(self, connection: socket.socket) -> socket.socket:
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
        with self._take(connection), suppress(OSError):
            if request:
                self._reply(connection, request)

    def _reply(self, connection: socket.socket, request: Request) -> None:
        connection.settimeout(SEND_SECONDS)
        connection.sendall(frame(TAKEN))  # This fails if the caller has given up waiting.
        if self._is_over or not self._lifetime.may_serve():
            self._retire()
        elif request.arguments == control.STATUS.arguments:
            text = json.dumps(self._status()).encode()
            connection.sendall(frame(OUTPUT, len(text)) + text + frame(EXIT))
        elif control.is_within_reach(control.peer(connection)[0]):
            connection.sendall(self._answer(request))
            self._lifetime.last_used = time.monotonic()

    def _answer(self, request: Request) -> bytes:
        """Returns a call's output. On an error it returns none, and the caller reruns the call."""
        try:
            with self._impersonator.acting_for(request) as frames:
                code = self._run(request)
        except (Exception, Declined, SystemExit):
            return b""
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
