"""Turns verified sites into hits, and tells each hit's symbol, span and source."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answer import Hit
from qc.lookups.excerpts import MAX_SHOWN_CHARACTERS, excerpt
from qc.relations import Site, SourceFile
from qc.symbols import Symbol

_BYTES_BEFORE_A_NAME = 60


def source_of(file: SourceFile, start: int, end: int) -> str:
    return b"\n".join(file.lines[start - 1 : end]).decode(errors="replace")


def with_symbol(hit: Hit, file: SourceFile, symbol: Symbol | None, code: bool) -> Hit:
    """Adds the symbol. With `code`, a line outside any symbol is its own source."""
    if symbol is None:
        return hit.replace(code=source_of(file, hit.line, hit.line)) if code and hit.line else hit
    source = source_of(file, symbol.start, symbol.end) if code else None
    return hit.replace(
        symbol=symbol.name, kind=symbol.kind, start=symbol.start, end=symbol.end, code=source
    )


def with_span(hit: Hit, file: SourceFile, start: int, end: int, code: bool) -> Hit:
    """Gives a hit the lines that were asked for, in place of its symbol's."""
    end = min(end, len(file.lines))
    return hit.replace(start=start, end=end, code=source_of(file, start, end) if code else None)


def hit_of(site: Site, probability: float, code: bool) -> Hit:
    line, column = site.file.line(site.line), site.column
    is_far = (
        len(line[: column - 1].lstrip().decode(errors="ignore") + site.name) > MAX_SHOWN_CHARACTERS
    )
    text = (
        excerpt(line.rstrip(), max(column - _BYTES_BEFORE_A_NAME, 1))
        if is_far
        else excerpt(line.strip(), 0)
    )
    hit = Hit(site.path, site.line, text, probability, column=column)
    return with_symbol(hit, site.file, site.symbol, code)


def probabilities(first: float, shares: Sequence[float]) -> list[float]:
    """Gives the first file the chance `first`, and the others theirs in proportion to `shares`.

    Together the others never get more than the first leaves.
    """
    scale = min(first / (shares[0] or 1), (1 - first) / (sum(shares[1:]) or 1))
    return [first, *(share * scale for share in shares[1:])]
