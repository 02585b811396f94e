"""Packs buffers of numbers for the kernels."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Sequence
from typing import Any, cast


def packed(code: Any, numbers: Sequence[float]) -> Any:
    """Packs numbers as `array` does: ids with the code "I", a vector with "d"."""
    return memoryview(array(code, numbers))


def float32s(values: Iterable[float]) -> memoryview[float]:
    return cast("memoryview[float]", memoryview(array("f", values)))
