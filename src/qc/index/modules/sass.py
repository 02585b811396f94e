"""Resolves the imports of CSS, Sass and Less, with their partials and folder indexes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.index.modules.files import folder_of, join, name_of, stem_of
from qc.index.modules.records import Clue, Targets
from qc.index.modules.search_paths import SearchPaths

_SUFFIXES = ("", ".scss", ".sass", ".less", ".css")


class Sass(SearchPaths):
    roots = ("styles", "stylesheets", "scss", "sass", "_sass", "src")

    def find(self, importer: str, written: str) -> Targets:
        if ":" in written:
            return {}
        place = re.sub(r"^(?:~?@|~|\$lib)?/|^~|[?#].*", "", written)
        partial = join(folder_of(place), f"_{name_of(place)}")
        stems = (place, partial, join(place, "_index"), join(place, "index"))
        tails = [stem + suffix for stem in stems for suffix in _SUFFIXES]
        if written.startswith("."):
            return self.beside(importer, tails)
        return (place == written and self.beside(importer, tails)) or self.search(importer, tails)

    def clues(self, path: str) -> Iterator[Clue]:
        stem = stem_of(path)
        yield from map(self.clue, (stem, stem.removeprefix("_")))
        if stem in ("index", "_index"):
            yield self.clue(name_of(folder_of(path)))
            yield Clue("", rb"""["'][./]++["']""", folder_of(path))
