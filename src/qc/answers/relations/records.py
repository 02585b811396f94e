"""Declares what a search returns."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qc.answers.relations.sources import Scan, SourceFile, offsets_of
from qc.index.symbols import Symbol

DEFINITION, MEMBER, SUBTYPE = "definition", "member", "subtype"
# The sureness of a site that may be the target's or a namesake's, where the source does not say.
UNCERTAIN = 0.4
# The note of a function that is used as a value, and so may be called later under another name.
PASSED = "passed as a value"


class Site(NamedTuple):
    """A verified line. `name` is spelled as it is there, which may be an alias.

    `role` is one of those above or a reference's role, and `symbol` what the line defines or
    lies in. `weight` orders the sites, and `sureness` is the chance that this one is what it seems.
    `note` adds what the line does not show, such as where a call leads.
    """

    file: SourceFile
    line: int
    name: str
    role: str
    symbol: Symbol | None = None
    weight: float = 1.0
    sureness: float = 1.0
    note: str = ""

    @property
    def is_certain(self) -> bool:
        return self.sureness > UNCERTAIN or self.role == DEFINITION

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


def _in_order(sites: Iterable[Site]) -> tuple[Site, ...]:
    """Orders sites by weight, with each file's together, each line once, and the uncertain last."""
    by_file: dict[tuple[bool, str], list[Site]] = {}
    seen = set[tuple[str, int, str]]()
    for site in sorted(sites, key=lambda it: (not it.is_certain, -it.weight, it.path, it.line)):
        if (key := (site.path, site.line, site.name if site.role == MEMBER else "")) not in seen:
            seen.add(key)
            by_file.setdefault((site.is_certain, site.path), []).append(site)
    return tuple(site for lines in by_file.values() for site in lines)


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
        ordered = _in_order(sites)
        unread = len({file.path for file in scan.unread} - {it.path for it in ordered})
        words, unparsed = tuple(scan.words), tuple(scan.unparsed)
        return cls(
            ordered, scan.complete, unread + scan.unlisted, scan.withheld, note, words, unparsed
        )

    @classmethod
    def joined(cls, searches: Sequence[Found], sites: Iterable[Site], note: str = "") -> Found:
        """Holds sites that rest on several searches, with all that any of them passed over."""
        return cls(
            _in_order(sites),
            all(it.complete for it in searches),
            max(it.unread for it in searches),
            any(it.withheld for it in searches),
            note,
            tuple(word for it in searches for word in it.words),
            tuple(file for it in searches for file in it.unparsed),
        )

    def by_file(self) -> dict[str, list[Site]]:
        grouped: dict[str, list[Site]] = {}
        for site in self.sites:
            grouped.setdefault(site.path, []).append(site)
        return grouped
