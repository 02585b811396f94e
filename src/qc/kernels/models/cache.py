"""Reads each model file once, and again only when it has changed."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any, TypeVar

from qc.base.errors import DamagedCacheError, QcError
from qc.base.home import file_identity

WEIGHTS = os.path.join(os.path.dirname(__file__), "weights")

T = TypeVar("T")

_MAX_KEPT = 40  # Each may hold a descriptor, and macOS gives a process 256.

# By path and parser: the file's identity when it was read, and what it held.
_kept: dict[tuple[str, object], tuple[object, Any]] = {}


def load(path: str, parse: Callable[[str], T]) -> T | None:
    """Gives `parse(path)`, or None if the file is absent or damaged. It costs one `stat` when the
    file is unchanged. `parse` is part of the key, so it must not be made anew for each call.
    """
    identity, known = file_identity(path), _kept.get((path, parse))
    if known and known[0] == identity:
        model: T | None = known[1]
        return model
    try:
        model = parse(path) if identity else None
    except DamagedCacheError:
        model = None
    except OSError:
        return None
    keep(path, parse, model, identity)
    return model


def keep(path: str, parse: Callable[[str], T], model: T | None, identity: object) -> None:
    """Caches `model` for a path, until the file's `file_identity` changes from `identity`."""
    if len(_kept) >= _MAX_KEPT:
        _kept.clear()
    _kept[path, parse] = identity, model


def shipped_path(file_name: str) -> str:
    return os.path.join(WEIGHTS, file_name)


def shipped(file_name: str, parse: Callable[[str], T]) -> T:
    """Parses a file in `weights/` once, and never checks it for changes."""
    if not (known := _kept.get((file_name, parse))):
        try:
            known = _kept[file_name, parse] = None, parse(shipped_path(file_name))
        except (OSError, DamagedCacheError) as error:
            raise QcError(f"cannot read qc's own {file_name} ({error}); reinstall qc") from None
    model: T = known[1]
    return model
