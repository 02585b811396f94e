"""Fits a `Matrix` by multinomial logistic regression over sparse features, with NumPy alone."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from qc import kernels
from qc._ext import backends
from qc.base.errors import InputError
from qc.kernels.models.matrix import Bag, Matrix, feature_keys

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

_REMEMBERED_STEPS = 5
_MAX_HALVINGS = 20
_SUFFICIENT_DECREASE = 1e-4


@dataclass(frozen=True)
class Examples:
    """Holds the examples of a fit as sparse rows.

    Each example has the same number of bags, and `scales` is examples × bags.

    The bags lie one after another: bag `i` owns `keys[offsets[i]:offsets[i + 1]]`.
    """

    keys: NDArray[np.uint32]
    offsets: Integers
    scales: Floats

    @classmethod
    def of(cls, examples: Iterable[Iterable[str]]) -> Examples:
        return cls.of_bags([(feature_keys(features), 1.0)] for features in examples)

    @classmethod
    def of_bags(cls, examples: Iterable[Sequence[Bag]]) -> Examples:
        keys, offsets, scales = array("I"), [0], []
        for bags in examples:
            scales.append([scale for _, scale in bags])
            for bag_keys, _ in bags:
                keys.extend(bag_keys)
                offsets.append(len(keys))
        table = np.array(scales, np.float32) if scales else np.zeros((0, 1), np.float32)
        return cls(np.array(keys, np.uint32), np.array(offsets, np.intp), table)

    def __len__(self) -> int:
        return len(self.scales)

    def select(self, chosen: NDArray[np.bool_]) -> Examples:
        lengths, bags = np.diff(self.offsets), np.repeat(chosen, self.scales.shape[1])
        keys = self.keys[np.repeat(bags, lengths)]
        return Examples(keys, _offsets(lengths[bags]), self.scales[chosen])

    def combine(self, bag_sums: Floats) -> Floats:
        """Turns one row for each bag into one for each example."""
        sums = bag_sums.reshape(*self.scales.shape, bag_sums.shape[1])
        combined: Floats = np.einsum("eb,ebc->ec", self.scales, sums)
        return combined

    def _bag_sums(self, matrix: Matrix) -> Floats:
        return kernels.get().score_batch(np.asarray(matrix.weights), *self.rows_in(matrix.keys))

    def scores(self, matrix: Matrix) -> Floats:
        """Computes `Matrix.bag_scores` of every example, in one call of the kernels."""
        return self.combine(self._bag_sums(matrix))

    def ranking(self, matrix: Matrix, k: int) -> tuple[NDArray[np.int32], Floats]:
        """Gives each example's best `k` columns, and their `scores`."""
        # An example is the sum of its scaled bags, so those are the rows that the kernel adds.
        rows = self._bag_sums(matrix) * self.scales.reshape(-1, 1)
        offsets = np.arange(len(self) + 1, dtype=np.int32) * np.int32(self.scales.shape[1])
        return kernels.get().rank(rows, np.arange(len(rows), dtype=np.int32), offsets, k)

    def rows_in(self, known: ArrayLike) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """Gives the kernels' `(terms, offsets)`: positions among the sorted keys that are known."""
        known = np.asarray(known)
        rows = np.searchsorted(known, self.keys)
        found = np.append(known.astype(np.int64), -1)[rows] == self.keys
        return rows[found].astype(np.int32), _offsets(found)[self.offsets].astype(np.int32)


def _offsets(lengths: ArrayLike) -> Integers:
    return np.concatenate(([0], np.cumsum(lengths))).astype(np.intp)


def _row_sums(
    members: NDArray[np.integer], lengths: Integers, width: int
) -> Callable[[Floats], Floats]:
    """Makes a function that multiplies this sparse 0/1 matrix, `width` wide, by a dense one."""
    starts = _offsets(lengths)
    if backends.chosen() != "python":
        terms, offsets = members.astype(np.int32), starts.astype(np.int32)
        return lambda dense: kernels.get().score_batch(dense, terms, offsets)

    # The Python twin would take a minute over a fit. NumPy adds in the same order, and sums rows
    # of similar length, padded to one block, several times faster than ragged ones.
    padded, sizes = np.append(members, width).astype(np.intp), np.ceil(2 * np.log2(lengths + 1))
    blocks = []
    for size in set(sizes.tolist()):
        rows = np.flatnonzero(sizes == size)
        steps = np.arange(lengths[rows].max())[:, None]
        blocks.append((rows, padded[np.where(steps < lengths[rows], starts[rows] + steps, -1)]))

    def multiply(dense: Floats) -> Floats:
        dense = np.vstack((dense, np.zeros((1, dense.shape[1]), np.float32)))
        sums = np.empty((len(lengths), dense.shape[1]), np.float32)
        for rows, places in blocks:
            sums[rows] = dense.take(places, axis=0).sum(axis=0)
        return sums

    return multiply


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=1, keepdims=True)
    logs: Floats = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    return logs


