"""Lays out figures as tables, and tables as Markdown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from qc.harness.tables import Table
from training.weights import Figures, decimal


def _cell(figure: float | None) -> str:
    return f"{figure:,}" if isinstance(figure, int) else decimal(figure)


def table_of(
    title: str, corner: str, rows: Mapping[str, Figures], columns: Sequence[str] = ()
) -> Table:
    """Makes a row of each set of figures. An `int` is shown as a count, a `float` as a share."""
    columns = columns or list(next(iter(rows.values())))
    cells = [(name, *(_cell(it.get(column)) for column in columns)) for name, it in rows.items()]
    return Table(title, (corner, *(name.replace("_", " ") for name in columns)), cells)


def markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"

    grid = [line(table.header), "|---|" + "--:|" * (len(table.header) - 1), *map(line, table.rows)]
    return "\n\n".join((f"### {table.title}", "\n".join(grid), *table.notes)) + "\n"
