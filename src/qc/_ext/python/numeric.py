"""Defines the numeric kernels in plain Python. Other back ends must match it bit for bit."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import frexp, inf, ldexp, nan
from mmap import mmap
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Bytes: TypeAlias = bytes | bytearray | memoryview | mmap
    Ints: TypeAlias = NDArray[np.int32]
    Floats: TypeAlias = NDArray[np.float32]
    Doubles: TypeAlias = NDArray[np.float64]

PRECISION_OF_LINES = 3
NO_CANDIDATES = 4.0

# Each platform's log and exp round in their own way, so the distance has its own: series of
# plain additions and multiplications, good to 12 digits.
LN_2 = 0.6931471805599453
SQRT_HALF = 0.7071067811865476
EXP_TERMS = 14
# Sums over candidates run in interleaved lanes, as they do in a vector register.
SUM_LANES = 4


def instruction_set() -> str:
    return "interpreted"


def _float32_zeros(count: int) -> memoryview[float]:
    """Makes a buffer that rounds whatever is stored in it to float32."""
    return memoryview(bytearray(4 * count)).cast("f")


def score_one(weights: memoryview[float], columns: int, terms: Sequence[int]) -> list[float]:
    sums = _float32_zeros(columns)
    for term in map(int, terms):
        for column, weight in enumerate(weights[term * columns : (term + 1) * columns]):
            sums[column] += weight
    return list(sums)


def top_k(scores: Sequence[float], k: int) -> list[int] | None:
    values = [float(score) for score in scores]
    if any(value != value for value in values):
        return None
    return sorted(range(len(values)), key=values.__getitem__, reverse=True)[:k]


def series_log(x: float) -> float:
    """Computes a logarithm that is finite at 0, so that a share of 0 adds nothing."""
    mantissa, exponent = frexp(x)
    if mantissa < SQRT_HALF:
        mantissa, exponent = mantissa * 2, exponent - 1
    z = (mantissa - 1) / (mantissa + 1)
    zz = z * z
    tail = 2 / 7 + zz * (2 / 9 + zz * (2 / 11 + zz * (2 / 13)))
    return exponent * LN_2 + z * (2 + zz * (2 / 3 + zz * (2 / 5 + zz * tail)))


def series_exp(x: float) -> float:
    """Computes the exponential of an x <= 0."""
    halvings = int(0.5 - x / LN_2)
    rest = x + halvings * LN_2
    term = total = 1.0
    for n in range(1, EXP_TERMS):
        term *= rest * (1 / n)
        total += term
    return ldexp(total, -halvings)


def _sum_in_lanes(values: list[float]) -> float:
    lanes = [0.0] * SUM_LANES
    for i, value in enumerate(values):
        lanes[i % SUM_LANES] += value
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


def distance(precision: int, scores: Sequence[float]) -> float:
    """Computes the distance of a search state from a single, precise answer.

    With shares x = score / highest and their sum m, 1 / perplexity = exp(Σ x log x / m) / m.
    """
    rounded = _float32_zeros(len(scores))
    for i, score in enumerate(scores):
        rounded[i] = score
    if not all(0 <= score < inf for score in rounded):
        return nan
    highest = max(rounded, default=0)
    if not highest:
        return NO_CANDIDATES
    shares = [score / highest for score in rounded]
    mass = _sum_in_lanes(shares)
    mean_log = _sum_in_lanes([share * series_log(share) for share in shares]) / mass
    return (PRECISION_OF_LINES - precision) + (1 - series_exp(mean_log) / mass)


def scan(haystack: Bytes, needle: bytes, start: int) -> int:
    found = bytes(haystack[start:]).lower().find(bytes(needle).lower())
    return found if found < 0 else start + found


def _spans(offsets: Ints) -> Iterator[slice]:
    return map(slice, offsets[:-1].tolist(), offsets[1:].tolist())


def can_score(weights: Floats, columns: int, terms: Ints, offsets: Ints) -> bool:
    """Says whether the weights are finite, the terms are their rows, and the offsets ascend."""
    return bool(
        -inf < weights.min(initial=0) <= weights.max(initial=0) < inf
        and terms.min(initial=0) >= 0
        and terms.max(initial=-1) < len(weights) // columns
        and (offsets[:-1] <= offsets[1:]).all()
    )


def score_batch(weights: Floats, columns: int, terms: Ints, offsets: Ints, sums: Floats) -> bool:
    if not can_score(weights, columns, terms, offsets):
        return False
    cells, ids = weights.data.cast("B").cast("f"), terms.tolist()
    for row, span in enumerate(_spans(offsets)):
        sums[row * columns : (row + 1) * columns] = score_one(cells, columns, ids[span])
    return True


def top_k_batch(scores: Floats, columns: int, k: int, ids: Ints, best: Floats) -> None:
    for row, cells in enumerate(scores.reshape(-1, columns).tolist()):
        order = top_k(cells, k) or []
        ids[row * k : (row + 1) * k] = order
        best[row * k : (row + 1) * k] = [cells[i] for i in order]


def rank(
    weights: Floats, columns: int, terms: Ints, offsets: Ints, k: int, ids: Ints, best: Floats
) -> bool:
    import numpy as np

    sums = np.empty((len(offsets) - 1) * columns, np.float32)
    if accepted := score_batch(weights, columns, terms, offsets, sums):
        top_k_batch(sums, columns, k, ids, best)
    return accepted


def distance_batch(precisions: Ints, scores: Floats, offsets: Ints, distances: Doubles) -> None:
    values = scores.tolist()
    for row, span in enumerate(_spans(offsets)):
        distances[row] = distance(int(precisions[row]), values[span])
