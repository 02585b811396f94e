"""Defines what another package implements so that qc mines a further agent's logs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

from qc.agents.records import Call
from qc.base.records import Record


@dataclass(frozen=True)
class LoggedPrompt(Record):
    """Holds what a person typed, and what the agent then did.

    `id` is the same whenever the prompt is read, and unique within `session`. `folder` is where the
    agent worked, and `time` is in seconds since the epoch. A call's paths may be relative to
    `folder`. Of a call with a `command`, qc itself finds the op, the effect and the files. `reply`
    is the agent's last text. qc redacts all of it before it is stored.
    """

    id: str
    session: str
    folder: str
    time: float
    text: str
    calls: tuple[Call, ...] = ()
    reply: str = ""


class LogReader(Protocol):
    """Reads one agent's logs, which are `.jsonl` files of JSON objects.

    A package names a class with these methods under the entry point group `qc.readers`. qc calls it
    with no arguments, and stores the entry point's name as the pairs' `agent`.
    """

    def folders(self) -> Iterable[str | os.PathLike[str]]:
        """Lists the folders in which the agent keeps its logs. They need not exist."""

    def recognises(self, record: dict[str, Any]) -> bool:
        """Says whether only this agent's logs hold such a record. One near the top must pass."""

    def read(self, records: Iterator[dict[str, Any]]) -> Iterable[LoggedPrompt]:
        """Yields the prompts of one whole log, in order. A log that has grown is read again."""
