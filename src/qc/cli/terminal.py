"""Deals with the person at the terminal: progress, and showing and asking before an action."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from qc.base.display import printable
from qc.base.errors import QcError

_CLEAR_LINE = "\r\x1b[K"


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """A line that each call rewrites, only on a terminal. It is cleared however the work ends."""
    stream, is_shown = sys.stderr, False  # Kept, since paging holds back what goes to sys.stderr.

    def show(text: str) -> None:
        nonlocal is_shown
        if (text or is_shown) and stream and stream.isatty():
            print(_CLEAR_LINE + printable(text), end="", file=stream, flush=True)
            is_shown = bool(text)

    try:
        yield show
    finally:
        show("")


def show_first(text: str, output: TextIO, otherwise: str) -> None:
    """Prints what must be seen before an action. Here a broken pipe is an error."""
    try:
        print(text, file=output, flush=True)
    except BrokenPipeError:
        # Python would try to write the rest at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), output.fileno())
        raise QcError(otherwise) from None


def run_in_front(command: Sequence[str], given: bytes | None = None) -> int:
    """Runs a program that takes the terminal over, and waits for it. Ctrl-C is the program's."""
    import signal
    import subprocess

    keys = signal.SIGINT, signal.SIGQUIT
    before = [signal.signal(key, lambda *_: None) for key in keys]
    try:
        return subprocess.run(command, input=given).returncode
    finally:
        for key, handler in zip(keys, before, strict=True):
            signal.signal(key, handler)


def can_ask() -> bool:
    """Says whether a person can be asked. A yes from a pipe does not count as consent."""
    return bool(sys.stdin) and sys.stdin.isatty()


def agrees(question: str) -> bool:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
