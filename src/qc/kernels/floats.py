"""Packs buffers of numbers for the kernels.

`array` would do, but it imports all of `collections`.
"""

from __future__ import annotations

from struct import pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any


def packed(code: Any, numbers: Sequence[float]) -> Any:
    """Packs numbers as `struct` does: ids with the code "I", a vector with "d"."""
    return memoryview(pack(f"{len(numbers)}{code}", *numbers)).cast(code)


def float32s(values: Iterable[float]) -> memoryview[float]:
    items = tuple(values)
    return memoryview(pack(f"{len(items)}f", *items)).cast("f")
