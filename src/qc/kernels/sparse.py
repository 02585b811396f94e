"""Arithmetic over lists of ids, for the file memory: in C, or as in `sparse_reference`."""

from __future__ import annotations

from struct import pack

from qc.kernels.selection import wants_compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
    from typing import Any

# The id of a key that is not there. It lies beyond every table, so it adds and takes nothing.
ABSENT = 0xFFFFFFFF


def packed(code: Any, numbers: Sequence[float]) -> Any:
    """Ids, of code "I", or a vector, of code "d". The `array` module is slow to import."""
    return memoryview(pack(f"{len(numbers)}{code}", *numbers)).cast(code)


def routines() -> ModuleType:
    if wants_compiled():
        from qc._ext import sparse

        return sparse
    from qc._reference import sparse as sparse_reference

    return sparse_reference
