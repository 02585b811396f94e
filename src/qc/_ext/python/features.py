"""Hashes a linear model's features to keys, and adds up the weights of those that it knows."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from zlib import crc32

from qc._ext.python.numeric import score_one


def _encoded(feature: str | bytes) -> bytes:
    return feature.encode("utf-8", "replace") if isinstance(feature, str) else feature


def keys(features: Iterable[str | bytes], prefix: bytes = b"") -> list[int]:
    """Gives the distinct CRC-32s of the features `prefix + feature`, in ascending order."""
    return sorted({crc32(prefix + _encoded(feature)) for feature in features})


def bag_scores(
    known: Sequence[int],
    weights: memoryview[float],
    columns: int,
    bags: Iterable[tuple[Sequence[int], float]],
) -> list[float]:
    """Adds up each bag's rows as float32, and then the scaled bags as float64.

    `known` ascends, and the flat `weights` have a row for each of its keys.
    """
    totals = [0.0] * columns
    for wanted, scale in bags:
        places = ((bisect_left(known, key), key) for key in wanted)
        rows = [at for at, key in places if at < len(known) and known[at] == key]
        sums = score_one(weights, columns, rows)
        totals = [total + scale * more for total, more in zip(totals, sums, strict=True)]
    return totals
