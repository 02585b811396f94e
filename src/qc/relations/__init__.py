"""Finds where a name is defined, used, extended and imported, with every line verified.

The index proposes the files that have a name's term, and `qc.symbols` says what each line is. A
`Sources` reads and parses those files, once each. Every search takes one, with a `Name` and a
`Scope`, and returns a `Found`: its `Site`s, best first, and whether they are all that there are.
When there are none, `why_none` gives an `Absence`, which says what is there instead. `look_up`
does both for a parsed question.
"""

from __future__ import annotations

from qc.intent.names import Name, read_name
from qc.relations.absence import Absence, why_none
from qc.relations.definitions import definitions
from qc.relations.importers import importers
from qc.relations.lines import lines_of
from qc.relations.lookup import Lookup, look_up
from qc.relations.records import Found, Site
from qc.relations.scope import EVERYWHERE, Scope
from qc.relations.sources import SourceFile, Sources
from qc.relations.subtypes import subtypes
from qc.relations.uses import callers, uses

__all__ = [
    "EVERYWHERE",
    "Absence",
    "Found",
    "Lookup",
    "Name",
    "Scope",
    "Site",
    "SourceFile",
    "Sources",
    "callers",
    "definitions",
    "importers",
    "lines_of",
    "look_up",
    "read_name",
    "subtypes",
    "uses",
    "why_none",
]
