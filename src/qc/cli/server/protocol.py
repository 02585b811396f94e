"""Defines the bytes between the `qc` program and the server. Numbers are in the machine's order.

A request is a header, then four parts:

    "qc/1"   u32 terminals: 1 if standard output is one, plus 2 if standard error is;
             from bits 8 and 20, the columns and the rows of standard output's
    u32 a hook's deadline, in milliseconds of CLOCK_MONOTONIC, which wrap round
    4 × u32, the parts' sizes
    the folder, the arguments and the environment, each as words that end in NUL
    standard input

A reply is frames of two u32, a kind and a value. `WORKING` is a sign of life, and `TAKEN` says that
the call's turn has come. Each `OUTPUT`, `ERRORS` or `PAGED`, which is output for a pager, is
followed by as many bytes as its value. The value of `EXIT` is the exit code. A connection that
closes before `EXIT` leaves the call to the caller.
"""

from __future__ import annotations

import os
import struct
import time
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

MAGIC = b"qc/1"
MAX_REQUEST_BYTES = 1 << 20
WORKING, TAKEN, OUTPUT, ERRORS, PAGED, EXIT = b"WT12PX"

_HEADER = struct.Struct("=4s6I")
_FRAME = struct.Struct("=2I")


class BadRequestError(ValueError):
    """The bytes are no request of this version."""


class Request(NamedTuple):
    """Holds one call of `qc`. `environment` is as it was sent, so that it is quick to compare."""

    arguments: list[str]
    folder: str = "/"
    environment: bytes = b""
    input: bytes = b""
    deadline: int = 0
    terminals: int = 0

    @property
    def screen(self) -> tuple[int, int]:
        return self.terminals >> 8 & 0xFFF, self.terminals >> 20

    @property
    def is_hook(self) -> bool:
        return self.arguments[0] == "hook"

    def seconds_left(self) -> float:
        ahead = self.deadline - time.clock_gettime(time.CLOCK_MONOTONIC) * 1000
        return ((ahead + 2**31) % 2**32 - 2**31) / 1000

    def variables(self) -> dict[bytes, bytes]:
        """Reads the environment as Python does: of two entries with one name, the first counts."""
        entries = (entry.partition(b"=") for entry in reversed(self.environment.split(b"\0")))
        return {name: value for name, equals, value in entries if name and equals}


def _join(words: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(word) + b"\0" for word in words)


def _split(part: bytes) -> list[str]:
    *words, rest = os.fsdecode(part).split("\0")
    if rest:
        raise BadRequestError("a word has no end")
    return words


def pack_request(request: Request) -> bytes:
    parts = _join([request.folder]), _join(request.arguments), request.environment, request.input
    header = _HEADER.pack(MAGIC, request.terminals, request.deadline, *map(len, parts))
    return header + b"".join(parts)


def parse_request(data: bytes) -> Request | None:
    """Parses what has arrived so far, and gives None if more must come."""
    if not MAGIC.startswith(data[: len(MAGIC)]):
        raise BadRequestError("it has the wrong magic number")
    if len(data) < _HEADER.size:
        return None
    _, terminals, deadline, *sizes = _HEADER.unpack_from(data)
    ends = list(accumulate(sizes, initial=_HEADER.size))
    if ends[-1] > MAX_REQUEST_BYTES or len(data) > ends[-1]:
        raise BadRequestError("it is too long")
    if len(data) < ends[-1]:
        return None
    folder, arguments, environment, given = (data[start:end] for start, end in pairwise(ends))
    folders = _split(folder)
    if len(folders) != 1 or not os.path.isabs(folders[0]) or not arguments:
        raise BadRequestError("it needs one absolute folder and a command")
    return Request(_split(arguments), folders[0], environment, given, deadline, terminals)


def frame(kind: int, value: int = 0) -> bytes:
    return _FRAME.pack(kind, value)


def read_frames(reply: bytes) -> Iterator[tuple[int, bytes]]:
    """Yields each frame's kind, with its output if it has any."""
    at = 0
    while at + _FRAME.size <= len(reply):
        kind, value = _FRAME.unpack_from(reply, at)
        start = at + _FRAME.size
        at = start + (value if kind in (OUTPUT, ERRORS, PAGED) else 0)
        yield kind, reply[start:at]
