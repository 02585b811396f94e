"""Finds the types that extend or implement a type, and the methods that override a method."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from qc.intent.names import Name
from qc.relations.definitions import definitions
from qc.relations.records import SUBTYPE, Found, Site
from qc.relations.scope import EVERYWHERE, Scope
from qc.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources
from qc.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol

_HEADER = (
    rb"\b(?:class|struct|interface|trait|object|enum|record|impl|instance|extension|extends"
    rb"|implements|include|defimpl|behaviour|use|with|new|protocol)\b"
)
_ANONYMOUS, _INTERFACE = 0.2, 0.5
# Go's are matched by their methods' names and numbers of parameters, not by their types.
_STRUCTURAL = 0.9
_MAX_EMBEDDED = 8


def _looks_like_a_header(file: SourceFile, word: str) -> bool:
    lines = file.lines_with(word)
    return any(re.search(_HEADER, file.line(n) + b" " + file.line(n - 1)) for n in lines)


def _declared_in(file: SourceFile, name: Name) -> Iterator[Site]:
    outline = file.outline
    words = {name.name, *(it.alias for it in outline.imports if it.name == name.name and it.alias)}
    for symbol in outline.symbols:
        if not words.isdisjoint(symbol.supertypes) and _is_qualified(file, symbol.line, name):
            weight = file.standing * (_INTERFACE if symbol.kind == "interface" else 1)
            # `class Error(base.Error)` is more often another type's child than this one's.
            weight *= _ANONYMOUS if symbol.name == name.name else 1
            yield Site(file, symbol.line, symbol.name, SUBTYPE, symbol, weight)
    for block in outline.extensions:
        if block.trait in words and _is_qualified(file, block.line, name):
            symbol = Symbol(block.type or block.trait, "type", "", (block.trait,), *block[2:])
            weight = file.standing * (1 if block.type else _ANONYMOUS)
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


def _arity(file: SourceFile, method: Symbol) -> int:
    """Counts the parameters in the first brackets after a method's name."""
    text = b" ".join(file.lines[method.line - 1 : method.end]).partition(
        f"{method.name}(".encode()
    )[2]
    depth, count, is_pending = 0, 0, False
    for byte in text:
        depth += (byte in b"([{") - (byte in b")]}")
        if depth < 0:
            break
        if byte == ord(",") and not depth:
            count, is_pending = count + 1, False
        elif byte not in b" \t":
            is_pending = True
    return count + is_pending


def _required(sources: Sources, interface: Site) -> dict[str, int]:
    """Lists a Go interface's methods and their arities, with those of the ones that it embeds."""
    methods, sites = dict[str, int](), [interface]
    for site in sites:
        assert site.symbol
        for it in site.file.outline.symbols:
            if it.owner == site.symbol.name and it.kind in CALLABLE_KINDS:
                methods[it.name] = _arity(site.file, it)
        for embedded in site.symbol.supertypes[: _MAX_EMBEDDED - len(sites)]:
            found = definitions(sources, Name(embedded), kind="type", near=False).sites
            sites += [it for it in found[:1] if it.symbol and it not in sites]
    return methods


def _structural(sources: Sources, interface: Site, scope: Scope, scan: Scan) -> Iterator[Site]:
    """Finds the Go types that have all of an interface's methods."""
    holders: dict[tuple[str, str], Site] | None = None
    for method, arity in _required(sources, interface).items():
        having, declared = {}, f") {method}(".encode()
        files = (it for it in sources.proposed(method, scope) if it.path.endswith(".go"))
        if holders is not None:
            folders = {folder for folder, _ in holders}
            files = (it for it in files if os.path.dirname(it.path) in folders)
        for file in scan.having(method, (it for it in files if declared in it.text)):
            for it in file.outline.definitions(method):
                if it.owner and not it.is_declaration and _arity(file, it) == arity:
                    site = Site(file, it.line, it.owner, SUBTYPE, it)
                    having[os.path.dirname(file.path), it.owner] = site
        holders = {key: having[key] for key in having if holders is None or key in holders}
    for (folder, owner), site in (holders or {}).items():
        types = definitions(sources, Name(owner), Scope(within=folder), near=False).sites
        beside = (it for it in types if os.path.dirname(it.path) == folder)
        own = next((it for it in beside if it.symbol and it.symbol.kind in TYPE_KINDS), site)
        yield own._replace(role=SUBTYPE, weight=own.file.standing, sureness=_STRUCTURAL)


def _overrides(sources: Sources, name: Name, scope: Scope, most: int | None) -> Found:
    """Finds a method's bodies: in its owner's subtypes if an owner was typed, or else anywhere."""
    found = definitions(sources, Name(name.name), scope, near=False, thorough=True, most=most)
    sites = [it for it in found.sites if it.symbol and it.symbol.kind in CALLABLE_KINDS]
    sites = [it for it in sites if it.symbol and not it.symbol.is_declaration]
    if name.qualifier:
        children = subtypes(sources, Name(name.qualifier[-1], name.qualifier[:-1]), most=most)
        owners = {site.name for site in children.sites}
        sites = [it for it in sites if it.symbol and it.symbol.owner.rpartition(".")[2] in owners]
        found = found._replace(complete=found.complete and children.complete)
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
        return Found.of(list(_structural(sources, own[0], scope, scan)), scan)
    files = [file for file in sources.proposed(name.name, scope) if not file.is_prose]
    files.sort(key=lambda file: not _looks_like_a_header(file, name.name))
    sites = [site for file in scan.having(name.name, files) for site in _declared_in(file, name)]
    return Found.of(sites, scan)
