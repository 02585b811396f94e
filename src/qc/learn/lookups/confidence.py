"""What tells whether the first file is right, and whether the repository has the thing at all."""

from __future__ import annotations

from math import log

from qc.intent.chunks import WORD
from qc.intent.cues import DEFINITION
from qc.kernels.floats import float32s
from qc.kernels.indexing import format as f
from qc.learn.lookups.comparison import READING_FEATURES, reading_features
from qc.learn.lookups.files import COLUMNS, INTENT_FEATURES, intent_features
from qc.learn.lookups.lines import PASTED_WORDS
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


def _arguments_unmet(query: Query, source: str, first: Reading) -> list[bool]:
    given, features = query.arguments, first.candidate.features
    return [
        query.symbol in given.symbols and not features[COLUMNS["focus_present"]],
        bool(query.symbol) and DEFINITION in given.cues and not features[COLUMNS["symbol_rank"]],
        bool(given.quotes) and source != "match",
        bool(given.paths) and not features[COLUMNS["named"]],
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
        *_arguments_unmet(query, source, first),
        *_absent_from_the_file(query, first),
    ]


def _plain_objection(query: Query, source: str, first: Reading) -> tuple[float, str] | None:
    """The network sees too few of these to be trusted with them, above all in a small tree.

    Each ceiling is about the share of such lookups whose clear winner was right all the same.
    """
    given, features = query.arguments, first.candidate.features
    if first.is_outside_scope():
        return 0.3, f"the likeliest file is not under {given.scope!r}"
    no_symbol, no_definition, no_quote, _ = _arguments_unmet(query, source, first)
    if source == "read" and (no_symbol or no_definition):
        return 0.1, f"{query.symbol!r} is not {'' if no_symbol else 'defined '}in that file"
    if source in ("read", "find", "match") or first.match.words >= PASTED_WORDS:
        return None
    if no_symbol and not features[COLUMNS["whole_file_name"]]:
        return 0.1, f"{query.symbol!r} is not in the likeliest file"
    if given.paths and not (given.subject or given.symbols):
        return 0.1, f"there is no file {given.paths[0]!r} in the index"
    if no_quote and max(len(quote.split()) for quote in given.quotes) >= 3:
        return 0.3, "no file holds the quoted text"
    for term, counts in zip(query.terms, query.frequencies, strict=True):
        if not counts[0] and term.weight >= 1 and term.type == WORD:
            return 0.6, f"{term.word!r} is nowhere in the repository"
    return None


def judge(
    query: Query, source: str, total: int, compared: list[tuple[Reading, float]], network: Network
) -> tuple[float, str]:
    """The chance that the first file is right, and the likeliest reason why it would not be."""
    chance = sigmoid(
        network.score(float32s(confidence_features(query, source, total, compared)))[0]
    )
    if objection := _plain_objection(query, source, compared[0][0]):
        return min(chance, objection[0]), objection[1]
    if compared[0][1] < 0.6 and source != "callers":
        return chance, "several files fit about equally well"
    return chance, "no one place bears out all of the question"
