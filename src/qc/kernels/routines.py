"""What a back end supplies. Only type checkers import this module."""

from __future__ import annotations

from collections.abc import Sequence
from mmap import mmap
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Bytes: TypeAlias = bytes | bytearray | memoryview | mmap
Ints: TypeAlias = NDArray[np.int32]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]


class Routines(Protocol):
    """Arguments arrive checked, matrices flat and row-major. Batches fill their last arguments."""

    def instruction_set(self) -> str: ...

    def score_one(
        self, weights: memoryview[float], columns: int, terms: Sequence[int]
    ) -> list[float]: ...

    def top_k(self, scores: Sequence[float], k: int) -> list[int] | None:
        """None if a score is NaN."""

    def distance(self, precision: int, scores: Sequence[float]) -> float:
        """NaN if a score is negative or not finite."""

    def scan(self, haystack: Bytes, needle: bytes, start: int) -> int: ...

    def score_batch(
        self, weights: Floats, columns: int, terms: Ints, offsets: Ints, sums: Floats
    ) -> None: ...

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
    ) -> None: ...

    def distance_batch(
        self, precisions: Ints, scores: Floats, offsets: Ints, distances: Doubles
    ) -> None: ...
