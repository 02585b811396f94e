"""Tells whether a file still holds the lines that a session's log shows it read or wrote.

A file's times change at a branch switch or a `touch`, though its text may not. So when they are
later than the call, the text in the log decides. If the log has none, the file counts as changed.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from qc.agents.lines import parse_line
from qc.agents.shown_lines import Lines
from qc.base.files import open_regular, read_regular

Span = tuple[int, int]  # A line of a log: its offset and its length, in bytes.

_MAX_FILE_BYTES = 1 << 20
# The fields for what was written or printed. Others may hold the text that a write replaced.
_TEXT_FIELDS = ("content", "text", "output", "stdout", "aggregated_output")
_NUMBERED_LINE = re.compile(r"^ *\d+(?:[\t→](.*))?$", re.MULTILINE)


def _digest(text: str) -> int:
    return hash(text.replace("\r\n", "\n").removeprefix("\ufeff").rstrip())


def _texts(record: object) -> Iterator[str]:
    values = [record]
    for value in values:
        if isinstance(value, list):
            values += value
        elif isinstance(value, dict):
            values += value.values()
            yield from (it for it in map(value.get, _TEXT_FIELDS) if isinstance(it, str))


class SeenText:
    """Points at the lines of a log that hold one call and its result, and dates the call."""

    def __init__(self, log: str, spans: Sequence[Span], time: float) -> None:
        self._log, self.spans, self.time = log, spans, time

    @cached_property
    def _digests(self) -> set[int]:
        """Digests each text in those lines, also without the line numbers that a tool adds."""
        try:
            with open_regular(self._log) as file:
                lines = [os.pread(file.fileno(), size, offset) for offset, size in self.spans]
        except OSError:
            return set()
        texts = [*_texts([parse_line(line, Counter()) for line in lines])]
        texts += ["\n".join(_NUMBERED_LINE.findall(text)) for text in texts]
        return set(map(_digest, texts)) - {_digest("")}

    def still_in(self, path: str, ranges: Sequence[Lines]) -> Sequence[Lines]:
        """Keeps the ranges of a file that are now as the model saw them."""
        try:
            status = os.stat(path)
        except OSError:
            return ()
        # A move or a restored copy keeps an old mtime. A log's times are cut to the millisecond.
        if status.st_ctime <= self.time + 0.001:
            return ranges
        if status.st_size > _MAX_FILE_BYTES or not self._digests:
            return ()
        lines = read_regular(path, _MAX_FILE_BYTES).decode(errors="replace").split("\n")
        return [(a, b) for a, b in ranges if _digest("\n".join(lines[a - 1 : b])) in self._digests]
