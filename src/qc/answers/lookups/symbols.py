"""Ranks the symbols of a lookup's best files against each other.

The index's blocks propose them. A set of the query's terms is a bit mask, and its cover is its
weight. A loose match is exact or by a synonym.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from math import log

from qc.answers.lookups.files import COLUMNS as FILE_COLUMNS
from qc.answers.lookups.headings import is_test, parts_of, summary_of, titled_tests
from qc.answers.lookups.lines import Block, Reading
from qc.answers.lookups.verbs import kin_of_verbs, verb_of
from qc.answers.question import cues as c
from qc.answers.question.arguments import last_name, whole_stem
from qc.answers.retrieve.query import Query
from qc.base.formats import segment as f
from qc.index import kinds
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Outline, Symbol
from qc.kernels.floats import float32s
from qc.kernels.models.matrix import softmax
from qc.kernels.models.network import Network

_FILE = (
    "is_source", "is_test", "is_doc", "wanted", "unwanted", "loose_path", "file_name_share",
    "definitions",
)  # fmt: skip
WORD_FEATURES = (
    "name", "loose_name", "name_matched", "name_spare", "name_whole", "name_ends", "owner",
    "summary", "loose_summary", "summary_matched", "has_summary", "heading", "heading_and_path",
    "name_verb", "name_verb_kin", "name_other_verb", "verb_and_object", "summary_verb",
)  # fmt: skip
_SHAPE = (
    "function", "type", "section", "outside", "constructor", "declaration", "private",
    "component", "stray_test", "wanted_test", "kind_met", "kind_unmet", "span", "is_its_block",
)  # fmt: skip
_COMPARED = (
    "loose_name",
    "heading_and_path",
    "name_matched",
    "block_in_context",
    "verb_and_object",
)
SYMBOL_FEATURES = (
    "file_share", "file_odds", "run_words", *(f"file_{name}" for name in _FILE),
    "block_odds", "block_score", *(f"block_{name}" for name in f.BLOCK_FEATURES),
    *WORD_FEATURES, *_SHAPE, "terms", "asks_action",
    *(f"behind_in_{name}" for name in _COMPARED),
)  # fmt: skip
COLUMNS = {name: column for column, name in enumerate(SYMBOL_FEATURES)}

_MOST_OTHERS, _MOST_TITLES = 7, 4
# The weight of a file's own share, beside those of its symbols.
_OWN_WEIGHT = 0.3
_LEAST_SHARE = 0.002
_TINY = 1e-4
_MEMBERS = ("field", "variant", "key")
_CONSTRUCTORS = ("constructor", "__init__", "initialize", "new")
_NO_SYMBOL = Symbol("", "variable", "", (), 0, 0, 0)
_FILLERS = frozenset(map(whole_stem, (*c.FRAME_WORDS, "test")))
# A definition is shown unless a line of its body covers this much more than its heading.
_BETTER_LINE = 0.25


class Place:
    """A symbol of a file that was read, or lines outside any, with its `SYMBOL_FEATURES`."""

    __slots__ = ("block", "features", "reading", "share", "symbol")

    def __init__(self, reading: Reading, block: Block, symbol: Symbol | None, share: float) -> None:
        self.reading, self.block, self.symbol, self.share = reading, block, symbol, share
        self.features: list[float] = []

    def feature(self, name: str) -> float:
        return self.features[COLUMNS[name]]

    @property
    def is_test(self) -> bool:
        return self.reading.file.kind == kinds.TEST or bool(self.symbol and is_test(self.symbol))

    @property
    def line(self) -> int:
        symbol, best = self.symbol, self.block.best_line
        if symbol is None or symbol.kind == "section":
            return best or 1
        heading = max(self.feature("name"), self.feature("summary"))
        is_named_for_it = heading >= self.block.feature("line") - _BETTER_LINE
        return symbol.line if is_named_for_it or best <= symbol.line else best


class _Terms(dict[int, float]):
    """Matches stems with a query's terms, and maps each set of terms to its cover."""

    def __init__(self, query: Query) -> None:
        probes, self._weights = query.request.probes, query.request.weights
        self.exact = {stem: credit for stem, credit, is_loose in probes if not is_loose}
        self.loose = {stem: credit for stem, credit, _ in probes}
        self.verb, self.kin = 0, frozenset[bytes]()
        if (at := verb_of(query)) is not None:
            term = query.terms[at]
            self.verb, self.kin = 1 << at, kin_of_verbs().get(term.base or term.stem, self.kin)

    def __missing__(self, terms: int) -> float:
        self[terms] = sum([weight for at, weight in enumerate(self._weights) if terms >> at & 1])
        return self[terms]

    def among(self, stems: Iterable[bytes]) -> tuple[int, int]:
        """Gives the terms that the stems match exactly, and loosely."""
        exact = loose = 0
        for stem in self.loose.keys() & stems:
            exact, loose = exact | self.exact.get(stem, 0), loose | self.loose[stem]
        return exact, loose


