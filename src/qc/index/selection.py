"""Reads the settings `index_include` and `index_exclude`, and compiles them with qc's own lists."""

import os
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple, ParamSpec

from qc._ext import backends
from qc.base.formats.exclusions import (
    EXCLUSIONS,
    FORBIDDEN,
    MARKERS,
    VENDOR_FOLDERS,
    VENDOR_MARKERS,
)
from qc.base.formats.rules import KEPT, Table
from qc.base.formats.tree import (
    EXCLUDED,
    IGNORED,
    KINDS,
    NESTED_REPOSITORY,
    VENDORED,
    VERSION_CONTROL,
)
from qc.base.settings import parse_value, read_lines, split_line
from qc.index.tree import compile_patterns

Line = tuple[str, int]  # a pattern, and the kind of what it matches


P = ParamSpec("P")


def _cached(make: Callable[P, Table]) -> Callable[P, Table]:
    """Remembers tables, for each back end apart: one cannot use the patterns of another."""
    made = lru_cache(maxsize=32)(lambda _backend, *args, **named: make(*args, **named))
    return lambda *args, **named: made(backends.chosen(), *args, **named)


def _table(lines: Iterable[Line]) -> Table:
    patterns, kinds = zip(*lines, ("", 0), strict=True)
    return compile_patterns(os.fsencode("\n".join(patterns))), bytes(kinds)


def _lines(patterns_by_reason: dict[str, list[str]], reasons: Iterable[str]) -> list[Line]:
    return [(line, KINDS.index(why)) for why in reasons for line in patterns_by_reason[why]]


def _lowered(text: str | bytes) -> str:
    return os.fsdecode(os.fsencode(text).lower())


def _literal(folder: bytes) -> str:
    """Makes the pattern that matches just this folder."""
    escaped = "".join(f"\\{c}" if c in "*?[\\" else c for c in _lowered(folder))
    return "/" + escaped.replace("\n", "?")


def _contents(pattern: str) -> str:
    """Makes the pattern for all that lies below what `pattern` matches."""
    body = pattern.removesuffix("/")
    return f"{body}/**" if "/" in body else f"**/{body}/**"


class Selection(NamedTuple):
    """Holds the user's patterns, which are matched from the root of the tree, in any case."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def includes(self, path: bytes) -> bool:
        return bool(self.include) and _included(self.include)[0].match(path.lower()) >= 0

    def included_among(self, paths: Iterable[bytes]) -> set[bytes]:
        return set(filter(self.includes, paths)) if self.include else set()

    def leads_to_included(self, folder: bytes) -> bool:
        """Says whether a pattern names this folder on the way to what it includes."""
        return bool(self.include) and _passages(self.include)[0].match(folder.lower()) >= 0


def load_selection() -> Selection:
    """Reads only these two settings, so that a slip in another does not stop the index."""
    values: dict[str, list[str]] = {"index_include": [], "index_exclude": []}
    for name, text in map(split_line, read_lines()):
        if name in values:
            values[name].append(_lowered(str(parse_value(name, text))))
    return Selection(*map(tuple, values.values()))


@_cached
def _included(include: tuple[str, ...]) -> Table:
    return _table((line, KEPT) for line in (*include, *map(_contents, include)))


@_cached
def _passages(include: tuple[str, ...]) -> Table:
    split = [pattern.strip("/").split("/") for pattern in include]
    ways = [names[:depth] for names in split for depth in range(1, len(names))]
    return _table((f"/{'/'.join(way)}/", KEPT) for way in ways if way[-1] != "**")


@_cached
def forbidden_table(exclude: tuple[str, ...], own_data: bytes | None, only_tracked: bool) -> Table:
    """Compiles what nothing can bring back. `own_data` is qc's folder, if it is in the tree.

    With `only_tracked` everything counts as ignored, which leaves just the files that git tracks.
    """
    if only_tracked:
        return _table([("*", IGNORED), (".git", VERSION_CONTROL)])
    own = [(_literal(own_data), KINDS.index("qc's own data"))] if own_data else []
    return _table([*_lines(EXCLUSIONS, FORBIDDEN), *own, *((line, EXCLUDED) for line in exclude)])


@_cached
def exclusion_table(
    include: tuple[str, ...], vendor_folders: bool, passage: tuple[bytes, int] | None
) -> Table:
    """Compiles what is left out unless it is included.

    A `passage` is a folder that is entered only for what is included, and why the rest is not.
    """
    return _table(
        [
            *((_contents(line), KEPT) for line in include),
            *_lines(EXCLUSIONS, (why for why in EXCLUSIONS if why not in FORBIDDEN)),
            *((f"{name}/", VENDORED) for name in VENDOR_FOLDERS if vendor_folders),
            *([(f"{_literal(passage[0])}*", passage[1])] if passage else []),
            *((line, KEPT) for line in include),
        ]
    )


@_cached
def marker_table(in_vendor: bool) -> Table:
    vendored = [(name, VENDORED) for name in VENDOR_MARKERS if in_vendor]
    return _table([(".git", NESTED_REPOSITORY), *_lines(MARKERS, MARKERS), *vendored])
