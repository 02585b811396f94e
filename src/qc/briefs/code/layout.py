"""Words the parts of a brief. It is facts alone: an order can trip a model's defences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from qc.answers.relations.sources import SourceFile
from qc.base.display import printable
from qc.briefs.code import parts as p
from qc.briefs.code.parts import CUT, Part, shown_lines, span_of, symbol_at
from qc.briefs.records import Brief, BriefStep, CodeMap, Excerpt
from qc.briefs.request import BriefRequest
from qc.briefs.safety import defuse
from qc.briefs.wording import OPENING, SEARCHED

_HEADINGS = {
    p.MAP: "Likeliest files, and the lines of their symbols that bear on the prompt:",
    p.MATCH: SEARCHED + "{}:",
    p.WORD: "Rare words, in the code:",
    p.IMPACT: "A change may also touch these, among others:",
}


def _runs(parts: Sequence[Part]) -> dict[SourceFile, list[range]]:
    """Joins each file's lines that have only blank ones between them."""
    by_file = dict[SourceFile, set[int]]()
    for file, lines in chain.from_iterable(part.lines.items() for part in parts):
        by_file.setdefault(file, set()).update(lines)
    runs = dict[SourceFile, list[range]]()
    for file, numbers in by_file.items():
        for line in sorted(numbers):
            own = runs.setdefault(file, [])
            is_apart = not own or any(file.line(n).strip() for n in range(own[-1].stop, line))
            own.append(range(line if is_apart else own.pop().start, line + 1))
    return runs


def _listing(file: SourceFile, runs: Sequence[range], request: BriefRequest) -> Iterator[str]:
    """Lists a file's lines. A cut says where its symbol ends, or which one it enters."""
    is_whole = runs[0][0] <= 1 and runs[0][-1] >= p.length_of(file)
    yield from ("", f"## {file.path}{' (whole file)' * is_whole}")
    for symbol, own in groupby(runs, lambda run: symbol_at(file, run[0])):
        numbers = [number for run in own for number in run]
        is_headless = bool(symbol and symbol.line not in numbers)
        if symbol and is_headless:
            yield f"{CUT} in {p.worded(span_of(file, symbol, request))}"
        lines = zip(numbers, shown_lines(file, numbers), strict=True)
        yield from (f"{number} {line}" for number, line in lines if line.strip())
        if symbol and not is_headless and numbers[-1] < symbol.end:
            yield f"{CUT} to {symbol.end}"


def _rows(parts: Sequence[Part], request: BriefRequest, *operators: str) -> Iterator[str]:
    """Lists the rows of each operator's parts under its heading, and then their caveats."""
    for operator in operators:
        own = [part for part in parts if part.operator == operator]
        if own and operator in _HEADINGS:
            yield from ("", _HEADINGS[operator].format(f" {request.scope}".rstrip()))
        yield from (part.row for part in own)
        caveats = dict.fromkeys(part.caveat.removeprefix("; ") for part in own)
        yield from (f"({caveat})" for caveat in caveats if caveat)


def word_parts(parts: Sequence[Part], request: BriefRequest, where: str = "") -> str:
    """Words the answer or the files, the source lines, and the places. `where` names the tree."""
    said = [f"{OPENING}{where}.", *_rows(parts, request, p.ANSWER, p.MAP)]
    for file, runs in _runs(parts).items():
        said += _listing(file, runs, request)
    said += _rows(parts, request, p.MATCH, p.WORD, p.IMPACT)
    return defuse("\n".join(map(printable, said)))


def _excerpt(file: SourceFile, run: range, request: BriefRequest) -> Excerpt:
    text, symbol = "\n".join(map(printable, shown_lines(file, run))), symbol_at(file, run[0])
    return Excerpt(file.path, run[0], run[-1], text, symbol and span_of(file, symbol, request).name)


def _step(part: Part) -> BriefStep:
    size = len(part.row) + sum(p.size_of(file, lines) for file, lines in part.lines.items())
    return BriefStep(part.operator, part.target, round(part.delta, 4), size, part.passed_over)


def as_data(parts: Sequence[Part], request: BriefRequest) -> Brief:
    """Gives what `word_parts` words as records, and no text."""
    runs, data = _runs(parts), [part.data for part in parts]
    return Brief(
        excerpts=tuple(_excerpt(file, run, request) for file in runs for run in runs[file]),
        trace=tuple(map(_step, parts)),
        map=CodeMap(
            tuple(it for each in data for it in each.files),
            tuple(it for each in data for it in each.mentions),
            tuple(it for each in data for it in each.dependents),
        ),
    )
