"""Picks the reader for a log by what is in it, and reads a whole log with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from itertools import chain
from typing import TYPE_CHECKING

from qc.agents.client import Client
from qc.agents.conversation import Conversation, LogTooLargeError
from qc.agents.lines import LONG_LOG, MAX_LINE_BYTES, WITHIN, parse_line, read_lines
from qc.agents.record_reader import RecordReader
from qc.agents.registry import CLIENTS
from qc.agents.rows import LogContents

if TYPE_CHECKING:
    from qc.agents.extensions import Extension

MAX_LINES_TO_RECOGNISE = 1000

NOT_A_LOG = "files that are not logs of an agent that qc knows"


def load_reader(client: Client) -> type[RecordReader]:
    module, _, name = client.reader.partition(":")
    reader: type[RecordReader] = getattr(import_module(module), name)
    return reader


def recognise(
    lines: Iterator[bytes], head: list[bytes], extensions: Sequence[Extension] = ()
) -> Client | Extension | None:
    """Finds the agent that wrote a log. The lines that it consumes are appended to `head`."""
    size = 0
    for line in lines:
        head.append(line)
        for record in parse_line(line, Counter()):
            # Other packages' readers first, since many agents' records resemble Claude Code's.
            for extension in extensions:
                if extension.recognises(record):
                    return extension
            for client in CLIENTS.values():
                if load_reader(client).recognises(record):
                    return client
        size += len(line)
        if len(head) >= MAX_LINES_TO_RECOGNISE or size > MAX_LINE_BYTES:
            break
    return None


def read_stream(path: str, lines: Iterator[bytes], skipped: Counter[str]) -> LogContents:
    from qc.agents.extensions import load_extensions  # Too slow for the hook, which needs none.

    head: list[bytes] = []
    agent = recognise(lines, head, load_extensions()[0])
    if agent is None:
        skipped[NOT_A_LOG] += bool(head)
        return LogContents("", [], [], [], skipped)
    log = Conversation(agent.name, skipped)
    try:
        if isinstance(agent, Client):
            load_reader(agent)(path, log).read(chain(head, lines))
        else:
            agent.read(chain(head, lines), log)
    except LogTooLargeError:
        skipped[LONG_LOG] += 1
    return log.contents()


def read_log(path: str) -> LogContents | None:
    """Reads a whole log.

    Returns None when the file cannot be read now, so that it is tried again next time.
    """
    skipped: Counter[str] = Counter()
    path, _, session = path.partition(WITHIN)
    try:
        if session:
            from qc.agents.opencode.database import session_lines

            return read_stream(path, session_lines(path, session), skipped)
        return read_stream(path, read_lines(path, skipped), skipped)
    except OSError:
        return None
