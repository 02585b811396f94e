"""Resolves Elixir's `alias`, `import`, `require` and `use` to the file that defines the module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from qc.index.modules.configuration import read_text
from qc.index.modules.files import cached, nearest
from qc.index.modules.namespaces import enclosing
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.modules.search_paths import one_of
from qc.index.symbols import Import, Reference, Symbol

_DEFINITION = re.compile(r"\bdef(?:module|protocol)[\s(]++([\w.]++)")


def _full_name(symbol: Symbol) -> str:
    return f"{symbol.owner}.{symbol.name}".lstrip(".")


class Elixir(Rules):
    """A module's place is its full name, which is also the owner of its functions."""

    before = rb"\b(?:alias|import|require|use)\b(?:[^\n{]{0,999}?|[^\n{]{0,999}+\{[^}]{0,9999}?)"

    def as_from_top(self, importer: str, written: str, line: int) -> str:
        """Expands `__MODULE__`, an earlier alias, or the short name of a nested module."""
        head, dot, rest = written.partition(".")
        modules = self._modules(importer)
        around = [_full_name(it) for it in modules if it.start <= line <= it.end]
        for it in reversed(self.tree.outline(importer).imports):
            if it.line < line and head == (it.alias or it.name):
                head, dot, rest = f"{it.module}.{it.name}{dot}{rest}".strip(".").partition(".")
        if head == "__MODULE__" and around:
            return max(around, key=len) + dot + rest
        nested = (_full_name(it) for it in modules if it.name == head and it.owner in around)
        return next(nested, head) + dot + rest

    def module(self, importer: str, written: str) -> Module | None:
        module = self._named(written.removeprefix("Elixir."))
        return module and module._replace(files=tuple(nearest(importer, module.files)))

    def child(self, module: Module, name: str) -> Module | None:
        return self._named(f"{module.place}.{name}")

    def targets(self, importer: str, imported: Import) -> Targets:
        written = f"{imported.module}.{imported.name}".strip(".")
        module = self.module(importer, self.as_from_top(importer, written, imported.line))
        return one_of(module.files if module else ())

    def clues(self, path: str) -> Iterator[Clue]:
        return (self.clue(it.name) for it in self._modules(path))

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        own = set(map(_full_name, self._modules(path)))
        return [it.name for it in self._modules(path) if it.owner not in own]

    def refers_to(self, path: str, user: str, reference: Reference) -> bool | None:
        written = f"{reference.qualifier}.{reference.name}".lstrip(".")
        module = self.module(user, self.as_from_top(user, written, reference.line))
        if module and module.files:
            return path in module.files
        # A macro may have made an alias.
        return False if reference.qualifier else None

    def _modules(self, path: str) -> list[Symbol]:
        return [it for it in self.tree.outline(path).symbols if it.kind in ("module", "interface")]

    @cached
    def _declarations(self) -> tuple[dict[str, list[str]], set[str]]:
        """Gives the files by their modules' last names, and all prefixes of modules' names."""
        files, prefixes = dict[str, list[str]](), set[str]()
        for path in self.files.with_suffix(".ex", ".exs"):
            names = _DEFINITION.findall(read_text(self.tree, path))
            for last in {name.rpartition(".")[2] for name in names}:
                files.setdefault(last, []).append(path)
            prefixes.update(it for name in names for it in enclosing(name.rpartition(".")[0]))
        return files, prefixes

    @cached
    def _named(self, name: str) -> Module | None:
        files, prefixes = self._declarations()
        paths = files.get(name.rpartition(".")[2], ())
        defining = [it for it in paths if name in map(_full_name, self._modules(it))]
        return self.found(defining, name, name) if defining or name in prefixes else None
