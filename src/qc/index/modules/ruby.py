"""Resolves Ruby's `require`, `require_relative`, `load` and `autoload`."""

from __future__ import annotations

import re
from collections.abc import Iterable

from qc.index.modules.configuration import read_text
from qc.index.modules.files import join, stem_of
from qc.index.modules.records import Targets
from qc.index.modules.search_paths import SearchPaths, literal_end


class Ruby(SearchPaths):
    roots = ("lib", "spec", "test")
    sealed = ("lib", "app")
    after = rb"""(?:\.\w++)?["']"""

    def find(self, importer: str, written: str) -> Targets:
        is_computed = bool(re.search(r"[({]", written))
        if is_computed and "#{" not in written:
            place = join(*(it.strip("/") for it in re.findall(r"""["']([^"']*)["']?""", written)))
        else:
            place = literal_end(written)
        if re.search(r",\s*__FILE__", written):
            place = place.removeprefix("../")
        tails = (f"{place}.rb", place)
        calls = re.findall(
            r"""require_relative[\s(]*+["']([^"']*+)""", read_text(self.tree, importer)
        )
        if written in calls:
            return self.beside(importer, tails)
        is_local = is_computed or written.startswith(".")
        return (is_local and self.beside(importer, tails)) or self.search(importer, tails)

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        """A constant may be loaded on demand, from the file that is named after it."""
        names = (
            it.name for it in self.tree.outline(path).symbols if it.kind in ("class", "module")
        )
        return [it for it in names if it.lower() == stem_of(path).replace("_", "")]
