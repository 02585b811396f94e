"""Resolves imports in languages whose files declare their package, wherever they lie."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from qc.index.modules.configuration import read_text
from qc.index.modules.files import cached, nearest, stem_of
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import TYPE_KINDS, Import, Reference, Symbol


def enclosing(package: str) -> Iterator[str]:
    """Yields `a.b.c`, `a.b` and `a`."""
    while package:
        yield package
        package = package.rpartition(".")[0]


class Namespaces(Rules):
    """Finds a package by its files' declarations, and a type within its package.

    A module's place is its package, with dots.
    """

    suffixes: tuple[str, ...] = ()
    # The suffixes of files whose imports may start in a package around their own.
    relative: tuple[str, ...] = ()

    def declared(self, path: str) -> Iterable[str]:
        """Lists the packages that a file declares, without parsing it."""
        raise NotImplementedError

    def names_used(self, path: str) -> Iterable[str]:
        """Lists the names of which a file that uses this one has at least one."""
        return self.top_names(path)

    def choose(self, importer: str, paths: list[str]) -> list[str]:
        """Picks among files that define the same full name."""
        return nearest(importer, paths)

    def module(self, importer: str, written: str) -> Module | None:
        dotted = ".".join(re.findall(r"[^.\\:\s`]+", written))
        absolute = re.sub(r"^(?:_root_|global)\.", "", dotted)
        is_relative = importer.endswith(self.relative) and absolute == dotted
        outer = enclosing(self.packages_of(importer)[0]) if is_relative else ()
        for name in (*(f"{it}.{dotted}" for it in outer), absolute):
            if module := self._named(name):
                chosen = self.choose(importer, list(module.files)) if module.owner else module.files
                return module._replace(files=tuple(chosen))
        return None

    def child(self, module: Module, name: str) -> Module | None:
        if not module.owner and (package := self._package(f"{module.place}.{name}".lstrip("."))):
            return package
        holders = self._defining(module, name)
        types = {
            path: symbol
            for path, symbol in holders.items()
            if symbol.kind in TYPE_KINDS or symbol.kind == "module"
        }
        for symbol in types.values():
            return self.found(types, module.place, f"{symbol.owner}.{name}".lstrip("."))
        return None

    def own_package(self, path: str) -> Module | None:
        return self.joined(self.packages_of(path), self.packages_of(path)[-1])

    def joined(self, packages: Iterable[str], place: str) -> Module:
        files = (it for package in packages for it in self._packages().get(package, ()))
        return self.found(dict.fromkeys(files), place)

    def targets(self, importer: str, imported: Import) -> Targets:
        """An import of a whole package loads those of its files whose names the importer uses."""
        module = self.module(importer, imported.module) if imported.module else self._package("")
        name = imported.name.partition("<")[0]
        if module and module.owner:
            return self.one_of(importer, list(module.files))
        if name not in ("", "*"):
            if module and (defining := self._defining(module, name)):
                return self.one_of(importer, list(defining))
            module = self.module(importer, f"{imported.module}.{name}")
        if not module:
            return {}
        return {path: True for path in module.files if self._uses(importer, path, module.place)}

    def clues(self, path: str) -> Iterator[Clue]:
        for package in self.packages_of(path):
            last = package.rpartition(".")[2]
            for name in self._names_used(path):
                yield Clue(name, self.clue(last).pattern)
                if self.relative:
                    yield self.clue(name)

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        return self._names_used(path)

    def refers_to(self, path: str, user: str, reference: Reference) -> bool | None:
        written = f"{reference.qualifier}.{reference.name}".lstrip(".")
        if (module := self.module(user, written)) and module.owner and reference.qualifier:
            return path in module.files
        # Build settings and nested package clauses can bring in names from elsewhere.
        is_known = super().refers_to(path, user, reference)
        return None if not is_known and user.endswith(self.relative) else is_known

    @cached
    def _names_used(self, path: str) -> list[str]:
        return sorted(self.names_used(path))

    @cached
    def _words(self, path: str) -> frozenset[str]:
        """Lists a file's words, less the names that it defines or imports one by one."""
        imported = (it.alias or it.name for it in self.tree.outline(path).imports)
        words = frozenset(re.findall(r"\w+", read_text(self.tree, path)))
        return words.difference(imported, self.top_names(path))

    def _uses(self, importer: str, path: str, package: str) -> bool:
        names = self._names_used(path)
        # What Scala imports from a package object may be implicit, and never named.
        if importer.endswith(".scala") and package.rpartition(".")[2] in names:
            return True
        return any(
            reference.role not in ("mention", "import")
            for name in self._words(importer).intersection(names)
            for reference in self.tree.outline(importer).references(name)
        )

    def one_of(self, importer: str, paths: list[str]) -> Targets:
        chosen = self.choose(importer, paths)
        return {path: chosen == [path] for path in chosen}

    @cached
    def packages_of(self, path: str) -> Sequence[str]:
        return list(dict.fromkeys(self.declared(path))) or [""]

    @cached
    def _packages(self) -> dict[str, list[str]]:
        """Maps each package to its files. One that only holds other packages has none."""
        packages: dict[str, list[str]] = {}
        for path in self.files.with_suffix(*self.suffixes):
            for package in self.packages_of(path):
                packages.setdefault(package, []).append(path)
        for package in list(packages):
            for outer in enclosing(package):
                packages.setdefault(outer, [])
        return packages

    def _package(self, name: str) -> Module | None:
        files = self._packages().get(name)
        return None if files is None else self.found(files, name)

    @cached
    def _named(self, dotted: str) -> Module | None:
        module: Module | None = self._package("") or self.found(())
        for name in dotted.split("."):
            module = module and self.child(module, name)
        return module

    def _is_member(self, module: Module, path: str, symbol: Symbol) -> bool:
        if module.owner or not symbol.owner:
            return symbol.owner == module.owner and not symbol.is_local
        return symbol.name in self.top_names(path) and symbol.kind not in TYPE_KINDS

    @cached
    def _defining(self, module: Module, name: str) -> dict[str, Symbol]:
        """Finds a module's files that define a name. Most are named after it, and come first."""
        raw, named = (
            name.encode(errors="replace"),
            [it for it in module.files if stem_of(it) == name],
        )
        for paths in (named, module.files):
            found = {
                path: symbol
                for path in paths
                if raw in self.tree.text(path)
                for symbol in reversed(self.tree.outline(path).definitions(name))
                if self._is_member(module, path, symbol)
            }
            if found:
                return found
        return {}
