"""Cuts a file into sections, one for each symbol, and those into passages of a few lines."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from math import log
from typing import NamedTuple

from qc.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol, outline

# A longer line is cut.
MAX_LINE_CHARACTERS = 240
# What a line costs besides its text: its number, a space and its end.
LINE_OVERHEAD = 5
_FEWEST_LINES, _USUAL_LINES, _MOST_LINES = 2, 6, 10
_PART_OF_THEIR_OWNER = frozenset(("field", "variant", "key"))
_COMMENT_MARKS = ("//", "#", "/*", "*", "--", '"""')
_CLOSERS = ("}", ")", "]", "</", "end", "else")

TRAITS = (
    "size", "lines", "comment_share", "is_head", "is_preamble", "offset", "section.lines",
    "section.callable", "section.type", "section.value", "section.loose", "is_import", "file.size",
)  # fmt: skip


class Passage(NamedTuple):
    """Holds some lines that belong together, what they cost to show, and their `TRAITS`."""

    start: int
    end: int
    size: int
    traits: tuple[float, ...]


class Section(NamedTuple):
    """Holds a symbol's passages, less those of the symbols within it; or one that has no symbol."""

    symbol: Symbol | None
    passages: tuple[Passage, ...]


def line_size(line: str) -> int:
    """Says what a line costs to show. A blank one is left out."""
    return min(len(line), MAX_LINE_CHARACTERS) + LINE_OVERHEAD if line.strip() else 0


def _cut(lines: Sequence[str], first: int, last: int) -> Iterator[tuple[int, int]]:
    """Cuts at blank lines, and in a long run before a line that is indented no more than it."""
    start = end = indent = 0
    for number in range(first, last + 1):
        line = lines[number - 1]
        if not (text := line.lstrip()):
            continue
        length, depth = end - start + 1, len(line) - len(text)
        is_apart = number > end + 1 and length >= _FEWEST_LINES
        is_new_step = length >= _USUAL_LINES and depth <= indent and not text.startswith(_CLOSERS)
        if start and (is_apart or is_new_step or length >= _MOST_LINES):
            yield start, end
            start = 0
        if not start:
            start, indent = number, depth
        end = number
    if start:
        yield start, end


class Source:
    """Holds a file's lines and sections. `places[n]` gives the section and passage of line n."""

    def __init__(self, path: str, text: bytes) -> None:
        self.path, self.text, self.outline = path, text, outline(path, text)
        self.lines = text.decode(errors="replace").removesuffix("\n").split("\n")
        self.sizes = [0, *map(line_size, self.lines)]
        self._imports = {found.line for found in self.outline.imports}
        self.sections = list(self._sections())
        self.places: list[tuple[int, int] | None] = [None] * (len(self.lines) + 1)
        self.defined: dict[str, list[int]] = {}
        for at, (symbol, passages) in enumerate(self.sections):
            for place, (start, end, _, _) in enumerate(passages):
                self.places[start : end + 1] = [(at, place)] * (end + 1 - start)
            if symbol and symbol.kind != "section":
                self.defined.setdefault(symbol.name, []).append(at)

    def place(self, line: int) -> tuple[int, int] | None:
        """Finds a line's section and passage. The index may be a moment older than the text."""
        return self.places[line] if 0 < line < len(self.places) else None

    def symbol_at(self, line: int) -> Symbol | None:
        return self.sections[place[0]].symbol if (place := self.place(line)) else None

    def _sections(self) -> Iterator[Section]:
        owners: list[Symbol | None] = [None] * len(self.lines)
        for symbol in sorted(self.outline.symbols, key=lambda it: it.start - it.end):
            if not symbol.is_local and symbol.kind not in _PART_OF_THEIR_OWNER:
                covered = slice(symbol.start - 1, symbol.end)
                owners[covered] = [symbol] * len(owners[covered])
        spans: dict[Symbol | None, list[tuple[int, int]]] = {}
        first = 1
        for owner, run in groupby(owners):
            last = first + len(list(run)) - 1
            spans.setdefault(owner, []).extend(_cut(self.lines, first, last))
            first = last + 1
        for span in spans.pop(None, ()):
            yield Section(None, (self._passage(None, *span),))
        for owner, own in spans.items():
            if own:
                yield Section(owner, tuple(self._passage(owner, *span) for span in own))

    def _passage(self, symbol: Symbol | None, start: int, end: int) -> Passage:
        lines, size = self.lines[start - 1 : end], sum(self.sizes[start : end + 1])
        head, kind = (symbol.line, symbol.kind) if symbol else (0, "")
        traits = (
            log(size),
            log(len(lines)),
            sum(line.lstrip().startswith(_COMMENT_MARKS) for line in lines) / len(lines),
            start <= head <= end,
            end < head,
            log(max(start - head, 1)) if symbol else 0,
            log(symbol.end - symbol.start + 1) if symbol else 0,
            kind in CALLABLE_KINDS,
            kind in TYPE_KINDS,
            kind in ("variable", "constant"),
            not symbol,
            not self._imports.isdisjoint(range(start, end + 1)),
            log(len(self.lines)),
        )
        return Passage(start, end, size, traits)


@lru_cache(maxsize=128)
def source_of(path: str, text: bytes) -> Source:
    return Source(path, text)
