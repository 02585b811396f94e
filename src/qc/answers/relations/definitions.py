"""Finds a name's definitions, and weighs which of them is meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from posixpath import dirname
from typing import TYPE_CHECKING

from qc.answers.question.arguments import stems_of
from qc.answers.question.names import Name, fold
from qc.answers.relations.binding.components import (
    COMPONENT_FILES,
    SCRIPT_FILES,
    component_name,
    component_of,
)
from qc.answers.relations.binding.meanings import Definition, Instance, Meaning, Member, Missing
from qc.answers.relations.prior import SATELLITE
from qc.answers.relations.qualifiers import fit
from qc.answers.relations.records import DEFINITION, Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import (
    ANYWHERE,
    IN_TEXT,
    MAX_PARSED_FILES,
    NAMING,
    Scan,
    SourceFile,
    Sources,
    terms_of,
)
from qc.answers.relations.spellings import near_spellings
from qc.base.conventions import is_satellite
from qc.base.formats import segment as f
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol

if TYPE_CHECKING:
    from qc.answers.relations.binding.binder import Binder

_BY_KIND = {
    **dict.fromkeys(TYPE_KINDS, 1.0), "function": 0.7, "macro": 0.5, "module": 0.4, "resource": 0.5,
    "constant": 0.4, "method": 0.3, "variable": 0.25, "alias": 0.1, "constructor": 0.1,
    "field": 0.08, "variant": 0.08, "key": 0.05,
}  # fmt: skip
_NESTED, _DECLARED, _LOCAL, _OTHER_KIND, _NAMESAKE_FILE = 0.4, 0.05, 0.02, 0.05, 4.0
# The chance that the index's guess is right: with no grammar, and beside a syntax error.
_BY_SHAPE, _BY_SHAPE_IN_ERROR = 0.9, 0.6
_INHERITED, _OTHER_SPELLING = 0.9, 0.45
# A definition this weighty, in a file of this standing, spares those in which the index saw none.
_CONVINCING, _WELL_PLACED = 0.02, 0.15
_FEW_FILES = 4


def _weight(symbol: Symbol, file: SourceFile, kind: str) -> float:
    weight = file.prior * _BY_KIND.get(symbol.kind, 0.0)
    if symbol.is_local:
        weight *= _LOCAL if symbol.kind == "variable" else _DECLARED
    elif symbol.owner and symbol.kind in TYPE_KINDS:
        weight *= _NESTED if _is_in_a_type(symbol, file) else 1
    if kind and symbol.kind not in (TYPE_KINDS if kind == "type" else CALLABLE_KINDS):
        weight *= _OTHER_KIND
    if fold(file.path.rpartition("/")[2].rpartition(".")[0]) == fold(symbol.name):
        weight *= _NAMESAKE_FILE
    return weight * (_DECLARED if symbol.is_declaration else 1)


def _is_in_a_type(symbol: Symbol, file: SourceFile) -> bool:
    owners = file.outline.definitions(symbol.owner.rpartition(".")[2])
    return any(owner.kind in TYPE_KINDS for owner in owners)


def _sites(file: SourceFile, symbols: Iterable[Symbol], name: Name, kind: str) -> Iterator[Site]:
    for symbol in symbols:
        if weight := _weight(symbol, file, kind) * fit(name.qualifier, symbol, file):
            yield Site(file, symbol.line, symbol.name, DEFINITION, symbol, weight)


def _shaped_lines(file: SourceFile, name: str) -> list[int]:
    """Lists the lines whose shape, to the index, is that of a definition of exactly this name."""
    rows = file.index.definitions_named(file.number, name.encode(errors="replace"))
    return [row[0] for row in rows if row[2] != f.HEADING]


def _defined_in(file: SourceFile, name: Name, kind: str) -> list[Site]:
    outline = file.outline
    if (symbols := outline.definitions(name.name)) or (outline.language and outline.complete):
        return list(_sites(file, symbols, name, kind))
    if file.is_prose or not fit(name.qualifier, None, file):
        return []
    sureness = _BY_SHAPE_IN_ERROR if outline.language else _BY_SHAPE
    weight = file.prior * (_LOCAL if outline.language else _NESTED)
    lines = _shaped_lines(file, name.name)
    return [Site(file, line, name.name, DEFINITION, None, weight, sureness) for line in lines]


def _is_shaped(file: SourceFile, word: str) -> bool:
    """Says whether the index saw a definition of the word, perhaps under a dotted name."""
    if _shaped_lines(file, word):
        return True
    if file.prior < _WELL_PLACED:
        return False
    raw, rows = (
        word.encode(errors="replace"),
        file.index.definitions_on(file.number, file.shapes(word)),
    )
    return any(raw in file.line(row[0]) for row in rows if row[2] <= f.TYPE)


def _is_convincing(site: Site) -> bool:
    is_declaration = site.symbol and site.symbol.is_declaration
    return site.weight >= _CONVINCING and site.file.prior >= _WELL_PLACED and not is_declaration


def _exact(
    sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan, thorough: bool
) -> tuple[list[Site], bool]:
    """Gives the sites, and whether files that have the name were passed over as unlikely."""
    word, searcher = name.name, sources.index_for(name.name).searcher
    terms, owner = terms_of(word), terms_of(name.qualifier[-1]) if name.qualifier else ()
    near_owner = set(searcher.files_with(owner[-1], ANYWHERE)) if owner else None
    may_stop = not thorough and bool(terms) and searcher.frequency(terms[-1])[0] > _FEW_FILES

    def proposed(roles: int) -> list[SourceFile]:
        return [it for it in sources.proposed(word, scope, roles, near_owner) if not it.is_prose]

    def search(files: Iterable[SourceFile]) -> list[Site]:
        return [it for file in scan.having(word, files) for it in _defined_in(file, name, kind)]

    shaped = proposed(NAMING)
    likely = {*proposed(f.IS_FILE_NAME), *(it for it in shaped if _is_shaped(it, word))}
    sites, lesser = list[Site](), 0
    for file in sorted(likely, key=lambda it: (-it.prior, it.path)):
        lesser += file.prior < _WELL_PLACED and any(map(_is_convincing, sites))
        if may_stop and lesser > _FEW_FILES:
            scan.stop()
        sites += search([file])
    if may_stop and any(map(_is_convincing, sites)):
        return sites, True
    for file in (*shaped, *proposed(IN_TEXT)):
        sites += (more := search([file]))
        # Past the source files, only a weaker definition than those at hand could be found.
        is_outranked = bool(sites) and file.prior < max(it.weight for it in sites) * _DECLARED
        if may_stop and (any(map(_is_convincing, more)) or (is_outranked and file not in shaped)):
            return sites, True
    return sites, False


def _near(sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan) -> list[Site]:
    return [
        site._replace(sureness=sureness)
        for file, symbol, sureness in near_spellings(sources, name, scope, scan)
        for site in _sites(file, [symbol], name, kind)
    ]


def _with_a_mark(sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan) -> list[Site]:
    """Finds `save_all!` or `is_empty?`, whose mark is taken for the end of the question."""
    files = sources.proposed(name.name, scope, NAMING)
    marked = (name._replace(name=name.name + mark) for mark in "!?")
    held = (it for it in marked if any(it.name.encode(errors="replace") in o.text for o in files))
    return [site for it in held for site in _exact(sources, it, scope, kind, scan, False)[0]]


def _binder(sources: Sources) -> Binder:
    from qc.answers.relations.binding.binder import binder_of  # Only a qualified name needs it.

    return binder_of(sources)


def owners(sources: Sources, name: Name) -> Iterator[Meaning]:
    """Yields what a name's qualifier may be: a type, an object, or a module under an alias."""
    binder, owner = _binder(sources), Name(name.qualifier[-1], name.qualifier[:-1])
    defined = definitions(sources, owner, kind="type", near=False).sites
    if defined and defined[0].symbol:
        yield Definition(defined[0].file, defined[0].symbol)
    renaming = f"as {owner.name}".encode(errors="replace")
    files = (it for it in sources.proposed(owner.name, EVERYWHERE) if renaming in it.text)
    for file in Scan(sources, _FEW_FILES).having(owner.name, files):
        yield from (
            binder.names.imported(file, it) for it in binder.names.imports(file, owner.name)
        )


