"""Chooses between the compiled routines of `qc._ext` and their Python twins in `qc._ext.python`.

`backends.tree.walk(...)` calls the one that `QC_BACKEND` names at that moment, so import this
module and not its attributes. To a type checker each attribute is the annotated twin.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TYPE_CHECKING, Any

from qc.base.errors import InputError, QcError

if TYPE_CHECKING:
    from qc._ext.python import features, index, network, numeric, sparse, spawn, text, tree

__all__ = ["features", "index", "network", "numeric", "sparse", "spawn", "text", "tree"]

NAMES = ("native", "numba", "python")

_held: ContextVar[str] = ContextVar("backend", default="")


def chosen(name: str | None = None) -> str:
    """Returns the back end to use: `name`, else `QC_BACKEND`, else native."""
    name = name or _held.get() or os.environ.get("QC_BACKEND") or "native"
    if name not in NAMES:
        raise InputError(f"there is no back end {name!r}; choose from {', '.join(NAMES)}")
    return name


@contextmanager
def held() -> Iterator[None]:
    """Reads `QC_BACKEND` once for a block of work, as the environment is slow to read."""
    token = _held.set(os.environ.get("QC_BACKEND") or "native")
    try:
        yield
    finally:
        _held.reset(token)


def load(module: str, backend: str | None = None) -> Any:
    """Imports a back end's form of a module. Numba's own routines are in `qc.kernels`."""
    return _imported("qc._ext.python" if chosen(backend) == "python" else "qc._ext", module)


@cache
def _imported(package: str, module: str) -> Any:
    name = f"{package}.{module}"
    try:
        __import__(name)
    except ImportError as error:
        remedy = "reinstall query-compiler, or set QC_BACKEND=python"
        raise QcError(f"the native back end is unavailable ({error}); {remedy}") from None
    return sys.modules[name]


if not TYPE_CHECKING:

    def __getattr__(module: str) -> object:
        return _attribute(module, _held.get() or os.environ.get("QC_BACKEND") or "native")

    @cache
    def _attribute(module: str, backend: str) -> object:
        if module not in __all__:
            raise AttributeError(f"module 'qc._ext.backends' has no attribute {module!r}")
        return load(module, backend)
