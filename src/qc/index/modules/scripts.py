"""Resolves `source` in shell and R, and its like in PowerShell."""

from __future__ import annotations

from qc.index.modules.records import Targets
from qc.index.modules.search_paths import SearchPaths, literal_end, one_of


class Scripts(SearchPaths):
    def find(self, importer: str, written: str) -> Targets:
        if written.startswith(("/", "~")):
            # The file may be installed there from this tree.
            return dict.fromkeys(self.search(importer, [written.rpartition("/")[2]]), False)
        place = literal_end(written)
        tails = (place, f"{place}.bash", f"{place}.psm1")
        found = self.beside(importer, tails) or self.search(importer, tails)
        return one_of(list(found)) if "/" in place else found
