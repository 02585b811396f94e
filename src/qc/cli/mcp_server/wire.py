"""Speaks JSON-RPC 2.0 over a pair of streams, one message a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Any, BinaryIO

Message = dict[str, Any]

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
MAX_MESSAGE_BYTES = 16 << 20


class Connection:
    """Receives on one thread, and sends from any."""

    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._sending, self._ids = Lock(), count()
        self._awaited: dict[str, SimpleQueue[object]] = {}

    def _send(self, **fields: object) -> None:
        line = json.dumps({"jsonrpc": "2.0", **fields}).encode() + b"\n"
        with self._sending, suppress(BrokenPipeError):
            self._outgoing.write(line)
            self._outgoing.flush()

    def answer(self, request: Message, result: object) -> None:
        self._send(id=request["id"], result=result)

    def refuse(self, request: Message, code: int, reason: str) -> None:
        self._send(id=request.get("id"), error={"code": code, "message": reason})

    def ask(self, method: str, seconds: float) -> object:
        """Sends a request to the client. Returns its result, or None if it fails or is late."""
        key = f"qc-{next(self._ids)}"
        self._awaited[key] = box = SimpleQueue[object]()
        self._send(id=key, method=method)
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
            self.refuse({}, INVALID_REQUEST, f"the message is over {MAX_MESSAGE_BYTES >> 20} MiB")
            while line and not line.endswith(b"\n"):
                line = self._incoming.readline(MAX_MESSAGE_BYTES)

    def requests(self) -> Iterator[Message]:
        """Yields the client's requests until it hangs up. Its notifications are passed over."""
        for line in filter(bytes.strip, self._lines()):
            try:
                message = json.loads(line)
            except (ValueError, RecursionError) as error:
                self.refuse({}, PARSE_ERROR, f"the message is not JSON: {error}")
                continue
            if not isinstance(message, dict):
                self.refuse({}, INVALID_REQUEST, "the message is not a JSON object")
            elif "method" not in message:
                if box := self._awaited.get(str(message.get("id"))):
                    box.put(message.get("result"))
            elif "id" in message:
                yield message
