"""Finds where a name is defined, used, extended and imported, with every line verified.

The index proposes the files that have a name's term, and `index.symbols` says what each line is. A
`Sources` reads and parses those files, once each. Every search takes one, with a `Name` and a
`Scope`, and returns a `Found`: its `Site`s, best first. Only `completeness` may say that they
are all that there are. When there are none, `why_none` gives an `Absence`, which says what is
there instead. `look_up` does both for a parsed question.
"""

from __future__ import annotations

from qc.answers.question.names import Name, read_name
from qc.answers.relations.absence import Absence, why_none
from qc.answers.relations.claims import Completeness, completeness
from qc.answers.relations.definitions import definitions
from qc.answers.relations.importers import importers
from qc.answers.relations.lines import lines_of
from qc.answers.relations.lookup import Lookup, look_up
from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import SourceFile, Sources
from qc.answers.relations.subtypes import subtypes
from qc.answers.relations.uses import callers, uses

__all__ = [
    "EVERYWHERE",
    "Absence",
    "Completeness",
    "Found",
    "Lookup",
    "Name",
    "Scope",
    "Site",
    "SourceFile",
    "Sources",
    "callers",
    "completeness",
    "definitions",
    "importers",
    "lines_of",
    "look_up",
    "read_name",
    "subtypes",
    "uses",
    "why_none",
]
