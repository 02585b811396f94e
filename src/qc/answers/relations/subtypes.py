"""Finds the types that extend or implement a type, and the methods that override a method."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence

from qc.answers.question.names import Name
from qc.answers.relations.aliases import aliases_in, assigned_aliases, default_aliases
from qc.answers.relations.binding.binder import binder_of
from qc.answers.relations.binding.meanings import Definition, Instance, Key, rules_for
from qc.answers.relations.definitions import definitions, meant_by
from qc.answers.relations.records import SUBTYPE, UNCERTAIN, Found, Site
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


def _sureness(sources: Sources, subtype: Definition, word: str, own: Collection[Key]) -> float:
    """Says how surely one of a type's direct bases is among the `own` definitions."""
    types = binder_of(sources).types
    bases = list(types.bases(Instance(subtype)))
    for alias in [it for it in bases if isinstance(it, Instance) and it.type.symbol.kind == "type"]:
        bases += types.bases(alias)
    if any(isinstance(it, Instance) and it.type.key in own for it in bases):
        return 1.0
    is_resolved = own and all(isinstance(it, Instance) or (it and it.imported) for it in bases)
    return float(word in subtype.symbol.supertypes and not is_resolved)


def _declared_in(
    sources: Sources, file: SourceFile, word: str, name: Name, own: Collection[Key]
) -> Iterator[Site]:
    outline, lines = file.outline, set(file.lines_with(word))
    # A mixin's argument is a base too, as in `extends Audited(Store)`.
    typed = (it for it in outline.symbols if it.supertypes)
    for symbol in (it for it in typed if word in it.supertypes or it.line in lines):
        is_subtype = _sureness(sources, Definition(file, symbol), word, own)
        if is_subtype and (own or _is_qualified(file, symbol.line, name)):
            weight = file.prior * (_INTERFACE if symbol.kind == "interface" else 1)
            # `class Error(base.Error)` is more often another type's child than this one's.
            weight *= _ANONYMOUS if symbol.name == name.name else 1
            yield Site(file, symbol.line, symbol.name, SUBTYPE, symbol, weight)
    for block in outline.extensions:
        if block.trait == word and _is_qualified(file, block.line, name):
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


def _overrides(
    sources: Sources, name: Name, own: Sequence[Definition], scope: Scope, most: int | None
) -> Found:
    """Finds a method's bodies: at any depth below its owner if one was typed, or else anywhere."""
    found = definitions(sources, Name(name.name), scope, near=False, thorough=True, most=most)
    bodies = [it for it in found.sites if it.symbol and not it.symbol.is_declaration]
    keys, sites = {it.key for it in own}, []
    for site in bodies:
        assert site.symbol
        body = Definition(site.file, site.symbol)
        if site.symbol.kind in CALLABLE_KINDS and (not name.qualifier or body.key not in keys):
            sureness = _overriding(sources, body, own) if name.qualifier else site.sureness
            sites += [site._replace(role=SUBTYPE, sureness=sureness)] * bool(sureness)
    return Found.joined([found], sites)


def _overriding(sources: Sources, body: Definition, own: Sequence[Definition]) -> float:
    """Says how surely a method overrides one of the `own`."""
    types = binder_of(sources).types
    owners = [it for it in map(types.owner_of, own) if isinstance(it, Definition)]
    blocks = (it for it in body.file.outline.extensions if it.start <= body.symbol.line <= it.end)
    if {it.trait for it in blocks} & {it.symbol.name for it in owners}:
        return 1.0
    if not isinstance(owner := types.owner_of(body), Definition):
        return 0.0
    if types.ancestor_keys(owner) & {it.key for it in owners}:
        return 1.0
    if body.file.outline.language == "go":
        each = (subtypes(sources, Name(it.symbol.name)).sites for it in owners)
        return max(
            (it.sureness for sites in each for it in sites if it.symbol == owner.symbol), default=0
        )
    return UNCERTAIN if None in types.ancestors(Instance(owner)) else 0.0


def _is_method(definition: Definition) -> bool:
    """Recognises a function, but not one of JavaScript's that is named as a class is."""
    symbol = definition.symbol
    is_class = rules_for(definition.file).family == "javascript" and symbol.name[:1].isupper()
    return symbol.kind in ("function", "method") and not is_class


def subtypes(
    sources: Sources, name: Name, scope: Scope = EVERYWHERE, *, most: int | None = MAX_PARSED_FILES
) -> Found:
    """Finds the direct subclasses and implementations of a type, or the bodies of a method."""
    own, scan = meant_by(sources, name), Scan(sources, most)
    if own and _is_method(own[0]):
        return _overrides(sources, name, own, scope, most)
    if own and own[0].symbol.kind == "interface" and own[0].file.outline.language == "go":
        file, symbol = own[0]
        interface = Site(file, symbol.line, symbol.name, SUBTYPE, symbol)
        return Found.of(list(satisfiers(sources, interface, scope, scan)), scan)
    keys = {it.key for it in own if it.is_type or it.symbol.kind in ("module", "function")}
    words, sites = [name.name], list[Site]()
    words += {
        alias.word for it in own for alias in default_aliases(sources, binder_of(sources), it)
    } - {name.name}
    for word in words:
        files = [file for file in sources.proposed(word, EVERYWHERE) if not file.is_prose]
        files.sort(key=lambda file: not _looks_like_a_header(file, word))
        for file in scan.having(word, files):
            aliases = list(aliases_in(file, word))
            words += {it.word for it in aliases if it.public and keys} - {*words}
            words += {it.symbol.name for it in assigned_aliases(file, word) if keys} - {*words}
            if scope.admits(file.path, file.kind):
                for spelled in (word, *(it.word for it in aliases)):
                    sites += _declared_in(sources, file, spelled, name, keys)
    return Found.of(sites, scan)