def _titled(reading: Reading, terms: _Terms) -> Iterator[Place]:
    """Yields the tests whose titles fit best. The index takes a whole suite for one block."""
    fits = {it: terms[terms.among(parts_of(it.name))[1]] for it in titled_tests(reading.file)}
    for test in sorted(fits, key=lambda it: -fits[it])[:_MOST_TITLES]:
        yield Place(reading, reading.block._replace(best_line=test.line), test, fits[test] + _TINY)


def _symbol_of(outline: Outline, block: Block, asked: frozenset[str]) -> Symbol | None:
    """Finds the symbol that a block speaks for. If a type is asked for, a member speaks for it."""
    symbol = outline.enclosing(block.best_line)
    if symbol.kind in _MEMBERS if symbol else block.best_line < block.start:
        symbol = outline.enclosing(block.start) or symbol
    if symbol and c.TYPE in asked and symbol.kind not in TYPE_KINDS:
        owners = outline.definitions(last_name(symbol.owner))
        return next((it for it in owners if it.kind in TYPE_KINDS), symbol)
    return symbol


def _places_in(reading: Reading, terms: _Terms, asked: frozenset[str]) -> list[Place]:
    """Lists a file's likeliest symbols, each with its share within the file."""
    is_suite = reading.file.kind == kinds.TEST and c.TEST in asked
    if is_suite and (titled := list(_titled(reading, terms))):
        return titled
    found: dict[Symbol | None, Place] = {}
    shares = softmax([block.score for block in reading.blocks])
    for block, share in zip(reading.blocks, shares, strict=True):
        if found and share * reading.candidate.share < _LEAST_SHARE:
            break
        symbol = _symbol_of(reading.file.outline, block, asked)
        if symbol not in found:
            found[symbol] = Place(reading, block, symbol, share)
    return list(found.values())


def _words(place: Place, terms: _Terms) -> list[float]:
    """Computes `WORD_FEATURES`."""
    file, symbol, loose = place.reading.file, place.symbol or _NO_SYMBOL, terms.loose
    parts = parts_of(symbol.name)
    joined = (whole_stem(symbol.name), *(a + b for a, b in pairwise(parts)))
    in_name, near_name = terms.among((*parts, *joined))
    first = parts[0] if parts else b""
    is_kin = first in terms.kin
    near_name |= terms.verb * is_kin
    matched = [it in loose or (is_kin and it == first) for it in parts if it not in _FILLERS]
    summary = summary_of(file, symbol) if place.symbol else ()
    in_summary, near_summary = terms.among(summary)
    near_owner = terms.among(parts_of(symbol.owner))[1]
    near_path = terms.among(parts_of(file.path))[1]
    return [
        terms[in_name],
        terms[near_name],
        sum(matched) / (len(matched) or 1),
        min(matched.count(False), 4),
        bool(matched) and all(matched),
        any(matched[-1:]),
        terms[near_owner & ~near_name],
        terms[in_summary],
        terms[near_summary],
        len(loose.keys() & summary) / (len(set(summary) - _FILLERS) + 2),
        bool(summary),
        terms[near_name | near_summary],
        terms[near_name | near_summary | near_owner | near_path],
        bool(terms.verb & in_name),
        bool(terms.verb & near_name),
        bool(terms.verb & ~near_name) and first in kin_of_verbs() and first not in loose,
        bool(terms.verb & near_name) * terms[near_name & ~terms.verb],
        bool(terms.verb & near_summary) or not terms.kin.isdisjoint(summary[:1]),
    ]


