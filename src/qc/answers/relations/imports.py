"""Resolves imports among a search's files, and finds the imports that lead to a given file."""

import os
import re
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary, proxy

from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Scan, SourceFile, Sources, file_at
from qc.answers.retrieve.named import relative_to_root
from qc.index.modules import Clue, Resolver
from qc.index.modules.files import join, lies_in, name_of
from qc.index.source import read_source
from qc.index.symbols import Import, Outline, outline
from qc.index.view import Index

# An index is replaced when any file changes, so nothing that is kept with it can be stale.
_caches: WeakKeyDictionary[Index, dict[Hashable, Any]] = WeakKeyDictionary()
_resolvers: WeakKeyDictionary[Sources, Resolver] = WeakKeyDictionary()


class Importer(NamedTuple):
    """An import that loads the file `target`, or that may do so."""

    file: SourceFile
    imported: Import
    target: str
    is_certain: bool


def files_typed(sources: Sources, typed: str) -> list[str]:
    """Finds a typed path from the asker's folder or the root, else all files that end in it."""
    path, files = relative_to_root(sources.index.root, typed), resolver_of(sources).files
    is_placed = "/" in typed or bool(sources.folder)
    if is_placed and not typed.startswith("/") and join(sources.folder, typed) in files:
        return [join(sources.folder, typed)]
    if "/" in path and path in files:
        return [path]
    return files.ending_in(path) if "." in name_of(path) else []


class _SourcesTree:
    def __init__(self, sources: Sources) -> None:
        self._sources: Sources = proxy(sources)
        self.cache = _caches.setdefault(sources.index, {})

    def paths(self) -> Collection[str]:
        return self._sources.paths()

    def text(self, path: str) -> bytes:
        text = read_source(self._sources.index.root, os.fsencode(path), included=True)
        return b"" if isinstance(text, str) else text

    def outline(self, path: str) -> Outline:
        file = file_at(self._sources, path)
        return file.outline if file else outline("", b"")


def resolver_of(sources: Sources) -> Resolver:
    """Gives the resolver of a search's tree. It serves for as long as `sources` is kept."""
    if sources not in _resolvers:
        _resolvers[sources] = Resolver(_SourcesTree(sources))
    return _resolvers[sources]


def _described_by(sources: Sources, clue: Clue, scope: Scope) -> Iterable[SourceFile]:
    if clue.word:
        return (it for it in sources.proposed(clue.word, scope) if lies_in(it.path, clue.folder))
    files = (file_at(sources, path) for path in resolver_of(sources).files.below(clue.folder))
    return (file for file in files if file and scope.admits(file.path, file.kind))


def candidates(
    sources: Sources, clues: Iterable[tuple[str, Clue]], scope: Scope
) -> Iterator[SourceFile]:
    """Yields the files that fit a clue, the best first. Each is for one family, or "" for all."""
    resolver, patterns = resolver_of(sources), dict[SourceFile, list[bytes]]()
    for family, clue in dict.fromkeys(clues):
        for file in _described_by(sources, clue, scope):
            if not family or resolver.family(file.path) == family:
                patterns.setdefault(file, []).append(clue.pattern)
    for file in sorted(patterns, key=lambda file: (-file.prior, file.path)):
        if any(re.search(pattern, file.text) for pattern in patterns[file]):
            yield file


def imports_of(
    sources: Sources, paths: Collection[str], scan: Scan, scope: Scope = EVERYWHERE
) -> Iterator[Importer]:
    """Yields the other files' imports that load or may load these, within the scan's budget."""
    resolver = resolver_of(sources)
    clues = [clue for path in sorted(paths) for clue in resolver.clues(path)]
    scan.words |= dict.fromkeys(clue.word for _, clue in clues)
    others = (it for it in candidates(sources, clues, scope) if it.path not in paths)
    likely = (it for it in others if resolver.may_import(it.path, it.text, paths))
    for file in scan.having("", likely):
        for imported in (*file.outline.imports, *resolver.declarations(file.path)):
            targets = resolver.targets(file.path, imported)
            if found := [it for it in targets if it in paths]:
                target = max(found, key=targets.__getitem__)
                yield Importer(file, imported, target, targets[target])


def importing(sources: Sources, path: str) -> Iterator[tuple[SourceFile, Import]]:
    """Yields every import that certainly resolves to a file."""
    found = imports_of(sources, {path}, Scan(sources, None))
    return ((it.file, it.imported) for it in found if it.is_certain)
