"""Sparse vector arithmetic, with which past sessions vote for files. Ids are u32, values f64."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from math import prod, sqrt

from qc.base.errors import DamagedCacheError

# The id of a key that is not there. It lies beyond every table, so it adds and takes nothing.
ABSENT = 0xFFFFFFFF

Ids = Sequence[int]
Vector = Sequence[float]


def spread(offsets: Ids, members: Ids, rows: Ids | None, weights: Vector, width: int) -> Vector:
    """Multiplies a sparse vector by a 0/1 matrix, whose rows are stored as in CSR.

    Each of `rows` adds its weight to the columns that it lists. None stands for all rows in order.
    """
    sums = array("d", [0]) * width
    for row, weight in zip(range(len(weights)) if rows is None else rows, weights, strict=True):
        if weight and row + 1 < len(offsets):
            start, end = offsets[row], offsets[row + 1]
            if not start <= end <= len(members) or any(m >= width for m in members[start:end]):
                raise DamagedCacheError("a list of ids is damaged")
            for member in members[start:end]:
                sums[member] += weight
    return sums


def product(*vectors: Vector) -> Vector:
    return array("d", map(prod, zip(*vectors, strict=True)))


def best(values: Vector, wanted: int) -> Ids:
    """Picks the ids of the largest positive values, ties to the lower id."""
    positive = [n for n, value in enumerate(values) if value > 0]
    return array("I", sorted(positive, key=lambda n: -values[n])[:wanted])


def locate(sorted_keys: Ids, keys: Ids) -> Ids:
    """Finds where each key is, or `ABSENT`."""
    places = ((bisect_left(sorted_keys, key), key) for key in keys)
    size = len(sorted_keys)
    return array("I", [n if n < size and sorted_keys[n] == key else ABSENT for n, key in places])


def jaccard(overlaps: Vector, sizes: Vector, size: float) -> Vector:
    """Computes the similarity of a set of `size` to sets of `sizes`, given their overlaps."""
    pairs = ((shared, other + size - shared) for shared, other in zip(overlaps, sizes, strict=True))
    return array("d", [shared / union if union > 0 else 0 for shared, union in pairs])


def roots(values: Vector, ids: Ids, whole: float) -> Vector:
    """Makes a float32 feature from 0 to 1: the square root of each id's share of `whole`.

    A `whole` of 0 stands for the largest value.
    """
    whole = whole or max((value for value in values if value > 0), default=1)
    shares = (values[n] / whole if n < len(values) else 0 for n in ids)
    return array("f", [sqrt(min(share, 1)) if share > 0 else 0 for share in shares])