def _shape(place: Place, asked: frozenset[str]) -> list[float]:
    symbol = place.symbol or _NO_SYMBOL
    is_function, is_type = symbol.kind in CALLABLE_KINDS, symbol.kind in TYPE_KINDS
    is_met = (is_function and c.FUNCTION in asked) or (is_type and c.TYPE in asked)
    return [
        is_function,
        is_type,
        symbol.kind == "section",
        not place.symbol,
        symbol.kind == "constructor" or symbol.name in _CONSTRUCTORS,
        symbol.is_declaration,
        symbol.name.startswith("_"),
        symbol.name[:1].isupper() and place.reading.file.path.endswith((".jsx", ".tsx")),
        is_test(symbol) and c.TEST not in asked,
        is_test(symbol) and c.TEST in asked,
        is_met,
        not is_met and not asked.isdisjoint((c.FUNCTION, c.TYPE)),
        log(1 + symbol.end - symbol.start),
        symbol.start <= place.block.start <= symbol.line,
    ]


def _compare(places: Sequence[Place]) -> None:
    """Appends how far each place is behind the best in each of `_COMPARED`."""
    for column in map(COLUMNS.__getitem__, _COMPARED):
        top = max((place.features[column] for place in places), default=0)
        for place in places:
            place.features.append(top - place.features[column])


def describe_places(query: Query, readings: Sequence[Reading]) -> list[Place]:
    """Lists the best place of each file and a few more, with their features."""
    terms = _Terms(query)
    by_file = [_places_in(reading, terms, query.arguments.cues) for reading in readings]
    others = [place for found in by_file for place in found[1:]]
    others.sort(key=lambda it: -it.share * it.reading.candidate.share)
    places = [*(found[0] for found in by_file), *others[:_MOST_OTHERS]]
    for place in places:
        candidate, block = place.reading.candidate, place.block
        place.features = [
            candidate.share,
            log(candidate.share + _TINY),
            log(1 + place.reading.match.words),
            *(candidate.features[FILE_COLUMNS[name]] for name in _FILE),
            log(place.share + _TINY),
            block.score,
            *block.features,
            *_words(place, terms),
            *_shape(place, query.arguments.cues),
            log(1 + len(query.terms)),
            bool(terms.verb),
        ]
    _compare(places)
    return places


def file_shares(places: Sequence[Place]) -> dict[Reading, float]:
    """Weighs each file by its places' shares and by its own, best first."""
    totals = dict.fromkeys((place.reading for place in places), _TINY)
    for place in places:
        totals[place.reading] += place.share
    weights = {
        it: total * (it.candidate.share + _TINY) ** _OWN_WEIGHT for it, total in totals.items()
    }
    whole = sum(weights.values())
    return {it: weights[it] / whole for it in sorted(weights, key=lambda it: -weights[it])}


def rank_places(places: Sequence[Place], network: Network) -> list[Place]:
    """Gives each place its share of all. The best file's places come first, and its best first."""
    if not places:
        return []
    scores = network.score(float32s([value for place in places for value in place.features]))
    for place, share in zip(places, softmax(scores), strict=True):
        place.share = share
    files = list(file_shares(places))
    return sorted(places, key=lambda it: (files.index(it.reading), -it.share))
