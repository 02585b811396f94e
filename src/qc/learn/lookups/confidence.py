"""What tells whether the first file is right, and whether the repository has the thing at all."""

from __future__ import annotations

from math import log

from qc.kernels.floats import float32s
from qc.kernels.indexing import format as f
from qc.learn.lookups.comparison import READING_FEATURES, reading_features
from qc.learn.lookups.files import COLUMNS, INTENT_FEATURES, intent_features
from qc.learn.lookups.objections import arguments_unmet, plain_objection
from qc.learn.network import sigmoid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from qc.index.query import Query
    from qc.learn.lookups.lines import Reading
    from qc.learn.network import Network

_FILE = (
    "anywhere", "loose_anywhere", "code", "defined", "path", "file_name_share", "window", "often",
    "neighbours", "concentration", "focus_present", "focus_defined", "symbol_rank", "named",
    "wanted", "unwanted", "coarse", "is_source", "is_test", "is_doc", "is_changelog", "lines",
    "path_is_all",
)  # fmt: skip
_SOURCES = ("read", "find", "define", "callers", "match")
_PLACES = ("file", "block", "code", "names")
ABSENCE_FEATURES = (
    "unseen", "unseen_name", "not_in_source", "never_named", "respelled",
    "no_symbol", "no_definition", "no_quote", "no_path",
    *(f"{what}_{place}" for place in _PLACES for what in ("rarest_not_in", "not_in", "found_in")),
)  # fmt: skip
CONFIDENCE_FEATURES = (
    "share", "margin", "narrowed_score", "matches", *READING_FEATURES[1:], *_FILE,
    *INTENT_FEATURES, *(f"by_{name}" for name in _SOURCES), *ABSENCE_FEATURES,
)  # fmt: skip

_NAMED = 1 << f.NAME | 1 << f.NAME_PART | 1 << f.MINOR | f.IN_FILE_NAME | f.IN_PARENT
_NEARBY_LINES = 15
_MAX_MARGIN = 6


def _absent_from_the_tree(query: Query) -> list[float]:
    terms = list(zip(query.terms, query.frequencies, query.request.weights, strict=True))
    return [
        sum(weight for _, counts, weight in terms if not counts[0]),
        any(term.whole and not counts[0] for term, counts, _ in terms),
        sum(weight for _, counts, weight in terms if not counts[1]),
        sum(weight for _, counts, weight in terms if not counts[3] & _NAMED),
        sum(weight for at, (*_, weight) in enumerate(terms) if query.respelled >> at & 1),
    ]


def _absent_from_the_file(query: Query, first: Reading) -> Iterator[float]:
    """For each of `_PLACES`, the rarity of the main terms that it lacks and of those it has."""
    path, line, files = first.raw_path.lower(), first.block.best_line, query.file_count
    heaviest = max((term.weight for term in query.terms), default=0)
    terms = []
    for term, counts in zip(query.terms, query.frequencies, strict=True):
        if term.weight == heaviest:
            rarity = log(1 + (files + 1) / (max(counts[0], 1) + 0.5)) / log(2 + files)
            mentions = [(line, f.NAME)] if term.stem in path else first.mentions(term.stem)
            role = max((role for _, role in mentions), default=-1)
            is_near = any(abs(number - line) < _NEARBY_LINES for number, _ in mentions)
            terms.append((rarity, (role >= 0, is_near, role >= f.CODE, role >= f.MINOR)))
    for place in range(len(_PLACES)):
        lacking = [rarity for rarity, is_in in terms if not is_in[place]]
        yield max(lacking, default=0.0)
        yield log(1 + len(lacking))
        yield sum(rarity for rarity, is_in in terms if is_in[place])


def confidence_features(
    query: Query, source: str, total: int, compared: list[tuple[Reading, float]]
) -> list[float]:
    """`source` is the operator that found the `total` candidates."""
    (first, share), runner_up = compared[0], compared[1][1] if len(compared) > 1 else 0.0
    return [
        share,
        min(log(share / (runner_up + 1e-6)), _MAX_MARGIN),
        first.candidate.score,
        log(1 + total),
        *reading_features(query, first)[1:],
        *(first.candidate.features[COLUMNS[name]] for name in _FILE),
        *intent_features(query),
        *(source == name for name in _SOURCES),
        *_absent_from_the_tree(query),
        *arguments_unmet(query, source, first),
        *_absent_from_the_file(query, first),
    ]


def judge(
    query: Query, source: str, total: int, compared: list[tuple[Reading, float]], network: Network
) -> tuple[float, str]:
    """The chance that the first file is right, and the likeliest reason why it would not be."""
    chance = sigmoid(
        network.score(float32s(confidence_features(query, source, total, compared)))[0]
    )
    if objection := plain_objection(query, source, compared[0][0]):
        return min(chance, objection[0]), objection[1]
    if compared[0][1] < 0.6 and source != "callers":
        return chance, "several files fit about equally well"
    return chance, "no one place bears out all of the question"
