"""Offers the numeric kernels: scoring, top-k, the convergence distance and a byte scan.

`get` returns a `Backend`, which checks arguments and passes them to its `Routines`: those in C,
their Python twins, or the Numba forms in `jitted`. All three give the same bits.
"""

from __future__ import annotations

from qc._ext import backends
from qc.kernels.backend import Backend

__all__ = ["get"]

_loaded: dict[str, Backend] = {}


def get(name: str | None = None) -> Backend:
    """Gets the back end `native`, `numba` or `python`: `name`, or `QC_BACKEND`, else native."""
    name = backends.chosen(name)
    if name not in _loaded:
        _loaded[name] = Backend(name)
    return _loaded[name]
