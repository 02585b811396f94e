"""Reorders the files that were read, and says how likely the first is to be right."""

from __future__ import annotations

from array import array
from math import log

from qc.kernels.indexing import format as f
from qc.learn.lookups.files import COLUMNS, INTENT_FEATURES, intent_features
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
_FILE = (
    "anywhere", "loose_anywhere", "code", "defined", "path", "file_name_share", "window", "often",
    "neighbours", "concentration", "focus_present", "focus_defined", "symbol_rank", "named",
    "wanted", "unwanted", "coarse", "is_source", "is_test", "is_doc", "is_changelog", "lines",
)  # fmt: skip
_SOURCES = ("read", "find", "define", "callers", "match")
CONFIDENCE_FEATURES = (
    "share", "margin", "narrowed_score", *READING_FEATURES[1:], *_FILE, *INTENT_FEATURES,
    *(f"by_{name}" for name in _SOURCES),
    "unseen", "unseen_name", "not_in_source", "never_named", "respelled",
    "matches",
)  # fmt: skip
_NAMED = 1 << f.NAME | 1 << f.NAME_PART | 1 << f.MINOR | f.IN_FILE_NAME | f.IN_PARENT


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


def compare(query: Query, readings: list[Reading], network: Network) -> list[tuple[Reading, float]]:
    """The readings with their shares, best first. Those past the first few keep their order."""
    first, rest = readings[:FILES_COMPARED], readings[FILES_COMPARED:]
    rows = array("f", [value for reading in first for value in reading_features(query, reading)])
    compared = sorted(zip(first, softmax(network.score(rows)), strict=True), key=lambda p: -p[1])
    return compared + [(reading, min(reading.candidate.share, compared[-1][1])) for reading in rest]


def _absence(query: Query) -> list[float]:
    """Signs that the repository does not have the thing at all."""
    terms = list(zip(query.terms, query.frequencies, query.request.weights, strict=True))
    return [
        sum(weight for _, counts, weight in terms if not counts[0]),
        any(term.whole and not counts[0] for term, counts, _ in terms),
        sum(weight for _, counts, weight in terms if not counts[1]),
        sum(weight for _, counts, weight in terms if not counts[3] & _NAMED),
        sum(weight for at, (*_, weight) in enumerate(terms) if query.respelled >> at & 1),
    ]


def confidence_features(
    query: Query, source: str, total: int, compared: list[tuple[Reading, float]]
) -> list[float]:
    """`source` is the operator that found the `total` candidates."""
    (first, share), runner_up = compared[0], compared[1][1] if len(compared) > 1 else 0.0
    return [
        share,
        min(log(share / (runner_up + 1e-6)), 6),
        first.candidate.score,
        *reading_features(query, first)[1:],
        *(first.candidate.features[COLUMNS[name]] for name in _FILE),
        *intent_features(query),
        *(source == name for name in _SOURCES),
        *_absence(query),
        log(1 + total),
    ]


def doubt(query: Query, source: str, share: float) -> str:
    """The likeliest reason why the first file is wrong, for a person to read."""
    terms = zip(query.terms, query.frequencies, strict=True)
    if unseen := [term.word for term, counts in terms if not counts[0] and term.weight >= 1]:
        return f"{unseen[0]!r} is nowhere in the repository"
    if share < 0.6 and source != "callers":
        return "several files fit about equally well"
    return "no one place bears out all of the question"
