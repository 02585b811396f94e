"""Checks the NumPy arrays of a batch, and hands them flat to a back end's routines."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn, TypeVar

import numpy as np

from qc.base.errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from qc._ext.python.numeric import Doubles, Floats, Ints
    from qc.kernels.routines import Routines


Item = TypeVar("Item", np.int32, np.float32)


def score(routines: Routines, weights: Floats, terms: Ints, offsets: Ints) -> Floats:
    weights, terms, offsets = _intents(weights, terms, offsets)
    sums = np.empty((len(offsets) - 1, weights.shape[1]), np.float32)
    if not routines.score_batch(weights.ravel(), weights.shape[1], terms, offsets, sums.ravel()):
        _refuse(weights, terms, offsets)
    return sums


def top_k(routines: Routines, scores: Floats, k: int) -> tuple[Ints, Floats]:
    scores = _matrix("scores", scores)
    if np.isnan(scores.max(initial=0)):
        raise InputError("scores must not hold NaN")
    ids, best = _empty_ranking(len(scores), scores.shape[1], k)
    routines.top_k_batch(scores.ravel(), scores.shape[1], int(k), ids.ravel(), best.ravel())
    return ids, best


def rank(
    routines: Routines, weights: Floats, terms: Ints, offsets: Ints, k: int
) -> tuple[Ints, Floats]:
    weights, terms, offsets = _intents(weights, terms, offsets)
    columns = weights.shape[1]
    ids, best = _empty_ranking(len(offsets) - 1, columns, k)
    cells = weights.ravel()
    if not routines.rank(cells, columns, terms, offsets, int(k), ids.ravel(), best.ravel()):
        _refuse(weights, terms, offsets)
    return ids, best


def distance(routines: Routines, precisions: Ints, scores: Floats, offsets: Ints) -> Doubles:
    precisions = _array("precisions", precisions, np.int32, 1)
    scores = _array("scores", scores, np.float32, 1)
    offsets = _offsets(offsets, len(scores), "scores")
    _check_ascending(offsets)
    if len(precisions) != len(offsets) - 1:
        raise InputError(f"{len(offsets) - 1} states need as many precisions: {len(precisions)}")
    if (precision := _outside(precisions, 4)) is not None:
        raise InputError(f"precision must be 0, 1, 2 or 3, not {precision}")
    distances = np.empty(len(precisions), np.float64)
    routines.distance_batch(precisions, scores, offsets, distances)
    if np.isnan(distances).any():
        state = np.isnan(distances).argmax()
        raise InputError(f"the scores of state {state} must be finite, and not negative")
    return distances


def _array(name: str, array: NDArray[Item], dtype: type[Item], ndim: int) -> NDArray[Item]:
    if not isinstance(array, np.ndarray) or array.dtype != dtype:
        found = array.dtype if isinstance(array, np.ndarray) else type(array).__name__
        raise InputError(
            f"{name} must be a NumPy array of {dtype.__name__}, not {found}; "
            f"pass numpy.asarray({name}, numpy.{dtype.__name__})"
        )
    if array.ndim != ndim:
        raise InputError(f"{name} must be {ndim}-dimensional, not of shape {array.shape}")
    return np.require(array, requirements=["C_CONTIGUOUS", "ALIGNED", "ENSUREARRAY"])


def _matrix(name: str, matrix: Floats) -> Floats:
    matrix = _array(name, matrix, np.float32, 2)
    if not matrix.shape[1]:
        raise InputError(f"{name} must have at least one column")
    return matrix


def _outside(ids: Ints, limit: int) -> int | None:
    """Finds the first id that is not in `range(limit)`. Read as unsigned, a negative id is huge."""
    unsigned = ids.view(np.uint32)
    if ids.size and int(unsigned.max()) >= min(limit, 2**31):
        return int(ids[(unsigned >= min(limit, 2**31)).argmax()])
    return None


def _offsets(offsets: Ints, items: int, of: str) -> Ints:
    offsets = _array("offsets", offsets, np.int32, 1)
    if not len(offsets) or offsets[0] != 0 or offsets[-1] != items:
        raise InputError(f"offsets must start at 0 and end at the number of {of}, {items}")
    return offsets


def _check_ascending(offsets: Ints) -> None:
    if (offsets[1:] < offsets[:-1]).any():
        raise InputError("offsets must never decrease")


def _intents(weights: Floats, terms: Ints, offsets: Ints) -> tuple[Floats, Ints, Ints]:
    weights = _matrix("weights", weights)
    terms = _array("terms", terms, np.int32, 1)
    return weights, terms, _offsets(offsets, len(terms), "terms")


def _refuse(weights: Floats, terms: Ints, offsets: Ints) -> NoReturn:
    """Says why a back end would not score a batch."""
    _check_ascending(offsets)
    if (term := _outside(terms, len(weights))) is not None:
        raise InputError(f"term id {term} is out of range for {len(weights)} rows of weights")
    raise InputError("weights must be finite, but hold NaN or infinity")


def _empty_ranking(rows: int, columns: int, k: int) -> tuple[Ints, Floats]:
    if not isinstance(k, int | np.integer) or not 0 <= k <= columns:
        raise InputError(f"k must be a whole number from 0 to the {columns} columns, not {k!r}")
    return np.empty((rows, int(k)), np.int32), np.empty((rows, int(k)), np.float32)
