"""Makes the parts of a brief from an answer: its reason, commits, conversations and hits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from qc.answers.question.arguments import parse_arguments
from qc.answers.records import Answer, Hit
from qc.answers.relations.sources import Sources
from qc.briefs.code.excerpts import CODE_CHARACTERS, Excerpts
from qc.briefs.code.mentions import LINES_SHOWN, names_in
from qc.briefs.code.parts import ANSWER, Part, new_lines, symbol_at
from qc.briefs.code.prompt import Prompt
from qc.briefs.code.symbols import Weighed
from qc.briefs.request import BriefRequest
from qc.briefs.wording import history_lines, hit_line

_MOST_HITS = 40
# A hit that weighs this much less than the first is not listed, or is listed without its line.
_UNLISTED, _UNSHOWN = 0.02, 0.2
# The symbols around more hits than this would bury them.
_FEW_HITS = 3
_PATH = attrgetter("path")


def _hits_part(
    sources: Sources, hits: Sequence[Hit], shown: Sequence[Hit], request: BriefRequest
) -> Part:
    """Lists one file's hits, with the lines of those that are to be `shown`."""
    path, chance = hits[0].path, hits[0].probability
    if not (file := sources.at(path)):  # It is not indexed, so the answer alone has its text.
        return Part(ANSWER, path, chance, "; ".join(map(hit_line, hits)))
    row = f"{path}:{', '.join(f'{it.line or 1}{it.remark[1:]}' for it in hits)}"
    lines = new_lines(file, (it.line for it in hits if it.line and it in shown), request)
    return Part(ANSWER, path, chance, row if hits[0].line else path, {file: lines})


def _symbols(sources: Sources, hits: Sequence[Hit]) -> Iterator[Weighed]:
    """Yields the symbols that the hits define, and for a few hits those that they lie in."""
    for hit in hits:
        if (file := sources.at(hit.path)) and hit.line and (symbol := symbol_at(file, hit.line)):
            is_defined = symbol.line == hit.line and len(hits) <= 2 * _FEW_HITS
            if is_defined or len(hits) <= _FEW_HITS:
                yield Weighed(file, symbol, hit.line, is_defined, hit.probability or 1.0)


def _left_out(answer: Answer, listed: Sequence[Hit]) -> str:
    """Says how many hits are not listed, so that the others do not pass for all."""
    files, lines = len({it.path for it in listed}), len(answer.hits) - len(listed)
    if answer.total > files > 0:
        return f"the best {files} of {answer.total:,} matching files are listed"
    return f"{lines} more lines are not listed" * bool(lines)


def answer_parts(sources: Sources, answer: Answer, request: BriefRequest) -> list[Part]:
    """Takes what `Repository.answer_for_model` gave, with its hits' paths from the tree's top."""
    best = answer.hits[0].probability if answer.hits else 0
    listed = [it for it in answer.hits if it.probability >= _UNLISTED * best][:_MOST_HITS]
    hits = [it for it in listed if it.probability >= _UNSHOWN * best]
    where = f" (its paths are from {request.folder}/)" if request.folder else ""
    reason, caveat = f"Its answer{where}: {answer.reason}.", _left_out(answer, listed)
    parts = [
        Part(ANSWER, "reason", answer.confidence, reason, caveat=caveat),
        *(Part(ANSWER, "history", answer.confidence, line) for line in history_lines(answer)),
        *(_hits_part(sources, [*own], hits, request) for _, own in groupby(listed, _PATH)),
    ]
    if answer.commits or not hits:
        return parts
    code, (first, *others) = Excerpts(CODE_CHARACTERS, request), hits
    is_a_file = not (others or first.symbol) and (first.line or 1) == 1
    parts += code.whole_files(filter(None, [sources.at(first.path)] * is_a_file))
    parts += code.whole_symbols([*_symbols(sources, hits)])
    # A model checks an answer about a name by searching for that name.
    prompt = Prompt(parse_arguments(request.subject))
    return [*parts, *names_in(sources, prompt, request, LINES_SHOWN)]
