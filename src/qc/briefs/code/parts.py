"""Defines a part of a brief, and gives a file's lines and symbols as a model may see them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from math import inf
from typing import NamedTuple

from qc.answers.converge.masking import masked_file
from qc.answers.relations.sources import SourceFile
from qc.briefs.records import CodeMap, Span
from qc.briefs.request import BriefRequest
from qc.index.symbols import Symbol
from qc.safety.secrets.redaction import mask

# What a part does, as `--explain` names it.
ANSWER, MAP, MATCH, WORD, IMPACT = "answer", "map", "match", "word", "impact"
READ, OPEN, POINT = "read", "open", "point"
CUT = "…"
MAX_LINE_CHARACTERS, _MAX_NAME_CHARACTERS = 200, 60
# What a line costs besides its text: its number, a space and its end.
_LINE_OVERHEAD = 5
_FREE_TEXT = ("section", "key")
_PART_OF_THEIR_OWNER = frozenset(("field", "variant", "key"))


class Part(NamedTuple):
    """Is sent whole or not at all: a `row` of text, source `lines`, and the same as `data`.

    A `caveat` says what could hide further lines. Parts that have the same one state it once.
    """

    operator: str
    target: str
    delta: float
    row: str = ""
    lines: Mapping[SourceFile, Sequence[int]] = {}
    data: CodeMap = CodeMap()
    passed_over: tuple[str, ...] = ()
    caveat: str = ""


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[:most] + CUT


def length_of(file: SourceFile) -> int:
    return file.line_at(max(len(file.text) - 1, 0))


def shown_lines(file: SourceFile, numbers: Iterable[int]) -> list[str]:
    """Gives lines with their secrets masked. The index may be a moment older than the text."""
    lines = masked_file(file.path, file.text).lines
    return [_cut(lines[n - 1], MAX_LINE_CHARACTERS) if n <= len(lines) else "" for n in numbers]


def size_of(file: SourceFile, numbers: Iterable[int], most: float = inf) -> int:
    """Estimates what lines cost to show, without masking their file. It stops once past `most`."""
    size = 0
    for number in numbers:
        if (line := file.line(number).decode(errors="replace")).strip():
            size += min(len(line), MAX_LINE_CHARACTERS) + _LINE_OVERHEAD
            if size > most:
                break
    return size


def new_lines(file: SourceFile, numbers: Iterable[int], request: BriefRequest) -> list[int]:
    """Keeps the lines that may be shown, and that the model does not have already."""
    if not request.may_quote(file.path):
        return []
    lines = list(numbers)
    for start, end in request.lines_held(file.path):
        lines = [number for number in lines if not start <= number <= end]
    return lines


def symbol_at(file: SourceFile, line: int) -> Symbol | None:
    """Finds the symbol that one would read for a line. For a field, that is its type."""
    symbol = file.outline.enclosing(line)
    if not symbol or symbol.kind not in _PART_OF_THEIR_OWNER:
        return symbol
    owners = file.outline.definitions(symbol.owner.rpartition(".")[2])
    return next((it for it in owners if it.start <= line <= it.end), symbol)


@lru_cache(maxsize=1 << 12)
def _masked_name(name: str) -> str:
    return name if mask(name) == name else CUT


def span_of(file: SourceFile, symbol: Symbol, request: BriefRequest) -> Span:
    """Names a symbol. The name is a part of the file's text, and is masked or withheld with it.

    What well-formed code defines lies in no string, so it is a secret only by its own shape. A
    heading or a key may be one by its surroundings, and then the whole file must be masked.
    """
    if not request.may_quote(file.path):
        name = ""
    elif symbol.kind not in _FREE_TEXT and symbol.name.isidentifier() and file.outline.complete:
        name = _masked_name(symbol.name)
    else:
        name = masked_file(file.path, file.text).name(symbol.name)
    return Span(_cut(name, _MAX_NAME_CHARACTERS), symbol.start, symbol.end)


def worded(span: Span) -> str:
    lines = f"{span.start}-{span.end}" if span.end > span.start else span.start
    return f"{span.name} {lines}".lstrip()


def places(lines: Iterable[tuple[str, Iterable[int]]]) -> str:
    return " ".join(f"{path}:{','.join(map(str, numbers))}".rstrip(":") for path, numbers in lines)
