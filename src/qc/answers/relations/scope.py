"""Limits a search to some of a tree's files."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from qc.base.formats.segment import FILE_KINDS
from qc.index.kinds import SOURCE, TEST
from qc.index.tree import compile_patterns

if TYPE_CHECKING:
    from qc._ext.python.tree import Patterns
    from qc.index.view import Index

TESTS = "tests"
_DOCS, _CODE = "docs", "code"
_DOCUMENTS = ("readme", "changelog")
# Files that people call by their suffix.
_SUFFIXES = ("gemspec", "podspec", "csproj", "cabal", "proto")
_KINDS_OF_PLACE = {
    _DOCS: ("doc", "changelog"),
    _CODE: ("source", "header", "script"),
    "changelog": ("changelog",),
}
_WORDS_BY_PLACE = {
    "": "codebase repo repository project tree code anywhere everywhere",
    TESTS: "test tests spec specs",
    _DOCS: "doc docs documentation documents notes markdown",
    _CODE: "source production prod non-test",
    **{name: name for name in _DOCUMENTS},
}
_PLACE_OF_WORD = {word: place for place, it in _WORDS_BY_PLACE.items() for word in it.split()}
_TEST_FOLDERS = frozenset(("test", "tests", "__tests__", "testdata"))


@lru_cache(maxsize=32)
def _compiled(globs: tuple[str, ...]) -> Patterns:
    escaped = (f"\\{glob}" if glob.startswith("#") else glob for glob in globs)
    return compile_patterns(os.fsencode("\n".join(escaped)))


def _matches(globs: tuple[str, ...], path: str) -> bool:
    """Says whether a glob matches the path or a folder above it. `app/[id]` also matches itself."""
    if any(f"{path}/".startswith(f"{glob.strip('/')}/") for glob in globs):
        return True
    patterns, raw = _compiled(globs), os.fsencode(path)
    ends = [at + 1 for at, byte in enumerate(raw) if byte == ord("/")]
    return any(patterns.match(raw[:end]) >= 0 for end in (*ends, len(raw)))


def place_named(typed: str) -> str:
    """Spells a typed place as a `Scope` takes it. A word for the whole tree is none."""
    place = typed.lstrip("@").removeprefix("./").strip("/")
    return _PLACE_OF_WORD.get(typed.lower(), place)


def _lies_in(place: str, path: str, kind: int) -> bool:
    if place == TESTS:
        return kind == TEST or not _TEST_FOLDERS.isdisjoint(path.split("/")[:-1])
    if FILE_KINDS[kind] in _KINDS_OF_PLACE.get(place, ()):
        return True
    is_document = place in _DOCUMENTS and path.rpartition("/")[2].lower().startswith(place)
    is_of_its_type = place in _SUFFIXES and path.endswith(f".{place}")
    return is_document or is_of_its_type or f"/{place}/" in f"/{path}/"


class Scope(NamedTuple):
    """Admits the files that pass every one of its parts.

    `globs` are in the syntax of .gitignore, and one that starts with "!" excludes. `within` and
    each of `outside` is a kind of file, such as `TESTS`, or whole names of a path at any depth.
    """

    globs: tuple[str, ...] = ()
    within: str = ""
    outside: tuple[str, ...] = ()

    @property
    def is_of_documents(self) -> bool:
        return self.within in (_DOCS, *_DOCUMENTS) or self.within.endswith((".md", ".rst"))

    def admits(self, path: str, kind: int) -> bool:
        if not any(self):
            return True
        if self.within and not _lies_in(self.within, path, kind):
            return False
        if any(_lies_in(place, path, kind) for place in self.outside):
            return False
        wanted = tuple(glob for glob in self.globs if not glob.startswith("!"))
        unwanted = tuple(glob[1:] for glob in self.globs if glob.startswith("!"))
        return (not wanted or _matches(wanted, path)) and not (
            unwanted and _matches(unwanted, path)
        )

    def narrow(self, index: Index) -> Index:
        """Gives an index of only the files that are admitted."""
        if not any(self):
            return index
        return index.without(
            n for n in index.files() if not self.admits(index.path(n), index.kind(n))
        )

    def may_admit_below(self, folder: str) -> bool:
        """Says whether some file could be admitted in a folder whose contents are unknown."""
        wanted = [glob for glob in self.globs if not glob.startswith("!")]
        excluding = Scope(tuple(it for it in self.globs if it not in wanted), "", self.outside)
        # Only a slash before its end ties a glob to one place. Up to a wildcard, it is a path.
        starts = [re.split(r"[*?[\\]", it.lstrip("/"))[0] for it in wanted if "/" in it[:-1]]
        is_elsewhere = wanted and len(starts) == len(wanted)
        if is_elsewhere and not any(
            folder.startswith(it) or it.startswith(folder) for it in starts
        ):
            return False
        return excluding.admits(f"{folder}_", SOURCE)

    def __str__(self) -> str:
        inside = [
            f"in {place.lstrip('/')}"
            for place in (*self.globs, self.within)
            if place[:1] not in "!"
        ]
        excluded = (*(glob[1:] for glob in self.globs if glob.startswith("!")), *self.outside)
        return " ".join([*inside, *(f"outside {place.lstrip('/')}" for place in excluded)])


EVERYWHERE = Scope()
