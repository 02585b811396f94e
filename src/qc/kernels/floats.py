"""Buffers of numbers for the kernels. `array` would do, but it imports all of `collections`."""

from __future__ import annotations

from struct import pack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def float32s(values: Iterable[float]) -> memoryview[float]:
    items = tuple(values)
    return memoryview(pack(f"{len(items)}f", *items)).cast("f")
