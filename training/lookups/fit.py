"""Fits the rankers, then the confidence on what they make of repositories they have not seen."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np

from qc.answers.lookups.confidence import (
    CONFIDENCE_FEATURES,
    WITHIN_FEATURES,
    confidence_features,
    within_features,
)
from qc.answers.lookups.files import FEATURES, rank_files
from qc.answers.lookups.lines import Reading, read_files
from qc.answers.lookups.model import LookupModel
from qc.answers.lookups.paths import NAME_FEATURES
from qc.answers.lookups.pinpoint import (
    FEWEST_READ,
    Pinpointed,
    choose,
    is_description,
    worth_reading,
)
from qc.answers.lookups.symbols import SYMBOL_FEATURES, describe_places
from qc.answers.relations.sources import Sources
from qc.answers.retrieve.phrases import Phrase
from qc.base.formats.segment import BLOCK_FEATURES
from qc.kernels.models.network import Network
from training.listwise import Floats, Options, Query, fit_classifier, fit_ranker
from training.lookups.examples import MIXED, OWN, Example

Chosen = Sequence[tuple[Example, Pinpointed]]

FOLDS = 4
_MOST_FILES = 10
# Labelled answers seldom lie beside a copy of themselves, so a fit cannot learn how far behind
# the original a copy stands. These are taken off its score.
_HANDICAPS = {"declaration": 2.0, "vendored": 2.0, "is_data": 1.0, "satellite": 1.25}
_SIGNS = {
    **dict.fromkeys((*_HANDICAPS, "sidelined", "shadowed"), -1),
    **dict.fromkeys((*NAME_FEATURES, "package_share", "language_share", "is_source"), 1),
}
_FILES = Options(hidden=12, seeds=(0, 1, 2), epochs=12, decay=0.8, dropout=0.2, signs=_SIGNS)
_BLOCKS = Options(hidden=6, seeds=(0, 1), epochs=15, decay=0.2)
_SYMBOLS = Options(hidden=8, seeds=(0, 1), epochs=12, decay=0.5, dropout=0.2)
_CONFIDENCE = Options(hidden=8, seeds=(0, 1, 2), epochs=15, batch=64, decay=1.0, dropout=0.1)
# Only some of the sets ask for things that are not there, so those rows stand in for the rest.
_ABSENT_WEIGHT = 1.4
# These sets often label one of several right places in a file.
_LINE_WEIGHTS = {OWN: 0.3, MIXED: 0.5}


def deal(corpora: Iterable[str], folds: int) -> list[set[str]]:
    names = sorted(set(corpora))
    return [set(names[fold::folds]) for fold in range(min(folds, len(names)))]


def _mask(features: Sequence[str], without: Collection[str]) -> Floats:
    """A feature that is always zero gets no weight."""
    return np.array([name not in without for name in features], np.float32)


def fit_files(examples: Iterable[Example], without: Collection[str] = ()) -> Network:
    mask = _mask(FEATURES, without)
    queries = [
        Query(e.rows * mask, np.array([*map(e.is_right, e.evidence.files)]), e.weight)
        for e in examples
        if e.found.source != "find"
    ]
    network = fit_ranker(FEATURES, queries, _FILES, any_of=0.6, noise=0.03)
    weights = np.array(network.weights, np.float32).reshape(-1, network.units)
    weights[:-2, 0] -= mask * [_HANDICAPS.get(name, 0) for name in FEATURES]
    return Network(FEATURES, weights.tobytes())


def fit_blocks(examples: Iterable[Example]) -> Network:
    queries = []
    for example in examples:
        for file in example.evidence.files:
            if spans := example.lookup.spans(example.index.path(file)):
                ((places, rows),) = example.index.searcher.blocks(example.query.request, [file])
                inside = [any(a <= n <= b for a, b in spans for n in place) for place in places]
                table = np.frombuffer(rows, np.float32).reshape(-1, len(BLOCK_FEATURES))
                queries.append(Query(table, np.array(inside, bool)))
    return fit_ranker(BLOCK_FEATURES, queries, _BLOCKS)


def _unseen(
    examples: Sequence[Example], fit: Callable[[list[Example]], Network]
) -> dict[str, Network]:
    """For each repository, fits a network without it."""
    networks = dict[str, Network]()
    for fold in deal((example.lookup.corpus for example in examples), FOLDS):
        networks |= dict.fromkeys(fold, fit([e for e in examples if e.lookup.corpus not in fold]))
    return networks


def _read(example: Example, files: Network, blocks: Network) -> list[Reading]:
    index, query, source = example.index, example.query, example.found.source
    best = worth_reading(rank_files(example.evidence, files, _MOST_FILES, source), source)
    best = best if is_description(query, source) else best[:FEWEST_READ]
    return read_files(Sources(index), Phrase(index, query.arguments), query, best, blocks)


def _symbol_query(example: Example, readings: list[Reading], without: Collection[str]) -> Query:
    places = describe_places(example.query, readings)
    rows = np.array([place.features for place in places], np.float32)
    right = [example.is_on_its_lines(it.reading.file.path, it.line) for it in places]
    return Query(rows * _mask(SYMBOL_FEATURES, without), np.array(right), example.weight)


def fit_confidence(chosen: Chosen, without: Collection[str] = ()) -> Network:
    rows = [
        confidence_features(e.query, e.found.source, e.found.total, it.readings, it.places)
        for e, it in chosen
    ]
    labels = [example.is_right(it.readings[0].candidate.file) for example, it in chosen]
    table = np.array(rows) * _mask(CONFIDENCE_FEATURES, without)
    weights = [e.weight * (1 if e.lookup.expected else _ABSENT_WEIGHT) for e, _ in chosen]
    return fit_classifier(CONFIDENCE_FEATURES, table, labels, _CONFIDENCE, weights=weights)


def fit_within(chosen: Chosen, without: Collection[str], *, best_only: bool) -> Network:
    """Fits the chance that the first place is right, on the answers whose file is."""
    rows, labels, weights = [], [], []
    for example, (readings, _, _, places) in chosen:
        path = readings[0].file.path
        if places and (example.lookup.spans(path) if best_only else example.lookup.accepts(path)):
            rows.append(within_features(example.query, places))
            labels.append(example.is_on_its_lines(path, places[0].line, best_only=best_only))
            weights.append(example.weight * _LINE_WEIGHTS.get(example.labelled_set, 1))
    table = np.array(rows) * _mask(WITHIN_FEATURES, without)
    return fit_classifier(WITHIN_FEATURES, table, labels, _CONFIDENCE, weights=weights)


def fit_model(examples: Sequence[Example], without: Collection[str] = ()) -> LookupModel:
    """Fits each stage on what those before it make of repositories that they have not seen."""
    blocks, files = fit_blocks(examples), _unseen(examples, lambda rest: fit_files(rest, without))
    read = {e: _read(e, files[e.lookup.corpus], blocks) for e in examples}
    queries = {
        e: _symbol_query(e, read[e], without)
        for e in examples
        if is_description(e.query, e.found.source)
    }

    def fit_symbols(some: Sequence[Example]) -> Network:
        described = [queries[e] for e in some if e in queries]
        return fit_ranker(SYMBOL_FEATURES, described, _SYMBOLS, noise=0.02)

    symbols = _unseen(examples, fit_symbols)
    chosen = [
        (e, choose(e.query, e.found.source, read[e], symbols[e.lookup.corpus])) for e in examples
    ]
    return LookupModel(
        fit_files(examples, without),
        blocks,
        fit_symbols(examples),
        fit_confidence(chosen, without),
        fit_within(chosen, without, best_only=False),
        fit_within(chosen, without, best_only=True),
    )
