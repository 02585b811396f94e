"""Lists the parts of a map, the most needed first. A question also gets a few whole symbols."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import islice
from math import inf
from time import monotonic

from qc.answers.leads.ranking import RankedFile
from qc.answers.relations.sources import SourceFile, Sources
from qc.base.display import counted
from qc.base.formats.segment import FILE_KINDS
from qc.briefs.code.excerpts import CODE_CHARACTERS, Excerpts
from qc.briefs.code.files import MOST_FILES, FileRanking
from qc.briefs.code.mentions import LINES_SHOWN, missing_files, names_in
from qc.briefs.code.parts import MAP, Part, length_of, span_of, worded
from qc.briefs.code.symbols import Likely, Weighed, weigh_symbols
from qc.briefs.code.words import words_in
from qc.briefs.records import CodeMap, MappedFile
from qc.briefs.request import BriefRequest
from qc.index.kinds import TEST
from qc.kernels.models.network import Network

# How many symbols are named in each file, by its rank. The files after these are not parsed.
_SYMBOLS_NAMED = (5, 4, 4, 3, 2, 2)
# These files come before all else, and are parsed however late it is.
_FIRST_FILES = 3
# The source lines that go with a question amid a conversation, and with a task's named files.
_LATER_CHARACTERS, _TASK_CHARACTERS = 1400, 700
# Amid a conversation, a question is often answered from that. It gets code only from this chance.
_LATER_CODE_CHANCE = 0.6
_SYMBOLS_SHOWN = 20
# A file is left out if it weighs less than this share of the best one.
_LEAST_FILE = 0.002
_MOST_CHANGED, _LIKELY_CHANGED = 2, 0.15
# No person wrote a file of settings or markup that is this large, or has lines this long.
_DUMP_BYTES, _DUMP_LINE_BYTES = 100_000, 400
_MAX_PARSED_BYTES = 400_000


def _is_dump(file: SourceFile) -> bool:
    """Recognises data and scraped pages. Lock files are not indexed at all."""
    if FILE_KINDS[file.kind] == "data":
        return True
    is_large = len(file.text) > _DUMP_BYTES and not file.is_prose
    return not file.is_code and (is_large or len(file.text) > _DUMP_LINE_BYTES * length_of(file))


def _is_worth_a_row(file: SourceFile, ranked: RankedFile) -> bool:
    """Passes over a dump, and a single line with no word of the prompt, unless either is named."""
    is_stub = length_of(file) == 1 and not ranked.feature("content")
    return bool(file.text) and (ranked.feature("named") >= 1 or not (is_stub or _is_dump(file)))


def likeliest_files(sources: Sources, ranking: FileRanking) -> list[Likely]:
    ranked = ranking.to_show
    likely = (it for it in ranked if it.share >= _LEAST_FILE * ranked[0].share)
    files = ((sources.file(sources.index, it.file), it) for it in likely)
    kept = ((file, it.share) for file, it in files if _is_worth_a_row(file, it))
    return list(islice(kept, MOST_FILES))


def _mapped(
    likely: Likely,
    most: int,
    weighed: Sequence[Weighed],
    shown: Container[tuple[SourceFile, int]],
    request: BriefRequest,
) -> Part:
    """Maps a file. Its row leaves out the symbols whose first lines are `shown` below."""
    file, share = likely
    symbols = [it.symbol for it in weighed if it.file is file]
    if most and not symbols:  # None has a word of the prompt, so the largest stand for the file.
        own = (it for it in file.outline.symbols if not it.is_local)
        symbols = sorted(own, key=lambda it: it.start - it.end)[: most - 1]
    distinct = {(it.start, it.end): it for it in reversed(symbols[:most])}
    spans = {it: span_of(file, it, request) for _, it in sorted(distinct.items())}
    found = MappedFile(file.path, length_of(file), tuple(spans.values()))
    others = ", ".join(worded(span) for it, span in spans.items() if (file, it.line) not in shown)
    row = f"{file.path} ({counted(found.lines, 'line')}): {others}"
    return Part(MAP, file.path, share, row.removesuffix(": "), data=CodeMap((found,)))


def _dependents(
    sources: Sources, top: Likely, weighed: Sequence[Weighed], request: BriefRequest
) -> list[Part]:
    """Follows the symbols that are likely to change, or else the likeliest file."""
    likely = (
        it for it in weighed if it.is_named or (it.file is top[0] and it.weight >= _LIKELY_CHANGED)
    )
    changed = [it for it in likely if it.file.is_code and it.file.kind != TEST][:_MOST_CHANGED]
    # Go imports a whole folder, which says little of one file.
    is_imported = top[1] >= _LIKELY_CHANGED and top[0].is_code and not top[0].path.endswith(".go")
    if not (changed or is_imported):
        return []
    from qc.briefs.code.dependents import importers, users  # The resolver is slow to import.

    found = [part for it in changed for part in users(sources, it, request)]
    return found or (importers(sources, *top, request) if is_imported else [])


def parsed_files(files: Sequence[Likely], deadline: float = inf) -> Iterator[Likely]:
    """Keeps the files whose symbols are named. After the `deadline`, only the first are parsed."""
    for rank, (file, share) in enumerate(files[: len(_SYMBOLS_NAMED)]):
        is_in_time = rank < _FIRST_FILES or monotonic() < deadline
        if is_in_time and len(file.text) <= _MAX_PARSED_BYTES and file.outline.symbols:
            yield file, share


def map_parts(
    sources: Sources, ranking: FileRanking, ranker: Network, chance: float, deadline: float = inf
) -> list[Part]:
    """Makes the parts of a map that has this `chance` of use.

    After the `deadline`, it does without those that need more files parsed.
    """
    request, prompt, files = ranking.request, ranking.prompt, likeliest_files(sources, ranking)
    room = ranking.asks * CODE_CHARACTERS
    if room and (request.context or request.seen):
        room = _LATER_CHARACTERS * (chance >= _LATER_CODE_CHANCE)
    names = list(names_in(sources, prompt, request, LINES_SHOWN if room else 0))
    parsed = list(parsed_files(files, deadline))
    weighed = weigh_symbols(parsed, ranking, ranker, (it.target for it in names))
    paths = {it.path for it in ranking.ranked[:MOST_FILES] if it.feature("named") >= 1}
    named = [file for file, _ in files if file.path in paths]
    if ranking.asks:
        code, best = Excerpts(room, request), weighed[:_SYMBOLS_SHOWN]
        more = [*code.whole_files(named), *code.whole_symbols(best), *code.pointers(best)]
    else:
        # The prompt has the path of a file that it names. What it lacks is the place within.
        code, is_in_time = Excerpts(_TASK_CHARACTERS, request), files and monotonic() < deadline
        more = _dependents(sources, files[0], weighed, request) if is_in_time else []
        more += code.whole_files(it for it in named if not it.is_code)
        more += code.pointers([it for it in weighed if it.file in named][: _SYMBOLS_NAMED[0]])
    counts = dict(zip(parsed, _SYMBOLS_NAMED, strict=False))
    shown = {(file, line) for it in more for file, lines in it.lines.items() for line in lines}
    mapped = [_mapped(it, counts.get(it, 0), weighed, shown, request) for it in files]
    missing = missing_files(sources, prompt, request)
    words = words_in(sources, ranking, {file.number for file, _ in parsed})
    return [*mapped[:_FIRST_FILES], *missing, *names, *more, *mapped[_FIRST_FILES:], *words]
