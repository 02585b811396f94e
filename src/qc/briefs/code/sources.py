"""Cuts a file into sections, one for each symbol, and those into passages of a few lines."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple

from qc.index.symbols import Symbol, outline

# A longer line is cut.
MAX_LINE_CHARACTERS = 200
# What a line costs besides its text: its number, a space and its end.
LINE_OVERHEAD = 5
_FEWEST_LINES, _USUAL_LINES, _MOST_LINES = 2, 6, 10
_PART_OF_THEIR_OWNER = frozenset(("field", "variant", "key"))
_CLOSERS = ("}", ")", "]", "</", "end", "else")


SIGNATURE, CONDITION, ORDINARY, COMMENT, ROUTINE = range(5)
# A closing bracket, passing an error on, or logging says little of what code does.
_ROUTINE = re.compile(
    r".{0,11}$|if err != nil|return (?:\w+, )*(?:err\b|fmt\.Errorf)"
    r"|(?i:_?s?log(?:ger|ging)?|console)\.\w+\("
)
_CONDITION = re.compile(
    r"(?:\} )?(?:else )?(?:if|elif|elsif|unless|guard|case|when|switch|match)\b"
)
_COMMENT_MARKS = ("//", "# ", "/*", "* ", "-- ")
_GOVERNED_LINES = 12


class Passage(NamedTuple):
    """Holds some lines that belong together, and what they cost to show."""

    start: int
    end: int
    size: int


class Section(NamedTuple):
    """Holds a symbol's passages, less those of the symbols within it; or one that has no symbol."""

    symbol: Symbol | None
    passages: tuple[Passage, ...]

    @property
    def size(self) -> int:
        return sum(passage.size for passage in self.passages)


def line_size(line: str) -> int:
    """Says what a line costs to show. A blank one is left out."""
    return min(len(line), MAX_LINE_CHARACTERS) + LINE_OVERHEAD if line.strip() else 0


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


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
        self.imports = {found.line for found in self.outline.imports}
        self.sections = list(self._sections())
        self.kind_of, self.condition_of = cache(self._kind_of), cache(self._condition_of)
        self.places: list[tuple[int, int] | None] = [None] * (len(self.lines) + 1)
        self.defined: dict[str, list[int]] = {}
        for at, (symbol, passages) in enumerate(self.sections):
            for place, (start, end, _) in enumerate(passages):
                self.places[start : end + 1] = [(at, place)] * (end + 1 - start)
            if symbol and symbol.kind != "section":
                self.defined.setdefault(symbol.name, []).append(at)

    def place(self, line: int) -> tuple[int, int] | None:
        """Finds a line's section and passage. The index may be a moment older than the text."""
        return self.places[line] if 0 < line < len(self.places) else None

    def symbol_at(self, line: int) -> Symbol | None:
        return self.sections[place[0]].symbol if (place := self.place(line)) else None

    def _kind_of(self, line: int) -> int:
        text = self.lines[line - 1].strip()
        if _ROUTINE.match(text):
            return ROUTINE
        if text.startswith(_COMMENT_MARKS):
            return COMMENT
        return CONDITION if _CONDITION.match(text) else ORDINARY

    def _condition_of(self, line: int) -> int | None:
        """Finds the nearby condition whose block a line stands directly in."""
        indent = _indent(self.lines[line - 1])
        for above in range(line - 1, max(line - _GOVERNED_LINES, 0), -1):
            if self.sizes[above] and _indent(self.lines[above - 1]) < indent:
                return above if self.kind_of(above) == CONDITION else None
        return None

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
            yield Section(None, (self._passage(*span),))
        for owner, own in spans.items():
            if own:
                yield Section(owner, tuple(self._passage(*span) for span in own))

    def _passage(self, start: int, end: int) -> Passage:
        return Passage(start, end, sum(self.sizes[start : end + 1]))


@lru_cache(maxsize=128)
def source_of(path: str, text: bytes) -> Source:
    return Source(path, text)
