"""Declares what a search returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from qc.answers.relations.sources import Scan, SourceFile, offsets_of
from qc.index.symbols import Symbol

DEFINITION, SUBTYPE = "definition", "subtype"


class Site(NamedTuple):
    """A verified line. `name` is spelled as it is there, which may be an alias.

    `role` is `DEFINITION`, `SUBTYPE` or a reference's role, and `symbol` what the line defines or
    lies in. `weight` orders the sites, and `sureness` is the chance that this one is what it seems.
    """

    file: SourceFile
    line: int
    name: str
    role: str
    symbol: Symbol | None = None
    weight: float = 1.0
    sureness: float = 1.0

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def text(self) -> str:
        return self.file.line(self.line).decode(errors="replace")

    @property
    def column(self) -> int:
        """Counts bytes from 1 to the name, or else to the end of the indent."""
        line = self.file.line(self.line)
        return next(offsets_of(self.name, line), len(line) - len(line.lstrip())) + 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Found(NamedTuple):
    """Holds sites, the best file's first. Only `completeness` says that they are all.

    `complete` covers only the indexed files. `unread` counts those that may hold more, and
    `withheld` says that a refused one does. `words` are what the search looked for, and
    `unparsed` the files of code that have one but no parser. `note` says how the sites differ from
    what was asked, as with a near spelling.
    """

    sites: tuple[Site, ...] = ()
    complete: bool = True
    unread: int = 0
    withheld: bool = False
    note: str = ""
    words: tuple[str, ...] = ()
    unparsed: tuple[SourceFile, ...] = ()

    @classmethod
    def of(cls, sites: Iterable[Site], scan: Scan, note: str = "") -> Found:
        """Orders the sites by weight, keeping each file's together and each line once."""
        by_file: dict[str, dict[int, Site]] = {}
        for site in sorted(sites, key=lambda site: (-site.weight, site.path, site.line)):
            by_file.setdefault(site.path, {}).setdefault(site.line, site)
        ordered = tuple(site for lines in by_file.values() for site in lines.values())
        unread = len({file.path for file in scan.unread} - by_file.keys()) + scan.unlisted
        words, unparsed = tuple(scan.words), tuple(scan.unparsed)
        return cls(ordered, scan.complete, unread, scan.withheld, note, words, unparsed)

    def by_file(self) -> dict[str, list[Site]]:
        grouped: dict[str, list[Site]] = {}
        for site in self.sites:
            grouped.setdefault(site.path, []).append(site)
        return grouped
