"""Checks the numeric kernels' arguments, so that every back end refuses them alike."""

from __future__ import annotations

from array import array
from collections.abc import Sequence
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.base.errors import InputError, QcError

if TYPE_CHECKING:
    from qc._ext.python.numeric import Bytes, Doubles, Floats, Ints
    from qc.kernels.routines import Routines


PRECISIONS = range(4)


def _load(name: str) -> Routines:
    if name != "numba":
        routines: Routines = backends.load("numeric", name)
        return routines
    try:
        from qc.kernels import jitted
    except ImportError as error:
        remedy = "install query-compiler with its `numba` extra, or choose native"
        raise QcError(f"the numba back end is unavailable ({error}); {remedy}") from None
    return jitted


def _check_count(name: str, value: int) -> None:
    if not hasattr(value, "__index__") or value < 0:
        raise InputError(f"{name} must be a whole number, 0 or more, not {value!r}")


def _flat_floats(weights: memoryview[float] | array[float] | Floats) -> memoryview[float]:
    try:
        view = memoryview(weights)  # type: ignore[arg-type]
    except TypeError:
        raise InputError(f"weights must be a float32 buffer, not {type(weights)}") from None
    if view.format != "f" or view.ndim != 1 or not view.c_contiguous:
        raise InputError("weights must be a flat, contiguous float32 buffer")
    return view  # type: ignore[return-value]


class Backend:
    """Computes scores, top-k, the convergence distance and a scan, alike on each back end.

    The single forms take lists and plain buffers, and need no NumPy. The batch forms take and
    return NumPy arrays, and copy none that is contiguous, except weights that a large batch
    reads faster once aligned. A batch is in CSR form: row `i` owns the items from
    `offsets[i]` up to `offsets[i + 1]`.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._routines = _load(name)

    def __repr__(self) -> str:
        return f"<{self.name} back end ({self.instruction_set})>"

    @property
    def instruction_set(self) -> str:
        return self._routines.instruction_set()

    def score_one(
        self,
        weights: memoryview[float] | array[float] | Floats,
        columns: int,
        terms: Sequence[int],
    ) -> list[float]:
        """Returns the float32 sum of the rows `terms` of a flat, row-major matrix."""
        cells = _flat_floats(weights)
        _check_count("columns", columns)
        if not columns or len(cells) % columns:
            raise InputError(f"{len(cells)} weights do not make rows of {columns} columns")
        rows = len(cells) // columns
        for term in terms:
            if not hasattr(term, "__index__") or not 0 <= term < rows:
                raise InputError(f"term id {term} is out of range for {rows} rows of weights")
        sums = self._routines.score_one(cells, columns, terms)
        if sum(sums) * 0 != 0:
            raise InputError("the weights of these terms, and their sums, must be finite")
        return sums

    def top_k(self, scores: Sequence[float], k: int) -> list[int]:
        """Picks the ids of the `k` highest scores (all, if fewer), best first.

        Ties go to the lower id.
        """
        _check_count("k", k)
        ids = self._routines.top_k(scores, min(k, len(scores)))
        if ids is None:
            raise InputError("scores must not hold NaN")
        return ids

    def distance(self, precision: int, scores: Sequence[float]) -> float:
        """Measures how far a state is from one verified line: `(3 - precision) + (1 - 1 / count)`.

        Precision is 0 for nothing, 1 for files, 2 for narrowed files and 3 for lines. The count
        is the perplexity of the candidates' scores, taken as float32. Its term stays below 1, so
        precision comes first. With no score above 0 the distance is 4, farther than any state.
        """
        if not hasattr(precision, "__index__") or precision not in PRECISIONS:
            raise InputError(f"precision must be 0, 1, 2 or 3, not {precision!r}")
        distance = self._routines.distance(int(precision), scores)
        if distance != distance:
            raise InputError("scores must be finite as float32, and not negative")
        return distance

    def scan(self, haystack: Bytes, needle: bytes, start: int = 0) -> int:
        """Searches as `haystack.find(needle, start)` does, with ASCII letters in either case."""
        _check_count("start", start)
        if isinstance(haystack, str) or isinstance(needle, str):
            raise InputError("scan takes bytes; encode the text first")
        return self._routines.scan(haystack, needle, start) if start <= len(haystack) else -1

    def score_batch(self, weights: Floats, terms: Ints, offsets: Ints) -> Floats:
        """Computes `score_one` of each intent, as an intents × ops matrix."""
        from qc.kernels import batches

        return batches.score(self._routines, weights, terms, offsets)

    def top_k_batch(self, scores: Floats, k: int) -> tuple[Ints, Floats]:
        """Computes `top_k` of each row of a matrix: ids and scores, each rows × k."""
        from qc.kernels import batches

        return batches.top_k(self._routines, scores, k)

    def rank(self, weights: Floats, terms: Ints, offsets: Ints, k: int) -> tuple[Ints, Floats]:
        """Ranks each intent's best `k` ops by a term × op matrix: ids and scores, intents × k."""
        from qc.kernels import batches

        return batches.rank(self._routines, weights, terms, offsets, k)

    def distance_batch(self, precisions: Ints, scores: Floats, offsets: Ints) -> Doubles:
        """Computes the `distance` of each state."""
        from qc.kernels import batches

        return batches.distance(self._routines, precisions, scores, offsets)
