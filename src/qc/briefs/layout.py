"""Words the moves of a code brief. It is facts alone: an order can trip a model's defences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from qc.base.quoting import printable
from qc.briefs.draft import Move
from qc.briefs.records import Excerpt
from qc.briefs.sources import MAX_LINE_CHARACTERS, Source
from qc.redaction import mask
from qc.symbols import Symbol

CUT = "…"
_LEGEND = f"Blank lines are left out, and {CUT} marks any other cut."
_SCOPE = "Searched for whole words in all files but ignored, generated, huge and secret ones:"
# What the opening lines cost, so that the search can leave room for them.
FRAME_CHARACTERS = 220


@lru_cache(maxsize=64)
def _masked_lines(source: Source) -> list[str]:
    """Masks the whole file, since an excerpt may begin in the middle of a secret."""
    return mask("\n".join(source.lines), source.path).split("\n")


def _shown(source: Source, line: int) -> str:
    text = _masked_lines(source)[line - 1]
    is_long = len(text) > MAX_LINE_CHARACTERS
    return printable(text[:MAX_LINE_CHARACTERS] + CUT * is_long)


def _runs(source: Source, lines: Sequence[int]) -> Iterator[list[int]]:
    """Groups the lines that have only blank ones between them."""
    run: list[int] = []
    for line in lines:
        if run and any(source.sizes[run[-1] + 1 : line]):
            yield run
            run = []
        run.append(line)
    yield run


def _is_whole(source: Source, first: int, last: int, lines: set[int]) -> bool:
    return all(
        n in lines for n in range(first, min(last, len(source.lines)) + 1) if source.sizes[n]
    )


def _listing(source: Source, lines: set[int], outlined: bool) -> Iterator[str]:
    is_whole = _is_whole(source, 1, len(source.lines), lines)
    yield f"\n## {printable(source.path)}{' (whole file)' * is_whole}"
    remarked: set[Symbol | None] = {None}
    for number, run in enumerate(_runs(source, sorted(lines))):
        for line in run:
            symbol, is_cut = source.symbol_at(line), number and line == run[0]
            is_new = symbol not in remarked and not (outlined and len(run) == 1)
            remarked.add(symbol)
            if symbol and is_new and not _is_whole(source, symbol.start, symbol.end, lines):
                yield printable(f"{CUT} part of {symbol.name}, {symbol.start}-{symbol.end}")
            elif is_cut:
                yield CUT
            yield f"{line} {_shown(source, line)}"


def _by_file(moves: Sequence[Move]) -> dict[Source, set[int]]:
    files: dict[Source, set[int]] = {}
    for move in moves:
        for source, lines in move.lines.items():
            files.setdefault(source, set()).update(lines)
    return files


def word_code(moves: Sequence[Move], where: str = "") -> str:
    """Words the lines file by file, then what is known to be complete. `where` names the tree."""
    outlined = {source for move in moves if move.operator == "outline" for source in move.lines}
    files = _by_file(moves)
    said = [f"qc, a local code index, has just read the code{where}. {_LEGEND * bool(files)}"]
    for source, lines in files.items():
        said += _listing(source, lines, source in outlined)
    if statements := [printable(move.statement) for move in moves if move.statement]:
        said += ["", _SCOPE, *map(mask, statements)]
    return "\n".join(said)


def excerpts_of(moves: Sequence[Move]) -> tuple[Excerpt, ...]:
    return tuple(
        Excerpt(
            source.path,
            run[0],
            run[-1],
            "\n".join(_shown(source, line) for line in range(run[0], run[-1] + 1)),
            symbol.name if (symbol := source.symbol_at(run[0])) else None,
        )
        for source, lines in _by_file(moves).items()
        for run in _runs(source, sorted(lines))
    )
