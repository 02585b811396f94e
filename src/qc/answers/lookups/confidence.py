"""Estimates whether a lookup's first file is right, and if so whether its first symbol is."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log

from qc.answers.lookups import BY_PATH, MATCH
from qc.answers.lookups.files import COLUMNS, INTENT_FEATURES, intent_features
from qc.answers.lookups.lines import Reading
from qc.answers.lookups.objections import arguments_unmet
from qc.answers.lookups.symbols import SYMBOL_FEATURES, Place
from qc.answers.retrieve.query import NAMED, Query, rarity
from qc.base.english.lexicon import AUXILIARIES, COPULAS
from qc.base.formats import segment as f
from qc.kernels.floats import float32s
from qc.kernels.models.network import Network, sigmoid

_FILE = (
    "anywhere", "loose_anywhere", "code", "defined", "path", "file_name_share", "window", "often",
    "neighbours", "concentration", "focus_present", "focus_defined", "symbol_rank", "named",
    "wanted", "unwanted", "coarse", "is_source", "is_test", "is_doc", "is_changelog", "lines",
    "path_is_all",
)  # fmt: skip
_MARGINS = (
    "anywhere", "coarse_share", "bm25", "window", "defined", "file_name_share", "concentration",
    "lines",
)  # fmt: skip
# A question about how things work, or about several things, has no one place for its answer.
_BREADTH = ("asks_how", "asks_where", "says_we", "is_a_description", "conjunction", "names")
_CONTEST = ("share", "margin", "file_share", "file_margin", "share_in_file", "entropy")
PLACE_FEATURES = tuple(
    f"place_{name}" for name in ("ranked", *(f"all_{it}" for it in _CONTEST), *SYMBOL_FEATURES)
)
WITHIN_FEATURES = (*PLACE_FEATURES, *_BREADTH)
_BLOCK = ("cover", "in_context", "name_fit", "qualified_name", "line", "pair", "comment", "string")
READING_FEATURES = (
    "block", *(f"best_{name}" for name in _BLOCK),
    "run_words", "run_share", "run_cover", "quoted_share", "quoted_cover",
)  # fmt: skip
_SOURCES = (*BY_PATH, MATCH)
_PLACES = ("file", "block", "code", "names")
ABSENCE_FEATURES = (
    "unseen", "unseen_name", "not_in_source", "never_named", "respelled",
    "no_symbol", "no_definition", "no_quote", "no_path",
    *(f"{what}_{place}" for place in _PLACES for what in ("rarest_not_in", "not_in", "found_in")),
)  # fmt: skip
CONFIDENCE_FEATURES = (
    "share", "margin", "narrowed_score", "matches", *READING_FEATURES, *_FILE,
    *INTENT_FEATURES, *(f"by_{name}" for name in _SOURCES), *ABSENCE_FEATURES,
    *(f"lead_in_{name}" for name in _MARGINS), *WITHIN_FEATURES,
)  # fmt: skip

_NEARBY_LINES = 15
_MAX_MARGIN = 6
_MAX_NAMES = 3
_TINY, _SMALL = 1e-6, 0.01
_POINTING = ("where", "wheres", "which", "what")


def _absent_from_the_tree(query: Query) -> list[float]:
    terms = list(zip(query.terms, query.frequencies, query.request.weights, strict=True))
    return [
        sum(weight for _, counts, weight in terms if not counts[0]),
        any(term.whole and not counts[0] for term, counts, _ in terms),
        sum(weight for _, counts, weight in terms if not counts[1]),
        sum(weight for _, counts, weight in terms if not counts[3] & NAMED),
        sum(weight for at, (*_, weight) in enumerate(terms) if query.respelled >> at & 1),
    ]


def _absent_from_the_file(query: Query, first: Reading) -> Iterator[float]:
    """Yields, for each of `_PLACES`, how rare the main terms are that it lacks and that it has."""
    path, line, index = first.raw_path.lower(), first.block.best_line, first.index
    heaviest = max((term.weight for term in query.terms), default=0)
    terms = []
    for term, counts in zip(query.terms, query.frequencies, strict=True):
        if term.weight == heaviest:
            scaled = rarity(index, counts) / log(2 + index.file_count)
            mentions = [(line, f.NAME)] if term.stem in path else first.mentions(term.stem)
            role = max((role for _, role in mentions), default=-1)
            is_near = any(abs(number - line) < _NEARBY_LINES for number, _ in mentions)
            terms.append((scaled, (role >= 0, is_near, role >= f.CODE, role >= f.MINOR)))
    for place in range(len(_PLACES)):
        lacking = [scaled for scaled, is_in in terms if not is_in[place]]
        yield max(lacking, default=0.0)
        yield log(1 + len(lacking))
        yield sum(scaled for scaled, is_in in terms if is_in[place])


def _what_was_read(query: Query, first: Reading) -> list[float]:
    block, match, is_quoted = first.block, first.match, bool(query.arguments.quotes)
    return [
        block.score,
        *map(block.feature, _BLOCK),
        log(1 + min(match.words, 8)),
        match.share,
        match.covered,
        match.share * is_quoted,
        match.covered * is_quoted,
    ]


def _margins(readings: list[Reading]) -> list[float]:
    """Measures the first file's margin over the second in each of `_MARGINS`."""
    rows = [reading.candidate.features for reading in readings[:2]]
    return [rows[0][COLUMNS[name]] - rows[-1][COLUMNS[name]] for name in _MARGINS]


