"""Resolves Go's imports to a folder's package, by go.mod, go.work and their replacements."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence

from qc.index.modules.configuration import read_text
from qc.index.modules.files import cached, folder_of, join, lies_in, name_of, nearest
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import Import

_MODULE = re.compile(r"""^[ \t]*+module[\s(]++"?([^\s"]++)""", re.MULTILINE)
_REPLACEMENT = re.compile(
    r"""^[ \t]*+(?:replace[ \t]++)?"?([^\s"/][^\s"]*+)"?(?:[ \t]++v\S++)?"""
    r"""[ \t]++=>[ \t]++"?(\.[^\s"]*+)""",
    re.MULTILINE,
)
_PACKAGE = re.compile(rb"(?:\s++|//[^\n]*+|/\*.*?\*/)*+package\s++([\w\x80-\xff]++)", re.DOTALL)
# The folders of the standard library that have packages below them.
_STANDARD = frozenset(
    """archive compress container crypto database debug encoding go hash html image index io log
    math mime net os path regexp runtime sync testing text time unicode""".split()  # noqa: SIM905
)


class Go(Rules):
    after = rb'["`]'

    def module(self, importer: str, written: str) -> Module | None:
        if written.startswith("."):
            return self._package(importer, join(folder_of(importer), written))
        modules = self._modules(folder_of(importer))
        for prefix in sorted((it for it in modules if lies_in(written, it)), key=len, reverse=True):
            package = self._package(importer, join(modules[prefix], written[len(prefix) + 1 :]))
            # Another repository may hold a module whose path continues this one's.
            if package.files:
                return package
        if not modules and (folders := self._ending_like(written)):
            return self._package(importer, max(folders, key=len))
        return None

    def possible(self, importer: str, written: str) -> Sequence[str]:
        """Without a go.mod above the importer, only the end of the path can be compared."""
        if any(map(self._module_path, self.files.above(importer, "go.mod"))):
            return ()
        packages = (self._package(importer, it) for it in self._ending_like(written))
        return [path for package in packages for path in package.files]

    def targets(self, importer: str, imported: Import) -> Targets:
        is_guess = not imported.module.startswith(".") and not self._modules(folder_of(importer))
        found = super().targets(importer, imported)
        return dict.fromkeys(found, False) if is_guess else found

    def own_package(self, path: str) -> Module | None:
        folder, name, is_test = folder_of(path), self._name(path), path.endswith("_test.go")
        same = (it for it in self._sources(folder, is_test) if self._name(it) == name)
        return self.found(same, folder)

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        return set(self.top_names(path)) - {"main", "init"}

    def clues(self, path: str) -> Iterator[Clue]:
        folder = folder_of(path)
        if folder:
            yield self.clue(name_of(folder))
        for listing in (*self.files.named("go.mod"), *self.files.named("go.work")):
            yield from (self.clue(it) for it, at in self._declared(listing).items() if at == folder)
        yield Clue("", rb'"\.\.?(?:/\.\.)*+/?"', folder)

    def _ending_like(self, written: str) -> list[str]:
        parts = written.split("/")
        tails = ("/".join(parts[start:]) for start in range(len(parts)))
        is_standard = len(parts) == 1 or parts[0] in _STANDARD
        return [] if is_standard else [it for it in tails if self._sources(it, False)]

    def _sources(self, folder: str, with_tests: bool) -> list[str]:
        sources = (it for it in self.files.inside(folder) if it.endswith(".go"))
        return [it for it in sources if with_tests or not it.endswith("_test.go")]

    @cached
    def _name(self, path: str) -> bytes:
        clause = _PACKAGE.match(self.tree.text(path))
        return clause[1] if clause else b""

    def _package(self, importer: str, folder: str) -> Module:
        """Only the folder's own tests see its test files. No one imports a generator's `main`."""
        sources = self._sources(folder, folder == folder_of(importer))
        names = {it: self._name(it) for it in sources}
        importable = (it for it in sources if names[it] != b"main" and names[it][-5:] != b"_test")
        return self.found(importable, folder)

    @cached
    def _module_path(self, listing: str) -> str:
        found = _MODULE.search(read_text(self.tree, listing))
        return found[1] if found else ""

    @cached
    def _declared(self, listing: str) -> dict[str, str]:
        """Maps the module that a file declares, and those that it replaces, to their folders."""
        folder, own = folder_of(listing), self._module_path(listing)
        replaced = _REPLACEMENT.findall(read_text(self.tree, listing))
        return {name: join(folder, to) for name, to in replaced} | ({own: folder} if own else {})

    @cached
    def _modules(self, folder: str) -> dict[str, str]:
        """Maps module paths to folders. Of two modules with one path, the nearer holds."""
        importer, listings = join(folder, "_"), dict[str, list[str]]()
        for listing in self.files.named("go.mod"):
            listings.setdefault(self._module_path(listing), []).append(listing)
        modules = {it: folder_of(nearest(importer, listings[it])[0]) for it in listings if it}
        for name in ("go.mod", "go.work"):
            if governing := next(self.files.above(importer, name), None):
                modules |= self._declared(governing)
        return modules
