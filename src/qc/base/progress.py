"""Lets long work that many commands may set off say how far it is. Only a front end shows that."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[str], None]] = ContextVar("listener")


@contextmanager
def reporting_to(listener: Callable[[str], None]) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(text: str) -> None:
    """Replaces the last report. An empty one says that the work is over."""
    if listener := _listener.get(None):
        listener(text)
