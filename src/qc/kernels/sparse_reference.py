"""The Python twins of `qc._ext.sparse`. Ids are arrays of type I, and vectors of type d."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from math import prod, sqrt

from qc.errors import DamagedCacheError
from qc.kernels.sparse import ABSENT

Ids = Sequence[int]
Vector = Sequence[float]


def spread(
    offsets: Ids, members: Ids, rows: Ids | None, weights: Vector, width: int
) -> array[float]:
    """Adds each row's weight to the members of its list. Without `rows`, every list has one."""
    sums = array("d", [0]) * width
    for row, weight in zip(range(len(weights)) if rows is None else rows, weights, strict=True):
        if weight and row + 1 < len(offsets):
            start, end = offsets[row], offsets[row + 1]
            if not start <= end <= len(members) or any(m >= width for m in members[start:end]):
                raise DamagedCacheError("a list of ids is damaged")
            for member in members[start:end]:
                sums[member] += weight
    return sums


def product(*vectors: Vector) -> array[float]:
    return array("d", map(prod, zip(*vectors, strict=True)))


def best(values: Vector, wanted: int) -> array[int]:
    """The ids of the largest positive values, ties to the lower id."""
    positive = [n for n, value in enumerate(values) if value > 0]
    return array("I", sorted(positive, key=lambda n: -values[n])[:wanted])


def locate(sorted_keys: Ids, keys: Ids) -> array[int]:
    """Where each key is, or `ABSENT`."""
    places = ((bisect_left(sorted_keys, key), key) for key in keys)
    size = len(sorted_keys)
    return array("I", [n if n < size and sorted_keys[n] == key else ABSENT for n, key in places])


def roots(values: Vector, ids: Ids, whole: float) -> array[float]:
    """A feature in float32: the square root of each id's share of `whole`, or else 0."""
    taken = (values[n] if n < len(values) else 0 for n in ids)
    return array("f", [sqrt(value / whole) if value > 0 and whole > 0 else 0 for value in taken])
