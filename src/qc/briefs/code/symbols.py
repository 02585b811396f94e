"""Weighs the symbols of the likeliest files by how they bear on a prompt."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from math import log, sqrt
from typing import NamedTuple

from qc.answers.lookups.model import LookupModel
from qc.answers.question.arguments import last_name
from qc.answers.relations.sources import SourceFile
from qc.base.formats.segment import BLOCK_FEATURES
from qc.briefs.code.files import FileRanking
from qc.briefs.code.parts import symbol_at
from qc.index.kinds import TEST
from qc.index.symbols import Symbol
from qc.kernels.floats import float32s
from qc.kernels.models.matrix import softmax
from qc.kernels.models.network import Network

FEATURES = (
    *BLOCK_FEATURES, "as_lookup", "log_share", "log_lines", "is_test", "is_prose", "is_named",
    "has_named_line", "named_last_turn", "word_pairs",
)  # fmt: skip
_BLOCKS_OF_A_FILE, _WORST_BLOCK, _LEAST_SHARE = 25, -10.0, 1e-3
# The ranker is fitted on edits. An answer is less often in a test or a document than an edit is.
_ASIDE_FOR_A_QUESTION = -2.0
# A long symbol is likelier to hold an edit, but tells less of where, and costs more to read.
_PER_LOG_LINE = -0.25
_IDENTIFIER = re.compile(r"\b\w*(?:[a-z][A-Z]|[a-z]_)\w+|(?<=`)\w+")
# As in "a.py:12", "a.py#L12" and 'File "a.py", line 12'.
_PLACE = re.compile(r"(?<![\w.-])([\w.-]{1,80}\.\w+)(?::|#L|\"?,? (?:at |on )?lines? )(\d{1,7})")

# A file with its share of the ranking.
Likely = tuple[SourceFile, float]


class Weighed(NamedTuple):
    """Holds a symbol, its `line` that bears most on the prompt, and its share of all the weight."""

    file: SourceFile
    symbol: Symbol
    line: int
    is_named: bool = False
    weight: float = 1.0


def _log_lines(symbol: Symbol) -> float:
    return log(symbol.end - symbol.start + 1)


def described(
    files: Sequence[Likely], ranking: FileRanking, spellings: Iterable[str] = ()
) -> Iterator[tuple[Weighed, list[float]]]:
    """Yields with its `FEATURES` each symbol that has a word of the prompt, or that is named.

    A name may be one of the `spellings` that the code has for those in the prompt.
    """
    context, given = ranking.request.context, ranking.query.arguments
    said = f"{context.prompt[:2000]} {context.reply[-2000:]}" if context else ""
    echoed, typed = set(_IDENTIFIER.findall(said)), _PLACE.findall(given.text)
    names = {last_name(it) for it in (*given.symbols, *given.quotes, *spellings)}
    spoken = names | echoed
    numbers, width = [file.number for file, _ in files], len(BLOCK_FEATURES)
    blocks = files[0][0].index.searcher.blocks(ranking.query.request, numbers) if files else []
    scores = [LookupModel.shipped().blocks.score(rows) for _, rows in blocks]
    best = max((score for own in scores for score in own), default=0.0)
    for (file, share), (places, rows), own in zip(files, blocks, scores, strict=True):
        found, values = dict[Symbol, tuple[int, list[float]]](), memoryview(rows).cast("f")
        for at in sorted(range(len(own)), key=own.__getitem__, reverse=True)[:_BLOCKS_OF_A_FILE]:
            if (symbol := symbol_at(file, line := places[at][1])) and symbol not in found:
                row: list[float] = [*values[at * width : (at + 1) * width]]
                found[symbol] = line, [*row, max(own[at] - best, _WORST_BLOCK)]
        lines = (int(line) for name, line in typed if f"/{file.path}".endswith(f"/{name}"))
        placed = {symbol_at(file, line): line for line in lines}
        defined = [it for it in file.outline.symbols if it.name in spoken and not it.is_local]
        heads = {symbol_at(file, it.line) for it in defined if it.name in echoed}
        named = {symbol_at(file, it.line) for it in defined if it.name in names}
        for symbol in sorted(filter(None, placed.keys() | heads | named)):
            found.setdefault(symbol, (symbol.line, [0.0] * width + [_WORST_BLOCK]))
        paired = [(it.lines_in(file.number), len(it.marks) ** -0.5) for it in ranking.pairs]
        log_share, is_test, is_prose = log(share + _LEAST_SHARE), file.kind == TEST, file.is_prose
        for symbol, (line, row) in found.items():
            within = range(symbol.start, symbol.end + 1)
            is_named = symbol in named and symbol.name in names
            row += (
                log_share,
                _log_lines(symbol),
                is_test,
                is_prose,
                is_named,
                symbol in placed,
                symbol in heads,
                sqrt(sum(rarity for own, rarity in paired if any(n in within for n in own))),
            )
            yield Weighed(file, symbol, placed.get(symbol, line), is_named or symbol in placed), row


def weigh_symbols(
    files: Sequence[Likely], ranking: FileRanking, network: Network, spellings: Iterable[str]
) -> list[Weighed]:
    """Weighs, best first, the files' symbols. Those that the prompt names lead."""
    if not (found := list(described(files, ranking, spellings))):
        return []
    scores = list(network.score(float32s([*chain.from_iterable(row for _, row in found)])))
    for at, (it, _) in enumerate(found):
        is_aside = ranking.asks and (it.file.kind == TEST or it.file.is_prose)
        scores[at] += _ASIDE_FOR_A_QUESTION * is_aside + _PER_LOG_LINE * _log_lines(it.symbol)
    shares = softmax(scores)
    weighed = (Weighed(*it[:-1], share) for (it, _), share in zip(found, shares, strict=True))
    return sorted(weighed, key=lambda it: (not it.is_named, -it.weight))
