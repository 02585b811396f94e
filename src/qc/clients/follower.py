"""Follows a log that is still being written, with the reader that the miner uses."""

from __future__ import annotations

import io
import os
from collections import Counter, deque
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from threading import Lock

from qc.base.files import open_regular
from qc.clients.calls import ToolCall
from qc.clients.conversation import Conversation, Origin, Previous, Turn
from qc.clients.lines import parse_object
from qc.clients.reading import Reader, load_reader, recognise
from qc.intent.context import Context

TAIL_BYTES = 4 << 20
MAX_CALLS = 400
_MAX_FOLLOWERS = 32
_TURN_CHARACTERS = 2000
_CHECKED_BYTES = 256


class _Recent(Conversation):
    """Keeps the latest calls and the last turn. None of it is stored, so none is redacted."""

    def __init__(self) -> None:
        super().__init__("", Counter())
        self.calls: deque[ToolCall] = deque(maxlen=MAX_CALLS)
        self._answered, self._unanswered = "", list[str]()

    def begin(
        self, turn_id: str, origin: Origin, stamp: object, prompt: str = "", after: str = ""
    ) -> Turn:
        self._unanswered += [prompt] if prompt else []
        self.turn = Turn(turn_id, origin, 0.0, "", Previous())
        return self.turn

    def say(self, text: str) -> None:
        if text:
            self._reply, self._answered = text, (self._unanswered or [self._answered])[-1]
            self._unanswered = []

    def add_call(self, turn: Turn, call: ToolCall) -> None:
        if call.command or call.reads or call.edits:
            self.calls.append(call)

    def attach(self, call: ToolCall) -> None:
        self.calls.append(call)

    def delegate(self, *_: object, **__: object) -> None:
        """Drops the calls of subagents, whose reads the main agent has not seen."""

    def before(self, prompt: str) -> Context | None:
        """Returns the turn before the prompt in hand, which the log may already hold."""
        typed = next((text for text in self._unanswered[::-1] if text != prompt), self._answered)
        context = Context(typed[:_TURN_CHARACTERS], self._reply[-_TURN_CHARACTERS:])
        return context if typed or self._reply else None


class Follower:
    """Reads one log from where it left off, and never more than `TAIL_BYTES` at a time."""

    def __init__(self, path: str) -> None:
        self._path, self._lock = path, Lock()
        self._restart(0)

    def _restart(self, offset: int) -> None:
        self._offset, self._last_bytes, self._recent = offset, b"", _Recent()
        self._reader: Reader | None = None

    def _new_bytes(self) -> bytes:
        """Returns the whole lines past the offset, or the tail of a log that was rewritten."""
        with open_regular(self._path) as file:
            tail = max(os.fstat(file.fileno()).st_size - TAIL_BYTES, 0)
            file.seek(self._offset - len(self._last_bytes))
            if file.read(len(self._last_bytes)) != self._last_bytes or self._offset < tail:
                file.seek(tail)
                self._restart(tail and tail + len(file.readline(TAIL_BYTES)))
            data = file.read(TAIL_BYTES)
        end = data.rfind(b"\n") + 1
        return data if parse_object(data[end:].decode(errors="replace")) else data[:end]

    def _read(self) -> None:
        lines, head = io.BytesIO(data := self._new_bytes()), list[bytes]()
        if self._reader is None:
            if isinstance(client := recognise(lines, head), str):
                return
            self._reader = load_reader(client)("", self._recent)
        self._reader.read(chain(head, lines))
        self._offset += len(data)
        self._last_bytes = (self._last_bytes + data[-_CHECKED_BYTES:])[-_CHECKED_BYTES:]

    def catch_up(self, prompt: str) -> tuple[list[str], Context | None]:
        """Returns the files opened of late, oldest first, and the turn before `prompt`."""
        with self._lock:
            with suppress(OSError):
                self._read()
            paths = [path for call in self._recent.calls for path in call.files]
            return [*filter(str.isprintable, paths)], self._recent.before(prompt)


# A process keeps one follower for each log, so one that lives on reads only what is new.
follow = lru_cache(_MAX_FOLLOWERS)(Follower)
