"""Resolves Zig's `@import`, of a path or of a module that build.zig names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.modules.configuration import read_text
from qc.index.modules.files import cached, folder_of, join, name_of
from qc.index.modules.records import Clue, Targets
from qc.index.modules.search_paths import SearchPaths

_ROOT_FILE = re.compile(r'root_source_file\s*+=[^"]{0,40}+"([^"]++)"')
_NAMED = re.compile(r'\badd(?:Module|AnonymousImport)\(\s*+"([^"]++)"')
_VARIABLE = re.compile(r"\b(?:const|var)\s++(\w++)")
_IMPORT = re.compile(
    r'(?:addImport\(|\.name\s*+=)\s*+"([^"]++)"\s*+,\s*+(?:\.module\s*+=\s*+)?(\w++)'
)


class Zig(SearchPaths):
    after = rb'"'

    def find(self, importer: str, written: str) -> Targets:
        if written.endswith((".zig", ".zon")):
            return self.beside(importer, [written])
        named = (
            self._modules(it).get(written, "") for it in self.files.above(importer, "build.zig")
        )
        return {path: True} if (path := self.files.first(named)) else {}

    def clues(self, path: str) -> Iterator[Clue]:
        yield self.clue(name_of(path))
        for build in self.files.named("build.zig"):
            yield from (self.clue(name) for name, it in self._modules(build).items() if it == path)

    @cached
    def _modules(self, build: str) -> dict[str, str]:
        text, modules, variables = read_text(self.tree, build), dict[str, str](), dict[str, str]()
        for statement in text.split(";"):
            if root := _ROOT_FILE.search(statement):
                path = join(folder_of(build), root[1])
                modules |= dict.fromkeys(_NAMED.findall(statement), path)
                variables |= dict.fromkeys(_VARIABLE.findall(statement), path)
        return modules | {
            name: variables[it] for name, it in _IMPORT.findall(text) if it in variables
        }
