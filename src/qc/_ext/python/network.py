"""Runs the forward pass of a network with one hidden layer.

`weights` is a float32 table with a column for each unit: a row for each feature, then the units'
biases, then their weights in the score. Unit 0 is linear and the others are rectified.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable


def _rounded(values: Iterable[float]) -> array[float]:
    return array("f", values)


def score(weights: memoryview, features: int, rows: memoryview) -> list[float]:
    """Gives one score for each `features` floats of `rows`."""
    units = len(weights) // (features + 2)
    table = [weights[start : start + units].tolist() for start in range(0, len(weights), units)]
    return [_score_row(table, rows[i : i + features]) for i in range(0, len(rows), features)]


def _score_row(table: list[list[int]], row: memoryview) -> float:
    """Scores a row, rounding every product and sum to float32, as in C."""
    *incoming, biases, output = table
    sums = _rounded(biases)
    for value, weights in zip(row, incoming, strict=True):
        if value:
            products = _rounded([value * weight for weight in weights])
            sums = _rounded([a + b for a, b in zip(sums, products, strict=True)])
    active = [sums[0], *(value if value > 0 else 0.0 for value in sums[1:])]
    terms = _rounded([a * b for a, b in zip(active, output, strict=True)])
    total = terms[0]
    for term in terms[1:]:
        total = _rounded([total + term])[0]
    return total
