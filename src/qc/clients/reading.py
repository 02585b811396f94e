"""Picks the reader for a log by what is in it, and reads a whole log with it."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from typing import Protocol

from qc.clients.client import Client
from qc.clients.conversation import Conversation, LogTooLargeError
from qc.clients.fields import as_name
from qc.clients.lines import GEMINI_LOG, LONG_LOG, MAX_LINE_BYTES, Record, parse_line, read_lines
from qc.clients.registry import CLIENTS
from qc.history.entries import LogContents

MAX_LINES_TO_RECOGNISE = 1000

NOT_A_LOG = f"files that are not logs of {' or '.join(it.title for it in CLIENTS.values())}"


class Reader(Protocol):
    """Parses one agent's logs. The lines may start anywhere in a log, and come in parts."""

    @staticmethod
    def recognises(record: Record) -> bool:
        """Says whether only this agent's logs hold such a record."""

    def __init__(self, name: str, log: Conversation) -> None:
        """Starts on a log. `name` stands for the session when the records do not give one."""

    def read(self, lines: Iterable[bytes]) -> None:
        """Reports to the conversation what the lines say."""


def load_reader(client: Client) -> type[Reader]:
    module, _, name = client.reader.partition(":")
    reader: type[Reader] = getattr(import_module(module), name)
    return reader


def recognise(lines: Iterator[bytes], head: list[bytes]) -> Client | str:
    """Returns the log's client, or why it has none. The lines that it takes join `head`."""
    size = 0
    for line in lines:
        head.append(line)
        for record in parse_line(line, Counter()):
            if "projectHash" in record:
                return GEMINI_LOG
            for client in CLIENTS.values():
                if load_reader(client).recognises(record):
                    return client
        size += len(line)
        if len(head) >= MAX_LINES_TO_RECOGNISE or size > MAX_LINE_BYTES:
            break
    return NOT_A_LOG


def read_stream(name: str, lines: Iterator[bytes], skipped: Counter[str]) -> LogContents:
    head: list[bytes] = []
    client = recognise(lines, head)
    if isinstance(client, str):
        skipped[client] += bool(head)
        return LogContents("", [], [], [], skipped)
    log = Conversation(client.name, skipped)
    try:
        load_reader(client)(name, log).read(chain(head, lines))
    except LogTooLargeError:
        skipped[LONG_LOG] += 1
    return log.contents()


def read_log(path: str) -> LogContents | None:
    """Reads a whole log.

    Returns None when the file cannot be read now, so that it is tried again next time.
    """
    skipped: Counter[str] = Counter()
    name = as_name(os.path.basename(path).partition(".")[0]) or "unnamed"
    try:
        return read_stream(name, read_lines(path, skipped), skipped)
    except OSError:
        return None
