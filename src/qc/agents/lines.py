"""Turns a log file, in whatever state, into JSON records."""

from __future__ import annotations

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from itertools import chain
from types import ModuleType
from typing import IO, Any

from qc.base.files import open_regular

Record = dict[str, Any]

# A prompt with several pasted images takes a few megabytes.
MAX_LINE_BYTES = 32 << 20
MAX_LOG_BYTES = 4 << 30
MAX_RECOVERIES_PER_LINE = 16
BUFFER_BYTES = 1 << 18
# Stands between the path of a database and the id of one session in it.
WITHIN = "\0"

BROKEN_LINE = "broken lines"
UNKNOWN_RECORD = "records of unknown type"
LONG_LINE = f"lines over {MAX_LINE_BYTES >> 20} MB"
DAMAGED_ZSTD = "damaged zstd files"
LONG_LOG = "logs too large to read to the end"

_RECORD_OPENINGS = ('{"parentUuid"', '{"timestamp"')
_DOCUMENT_START = re.compile(rb"(?:\xef\xbb\xbf)?\{\s*").fullmatch
_BETWEEN_RECORDS = " \t\r\n\ufeff\x1a"
_decode = json.JSONDecoder(strict=False).raw_decode


def zstd_module() -> ModuleType | None:
    try:
        return import_module("compression.zstd" if sys.version_info >= (3, 14) else "zstandard")
    except ImportError:
        return None


def _decompressed(file: IO[bytes]) -> io.BufferedReader[Any]:
    zstd = zstd_module()
    if zstd is None:
        raise OSError("no zstd module")
    return io.BufferedReader(zstd.open(file, "rb"), BUFFER_BYTES)


def _bounded_lines(file: IO[Any], skipped: Counter[str]) -> Iterator[bytes]:
    """Yields the lines of a binary or a text file as UTF-8, never holding one that is too long."""
    readline, left, is_skipping = file.readline, MAX_LOG_BYTES, False
    while read := readline(MAX_LINE_BYTES):
        if (left := left - len(read)) < 0:
            skipped[LONG_LOG] += 1
            return
        line = read if type(read) is bytes else read.encode()
        if is_skipping:
            is_skipping = not line.endswith(b"\n")
        elif len(read) < MAX_LINE_BYTES or line.endswith((b"\n", b"\0" * 64)):
            yield line.rstrip(b"\0")
        else:
            skipped[LONG_LINE] += 1
            is_skipping = True


def stream_lines(file: io.BufferedReader[Any], skipped: Counter[str]) -> Iterator[bytes]:
    """Yields UTF-8 lines, in whichever of JSON's encodings a log was saved."""
    encoding = json.detect_encoding(file.peek(BUFFER_BYTES).lstrip(b"\0"))
    is_utf8 = encoding.startswith("utf-8")
    return _bounded_lines(file if is_utf8 else io.TextIOWrapper(file, encoding, "replace"), skipped)


def _joined_if_indented(lines: Iterator[bytes], skipped: Counter[str]) -> Iterator[bytes]:
    """Makes one line of a log that is a single indented object, as Gemini CLI's once were."""
    for first in lines:
        if not _DOCUMENT_START(first):
            return chain([first], lines)
        whole = bytearray(first)
        for line in lines:
            whole += line
            if len(whole) > MAX_LINE_BYTES:
                skipped[LONG_LOG] += 1
                return iter(())
        return iter([bytes(whole)])
    return lines


def read_lines(path: str, skipped: Counter[str]) -> Iterator[bytes]:
    """Yields a whole log's lines. Raises OSError when the file cannot be read."""
    with open_regular(path) as opened, io.BufferedReader(opened.raw, BUFFER_BYTES) as file:
        if not path.endswith(".zst"):
            yield from _joined_if_indented(stream_lines(file, skipped), skipped)
            return
        with _decompressed(file) as plain:
            try:
                yield from stream_lines(plain, skipped)
            except (EOFError, getattr(zstd_module(), "ZstdError", EOFError)):
                skipped[DAMAGED_ZSTD] += 1


def parse_object(text: str) -> Record:
    """Parses the JSON that a record holds in a string; empty unless it is an object."""
    try:
        value, _ = _decode(text.lstrip())
    except (ValueError, RecursionError, MemoryError):
        return {}
    return value if type(value) is dict else {}


def parse_line(line: bytes, skipped: Counter[str]) -> list[Record]:
    """Parses a line, normally into one record.

    A crash can leave NUL runs, half a record, or two on one line.
    """
    text = line.decode("utf-8", "replace")
    try:
        record, end = _decode(text)
        if type(record) is dict and len(text) - end <= 1:
            return [record]
    except (ValueError, RecursionError, MemoryError):
        pass
    # In a line that is still being written, what looks like the next record is a part of this one.
    recoveries = MAX_RECOVERIES_PER_LINE if text.endswith("\n") else 1
    return _salvage(text.replace("\0", "").rstrip(_BETWEEN_RECORDS), recoveries, skipped)


def _salvage(text: str, recoveries: int, skipped: Counter[str]) -> list[Record]:
    records, position, failures = [], 0, 0
    while position < len(text) and failures < recoveries:
        if text[position] in _BETWEEN_RECORDS:
            position += 1
            continue
        try:
            record, end = _decode(text, position)
        except (ValueError, RecursionError, MemoryError):
            record = None
        if type(record) is dict:
            records.append(record)
            position = end
        else:
            failures += 1
            found = (text.find(opening, position + 1) for opening in _RECORD_OPENINGS)
            position = min((start for start in found if start >= 0), default=len(text))
    if failures:
        skipped[BROKEN_LINE] += 1
    return records
