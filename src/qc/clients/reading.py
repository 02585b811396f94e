"""Picks the reader for a log by what is in it. A new agent's reader is added to `_READERS`."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import ClassVar, Protocol

from qc.clients.claude.reader import ClaudeReader
from qc.clients.codex.reader import CodexReader
from qc.clients.conversation import Conversation, LogTooLargeError
from qc.clients.fields import as_name
from qc.clients.lines import LONG_LOG, MAX_LINE_BYTES, Record, parse_line, read_lines
from qc.history.entries import LogContents
from qc.miner.report import GEMINI_LOG, NOT_A_LOG

MAX_LINES_TO_RECOGNISE = 1000


class Reader(Protocol):
    agent: ClassVar[str]

    @staticmethod
    def recognises(record: Record) -> bool:
        """Whether only this agent's logs hold such a record."""

    def __init__(self, name: str, log: Conversation) -> None:
        """`name` stands for the session when the records do not give one."""

    def read(self, lines: Iterable[bytes]) -> None:
        """Report to the conversation what the lines say."""


_READERS: tuple[type[Reader], ...] = (ClaudeReader, CodexReader)


def _recognise(lines: Iterator[bytes], head: list[bytes]) -> type[Reader] | str:
    """A reader, or the reason why there is none. The lines that it takes are added to `head`."""
    size = 0
    for line in lines:
        head.append(line)
        for record in parse_line(line, Counter()):
            if "projectHash" in record:
                return GEMINI_LOG
            for reader in _READERS:
                if reader.recognises(record):
                    return reader
        size += len(line)
        if len(head) >= MAX_LINES_TO_RECOGNISE or size > MAX_LINE_BYTES:
            break
    return NOT_A_LOG


def read_stream(name: str, lines: Iterator[bytes], skipped: Counter[str]) -> LogContents:
    head: list[bytes] = []
    reader = _recognise(lines, head)
    if isinstance(reader, str):
        skipped[reader] += bool(head)
        return LogContents("", [], [], [], skipped)
    log = Conversation(reader.agent, skipped)
    try:
        reader(name, log).read(chain(head, lines))
    except LogTooLargeError:
        skipped[LONG_LOG] += 1
    return log.contents()


def read_log(path: str) -> LogContents | None:
    """None when the file cannot be read now, so that it is tried again next time."""
    skipped: Counter[str] = Counter()
    name = as_name(os.path.basename(path).partition(".")[0]) or "unnamed"
    try:
        return read_stream(name, read_lines(path, skipped), skipped)
    except OSError:
        return None
