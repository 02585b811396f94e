"""Finds the lines that hold two neighbouring words of a prompt, as a model's own search would.

"Default branch" is far rarer than either word, and the code may spell it `isDefaultBranch`.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from math import log, log1p
from typing import NamedTuple

from qc.answers.retrieve.query import Query
from qc.base.formats import segment as f
from qc.index.tokeniser import tokenise
from qc.index.view import Index

_MOST_PAIRS, _BYTES_READ = 12, 1500
# Reading the lines of commoner words takes long, and finds them together by chance.
_MOST_LINES = 12_000
_EVEN = [1.0] * (len(f.FILE_KINDS) << f.ROLE_BITS)


class WordPair(NamedTuple):
    """Holds two `words` as they were typed, their `stems`, and each file's lines that have both."""

    words: str
    stems: tuple[bytes, bytes]
    marks: dict[int, bytes]

    def lines_in(self, file: int) -> dict[int, int]:
        """Gives each line with the lower of the two words' roles on it."""
        return dict(divmod(it, 1 << f.ROLE_BITS) for it in _marks(self.marks.get(file, b"")))


def _marks(packed: bytes) -> memoryview:
    return memoryview(packed).cast("I")


def word_pairs(index: Index, query: Query) -> list[WordPair]:
    """Lists the pairs that some line has, those in the fewest files first."""
    sought = zip(query.terms, query.frequencies, strict=True)
    lines = {term.stem: counts[2] for term, counts in sought if term.weight >= 0.5 and counts[0]}
    text = query.arguments.text.encode(errors="replace")[:_BYTES_READ]
    typed = dict[tuple[bytes, bytes], str]()
    for (start, gap, first), (after, end, second) in pairwise(tokenise(text)):
        if first and second and text[gap:after] in (b" ", b"-", b"."):
            stems = first[-1], second[-1]
            if stems[0] != stems[1] and all(0 < lines.get(it, 0) <= _MOST_LINES for it in stems):
                typed.setdefault(stems, text[start:end].decode(errors="replace"))
    rarest = sorted(typed, key=lambda stems: min(map(lines.__getitem__, stems)))[:_MOST_PAIRS]
    found = (
        WordPair(typed[it], it, dict(index.searcher.passages({it[0]: 1, it[1]: 2}, 2, 0, _EVEN)))
        for it in rarest
    )
    return sorted((it for it in found if it.marks), key=lambda it: len(it.marks))


def pair_scores(index: Index, pairs: Iterable[WordPair]) -> dict[str, dict[int, float]]:
    """Scores files by the rarity of their pairs, and by their shares of each pair's lines."""
    rarity, share = defaultdict[int, float](float), defaultdict[int, float](float)
    for pair in pairs:
        weight = log(1 + index.file_count / len(pair.marks))
        total = sum(map(len, pair.marks.values()))
        for file, marks in pair.marks.items():
            rarity[file] += weight * log1p(len(_marks(marks)))
            share[file] += len(marks) / total
    return {"pairs.rarity": rarity, "pairs.share": share}
