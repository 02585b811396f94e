"""Resolves Lua's `require`."""

from __future__ import annotations

from collections.abc import Iterator

from qc.index.modules.files import folder_of, name_of, stem_of
from qc.index.modules.records import Clue, Targets
from qc.index.modules.search_paths import SearchPaths


class Lua(SearchPaths):
    roots = ("lua", "src", "lib")
    sealed = ("lua",)
    after = rb"""["'\]]"""

    def find(self, importer: str, written: str) -> Targets:
        place = written.strip("[]").replace(".", "/").lstrip("/")
        return self.search(importer, (f"{place}.lua", f"{place}/init.lua"))

    def clues(self, path: str) -> Iterator[Clue]:
        yield self.clue(stem_of(path))
        if stem_of(path) == "init":
            yield self.clue(name_of(folder_of(path)))
