"""A board as words and cells, ready for a terminal or a page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from qc.harness.intervals import Interval


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def span(interval: Interval | None) -> str:
    return "-" if interval is None else f"{interval[0] * 100:.1f}–{interval[1] * 100:.1f}"


def shorten(text: str, width: int) -> str:
    line = " ".join(text[: 20 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
