"""Declares what a back end supplies. Only type checkers import this module."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from qc._ext.python.numeric import Bytes, Doubles, Floats, Ints


class Routines(Protocol):
    """Does the arithmetic of a `Backend`.

    Arguments arrive checked, matrices flat and row-major. Batches fill their last arguments.
    """

    def instruction_set(self) -> str: ...

    def score_one(
        self, weights: memoryview[float], columns: int, terms: Sequence[int]
    ) -> list[float]: ...

    def top_k(self, scores: Sequence[float], k: int) -> list[int] | None:
        """Picks the best ids, or gives None if a score is NaN."""

    def distance(self, precision: int, scores: Sequence[float]) -> float:
        """Measures a state, or gives NaN if a score is negative or not finite."""

    def scan(self, haystack: Bytes, needle: bytes, start: int) -> int: ...

    def score_batch(
        self, weights: Floats, columns: int, terms: Ints, offsets: Ints, sums: Floats
    ) -> bool:
        """Gives False if a weight is not finite, a term is no row, or the offsets decrease.

        C sees those as it reads them, which saves a pass over each array.
        """

    def top_k_batch(
        self, scores: Floats, columns: int, k: int, ids: Ints, best: Floats
    ) -> None: ...

    def rank(
        self,
        weights: Floats,
        columns: int,
        terms: Ints,
        offsets: Ints,
        k: int,
        ids: Ints,
        best: Floats,
    ) -> bool:
        """Gives False as `score_batch` does."""

    def distance_batch(
        self, precisions: Ints, scores: Floats, offsets: Ints, distances: Doubles
    ) -> None: ...
