"""Compiled routines, their Python twins, and the choice between them."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.kernels.backend import Backend

__all__ = ["get"]

_loaded: dict[str, Backend] = {}


def get(name: str | None = None) -> Backend:
    """The back end `native`, `numba` or `python`: `name`, else `QC_BACKEND`, else native."""
    from qc.kernels.selection import backend_name

    name = backend_name(name)
    if name not in _loaded:
        from qc.kernels.backend import Backend

        _loaded[name] = Backend(name)
    return _loaded[name]
