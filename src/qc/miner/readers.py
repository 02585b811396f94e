"""Picks the reader for a log by what is in it. A new agent's reader is added here."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from qc.history.entries import LogContents
from qc.miner.claude import ClaudeReader
from qc.miner.codex import CodexReader
from qc.miner.fields import as_name
from qc.miner.lines import parse_line, read_lines
from qc.miner.report import GEMINI_LOG

MAX_LINES_TO_RECOGNISE = 100


def read_stream(name: str, lines: Iterator[bytes], skipped: Counter[str]) -> LogContents:
    """`name` stands for the session when the records do not give one."""
    reader: type[ClaudeReader | CodexReader] = ClaudeReader
    head = []
    for line in islice(lines, MAX_LINES_TO_RECOGNISE):
        head.append(line)
        if records := parse_line(line, Counter()):
            if "projectHash" in records[0]:
                return LogContents("", [], [], [], Counter([GEMINI_LOG]))
            if "payload" in records[0]:
                reader = CodexReader
            break
    return reader(name, skipped).read(chain(head, lines))


def read_log(path: str) -> LogContents | None:
    """None when the file cannot be read now, so that it is tried again next time."""
    skipped: Counter[str] = Counter()
    name = as_name(os.path.basename(path).partition(".")[0]) or "unnamed"
    try:
        return read_stream(name, read_lines(path, skipped), skipped)
    except OSError:
        return None
