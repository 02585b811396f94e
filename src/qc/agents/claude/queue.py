"""Follows the text that a person types while Claude Code is busy.

It is logged when it joins the queue, and reaches the model in one of three ways: as an ordinary
`user` record after a `dequeue`; as a `queued_command` attachment; or, in older versions, with no
trace but a `remove`. Each way must give one prompt, at the point where the model saw it.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from qc.agents.fields import as_name, as_text, joined_text, made_id
from qc.agents.lines import Record

MAX_WAITING = 256


class Queued(NamedTuple):
    id: str
    stamp: object
    text: str
    removed: str = ""


class PromptQueue:
    def __init__(self) -> None:
        self._delivered: deque[Queued] = deque(maxlen=MAX_WAITING)
        self._waiting: deque[Queued] = deque(maxlen=MAX_WAITING)

    def operate(self, record: Record) -> None:
        """Takes a `queue-operation` record."""
        operation, text = record.get("operation"), joined_text(record.get("content"))
        stamp = as_text(record.get("timestamp"))
        if operation == "enqueue":
            self._waiting.append(Queued(made_id(stamp, text[:64]), stamp, text))
        elif operation == "popAll":
            self._waiting.clear()
        elif operation == "dequeue" and self._waiting:
            self._waiting.popleft()
        elif operation == "remove":
            # Versions that name what they remove also log its delivery, if there was one.
            if text:
                _drop(self._waiting, text)
            elif self._waiting:
                self._delivered.append(self._waiting.popleft()._replace(removed=stamp))

    def attach(self, record: Record, text: str) -> None:
        """Takes a `queued_command` attachment."""
        self.arrive(text)
        stamp = as_text(record.get("timestamp"))
        prompt_id = as_name(record.get("uuid")) or made_id(stamp, text[:64])
        self._delivered.append(Queued(prompt_id, stamp, text))

    def arrive(self, text: str) -> None:
        """Notes that this text has a record of its own, so the queued copy is no other prompt."""
        _drop(self._waiting, text)
        _drop(self._delivered, text)

    def take_delivered(self, stamp: str) -> list[Queued]:
        """Removes and returns the queued prompts that had reached the model by the time `stamp`.

        Times decide, since a `remove` can be logged ahead of an earlier reply.
        """
        taken = []
        while self._delivered and self._delivered[0].removed <= stamp:
            taken.append(self._delivered.popleft())
        return taken


def _drop(queue: deque[Queued], text: str) -> None:
    for item in queue:
        if item.text == text:
            queue.remove(item)
            return