def _breadth(query: Query) -> list[float]:
    words = query.arguments.text.lower().replace("'", "").split()
    return [
        words[:1] == ["how"] and AUXILIARIES.union(COPULAS).isdisjoint(words[1:2]),
        any(word in _POINTING for word in words),
        "we" in words,
        "that" in words,
        "and" in words,
        min(len(query.names), _MAX_NAMES),
    ]


def _contest(places: Sequence[Place]) -> list[float]:
    """Measures how far the first place leads the others, and its file the other files."""
    first, files = places[0], dict.fromkeys((it.reading for it in places), 0.0)
    for place in places:
        files[place.reading] += place.share
    own = files.pop(first.reading)
    runner_up = max((it.share for it in places[1:]), default=0)
    return [
        first.share,
        log((first.share + _SMALL) / (runner_up + _SMALL)),
        own,
        log((own + _SMALL) / (max(files.values(), default=0) + _SMALL)),
        first.share / (own + _TINY),
        -sum(it.share * log(it.share + _TINY) for it in places),
    ]


def within_features(query: Query, places: Sequence[Place]) -> list[float]:
    """Computes the first place's `WITHIN_FEATURES`. Its own are 0 if no places were ranked."""
    own = [1, *_contest(places), *places[0].features] if places else [0.0] * len(PLACE_FEATURES)
    return [*own, *_breadth(query)]


def confidence_features(
    query: Query, source: str, total: int, readings: list[Reading], places: Sequence[Place]
) -> list[float]:
    """Computes the first file's `CONFIDENCE_FEATURES`. `source` is the operator that found it."""
    first, runner_up = readings[0], readings[1].candidate.share if len(readings) > 1 else 0.0
    return [
        first.candidate.share,
        min(log((first.candidate.share + _TINY) / (runner_up + _TINY)), _MAX_MARGIN),
        first.candidate.score,
        log(1 + total),
        *_what_was_read(query, first),
        *(first.candidate.features[COLUMNS[name]] for name in _FILE),
        *intent_features(query),
        *(source == name for name in _SOURCES),
        *_absent_from_the_tree(query),
        *arguments_unmet(query, source, first),
        *_absent_from_the_file(query, first),
        *_margins(readings),
        *within_features(query, places),
    ]


def of_file(
    query: Query,
    source: str,
    total: int,
    readings: list[Reading],
    places: Sequence[Place],
    network: Network,
) -> float:
    features = confidence_features(query, source, total, readings, places)
    return sigmoid(network.score(float32s(features))[0])


def of_symbol(query: Query, places: Sequence[Place], network: Network) -> float:
    """Gives the chance that the first place is right, if its file is."""
    return sigmoid(network.score(float32s(within_features(query, places)))[0])
