"""Fits `Network`s: rankers by a listwise loss, classifiers by a logistic one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qc.kernels.models.network import Network

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]
# Given a batch's scores, its rows' numbers, each group's first position and the groups' numbers.
_Gradient = Callable[[Floats, Indices, Indices, Indices], Floats]

_FIRST_MOMENT, _SECOND_MOMENT = 0.9, 0.99


@dataclass(frozen=True)
class Options:
    """Sets how a network is fitted.

    `hidden` units are fitted for each of `seeds`, and the fits are averaged into one network.

    `batch` counts queries for a ranker and rows for a classifier. `signs` maps a feature to +1 or
    -1, and the score can then only rise, or only fall, with it. With `hidden=0` the fit is linear.
    """

    hidden: int = 16
    seeds: Sequence[int] = (0, 1)
    epochs: int = 20
    batch: int = 32
    rate: float = 0.01
    decay: float = 0.05
    dropout: float = 0.0
    signs: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Query:
    """Holds candidates × features, which of them are right, and how much the query counts."""

    rows: Floats
    positives: NDArray[np.bool_]
    weight: float = 1.0


def fit_ranker(
    features: Sequence[str],
    queries: Sequence[Query],
    options: Options | None = None,
    *,
    any_of: float = 1.0,
    noise: float = 0.0,
) -> Network:
    """Fits a ranker by a softmax over each query's candidates.

    Queries without a positive teach nothing.

    With `any_of=1` one positive on top is enough; with 0 all of them are wanted there. Values in
    between mix the two losses. A query whose positives get a share far below `noise` is taken to be
    beyond the features' reach, and counts for little.
    """
    queries = [query for query in queries if query.positives.any()]
    if not queries:
        raise ValueError("no query has a right candidate")
    right = np.concatenate([query.positives for query in queries]).astype(np.float32)
    sizes = np.array([len(query.rows) for query in queries])
    weights = _mean_one([query.weight for query in queries])

    def gradient(scores: Floats, rows: Indices, starts: Indices, groups: Indices) -> Floats:
        def shares(values: Floats) -> Floats:
            totals: Floats = np.repeat(np.add.reduceat(values, starts), sizes[groups])
            return values / totals

        peaks = np.repeat(np.maximum.reduceat(scores, starts), sizes[groups])
        odds = np.exp(np.maximum(scores - peaks, -60))
        wanted = any_of * shares(odds * right[rows]) + (1 - any_of) * shares(right[rows])
        result: Floats = (shares(odds) - wanted) * np.repeat(weights[groups], sizes[groups])
        if noise:
            found = np.add.reduceat(shares(odds) * right[rows], starts)
            result *= np.repeat(found / (found + noise), sizes[groups])
        return result

    table = np.concatenate([query.rows for query in queries], dtype=np.float32)
    return _fit(features, table, sizes, gradient, options or Options(), 0.0)


def fit_classifier(
    features: Sequence[str],
    rows: ArrayLike,
    labels: ArrayLike,
    options: Options | None = None,
    *,
    weights: ArrayLike | None = None,
) -> Network:
    """Fits by a logistic loss. `sigmoid` turns a score into a probability."""
    truth = np.asarray(labels, np.float32)
    counts = _mean_one(np.ones(len(truth)) if weights is None else weights)

    def gradient(scores: Floats, numbers: Indices, _starts: Indices, _groups: Indices) -> Floats:
        stated = 0.5 + 0.5 * np.tanh(scores / 2)
        return np.asarray((stated - truth[numbers]) * counts[numbers], np.float32)

    base = (float(truth @ counts) + 0.5) / (len(truth) + 1)
    table, sizes = np.array(rows, np.float32), np.ones(len(truth), np.intp)
    return _fit(features, table, sizes, gradient, options or Options(), np.log(base / (1 - base)))


def scores_of(network: Network, rows: ArrayLike) -> Floats:
    """Computes `Network.score` for a two-dimensional array."""
    return np.array(network.score(np.ascontiguousarray(rows, np.float32).data), np.float32)


def _mean_one(weights: ArrayLike) -> Floats:
    values = np.asarray(weights, np.float32)
    result: Floats = values / values.mean()
    return result


def _fit(
    features: Sequence[str],
    table: Floats,
    sizes: Indices,
    gradient: _Gradient,
    options: Options,
    offset: float,
) -> Network:
    """Standardises `table` in place, fits once a seed, and lays the fits side by side."""
    if table.shape != (sizes.sum(), len(features)) or not np.isfinite(table).all():
        raise ValueError(f"expected {sizes.sum()} rows of {len(features)} finite numbers")
    if unknown := set(options.signs).difference(features):
        raise ValueError(f"signs name features that do not exist: {sorted(unknown)}")
    mean = table.mean(axis=0, dtype=np.float64).astype(np.float32)
    table -= mean
    spread = np.sqrt(np.einsum("ij,ij->j", table, table) / len(table))
    # A rare flag would otherwise be blown up until it swamped its row.
    spread = np.maximum(spread, np.maximum(table.max(axis=0), -table.min(axis=0)) / 8)
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
    table *= scale

    signs = np.array([options.signs.get(name, 0) for name in features], np.float32)
    fits = [_descend(table, sizes, gradient, options, signs, offset, s) for s in options.seeds]
    linear = np.mean([fit[:, :1] for fit in fits], axis=0)
    merged = np.hstack([linear, *(fit[:, 1:] for fit in fits)])
    merged[-1, 1:] /= len(fits)
    merged[:-2] *= scale[:, None]
    merged[-2] -= mean @ merged[:-2]
    return Network(features, merged.astype(np.float32).tobytes())


def _descend(
    table: Floats,
    sizes: Indices,
    gradient: _Gradient,
    options: Options,
    signs: Floats,
    offset: float,
    seed: int,
) -> Floats:
    """Runs AdamW with a rate that falls linearly to zero, on weights in the kernel's layout."""
    random = np.random.default_rng(seed)
    width, units = table.shape[1], options.hidden + 1
    weights = np.zeros((width + 2, units), np.float32)
    incoming, biases, output = weights[:-2], weights[-2], weights[-1]
    incoming[:, 1:] = random.normal(0, 0.5 / np.sqrt(width), (width, options.hidden))
    # Each unit keeps the side that it starts on, which makes `signs` a matter of clipping.
    sides = np.where(np.arange(units) % 2, -1, 1).astype(np.float32)
    output[:] = 0.2 * sides
    output[0], biases[0] = 1, offset
    allowed = signs[:, None] * sides

    firsts = np.cumsum(sizes) - sizes
    first_moment, second_moment, slope = (np.zeros_like(weights) for _ in range(3))
    step, steps = 0, options.epochs * -(-len(sizes) // options.batch)
    for _ in range(options.epochs):
        order = random.permutation(len(sizes))
        for begin in range(0, len(order), options.batch):
            groups = order[begin : begin + options.batch]
            ends = np.cumsum(sizes[groups])
            starts = ends - sizes[groups]
            numbers = np.arange(ends[-1]) + np.repeat(firsts[groups] - starts, sizes[groups])
            inputs = table[numbers]

            sums = inputs @ incoming + biases
            gates = (sums > 0).astype(np.float32)
            if options.dropout:
                gates *= (random.random(units) >= options.dropout) / np.float32(1 - options.dropout)
            gates[:, 0] = 1
            active = sums * gates
            errors = gradient(active @ output, numbers, starts, groups) / len(groups)
            back = gates * output * errors[:, None]
            slope[:-2], slope[-2], slope[-1] = inputs.T @ back, back.sum(axis=0), errors @ active

            rate = options.rate * (1 - step / steps)
            step += 1
            first_moment += (1 - _FIRST_MOMENT) * (slope - first_moment)
            second_moment += (1 - _SECOND_MOMENT) * (slope * slope - second_moment)
            size = np.sqrt(second_moment / (1 - _SECOND_MOMENT**step)) + 1e-6
            weights -= rate / (1 - _FIRST_MOMENT**step) * first_moment / size
            incoming *= 1 - rate * options.decay
            output *= 1 - rate * options.decay
            output[0] = 1
            if options.signs:
                incoming[incoming * allowed < 0] = 0
                output[output * sides < 0] = 0
    return weights
