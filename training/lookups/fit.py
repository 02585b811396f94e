"""Fits the rankers, then the confidence on what they make of repositories they have not seen."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from qc.answers.lookups.confidence import CONFIDENCE_FEATURES, confidence_features
from qc.answers.lookups.files import FEATURES, rank_files
from qc.answers.lookups.lines import Reading, read_files
from qc.answers.lookups.model import LookupModel
from qc.answers.lookups.paths import NAME_FEATURES
from qc.answers.retrieve.phrases import Phrase
from qc.base.formats.segment import BLOCK_FEATURES
from qc.kernels.models.network import Network
from training.listwise import Floats, Options, Query, fit_classifier, fit_ranker
from training.lookups.examples import Example

Read = Sequence[tuple[Example, list[Reading]]]

FOLDS = 4
# Labelled answers seldom lie beside a copy of themselves, so a fit cannot learn how far behind
# the original a copy stands. These are taken off its score.
_HANDICAPS = {"declaration": 2.0, "vendored": 2.0, "is_data": 1.0, "satellite": 1.25}
_SIGNS = {
    **dict.fromkeys((*_HANDICAPS, "sidelined", "shadowed"), -1),
    **dict.fromkeys((*NAME_FEATURES, "package_share", "language_share", "is_source"), 1),
}
_FILES = Options(hidden=12, seeds=(0, 1, 2), epochs=12, decay=0.8, dropout=0.2, signs=_SIGNS)
_BLOCKS = Options(hidden=6, seeds=(0, 1), epochs=15, decay=0.2)
_CONFIDENCE = Options(hidden=8, seeds=(0, 1, 2), epochs=15, batch=64, decay=1.0, dropout=0.1)
# Only some of the sets ask for things that are not there, so those rows stand in for the rest.
_ABSENT_WEIGHT = 1.4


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


def read_unseen(
    examples: Sequence[Example], blocks: Network, without: Collection[str] = ()
) -> Read:
    """Each example's two likeliest files, by a ranker that was fitted without its repository."""
    read = []
    for fold in deal((example.lookup.corpus for example in examples), FOLDS):
        files = fit_files((e for e in examples if e.lookup.corpus not in fold), without)
        for example in examples:
            if example.lookup.corpus in fold:
                best = rank_files(example.evidence, files, 2, example.found.source)
                phrase = Phrase(example.index, example.query.arguments)
                read.append((example, read_files(phrase, example.query, best, blocks)))
    return read


def fit_confidence(read: Read, without: Collection[str] = ()) -> Network:
    rows = [
        confidence_features(example.query, example.found.source, example.found.total, readings)
        for example, readings in read
    ]
    labels = [example.is_right(readings[0].candidate.file) for example, readings in read]
    table = np.array(rows) * _mask(CONFIDENCE_FEATURES, without)
    weights = [e.weight * (1 if e.lookup.expected else _ABSENT_WEIGHT) for e, _ in read]
    return fit_classifier(CONFIDENCE_FEATURES, table, labels, _CONFIDENCE, weights=weights)


def fit_model(examples: Sequence[Example], without: Collection[str] = ()) -> LookupModel:
    blocks = fit_blocks(examples)
    confidence = fit_confidence(read_unseen(examples, blocks, without), without)
    return LookupModel(fit_files(examples, without), blocks, confidence)
