"""Chooses between the compiled routines and their Python twins."""

from __future__ import annotations

import os

from qc.base.errors import InputError

BACKENDS = ("native", "numba", "python")


def backend_name(name: str | None = None) -> str:
    """`name`, else `QC_BACKEND`, else native."""
    chosen = name or os.environ.get("QC_BACKEND") or "native"
    if chosen not in BACKENDS:
        raise InputError(f"there is no back end {chosen!r}; choose from {', '.join(BACKENDS)}")
    return chosen


def wants_compiled() -> bool:
    """For routines that have a C form and a Python twin, but no Numba form."""
    return backend_name() != "python"
