"""Formats a board, the results of one evaluation, as tables for a terminal or a page."""

from __future__ import annotations

import textwrap
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from qc.base.display import format_table, printable
from qc.harness.metrics import Interval

_LINE_WIDTH = 100


@dataclass(frozen=True)
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()


class Board(ABC):
    """Holds the results of one evaluation, and gives them as JSON data or as tables."""

    def as_dict(self: Any) -> dict[str, Any]:
        """Gives the fields of a board that is a dataclass."""
        return asdict(self)

    @abstractmethod
    def tables(self) -> list[Table]: ...


def paragraph(text: str) -> str:
    return textwrap.fill(
        printable(text), _LINE_WIDTH, break_on_hyphens=False, break_long_words=False
    )


def format_tables(tables: Iterable[Table]) -> str:
    blocks = []
    for table in tables:
        grid = [format_table(table.header, table.rows)] if table.rows else []
        blocks.append("\n".join([printable(table.title), *grid]))
        blocks += map(paragraph, table.notes)
    return "\n\n".join(blocks)


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def span(interval: Interval | None) -> str:
    return "-" if interval is None else f"{interval[0] * 100:.1f}–{interval[1] * 100:.1f}"


def shorten(text: str, width: int) -> str:
    line = " ".join(text[: 20 * width].split())
    return line if len(line) <= width else f"{line[: width - 1]}…"
