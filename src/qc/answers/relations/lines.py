"""Finds every line that has a name or a text, as a whole-word scan of the indexed files would."""

from __future__ import annotations

from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Scan, Sources

OCCURRENCE = "occurrence"


def lines_of(sources: Sources, text: str, scope: Scope = EVERYWHERE) -> Found:
    """Matches case, and takes comments, strings and docs too. It parses nothing."""
    scan, index = Scan(sources, None), sources.index_for(text)
    numbers = set(index.files_that_may_hold(text)).difference(index.hiding_files_without(text))
    sites = [
        Site(file, line, text, OCCURRENCE, None, file.prior)
        for file in scan.having(text, sources.ranked(index, numbers, scope))
        for line in file.lines_with(text)
    ]
    return Found.of(sites, scan)
