"""Lists the symbols of a file, or the members of a type."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from qc.answers.relations.binding.binder import binder_of
from qc.answers.relations.binding.meanings import Definition, Instance, rules_for
from qc.answers.relations.records import MEMBER, Found, Site
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import Scan, SourceFile, Sources
from qc.index.symbols import Symbol


def _in_order(file: SourceFile, symbols: Iterable[Symbol], weight: float = 1.0) -> Iterator[Site]:
    return (Site(file, it.line, it.name, MEMBER, it, weight) for it in symbols)


def outline_of_file(sources: Sources, file: SourceFile) -> Found:
    """Lists all that a file defines outside its functions."""
    symbols = (it for it in file.outline.symbols if not it.is_local)
    note = "" if file.outline.complete else "it could not be parsed whole, so some may be missing"
    return Found.of(_in_order(file, symbols), Scan(sources), note)


def members_of(sources: Sources, type: Definition) -> Found:
    """Lists the members that a type declares, also in other files. Its bases are only named."""
    file, symbol = type
    binder, scan, rules = binder_of(sources), Scan(sources, None), rules_for(file)

    def is_member(other: SourceFile, it: Symbol) -> bool:
        if it.owner.rpartition(".")[2] != symbol.name or it.is_local != symbol.is_local:
            return False
        if other is file and symbol.start <= it.line <= symbol.end:
            return it.owner == type.full_name
        owner = binder.types.owner_of(Definition(other, it))
        return isinstance(owner, Definition) and owner.key == type.key

    files = [file]
    if rules.open_types or rules.family == "go":
        others = (it for it in sources.proposed(symbol.name, EVERYWHERE) if it.is_code)
        suffix, folder = file.path.rpartition(".")[2], file.path.rpartition("/")[0]
        if rules.family == "go":
            others = (it for it in others if it.path.rpartition("/")[0] == folder)
        others = (it for it in others if it.path.endswith(f".{suffix}") or rules.family == "c")
        files += [it for it in scan.having(symbol.name, others) if it is not file]
    sites = [
        site
        for each in files
        for site in _in_order(
            each,
            (it for it in each.outline.symbols if is_member(each, it)),
            1 if each is file else 0.5,
        )
    ]
    has_bases = len(binder.types.ancestors(Instance(type))) > 1 and symbol.supertypes
    note = f"it inherits others from {', '.join(symbol.supertypes)}" if has_bases else ""
    return Found.of(sites, scan, note)
