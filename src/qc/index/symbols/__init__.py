"""Tells what each name in a source file is: a definition, a call, an import or a mere mention.

`outline(path, text)` gives an `Outline`, which lists the file's `Symbol`s, `Import`s and
`Extension`s and finds its `Reference`s. A `Language` says how a file is read: by a tree-sitter
grammar with one query from `queries/`, or by a scanner from `scanners/`. Either reports `Findings`,
which `nesting` turns into `Facts`. Those hold names and offsets only, and are cached by content.
"""

from __future__ import annotations

from qc.index.symbols.cache import clear_memory, facts_of
from qc.index.symbols.languages import language_of
from qc.index.symbols.outlines import Outline
from qc.index.symbols.records import (
    CALLABLE_KINDS,
    TYPE_KINDS,
    Extension,
    Facts,
    Import,
    Kind,
    Reference,
    Role,
    Symbol,
)

__all__ = [
    "CALLABLE_KINDS",
    "TYPE_KINDS",
    "Extension",
    "Import",
    "Kind",
    "Outline",
    "Reference",
    "Role",
    "Symbol",
    "clear_memory",
    "language_of",
    "outline",
]


def outline(path: str, text: bytes, *, store: bool = True) -> Outline:
    """Outlines a file, given its text as the index reads it. The path only picks the language.

    Without `store`, nothing under `QC_HOME` is read or written.
    """
    language = language_of(path, text)
    facts = facts_of(language, text, store=store) if language.name else Facts()
    return Outline(language, text, facts)
