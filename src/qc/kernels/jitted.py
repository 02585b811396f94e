"""Compiles the numeric kernels under Numba.

Without `fastmath` it rounds just as the reference does.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numba
import numpy as np

from qc._ext import backends
from qc._ext.python import numeric as reference
from qc._ext.python.numeric import NO_CANDIDATES, PRECISION_OF_LINES, SUM_LANES

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from qc._ext.python.numeric import Doubles, Floats, Ints


Function = TypeVar("Function", bound=Callable[..., Any])

# Past this many places, a full sort beats insertion.
MOST_INSERTED = 64


def _compiled(function: Function) -> Function:
    try:
        return cast("Function", numba.njit(cache=True, nogil=True)(function))
    except RuntimeError:  # No folder is writable, so there is nowhere to cache the code.
        return cast("Function", numba.njit(nogil=True)(function))


scan = backends.load("numeric", "native").scan
_log = _compiled(reference.series_log)
_exp = _compiled(reference.series_exp)


def instruction_set() -> str:
    return "llvm"


@_compiled
def _add_rows(weights: Floats, terms: Ints, sums: Floats) -> None:
    columns = len(sums)
    for column in range(columns):
        sums[column] = 0
    for term in terms:
        row = weights[term * columns : (term + 1) * columns]
        for column in range(columns):
            sums[column] += row[column]


@_compiled
def _select(scores: NDArray[np.floating], ids: Ints) -> None:
    """Fills `ids` with the best, each moving up past the scores that it strictly beats."""
    k = len(ids)
    for candidate in range(len(scores) if k else 0):
        score = scores[candidate]
        if candidate >= k and score <= scores[ids[k - 1]]:
            continue
        place = min(candidate, k - 1)
        while place and score > scores[ids[place - 1]]:
            ids[place] = ids[place - 1]
            place -= 1
        ids[place] = candidate


@_compiled
def _distance(precision: int, scores: Floats, lanes: Doubles) -> float:
    highest = 0.0
    for score in scores:
        if not 0 <= score < np.inf:
            return np.nan
        highest = max(highest, score)
    if not highest:
        return NO_CANDIDATES
    lanes[:] = 0
    for i, score in enumerate(scores):
        share = score / highest
        lanes[0, i % SUM_LANES] += share
        lanes[1, i % SUM_LANES] += share * _log(share)
    mass: float = (lanes[0, 0] + lanes[0, 1]) + (lanes[0, 2] + lanes[0, 3])
    mean_log = ((lanes[1, 0] + lanes[1, 1]) + (lanes[1, 2] + lanes[1, 3])) / mass
    return (PRECISION_OF_LINES - precision) + (1 - _exp(mean_log) / mass)


def score_one(weights: memoryview[float], columns: int, terms: Sequence[int]) -> list[float]:
    sums = np.empty(columns, np.float32)
    _add_rows(np.asarray(weights), np.asarray(terms, np.int32), sums)
    return sums.tolist()


def top_k(scores: Sequence[float], k: int) -> list[int] | None:
    values, ids = np.array(scores, np.float64), np.empty(k, np.int32)
    if np.isnan(values).any():
        return None
    if k > MOST_INSERTED:
        ids[:] = np.argsort(-values, kind="stable")[:k]
    else:
        _select(values, ids)
    return ids.tolist()


def distance(precision: int, scores: Sequence[float]) -> float:
    with np.errstate(over="ignore"):
        return _distance(precision, np.array(scores, np.float32), np.empty((2, SUM_LANES)))


@_compiled
def _score(weights: Floats, columns: int, terms: Ints, offsets: Ints, sums: Floats) -> None:
    for row in range(len(offsets) - 1):
        own_terms = terms[offsets[row] : offsets[row + 1]]
        _add_rows(weights, own_terms, sums[row * columns : (row + 1) * columns])


def score_batch(weights: Floats, columns: int, terms: Ints, offsets: Ints, sums: Floats) -> bool:
    if accepted := reference.can_score(weights, columns, terms, offsets):
        _score(weights, columns, terms, offsets, sums)
    return accepted


@_compiled
def top_k_batch(scores: Floats, columns: int, k: int, ids: Ints, best: Floats) -> None:
    for row in range(len(scores) // columns):
        _select(scores[row * columns : (row + 1) * columns], ids[row * k : (row + 1) * k])
        for place in range(row * k, (row + 1) * k):
            best[place] = scores[row * columns + ids[place]]


def rank(
    weights: Floats, columns: int, terms: Ints, offsets: Ints, k: int, ids: Ints, best: Floats
) -> bool:
    sums = np.empty((len(offsets) - 1) * columns, np.float32)
    if accepted := score_batch(weights, columns, terms, offsets, sums):
        top_k_batch(sums, columns, k, ids, best)
    return accepted


@_compiled
def distance_batch(precisions: Ints, scores: Floats, offsets: Ints, distances: Doubles) -> None:
    lanes = np.empty((2, SUM_LANES))
    for row in range(len(distances)):
        distances[row] = _distance(precisions[row], scores[offsets[row] : offsets[row + 1]], lanes)
