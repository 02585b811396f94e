"""Formats plain-text tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from qc.base.quoting import printable


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligns columns: to the right where every cell starts with a digit, else to the left."""
    body = [[printable(str(cell)) for cell in row] for row in rows]
    columns = []
    for title, *cells in zip(header, *body, strict=True):
        width = max(map(len, (title, *cells)))
        numeric = all(cell.lstrip("+-")[:1].isdigit() or cell in ("", "-") for cell in cells)
        columns.append([c.rjust(width) if numeric else c.ljust(width) for c in (title, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
