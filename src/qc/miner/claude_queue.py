"""Follows the text that a person types while Claude Code is busy.

It is logged when it joins the queue, and reaches the model in one of three ways: as an ordinary
`user` record after a `dequeue`; as a `queued_command` attachment; or, in older versions, with no
trace but a `remove`. Each way must give one prompt, at the point where the model saw it.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from qc.miner.fields import as_name, as_text, joined_text, made_id
from qc.miner.lines import Record

MAX_WAITING = 256


class Queued(NamedTuple):
    id: str
    stamp: object
    text: str


class PromptQueue:
    def __init__(self) -> None:
        self.delivered: list[Queued] = []
        self._waiting: deque[Queued] = deque(maxlen=MAX_WAITING)

    def operate(self, record: Record) -> None:
        """Take a `queue-operation` record."""
        operation, text = record.get("operation"), joined_text(record.get("content"))
        if operation == "enqueue":
            stamp = as_text(record.get("timestamp"))
            self._waiting.append(Queued(made_id(stamp, text[:64]), stamp, text))
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "dequeue" and self._waiting:
            self._waiting.popleft()
        elif operation == "remove":
            # Versions that name what they remove also log its delivery, if there was one.
            if text:
                self._drop(text)
            elif self._waiting:
                self.delivered = [*self.delivered[-MAX_WAITING:], self._waiting.popleft()]

    def attach(self, record: Record, text: str) -> None:
        """Take a `queued_command` attachment."""
        self.arrive(text)
        stamp = as_text(record.get("timestamp"))
        prompt_id = as_name(record.get("uuid")) or made_id(stamp, text[:64])
        self.delivered.append(Queued(prompt_id, stamp, text))

    def arrive(self, text: str) -> None:
        """This text has a record of its own, so the queue's copy is not another prompt."""
        self._drop(text)
        if self.delivered:
            self.delivered = [item for item in self.delivered[-MAX_WAITING:] if item.text != text]

    def _drop(self, text: str) -> None:
        for item in self._waiting:
            if item.text == text:
                self._waiting.remove(item)
                return
