"""Holds the compiled patterns that decide which paths a walk of a folder leaves out."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple, Protocol

from qc.base.formats.tree import EXCLUDED, GIT_IGNORE, IGNORED

# In a table: the path is listed, whatever the ignore files say.
KEPT = 255


class Patterns(Protocol):
    """Compiled text in the syntax of .gitignore, from either back end."""

    def match(self, path: bytes, fold_case: bool = False) -> int: ...

    def is_negated(self, line: int) -> bool: ...


# Patterns, and for each of their lines the reason (an index into `KINDS`) for skipping a match.
Table = tuple[Patterns, bytes]
# An ignore file: its patterns, `prefix` and `skip`. They match `prefix + path[skip:]`.
IgnoreFile = tuple[Patterns, bytes, int]


def table_kind(table: Table, path: bytes, fold_case: bool = False) -> int:
    """Gives the kind of the last line that matches, or 0 if there is none or it is negated."""
    patterns, kinds = table
    line = patterns.match(path, fold_case)
    return 0 if line < 0 or patterns.is_negated(line) else kinds[line]


def _is_ignored(files: tuple[IgnoreFile, ...], path: bytes, fold_case: bool) -> bool | None:
    for patterns, prefix, skip in reversed(files):
        if (line := patterns.match(prefix + path[skip:], fold_case)) >= 0:
            return not patterns.is_negated(line)
    return None


class Rules(NamedTuple):
    """Lists the rules from the strongest down. The first two see lower-cased paths."""

    forbidden: Table
    exclusions: Table
    plain_ignores: tuple[IgnoreFile, ...]  # `.ignore` files, outermost first
    git_ignores: tuple[IgnoreFile, ...]
    fold_case: bool  # git's patterns are in lower case, and see lower-cased paths
    markers: Table  # a folder that holds one of these names is skipped

    def verdict(self, path: bytes) -> int:
        """Says why a path's name leaves it out, or gives 0."""
        if kind := table_kind(self.forbidden, path, True) or table_kind(
            self.exclusions, path, True
        ):
            return 0 if kind == KEPT else kind
        if (excluded := _is_ignored(self.plain_ignores, path, False)) is not None:
            return EXCLUDED if excluded else 0
        return IGNORED if _is_ignored(self.git_ignores, path, self.fold_case) else 0

    def adding(
        self, folder: bytes, name: bytes, text: bytes, compile_text: Callable[[bytes], Patterns]
    ) -> Rules:
        """Adds a folder's ignore file to the rules from above it."""
        if name == GIT_IGNORE:
            file = compile_text(text.lower() if self.fold_case else text), b"", len(folder)
            return self._replace(git_ignores=(*self.git_ignores, file))
        file = compile_text(text), b"", len(folder)
        return self._replace(plain_ignores=(*self.plain_ignores, file))