def _from_an_added_base(sources: Sources, missing: Missing) -> Member | None:
    """Looks in the bases that a type is given elsewhere: by an extension or a further part."""
    types, type = _binder(sources).types, missing.receiver.type
    word = type.symbol.name
    for file in Scan(sources).having(word, sources.proposed(word, EVERYWHERE)):
        parts = (Definition(file, it) for it in file.outline.definitions(word) if it.supertypes)
        names = [name for it in parts if it.key == type.key for name in it.symbol.supertypes]
        names += [it.trait for it in file.outline.extensions if it.type == word and it.trait]
        for name in names:
            base = types.type_named((name,), file, 0)
            if not isinstance(base, Definition) and not types.names.imports(file, name):
                base = types.names.declared_as(file, (name,), "type")
            if isinstance(base, Definition):
                member = types.member(Instance(base), missing.name, "call")
                if isinstance(member, Member):
                    return member._replace(receiver=missing.receiver)
    return None


def through_its_owner(sources: Sources, name: Name) -> Meaning:
    """Resolves `Owner.name` as code would: through bases, extensions, aliases and re-exports."""
    binder, first = _binder(sources), None
    for owner in owners(sources, name):
        found = binder.member(binder.value_of(owner), name.name, "call")
        if isinstance(found, Missing):
            found = _from_an_added_base(sources, found) or found
        if isinstance(found, Member | Definition):
            return found
        first = first or found
    return first


