"""Looks up a tree's files by folder and by name. The root folder is ""."""

from __future__ import annotations

import functools
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

from qc.index.modules.records import Tree

F = TypeVar("F", bound=Callable[..., Any])


def cached(method: F) -> F:
    """Keeps a method's results in the tree's cache, where they must not refer to the tree."""

    @functools.wraps(method)
    def lookup(self: Any, *arguments: Any) -> Any:
        cache, key = self.tree.cache, (type(self), method, arguments)
        try:
            return cache[key]
        except KeyError:
            pass
        return cache.setdefault(key, method(self, *arguments))

    return cast(F, lookup)


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def name_of(path: str) -> str:
    return path.rpartition("/")[2]


def stem_of(path: str) -> str:
    return posixpath.splitext(name_of(path))[0]


def join(*parts: str) -> str:
    """Joins and normalises a path. One that leaves the tree begins with "..", and names no file."""
    path = posixpath.normpath("/".join(filter(None, parts)))
    return "" if path == "." else path


def folders_above(path: str) -> Iterator[str]:
    """Yields the folders that hold a path, from the nearest to the root."""
    while path:
        yield (path := folder_of(path))


def lies_in(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def nearest(importer: str, paths: Iterable[str]) -> list[str]:
    """Keeps the paths that share the most folders with the importer."""
    paths = list(paths)
    for folder in folders_above(importer) if len(paths) > 1 else ():
        if inside := [path for path in paths if lies_in(path, folder)]:
            return inside
    return paths


class Files:
    """Answers from tables of the tree's paths, each made when it is first needed."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    @cached
    def all(self) -> frozenset[str]:
        return frozenset(self.tree.paths())

    @cached
    def _grouped(self, key: Callable[[str], str]) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for path in sorted(self.all()):
            groups.setdefault(key(path), []).append(path)
        return groups

    def __contains__(self, path: str) -> bool:
        return path in self.all()

    def first(self, paths: Iterable[str]) -> str | None:
        return next(filter(self.all().__contains__, paths), None)

    def inside(self, folder: str) -> Sequence[str]:
        """Lists the files directly in a folder."""
        return self._grouped(folder_of).get(folder, ())

    def below(self, folder: str) -> list[str]:
        groups = self._grouped(folder_of)
        return [path for each in groups if lies_in(each, folder) for path in groups[each]]

    def named(self, name: str) -> Sequence[str]:
        return self._grouped(name_of).get(name, ())

    def ending_in(self, tail: str) -> list[str]:
        """Lists the files whose path ends in these whole names."""
        return [path for path in self.named(name_of(tail)) if f"/{path}".endswith(f"/{tail}")]

    @cached
    def with_suffix(self, *suffixes: str) -> list[str]:
        return sorted(path for path in self.all() if path.endswith(suffixes))

    @cached
    def folders_holding(self, *suffixes: str) -> frozenset[str]:
        """Lists the folders that have such a file at any depth."""
        direct = {folder_of(path) for path in self.with_suffix(*suffixes)}
        return frozenset(direct.union(*map(folders_above, direct)))

    def above(self, path: str, *names: str) -> Iterator[str]:
        """Yields the files of these names in the folders that hold a path, nearest first."""
        for folder in folders_above(path):
            yield from filter(self.all().__contains__, (join(folder, name) for name in names))
