"""Tells from a path alone whether its file is secret, or is left out of every index anyway."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import TYPE_CHECKING

from qc._ext import backends
from qc.base.formats.exclusions import EXCLUSIONS

if TYPE_CHECKING:
    from qc._ext.python.tree import Patterns

_BACKUP_MARKS = re.compile(r"(?:~|\.(?:bak|orig|old))+$|#")
_FOLDER_END = re.compile(rb"(?<=[^/])/")


@cache
def _compiled(reasons: tuple[str, ...]) -> tuple[Patterns, list[str]]:
    """Compiles the names for these reasons, and gives each line's reason; "" for an exception."""
    rules = [(line, why) for why in reasons for line in EXCLUSIONS[why]]
    patterns = backends.tree.Patterns("\n".join(line for line, _ in rules).encode())
    return patterns, ["" if line.startswith("!") else why for line, why in rules]


def why_excluded(path: str, reasons: tuple[str, ...] = tuple(EXCLUSIONS)) -> str:
    """Gives the one of `reasons` that covers a path or a folder on the way to it, or else ""."""
    patterns, by_line = _compiled(reasons)
    name = os.fsencode(path).lower()
    folders = (name[: slash.end()] for slash in _FOLDER_END.finditer(name))
    lines = map(patterns.match, (name, *folders))
    return next((by_line[line] for line in lines if line >= 0 and by_line[line]), "")


def is_secret_path(path: str) -> bool:
    """Tells whether a path is named as secret files are. A backup of one is as secret."""
    return bool(why_excluded(_BACKUP_MARKS.sub("", path.lower().lstrip("/")), ("secret",)))
