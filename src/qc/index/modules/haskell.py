"""Resolves the modules of Haskell and Clojure, whose paths end in their declared names."""

from __future__ import annotations

from collections.abc import Iterator

from qc.index.modules.files import nearest
from qc.index.modules.records import Clue, Targets
from qc.index.modules.search_paths import SearchPaths, one_of

_SUFFIXES = (".hs", ".clj", ".cljc", ".cljs", ".bb")


class Haskell(SearchPaths):
    def find(self, importer: str, written: str) -> Targets:
        tail = written.replace(".", "/").replace("-", "_")
        paths = (path for suffix in _SUFFIXES for path in self.files.ending_in(tail + suffix))
        declaring = (it for it in paths if self.tree.outline(it).package in (written, ""))
        return one_of(nearest(importer, declaring))

    def clues(self, path: str) -> Iterator[Clue]:
        package = self.tree.outline(path).package
        yield from [self.clue(package)] if package else super().clues(path)
