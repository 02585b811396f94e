"""Resolves Dart's imports, exports and parts, with package names from pubspec.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.modules.configuration import read_text, read_yaml, string
from qc.index.modules.files import cached, folder_of, join, name_of, nearest
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.search_paths import SearchPaths, one_of

_PART = re.compile(r"""^part\s++["']([^"']++)""", re.MULTILINE)
_PART_OF = re.compile(r"""^part\s++of\b\s*+(?:["']([^"']++))?""", re.MULTILINE)


class Dart(SearchPaths):
    def find(self, importer: str, written: str) -> Targets:
        if not written.startswith("package:"):
            return self.beside(importer, [written])
        name, _, rest = written.removeprefix("package:").partition("/")
        specs = [it for it in self.files.named("pubspec.yaml") if self._name(it) == name]
        paths = (join(folder_of(it), "lib", rest) for it in specs)
        if specs or any(map(self._name, self.files.above(importer, "pubspec.yaml"))):
            return one_of(nearest(importer, (it for it in paths if it in self.files)))
        return dict.fromkeys(self.files.ending_in(f"lib/{rest}"), False)

    def own_package(self, path: str) -> Module | None:
        """A library and its parts share all their names."""
        libraries = [path]
        if part_of := _PART_OF.search(read_text(self.tree, path)):
            folder = folder_of(path)
            nearby = [*self.files.inside(folder), *self.files.inside(folder_of(folder))]
            libraries = list(self.find(path, part_of[1])) if part_of[1] else nearby
        for library in (it for it in libraries if it.endswith(".dart")):
            written = _PART.findall(read_text(self.tree, library))
            parts = [part for it in written for part in self.find(library, it)]
            if parts and path in (library, *parts):
                return self.found([library, *parts])
        return None

    def clues(self, path: str) -> Iterator[Clue]:
        yield self.clue(name_of(path))

    @cached
    def _name(self, pubspec: str) -> str:
        return string(read_yaml(self.tree, pubspec), "name")