def _minimise(
    objective: Callable[[Floats], tuple[float, Floats]], point: Floats, scale: Floats, steps: int
) -> Floats:
    """Minimises a loss by L-BFGS with backtracking.

    `scale` guesses the diagonal of the inverse Hessian.
    """
    loss, gradient = objective(point)
    memory: deque[tuple[Floats, Floats, float]] = deque(maxlen=_REMEMBERED_STEPS)
    stride = 1.0
    for _ in range(steps):
        direction, shares = -gradient, []
        for moved, turned, curvature in reversed(memory):
            shares.append(float(np.vdot(moved, direction)) / curvature)
            direction -= shares[-1] * turned
        direction *= stride * scale
        for moved, turned, curvature in memory:
            direction += (shares.pop() - float(np.vdot(turned, direction)) / curvature) * moved
        for _ in range(_MAX_HALVINGS):
            new_loss, new_gradient = objective(point + direction)
            if new_loss < loss + _SUFFICIENT_DECREASE * float(np.vdot(gradient, direction)):
                break
            direction /= 2
        else:
            break
        turned = new_gradient - gradient
        if (curvature := float(np.vdot(direction, turned))) > 0:
            memory.append((direction, turned, curvature))
            stride = curvature / float(np.vdot(turned, turned * scale))
        point, loss, gradient = point + direction, new_loss, new_gradient
    return point


def _weights_at(matrix: Matrix | None, keys: NDArray[np.uint32], columns: int) -> Floats:
    weights = np.zeros((len(keys), columns), np.float32)
    if matrix is not None:
        _, here, there = np.intersect1d(keys, matrix.keys, assume_unique=True, return_indices=True)
        weights[here] = np.asarray(matrix.weights)[there]
    return weights


def fit_matrix(
    examples: Examples,
    labels: ArrayLike,
    columns: Sequence[str],
    *,
    penalty: float | Floats = 1.0,
    noise: float = 0.0,
    min_count: int = 2,
    steps: int = 40,
    importance: ArrayLike | None = None,
    prior: Matrix | None = None,
    start: Matrix | None = None,
    vocabulary: NDArray[np.uint32] | None = None,
) -> Matrix:
    """Minimises the log loss plus `penalty / 2 × |weights − prior|²`.

    `labels` holds a column number for each example, or a row of shares. A feature needs
    `min_count` examples, unless the prior has it. There is no intercept: give every example one
    common feature. `importance` weighs the examples, and `start` is a fit to carry on from.
    With a `vocabulary`, no other key is learned. `penalty` may differ by column. `noise` is the
    share of labels that are put down to chance, so that the fit does not bend to explain them.
    """
    given = np.asarray(labels)
    targets = np.eye(len(columns))[given.astype(np.intp)] if given.ndim == 1 else given
    mass = np.ones(len(examples)) if importance is None else np.asarray(importance)
    targets, mass = (targets * mass[:, None]).astype(np.float32), mass[:, None].astype(np.float32)

    keys, counts = np.unique(examples.keys, return_counts=True)
    prior_keys = np.asarray(prior.keys if prior else (), np.uint32)
    keys = keys[(counts >= min_count) | np.isin(keys, prior_keys, assume_unique=True)]
    if vocabulary is not None:
        keys = keys[np.isin(keys, vocabulary)]
    if not len(keys):
        raise InputError(f"no feature occurs in {min_count} examples; give more examples")
    rows, offsets = examples.rows_in(keys)
    lengths, counts = np.diff(offsets).astype(np.intp), np.bincount(rows, minlength=len(keys))
    owners = np.repeat(np.arange(len(lengths)), lengths)
    by_bag = _row_sums(rows, lengths, len(keys))
    # Narrow integers are sorted by radix, several times faster.
    order = np.argsort(rows.astype(np.min_scalar_type(len(keys))), kind="stable")
    by_row = _row_sums(owners[order], counts, len(lengths))
    centre = _weights_at(prior, keys, len(columns))

    def by_feature(values: Floats, scales: Floats) -> Floats:
        return by_row((scales[:, :, None] * values[:, None, :]).reshape(len(lengths), -1))

    shares = ((targets.sum(axis=0) + 1) / (mass.sum() + len(columns))).astype(np.float32)
    by_chance = noise * shares + np.finfo(np.float32).tiny

    def objective(weights: Floats) -> tuple[float, Floats]:
        modelled = np.exp(log_softmax(examples.combine(by_bag(weights))))
        chances = (1 - noise) * modelled + by_chance
        explained = targets * (1 - noise * shares / chances)
        errors = modelled * explained.sum(axis=1, keepdims=True) - explained
        pull = penalty * (drift := weights - centre)
        loss = float(np.vdot(pull, drift)) / 2 - float(np.vdot(targets, np.log(chances)))
        return loss, by_feature(errors, examples.scales) + pull

    scale = 1 / (penalty + by_feature(mass, examples.scales**2) * shares)
    first = _weights_at(start, keys, len(columns)) if start else centre
    fitted = _minimise(objective, first, scale.astype(np.float32), steps)

    all_keys = np.concatenate((keys, prior_keys[~np.isin(prior_keys, keys, assume_unique=True)]))
    all_keys.sort()
    weights = _weights_at(prior, all_keys, len(columns))
    weights[np.searchsorted(all_keys, keys)] = fitted
    return Matrix(columns, all_keys.tobytes(), weights.tobytes())
