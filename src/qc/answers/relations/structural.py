"""Finds the Go types that satisfy an interface, which they do without naming it."""

from __future__ import annotations

import os
from collections.abc import Iterator

from qc.answers.question.names import Name
from qc.answers.relations.binding.declarations import arity
from qc.answers.relations.definitions import definitions
from qc.answers.relations.records import SUBTYPE, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Scan, Sources
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS

# Methods are matched by their names and numbers of parameters, and not by their types.
_STRUCTURAL = 0.9
_MAX_EMBEDDED = 8


def _required(sources: Sources, interface: Site) -> dict[str, int]:
    """Lists a Go interface's methods and their arities, with those of the ones that it embeds."""
    methods, sites = dict[str, int](), [interface]
    for site in sites:
        assert site.symbol
        for it in site.file.outline.symbols:
            if it.owner == site.symbol.name and it.kind in CALLABLE_KINDS:
                methods[it.name] = arity(site.file, it)
        for embedded in site.symbol.supertypes[: _MAX_EMBEDDED - len(sites)]:
            found = definitions(sources, Name(embedded), kind="type", near=False).sites
            sites += [it for it in found[:1] if it.symbol and it not in sites]
    return methods


def _type_of(sources: Sources, method: Site) -> Site:
    """Finds the definition of a method's receiver, which lies in the same folder."""
    folder = os.path.dirname(method.path)
    for symbol in method.file.outline.definitions(method.name):
        if symbol.kind in TYPE_KINDS:
            return method._replace(line=symbol.line, symbol=symbol)
    types = definitions(sources, Name(method.name), Scope(within=folder), near=False).sites
    beside = (it for it in types if os.path.dirname(it.path) == folder)
    return next((it for it in beside if it.symbol and it.symbol.kind in TYPE_KINDS), method)


def satisfiers(sources: Sources, interface: Site, scope: Scope, scan: Scan) -> Iterator[Site]:
    """Finds the types that have some of the methods, and get the rest from types they embed."""
    required = _required(sources, interface)
    methods, receivers = dict[tuple[str, str], set[str]](), dict[tuple[str, str], Site]()
    for name, count in required.items():
        declared = f") {name}(".encode()
        files = (it for it in sources.proposed(name, EVERYWHERE) if it.path.endswith(".go"))
        for file in scan.having(name, (it for it in files if declared in it.text)):
            for it in file.outline.definitions(name):
                if it.owner and not it.is_declaration and arity(file, it) == count:
                    key = os.path.dirname(file.path), it.owner
                    methods.setdefault(key, set()).add(name)
                    receivers[key] = Site(file, it.line, it.owner, SUBTYPE, it)
    types = {key: _type_of(sources, site) for key, site in receivers.items()}
    for key, site in types.items():
        parts = [key]
        for part in parts:
            embedded = symbol.supertypes if (symbol := types[part].symbol) else ()
            parts += [it for it in types if it[1] in embedded and it not in parts]
        has_all = required.keys() <= {name for part in parts for name in methods[part]}
        wraps = site.symbol and interface.name in site.symbol.supertypes
        if (has_all or wraps) and scope.admits(site.path, site.file.kind):
            yield site._replace(role=SUBTYPE, weight=site.file.prior, sureness=_STRUCTURAL)
