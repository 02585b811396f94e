"""Words the moves of a code brief. It is facts alone: an order can trip a model's defences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache

from qc.answers.converge.masking import MaskedFile, masked_file
from qc.base.display import printable
from qc.briefs.code.draft import Move
from qc.briefs.code.sources import MAX_LINE_CHARACTERS, Source
from qc.briefs.records import Excerpt
from qc.briefs.request import BriefRequest
from qc.index.symbols import Symbol
from qc.safety.secrets.redaction import mask

CUT = "…"
_LEGEND = f" Blank lines are left out, and {CUT} marks any other cut."
_SEARCHED = "Searched for whole words in the text files that git does not ignore"
_OUTSIDE = "These lines bear on it too. They lie outside {}/, so their text is not shown:"
# What the opening lines cost, so that the search can leave room for them.
FRAME_CHARACTERS = 220


@lru_cache(maxsize=64)
def _masked(source: Source) -> MaskedFile:
    return masked_file(source.path, source.text)


@lru_cache(maxsize=1024)
def _shown(source: Source, line: int) -> str:
    text = _masked(source).lines[line - 1]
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


def _listing(source: Source, lines: set[int]) -> Iterator[str]:
    """Lists the lines. A cut says where a symbol ends, and which one it enters without its head."""
    is_whole = _is_whole(source, 1, len(source.lines), lines)
    yield f"\n## {printable(source.path)}{' (whole file)' * is_whole}"
    runs, entered = list(_runs(source, sorted(lines))), set[Symbol]()
    for run, following in zip(runs, (*runs[1:], None), strict=True):
        if (
            (symbol := source.symbol_at(run[0]))
            and symbol not in entered
            and symbol.line not in lines
        ):
            entered.add(symbol)
            name = _masked(source).name(symbol.name)
            yield printable(f"{CUT} in {name}, {symbol.start}-{symbol.end}")
        yield from (f"{line} {_shown(source, line)}" for line in run)
        symbol = source.symbol_at(run[-1])
        if symbol and run[-1] < symbol.end < (following[0] if following else symbol.end + 1):
            yield CUT if symbol in entered else f"{CUT} to {symbol.end}"
        elif following:
            yield CUT


def _by_file(moves: Sequence[Move]) -> dict[Source, set[int]]:
    files: dict[Source, set[int]] = {}
    for move in moves:
        for source, lines in move.lines.items():
            files.setdefault(source, set()).update(lines)
    return files


def _numbers(source: Source, lines: set[int]) -> str:
    runs = _runs(source, sorted(lines))
    spans = (f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return printable(f"{source.path}:{','.join(spans)}")


def word_code(moves: Sequence[Move], request: BriefRequest, where: str = "") -> str:
    """Words the lines file by file, then what is known to be complete. `where` names the tree."""
    files = _by_file(moves)
    quoted = [source for source in files if request.may_quote(source.path)]
    said = [f"qc, a local code index, has just read the code{where}.{_LEGEND * bool(quoted)}"]
    for source in quoted:
        said += _listing(source, files[source])
    if outside := [_numbers(it, lines) for it, lines in files.items() if it not in quoted]:
        said += ["", printable(_OUTSIDE.format(request.start)), *outside]
    if statements := [printable(move.statement) for move in moves if move.statement]:
        said += [
            "",
            printable(f"{_SEARCHED} {request.scope}".strip()) + ":",
            *map(mask, statements),
        ]
    return "\n".join(said).replace(f"\n{CUT}\n{CUT} in ", f"\n{CUT} in ")


def excerpts_of(moves: Sequence[Move], request: BriefRequest) -> tuple[Excerpt, ...]:
    return tuple(
        Excerpt(
            source.path,
            run[0],
            run[-1],
            "\n".join(_shown(source, line) for line in range(run[0], run[-1] + 1)),
            _masked(source).name(symbol.name) if (symbol := source.symbol_at(run[0])) else None,
        )
        for source, lines in _by_file(moves).items()
        if request.may_quote(source.path)
        for run in _runs(source, sorted(lines))
    )
