"""Resolves imports in languages whose files declare their package, wherever they lie."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from qc.index.modules.files import cached, folders_above, nearest, stem_of
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import TYPE_KINDS, Import, Symbol


class Namespaces(Rules):
    """Finds a package by its files' declarations, and a type within its package.

    A module's place is its package, with dots.
    """

    suffixes: tuple[str, ...] = ()

    def declared(self, path: str) -> Iterable[str]:
        """Lists the packages that a file declares, without parsing it."""
        raise NotImplementedError

    def spellings(self, importer: str, written: str) -> Iterable[str]:
        """Lists the full names that a written one may stand for, the innermost first."""
        return [written]

    def choose(self, importer: str, paths: list[str]) -> list[str]:
        """Picks among files that define the same full name."""
        return nearest(importer, paths)

    def module(self, importer: str, written: str) -> Module | None:
        for dotted in self.spellings(importer, ".".join(re.findall(r"[^.\\:\s`]+", written))):
            if module := self._named(dotted):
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
        packages = self._packages_of(path)
        files = {it: None for package in packages for it in self._packages().get(package, ())}
        return self.found(files, packages[-1])

    def targets(self, importer: str, imported: Import) -> Targets:
        """An import of a whole package loads those of its files whose names the importer has."""
        module = self.module(importer, imported.module) if imported.module else self._package("")
        if not module:
            return {}
        if module.owner:
            return self._one_of(importer, list(module.files))
        if imported.name not in ("", "*"):
            return self._one_of(importer, list(self._defining(module, imported.name)))
        outline = self.tree.outline(importer)
        return {
            path: True
            for path in module.files
            if any(
                reference.role not in ("mention", "import")
                for name in self._top_names(path)
                if not any(name == it.name for it in outline.imports)
                for reference in outline.references(name)
            )
        }

    def clues(self, path: str) -> Iterator[Clue]:
        for package in self._packages_of(path):
            yield from map(self.clue, package.split(".")[-1:] if package else self._top_names(path))

    def _one_of(self, importer: str, paths: list[str]) -> Targets:
        chosen = self.choose(importer, paths)
        return {path: chosen == [path] for path in chosen}

    @cached
    def _packages_of(self, path: str) -> Sequence[str]:
        return list(dict.fromkeys(self.declared(path))) or [""]

    @cached
    def _packages(self) -> dict[str, list[str]]:
        """Maps each package to its files. One that only holds other packages has none."""
        packages: dict[str, list[str]] = {}
        for path in self.files.with_suffix(*self.suffixes):
            for package in self._packages_of(path):
                packages.setdefault(package, []).append(path)
        for package in list(packages):
            for outer in filter(None, folders_above(package.replace(".", "/"))):
                packages.setdefault(outer.replace("/", "."), [])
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

    def _is_member(self, module: Module, symbol: Symbol) -> bool:
        owners = (module.owner,) if module.owner else ("", module.place)
        return not symbol.is_local and symbol.owner in owners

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
                if self._is_member(module, symbol)
            }
            if found:
                return found
        return {}

    @cached
    def _top_names(self, path: str) -> list[str]:
        owners, symbols = ("", *self._packages_of(path)), self.tree.outline(path).symbols
        return sorted({it.name for it in symbols if it.owner in owners and not it.is_local})
