"""Turns verified sites into hits, each with its symbol, its span and, on request, its source."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answers.records import Hit
from qc.answers.relations.excerpts import MAX_SHOWN_CHARACTERS, excerpt
from qc.answers.relations.records import Site
from qc.answers.relations.sources import SourceFile
from qc.index.symbols import Symbol

_BYTES_BEFORE_A_NAME = 60


def source_of(file: SourceFile, start: int, end: int) -> str:
    return b"\n".join(file.lines[start - 1 : end]).decode(errors="replace")


def hit_at(
    file: SourceFile,
    line: int,
    column: int,
    text: str,
    chance: float,
    symbol: Symbol | None,
    code: bool,
) -> Hit:
    """Makes a hit with its symbol. With `code`, a line outside any symbol is its own source."""
    if symbol is None:
        source = source_of(file, line, line) if code and line else None
        return Hit(file.path, line, text, chance, column=column, code=source)
    start, end = symbol.start, symbol.end
    source = source_of(file, start, end) if code else None
    return Hit(file.path, line, text, chance, symbol.name, symbol.kind, start, end, column, source)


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
    hit = hit_at(site.file, site.line, column, text, probability, site.symbol, code)
    is_plain = site.is_certain and not site.note
    return hit if is_plain else hit.replace(certain=site.is_certain, note=site.note or None)


def probabilities(first: float, shares: Sequence[float]) -> list[float]:
    """Gives the first file the chance `first`, and the others theirs in proportion to `shares`.

    Together the others never get more than the first leaves.
    """
    scale = min(first / (shares[0] or 1), (1 - first) / (sum(shares[1:]) or 1))
    return [first, *(share * scale for share in shares[1:])]
