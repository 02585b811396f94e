"""Finds the types that extend or implement a type, and the methods that override a method."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.answers.question.names import Name
from qc.answers.relations.definitions import definitions
from qc.answers.relations.records import SUBTYPE, Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources
from qc.answers.relations.structural import satisfiers
from qc.index.symbols import CALLABLE_KINDS, Symbol

_HEADER = (
    rb"\b(?:class|struct|interface|trait|object|enum|record|impl|instance|extension|extends"
    rb"|implements|include|defimpl|behaviour|use|with|new|protocol)\b"
)
_ANONYMOUS, _INTERFACE = 0.2, 0.5


def _looks_like_a_header(file: SourceFile, word: str) -> bool:
    lines = file.lines_with(word)
    return any(re.search(_HEADER, file.line(n) + b" " + file.line(n - 1)) for n in lines)


def _declared_in(file: SourceFile, name: Name) -> Iterator[Site]:
    outline = file.outline
    words = {name.name, *(it.alias for it in outline.imports if it.name == name.name and it.alias)}
    for symbol in outline.symbols:
        if not words.isdisjoint(symbol.supertypes) and _is_qualified(file, symbol.line, name):
            weight = file.prior * (_INTERFACE if symbol.kind == "interface" else 1)
            # `class Error(base.Error)` is more often another type's child than this one's.
            weight *= _ANONYMOUS if symbol.name == name.name else 1
            yield Site(file, symbol.line, symbol.name, SUBTYPE, symbol, weight)
    for block in outline.extensions:
        if block.trait in words and _is_qualified(file, block.line, name):
            symbol = Symbol(block.type or block.trait, "type", "", (block.trait,), *block[2:])
            weight = file.prior * (1 if block.type else _ANONYMOUS)
            yield Site(file, block.line, symbol.name, SUBTYPE, symbol, weight)


def _is_qualified(file: SourceFile, line: int, name: Name) -> bool:
    """Says whether the supertype on this line can be the one in the typed module."""
    if not name.qualifier:
        return True
    module = name.qualifier[-1]
    written = [it.qualifier for it in file.outline.references(name.name) if it.line == line]
    if any(written):
        return any(module in qualifier.split(".") for qualifier in written)
    return file.has(module) or module in re.split(r"[/.]", file.path)


def _overrides(sources: Sources, name: Name, scope: Scope, most: int | None) -> Found:
    """Finds a method's bodies: in its owner's subtypes if an owner was typed, or else anywhere."""
    if name.qualifier:
        children = subtypes(sources, Name(name.qualifier[-1], name.qualifier[:-1]), most=most)
        owners = dict.fromkeys(site.name for site in children.sites)
        each = (definitions(sources, Name(name.name, (it,)), scope, near=False) for it in owners)
        found = children._replace(sites=tuple(site for it in each for site in it.sites))
    else:
        found = definitions(sources, name, scope, near=False, thorough=True, most=most)
    bodies = (it for it in found.sites if it.symbol and not it.symbol.is_declaration)
    sites = (it for it in bodies if it.symbol and it.symbol.kind in CALLABLE_KINDS)
    return found._replace(sites=tuple(site._replace(role=SUBTYPE) for site in sites))


def subtypes(
    sources: Sources, name: Name, scope: Scope = EVERYWHERE, *, most: int | None = MAX_PARSED_FILES
) -> Found:
    """Finds the direct subclasses and implementations of a type, or the bodies of a method."""
    own = definitions(sources, name, near=False).sites[:1]
    symbol = own[0].symbol if own else None
    if symbol and symbol.kind in ("function", "method"):
        return _overrides(sources, name, scope, most)
    scan = Scan(sources, most)
    if symbol and symbol.kind == "interface" and own[0].file.outline.language == "go":
        return Found.of(list(satisfiers(sources, own[0], scope, scan)), scan)
    files = [file for file in sources.proposed(name.name, scope) if not file.is_prose]
    files.sort(key=lambda file: not _looks_like_a_header(file, name.name))
    sites = [site for file in scan.having(name.name, files) for site in _declared_in(file, name)]
    return Found.of(sites, scan)