def _indirect(sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan) -> Found:
    found, note = through_its_owner(sources, name), ""
    if isinstance(found, Member):
        if found.holder.type.key != found.receiver.type.key:
            note = f"{name.qualifier[-1]} inherits it from {found.holder.type.symbol.name}"
        found = found.definition
    if not isinstance(found, Definition) or not scope.admits(found.file.path, found.file.kind):
        return Found()
    sites = _sites(found.file, [found.symbol], Name(name.name), kind)
    return Found.of((it._replace(sureness=_INHERITED) for it in sites), scan, note)


def _components(
    sources: Sources, name: Name, scope: Scope, suffixes: Iterable[str]
) -> Iterator[Site]:
    """Yields the files that are the component of this name."""
    if name.name[:1].isupper() and not name.qualifier:
        parts = [term for terms in stems_of(name.name) for term in terms[:-1] or terms]
        index, endings = sources.index_for(name.name), tuple(map(str.encode, suffixes))
        each = (set(index.searcher.files_with(it, ANYWHERE & ~IN_TEXT)) for it in parts)
        numbers = set.intersection(*each) if parts else set()
        numbers = {it for it in numbers if index.raw_path(it).endswith(endings)}
        numbers = {it for it in numbers if component_name(index.path(it)) == name.name}
        for file in sources.ranked(index, numbers, scope):
            component = component_of(file) if sources.allow(file.path) else None
            if component:
                yield from _sites(file, [component.symbol], name, "")


def _is_reopened(site: Site, main: Site) -> bool:
    """Says whether a site only adds to the main one's type, as in Ruby or a partial class of C#."""
    if not site.symbol or not main.symbol or site is main or site.symbol[:3] != main.symbol[:3]:
        return False
    is_open = site.file.outline.language == "ruby" and site.symbol.kind in ("class", "module")
    return is_open or " partial " in f" {site.text}"


def _beside_each_other(sites: list[Site]) -> list[Site]:
    """Weighs down the sites in satellite packages, and those that reopen the largest one."""
    if len(paths := {site.path for site in sites}) < 2:
        return sites
    main = max(
        sites, key=lambda it: it.weight * (it.symbol.end - it.symbol.start if it.symbol else 0)
    )
    rivals = {dirname(it.path) for it in sorted(sites, key=lambda it: -it.weight)[:_FEW_FILES]}
    satellites = {path for path in paths if is_satellite(dirname(path), rivals)}
    factors = (
        (SATELLITE if it.path in satellites else 1) * (_DECLARED if _is_reopened(it, main) else 1)
        for it in sites
    )
    return [
        it._replace(weight=it.weight * factor) for it, factor in zip(sites, factors, strict=True)
    ]


def _is_in_code(sources: Sources, word: str) -> bool:
    files = (it for it in sources.proposed(word, EVERYWHERE) if not it.is_prose)
    return any(file.has(word) for file in files)


def definitions(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    kind: str = "",
    near: bool = True,
    thorough: bool = False,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds the definitions that fit the name's qualifier. `kind` favours "type" or "function".

    Unless `thorough`, a convincing one spares the files in which the index saw none, and the
    result is then not complete. With `near`, an inherited member or a near spelling stands in when
    there is none, and the note says so.
    """
    scan, note = Scan(sources, most), ""
    sites, is_cut = _exact(sources, name, scope, kind, scan, thorough)
    sites += _components(sources, name, scope, COMPONENT_FILES + (() if sites else SCRIPT_FILES))
    if near and not sites:
        if name.qualifier and (indirect := _indirect(sources, name, scope, kind, scan)).sites:
            return indirect
        if name.qualifier or not name.is_code or not _is_in_code(sources, name.name):
            sites = _near(sources, name, scope, kind, scan)
        else:
            sites = _with_a_mark(sources, name, scope, kind, scan)
    elif near and not name.is_code and name.name.islower():
        # Plain words say nothing of how the code spells them.
        others = _near(sources, name, scope, kind, scan)
        sites += [site._replace(weight=site.weight * _OTHER_SPELLING) for site in others]
    found = Found.of(_beside_each_other(sites), scan)
    if found.sites and found.sites[0].name != name.name:
        note = f"{found.sites[0].name} is a near spelling of {name.name}"
    return found._replace(complete=found.complete and not is_cut, note=note)


def meant_by(sources: Sources, name: Name) -> list[Definition]:
    """Lists the definitions that a typed name stands for, the likeliest first."""
    sites = definitions(sources, name, near=False).sites
    found = [Definition(it.file, it.symbol) for it in sites if it.symbol]
    if not name.qualifier:
        return found
    if exact := [it for it in found if fit(name.qualifier, it.symbol, it.file) == 1]:
        return exact
    indirect = through_its_owner(sources, name)
    indirect = indirect.definition if isinstance(indirect, Member) else indirect
    return [indirect] if isinstance(indirect, Definition) else found
