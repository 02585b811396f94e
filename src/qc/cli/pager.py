"""Sends output through a pager if it is longer than the terminal.

The server has no terminal. It decides in the same way, and has the `qc` program start the pager.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple, TextIO
from unicodedata import east_asian_width

# The shell outlives Ctrl-C, lets the pager show colours, and prints the text itself if the pager
# cannot be run. The text is only ever its input. `client/pager.c` has the same script.
SCRIPT = (
    "trap : INT QUIT; "
    'export LESS="-R ${LESS--FX}" LV="${LV--c}"; eval "${QC_PAGER-${PAGER-less}}"; '
    "case $? in 126|127) cat;; esac"
)
_ESCAPE = re.compile(r"\x1b(?:\[[0-9;]*m|\]8;;[^\x1b]*\x1b\\)")


class Screen(NamedTuple):
    """Describes a terminal, and how to `page` a text on it. Its size is 0 if that is unknown."""

    columns: int
    rows: int
    page: Callable[[str], None]


callers_screen: ContextVar[Screen] = ContextVar("callers_screen")


class _Held(io.TextIOBase):
    """Stands for a terminal's stream, and keeps what is written."""

    def __init__(self, stream: TextIO, writes: list[tuple[TextIO, str]]) -> None:
        self._stream, self._writes = stream, writes

    def isatty(self) -> bool:
        return True

    def write(self, text: str) -> int:
        self._writes.append((self._stream, text))
        return len(text)


def fits(text: str, columns: int, rows: int) -> bool:
    """Says whether a text leaves a row for the prompt, once its long lines have wrapped."""
    if text.count("\n") >= rows:
        return False
    for line in _ESCAPE.sub("", text).expandtabs().splitlines():
        wide = 0 if line.isascii() else sum(east_asian_width(it) in "WF" for it in line)
        rows -= max(-(-(len(line) + wide) // columns), 1)
    return rows > 0


def _has_pager() -> bool:
    chosen = os.environ.get("QC_PAGER", os.environ.get("PAGER"))
    if chosen is None:
        return any(os.access(f"{folder}/less", os.X_OK) for folder in os.get_exec_path())
    return chosen.strip() not in ("", "cat")


def _run_pager(text: str) -> None:
    from qc.cli.terminal import run_in_front

    run_in_front(["/bin/sh", "-c", SCRIPT], text.encode(sys.stdout.encoding, "backslashreplace"))


def _own_screen() -> Screen:
    with suppress(OSError):
        return Screen(*os.get_terminal_size(sys.stdout.fileno()), _run_pager)
    return Screen(0, 0, _run_pager)


@contextmanager
def paging() -> Iterator[None]:
    """Holds a block's output, with its errors if they go to a terminal too, and then shows it."""
    screen, own = callers_screen.get(None) or _own_screen(), (sys.stdout, sys.stderr)
    writes: list[tuple[TextIO, str]] = []
    sys.stdout, sys.stderr = (_Held(it, writes) if it.isatty() else it for it in own)
    can_page = False
    try:
        yield
        can_page = bool(screen.columns and screen.rows) and os.environ.get("TERM", "dumb") != "dumb"
    finally:
        sys.stdout, sys.stderr = own
        text = "".join(text for _, text in writes)
        if can_page and not fits(text, screen.columns, screen.rows) and _has_pager():
            screen.page(text)
        else:
            for stream, text in writes:
                stream.write(text)
