"""Speaks JSON-RPC 2.0 over a pair of streams, one message a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from queue import Empty, SimpleQueue
from threading import RLock
from typing import Any, BinaryIO

Message = dict[str, Any]

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
MAX_MESSAGE_BYTES = 16 << 20


def _is_id(value: object) -> bool:
    """MCP allows a string or an integer, and unlike plain JSON-RPC never null."""
    return type(value) in (str, int)


def _error(message: object, code: int, reason: str) -> Message:
    """Makes the refusal of a message. It has no `id` if the message had no valid one."""
    given = message.get("id") if isinstance(message, dict) else None
    named = {"id": given} if _is_id(given) else {}
    return {"jsonrpc": "2.0", **named, "error": {"code": code, "message": reason}}


@dataclass
class _Line:
    """Gathers the replies to one line of input, since those to a batch go out together."""

    is_batch: bool
    unsettled: int
    replies: list[Message] = field(default_factory=list)


class Connection:
    """Receives on one thread, and sends from any. A request that was cancelled gets no reply."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self.takes_batches = False
        self._incoming, self._outgoing = incoming, outgoing
        self._sending, self._ids = RLock(), count()
        self._awaited: dict[str, SimpleQueue[object]] = {}
        self._unanswered: dict[str | int, _Line] = {}

    def _send(self, message: Message | list[Message]) -> None:
        line = json.dumps(message).encode() + b"\n"
        with self._sending, suppress(BrokenPipeError):
            self._outgoing.write(line)
            self._outgoing.flush()

    def _settle(self, line: _Line | None, reply: Message | None = None) -> None:
        """Counts one message of a line as dealt with, and after the last sends the replies."""
        if line is None:
            return
        with self._sending:
            line.unsettled -= 1
            line.replies += [reply] if reply else []
            if line.replies and not line.unsettled:
                self._send(line.replies if line.is_batch else line.replies[0])

    def answer(self, request: Message, result: object) -> None:
        reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
        self._settle(self._unanswered.pop(request["id"], None), reply)

    def refuse(self, request: Message, code: int, reason: str) -> None:
        self._settle(self._unanswered.pop(request["id"], None), _error(request, code, reason))

    def ask(self, method: str, seconds: float) -> object:
        """Sends a request to the client. Returns its result, or None if it fails or is late."""
        key = f"qc-{next(self._ids)}"
        self._awaited[key] = box = SimpleQueue[object]()
        self._send({"jsonrpc": "2.0", "id": key, "method": method})
        try:
            return box.get(timeout=seconds)
        except Empty:
            return None
        finally:
            del self._awaited[key]

    def _lines(self) -> Iterator[bytes]:
        while line := self._incoming.readline(MAX_MESSAGE_BYTES):
            if len(line) < MAX_MESSAGE_BYTES:
                yield line
                continue
            too_long = f"the message is over {MAX_MESSAGE_BYTES >> 20} MiB"
            self._send(_error(None, INVALID_REQUEST, too_long))
            while line and not line.endswith(b"\n"):
                line = self._incoming.readline(MAX_MESSAGE_BYTES)

    def _fault(self, message: object) -> str:
        """Says what makes a message invalid, if anything."""
        if not isinstance(message, dict):
            return "the message is not a JSON object"
        if "method" not in message:
            return "" if "result" in message or "error" in message else "the message has no method"
        if "id" in message and not _is_id(message["id"]):
            return "the id must be a string or an integer"
        return "the id is still in use" if message.get("id") in self._unanswered else ""

    def _notice(self, message: Message) -> None:
        """Takes a message that gets no reply: a notification, or the client's answer to `ask`."""
        if "method" not in message:
            if box := self._awaited.get(str(message.get("id"))):
                box.put(message.get("result"))
        elif message["method"] == "notifications/cancelled":
            params = message.get("params")
            if isinstance(params, dict) and _is_id(params.get("requestId")):
                self._settle(self._unanswered.pop(params["requestId"], None))

    def requests(self) -> Iterator[Message]:
        """Yields the client's requests until it hangs up. Each must be answered or refused."""
        for text in filter(bytes.strip, self._lines()):
            try:
                parsed = json.loads(text)
            except (ValueError, RecursionError) as error:
                self._send(_error(None, PARSE_ERROR, f"the message is not JSON: {error}"))
                continue
            is_batch = self.takes_batches and isinstance(parsed, list) and bool(parsed)
            messages = parsed if is_batch else [parsed]
            line = _Line(is_batch, len(messages))
            for message in messages:
                if fault := self._fault(message):
                    self._settle(line, _error(message, INVALID_REQUEST, fault))
                elif "method" in message and "id" in message:
                    self._unanswered[message["id"]] = line
                    yield message
                else:
                    self._notice(message)
                    self._settle(line)
