"""Reorders the likeliest files by what reading them showed."""

from __future__ import annotations

from math import log

from qc.kernels.floats import float32s
from qc.learn.matrix import softmax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.index.query import Query
    from qc.learn.lookups.lines import Reading
    from qc.learn.network import Network

FILES_COMPARED = 6

_BLOCK = ("cover", "in_context", "name_fit", "qualified_name", "line", "pair", "comment", "string")
READING_FEATURES = (
    "narrowed", "block", *(f"best_{name}" for name in _BLOCK),
    "run_words", "run_share", "run_cover", "quoted_share", "quoted_cover",
)  # fmt: skip


def reading_features(query: Query, reading: Reading) -> list[float]:
    block, match, is_quoted = reading.block, reading.match, bool(query.arguments.quotes)
    return [
        log(reading.candidate.share + 1e-6),
        block.score,
        *map(block.feature, _BLOCK),
        log(1 + min(match.words, 8)),
        match.share,
        match.covered,
        match.share * is_quoted,
        match.covered * is_quoted,
    ]


def compare(
    query: Query, readings: list[Reading], network: Network, source: str
) -> list[tuple[Reading, float]]:
    """The readings with their shares, best first. Those past the first few keep their order."""
    if source == "find":
        return [(reading, reading.candidate.share) for reading in readings]
    first, rest = readings[:FILES_COMPARED], readings[FILES_COMPARED:]
    rows = float32s([value for reading in first for value in reading_features(query, reading)])
    compared = sorted(zip(first, softmax(network.score(rows)), strict=True), key=lambda p: -p[1])
    return compared + [(reading, min(reading.candidate.share, compared[-1][1])) for reading in rest]
