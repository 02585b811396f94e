"""Formats a board, the results of one evaluation, as tables for a terminal or a page."""

from __future__ import annotations

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, timedelta
from typing import Any

from qc.base.display import format_table, printable
from qc.harness.metrics import Interval

_LINE_WIDTH = 100
_NAME_CHARS = 36


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    terms: Mapping[str, str] = field(default_factory=dict)  # Paragraphs, by their labels.


class Board(ABC):
    """Holds the results of one evaluation, and gives them as JSON data or as tables."""

    def as_dict(self: Any) -> dict[str, Any]:
        """Gives the fields of a board that is a dataclass."""
        return asdict(self)

    @abstractmethod
    def tables(self) -> list[Table]: ...


def paragraph(text: str, first: str = "", later: str = "") -> str:
    """Wraps text. `first` starts its first line, and `later` the others."""
    options: dict[str, Any] = {"break_on_hyphens": False, "break_long_words": False}
    return textwrap.fill(
        printable(text), _LINE_WIDTH, initial_indent=first, subsequent_indent=later, **options
    )


def format_tables(tables: Iterable[Table]) -> str:
    blocks = []
    for table in tables:
        grid = [format_table(table.header, table.rows)] if table.rows else []
        terms = [paragraph(text, f"  {it:9}", " " * 11) for it, text in table.terms.items()]
        blocks.append("\n".join([paragraph(table.title, later="  "), *grid, *terms]))
        blocks += map(paragraph, table.notes)
    return "\n\n".join(blocks)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def span(interval: Interval | None) -> str:
    return "-" if interval is None else f"{interval[0] * 100:.1f}–{interval[1] * 100:.1f}"


def tail(name: str) -> str:
    return name if len(name) <= _NAME_CHARS else f"…{name[1 - _NAME_CHARS :]}"


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def shorten(text: str, width: int) -> str:
    line = " ".join(text[: 20 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
