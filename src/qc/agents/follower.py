"""Follows a log that is still being written, with the reader that the miner uses."""

from __future__ import annotations

import io
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from threading import Lock
from typing import NamedTuple

from qc.agents.calls import ToolCall
from qc.agents.client import Client
from qc.agents.conversation import (
    MAX_PREVIOUS_INTENT_CHARS,
    MAX_PREVIOUS_OPS,
    MAX_PREVIOUS_REPLY_CHARS,
    Conversation,
)
from qc.agents.fields import as_time
from qc.agents.lines import parse_object
from qc.agents.reading import load_reader, recognise
from qc.agents.record_reader import RecordReader
from qc.agents.seen_text import SeenText, Span
from qc.agents.shown_lines import Lines
from qc.agents.turns import Origin, Previous, Turn
from qc.base.english.context import Context
from qc.base.files import open_regular
from qc.base.literals import Op

TAIL_BYTES = 4 << 20
MAX_CALLS = 400
MAX_COMMANDS = 30
_MAX_FOLLOWERS = 32
_KEPT_EXCHANGES = 4
_CHECKED_BYTES = 256


class Recent(NamedTuple):
    """Holds the latest of a session's work, oldest first.

    `files` are as the log spells them, each with the lines of it that the model still holds, and
    the log's evidence of what those lines were.
    """

    files: list[tuple[str, list[Lines], SeenText]]
    context: Context | None
    ops: tuple[Op, ...]
    commands: tuple[str, ...]
    prompts: int


@dataclass
class _Exchange:
    prompt: str = ""
    reply: str = ""
    calls: deque[ToolCall] = field(default_factory=lambda: deque(maxlen=MAX_PREVIOUS_OPS))


@dataclass
class _Opening:
    """A call or an attachment that opens files, with the number of compactions before it."""

    call: ToolCall
    compactions: int
    seen: SeenText


class _Window(Conversation):
    """Keeps the latest calls and the last turns. None of it is stored, so none is redacted."""

    def __init__(self, path: str) -> None:
        super().__init__("", Counter())
        self._path = path
        self.span: Span = (0, 0)  # The line of the log that is being read.
        self._calls: deque[ToolCall] = deque(maxlen=MAX_CALLS)
        self._shown: deque[_Opening] = deque(maxlen=MAX_CALLS)
        self._awaited: dict[str, _Opening] = {}
        self._compactions = self._prompts = 0
        self._exchanges = deque([_Exchange()], maxlen=_KEPT_EXCHANGES)

    def begin(
        self, turn_id: str, origin: Origin, stamp: object, prompt: str = "", after: str = ""
    ) -> Turn:
        if prompt:
            self._exchanges.append(_Exchange(prompt))
            self._prompts += 1
        self.wait_for_model(stamp)
        self.turn = Turn(turn_id, origin, 0.0, prompt, Previous())
        return self.turn

    def say(self, text: str) -> None:
        if text and not text.isspace():
            self._exchanges[-1].reply = text

    def add_call(self, turn: Turn, call: ToolCall) -> None:
        if call.chore:
            return
        self._calls.append(call)
        self._exchanges[-1].calls.append(call)
        if call.command or call.reads or call.edits:
            self.attach(call)

    def attach(self, call: ToolCall) -> None:
        seen = SeenText(self._path, [self.span], as_time(self._waiting_since) or 0.0)
        self._shown.append(opening := _Opening(call, self._compactions, seen))
        if call.result_id:
            self._awaited[call.result_id] = opening

    def finish(
        self, call_id: str, succeeded: bool | None, stamp: object = None, error: str = ""
    ) -> None:
        """Notes where a result lies. A write is dated from it, since the file changed by then."""
        self.wait_for_model(stamp)
        if (opening := self._awaited.pop(call_id, None)) and succeeded is not False:
            time = as_time(self._waiting_since) if opening.call.edits else opening.seen.time
            opening.seen = SeenText(self._path, [*opening.seen.spans, self.span], time or 0.0)

    def compact(self) -> None:
        self._compactions += 1

    def _keep(self, chars: int) -> None:
        """Needs no bound, since only the latest of everything is kept."""

    def delegate(self, *_: object, **__: object) -> None:
        """Drops the calls of subagents, whose reads the main agent has not seen."""

    spend = inject = delegate  # Nor does the hook need what anything cost.

    def _before(self, prompt: str) -> Context | None:
        """Returns the turn before the prompt in hand, which the log may already hold."""
        for last in reversed(self._exchanges):
            if last.reply or last.calls or last.prompt not in ("", prompt):
                return Context(
                    last.prompt[:MAX_PREVIOUS_INTENT_CHARS],
                    last.reply.rstrip()[-MAX_PREVIOUS_REPLY_CHARS:],
                    tuple([call.summary[0] for call in last.calls]),
                )
        return None

    def recent(self, prompt: str) -> Recent:
        last = self._exchanges[-1]
        is_logged = bool(prompt) and last.prompt == prompt and not (last.reply or last.calls)
        return Recent(
            [
                (path, lines if it.compactions == self._compactions else [], it.seen)
                for it in self._shown
                for path, lines in it.call.summary[1].items()
                if path.isprintable()
            ],
            self._before(prompt),
            tuple([call.summary[0] for call in self._calls]),
            tuple([call.command for call in self._calls if call.command][-MAX_COMMANDS:]),
            self._prompts - is_logged,
        )


class Follower:
    """Reads one log from where it left off, and never more than `TAIL_BYTES` at a time."""

    def __init__(self, path: str) -> None:
        self._path, self._lock = path, Lock()
        self._restart(0)

    def _restart(self, offset: int) -> None:
        self._offset, self._last_bytes, self._window = offset, b"", _Window(self._path)
        self._reader: RecordReader | None = None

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

    def _located(self, lines: Iterable[bytes]) -> Iterator[bytes]:
        offset = self._offset
        for line in lines:
            self._window.span = offset, len(line)
            offset += len(line)
            yield line

    def _read(self) -> None:
        lines, head = io.BytesIO(data := self._new_bytes()), list[bytes]()
        if self._reader is None:
            if not isinstance(client := recognise(lines, head), Client):
                return
            self._reader = load_reader(client)(self._path, self._window)
        self._reader.read(self._located(chain(head, lines)))
        self._offset += len(data)
        self._last_bytes = (self._last_bytes + data[-_CHECKED_BYTES:])[-_CHECKED_BYTES:]

    def catch_up(self, prompt: str) -> Recent:
        """Reads what is new, and returns what the session did before `prompt`."""
        with self._lock:
            with suppress(OSError):
                self._read()
            return self._window.recent(prompt)


# A process keeps one follower for each log, so one that lives on reads only what is new.
follow = lru_cache(_MAX_FOLLOWERS)(Follower)
