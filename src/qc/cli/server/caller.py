"""Switches the server to a caller's working folder, environment and streams.

All three are global to the process, which is why calls take turns. In return, commands run
unchanged in the server.
"""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from qc.base.home import home
from qc.cli.pager import Screen, callers_screen
from qc.cli.server.protocol import ERRORS, OUTPUT, PAGED, Request, frame


class Declined(BaseException):
    """Hands a call back to its caller. It is no `Exception`, so that commands do not catch it."""


class _Recorder(io.RawIOBase):
    """Adds each write to the reply, so that the two outputs keep their order."""

    def __init__(self, reply: list[bytes], kind: int, is_terminal: bool) -> None:
        self._reply, self._kind, self._is_terminal = reply, kind, is_terminal

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._is_terminal

    def write(self, data: Any) -> int:
        self._reply += frame(self._kind, len(data)), bytes(data)
        return len(data)


class _NoInput:
    """Stands for standard input, which only the caller's own process can read."""

    def __getattr__(self, name: str) -> Any:
        raise Declined


def _stream(recorder: _Recorder, like: TextIO, *, by_line: bool) -> TextIO:
    """Buffers and encodes as Python's own streams do under `qc.cli.main`."""
    if os.environ.get("PYTHONUNBUFFERED"):
        by_line = True
    buffer = io.BufferedWriter(recorder)
    return io.TextIOWrapper(buffer, like.encoding, "backslashreplace", line_buffering=by_line)


class Impersonator:
    """Switches to each caller in turn. Most have the same environment as the one before."""

    def __init__(self) -> None:
        self._home = home()
        self._adopted: object = None
        self._own_streams = sys.stdin, sys.stdout, sys.stderr

    def _adopt_environment(self, request: Request) -> None:
        if self._adopted == (request.folder, request.environment):
            return
        self._adopted, wanted, present = None, request.variables(), dict(os.environb)
        for name in present.keys() - wanted.keys():
            del os.environb[name]
        os.environb.update(wanted.items() - present.items())
        theirs = home()
        is_ours = os.path.realpath(theirs) == os.path.realpath(self._home)
        # Between calls the server's own work must find its home, from any folder.
        os.environ["QC_HOME"] = theirs if is_ours else self._home
        if not is_ours:
            raise Declined
        self._adopted = request.folder, request.environment

    def _enter(self, request: Request) -> None:
        try:
            os.chdir(request.folder)
        except OSError:
            raise Declined from None
        self._adopt_environment(request)

    def _leave(self) -> None:
        sys.stdin, sys.stdout, sys.stderr = self._own_streams
        os.chdir("/")  # A folder that is held cannot be unmounted.

    @contextmanager
    def acting_for(self, request: Request) -> Iterator[list[bytes]]:
        """Runs a block as the caller. The list that it yields holds all the output once it ends."""
        reply: list[bytes] = []
        output = _Recorder(reply, OUTPUT, bool(request.terminals & 1))
        errors = _Recorder(reply, ERRORS, bool(request.terminals & 2))

        def page(text: str) -> None:
            _Recorder(reply, PAGED, True).write(
                text.encode(sys.stdout.encoding, "backslashreplace")
            )

        callers_screen.set(Screen(*request.screen, page))
        try:
            self._enter(request)
            sys.stdin = _NoInput()
            sys.stdout = _stream(output, sys.stdout, by_line=output.isatty())
            sys.stderr = _stream(errors, sys.stderr, by_line=True)
            yield reply
            sys.stdout.flush()
            sys.stderr.flush()
        finally:
            self._leave()

    @contextmanager
    def pausing(self, request: Request) -> Iterator[None]:
        """Stops acting for a caller during a block, in which others may be acted for."""
        streams = sys.stdin, sys.stdout, sys.stderr
        self._leave()
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr = streams
            self._enter(request)
