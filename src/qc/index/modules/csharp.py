"""Resolves C#'s `using` directives to the files of a namespace."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from qc.index.modules.configuration import read_text
from qc.index.modules.files import cached, folder_of, folders_above, lies_in
from qc.index.modules.namespaces import Namespaces, enclosing
from qc.index.modules.records import Module, Targets

_NAMESPACE = re.compile(r"^([ \t]*+)namespace\s++([\w.]++)", re.MULTILINE)
_GLOBAL_USING = re.compile(r"^[ \t]*+global\s++using\s++([\w.]++)\s*+;", re.MULTILINE)
_EXTENSION = re.compile(r"\b(\w++)\s*+(?:<[^<>()]*+>)?\(\s*+this\s")


class CSharp(Namespaces):
    suffixes = (".cs", ".csx")
    before = rb"\busing\s[^;]{0,999}?"
    relative = suffixes

    def declared(self, path: str) -> Iterator[str]:
        """A namespace that is indented further than the one before it lies within that one."""
        around: list[tuple[str, str]] = []
        for indent, name in _NAMESPACE.findall(read_text(self.tree, path)):
            around = [*(it for it in around if it[0] < indent), (indent, name)]
            yield ".".join(it[1] for it in around)

    def own_package(self, path: str) -> Module | None:
        """A file sees the namespaces around its own, and its project's global usings."""
        own = self.packages_of(path)
        seen = [
            *(it for name in own for it in enclosing(name)),
            "",
            *self._global(self._project(path)),
        ]
        return self.joined(seen, own[-1])

    def names_used(self, path: str) -> Iterable[str]:
        """An attribute is written without its suffix, and an extension method without its class."""
        names = self.top_names(path)
        attributes = (it.removesuffix("Attribute") for it in names)
        return {*names, *attributes, *_EXTENSION.findall(read_text(self.tree, path))} - {""}

    def one_of(self, importer: str, paths: list[str]) -> Targets:
        """The files of one project that define one type each hold a part of it."""
        chosen = self.choose(importer, paths)
        return dict.fromkeys(chosen, len(set(map(self._project, chosen))) == 1)

    def choose(self, importer: str, paths: list[str]) -> list[str]:
        return [it for it in paths if self._project(it) == self._project(importer)] or paths

    @cached
    def _project(self, path: str) -> str:
        projects = set(map(folder_of, self.files.with_suffix(".csproj")))
        return next(filter(projects.__contains__, folders_above(path)), "")

    @cached
    def _global(self, project: str) -> list[str]:
        paths = (it for it in self.files.with_suffix(".cs") if lies_in(it, project))
        return [name for it in paths for name in _GLOBAL_USING.findall(read_text(self.tree, it))]
