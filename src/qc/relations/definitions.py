"""Finds a name's definitions, and weighs which of them is meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from qc.formats import segment as f
from qc.intent.arguments import stems_of, whole_stem
from qc.intent.names import Name, fold
from qc.relations.qualifiers import fit, module_of
from qc.relations.records import DEFINITION, Found, Site
from qc.relations.scope import EVERYWHERE, Scope
from qc.relations.sources import ANYWHERE, MAX_PARSED_FILES, Scan, SourceFile, Sources, terms_of
from qc.relations.standing import SATELLITE, is_satellite
from qc.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol

_BY_KIND = {
    **dict.fromkeys(TYPE_KINDS, 1.0), "function": 0.7, "macro": 0.5, "module": 0.4, "resource": 0.5,
    "constant": 0.4, "method": 0.3, "variable": 0.25, "alias": 0.1, "constructor": 0.1,
    "field": 0.08, "variant": 0.08, "key": 0.05,
}  # fmt: skip
_NESTED, _DECLARED, _LOCAL, _OTHER_KIND, _NAMESAKE_FILE = 0.4, 0.1, 0.02, 0.05, 4.0
# The chance that the index's guess is right: with no grammar, and beside a syntax error.
_BY_SHAPE, _BY_SHAPE_IN_ERROR = 0.9, 0.6
_RESPELLED, _MISTYPED, _INHERITED = 0.9, 0.8, 0.9
# With a definition this weighty, files in which the index saw none are not parsed.
_CONVINCING = 0.02
_FEW_FILES = 4
_MAX_ANCESTORS = 8
_NAMING = 1 << f.NAME | 1 << f.MINOR


def _weight(symbol: Symbol, file: SourceFile, kind: str) -> float:
    weight = file.standing * _BY_KIND.get(symbol.kind, 0.0)
    if symbol.is_local:
        weight *= _LOCAL if symbol.kind == "variable" else _DECLARED
    elif symbol.owner and symbol.kind in TYPE_KINDS:
        weight *= _NESTED if _is_in_a_type(symbol, file) else 1
    if kind and symbol.kind not in (TYPE_KINDS if kind == "type" else CALLABLE_KINDS):
        weight *= _OTHER_KIND
    if fold(module_of(file.path)[-1]) == fold(symbol.name):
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
    wanted = f.name_hash(name.encode(errors="replace"))
    rows = file.index.definitions(file.number)
    return [row[0] for row in rows if row[1] == wanted and row[2] != f.HEADING]


def _defined_in(file: SourceFile, name: Name, kind: str) -> list[Site]:
    outline = file.outline
    if (symbols := outline.definitions(name.name)) or (outline.language and outline.complete):
        return list(_sites(file, symbols, name, kind))
    if file.is_prose or not fit(name.qualifier, None, file):
        return []
    sureness = _BY_SHAPE_IN_ERROR if outline.language else _BY_SHAPE
    weight = file.standing * (_LOCAL if outline.language else _NESTED)
    lines = _shaped_lines(file, name.name)
    return [Site(file, line, name.name, DEFINITION, None, weight, sureness) for line in lines]


def _exact(
    sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan, thorough: bool
) -> tuple[list[Site], bool]:
    """Gives the sites, and whether files that have the name were passed over as unlikely."""
    word, index = name.name, sources.index_for(name.name)
    owners = terms_of(name.qualifier[-1]) if name.qualifier else ()
    near_owner = set(index.searcher.files_with(owners[-1], ANYWHERE)) if owners else None

    def search(files: Iterable[SourceFile]) -> list[Site]:
        files = (it for it in files if near_owner is None or it.number in near_owner)
        code = (file for file in files if not file.is_prose)
        return [it for file in scan.having(word, code) for it in _defined_in(file, name, kind)]

    shaped, sites = sources.proposed(word, scope, _NAMING), list[Site]()
    for file in shaped:
        if (near_owner is None or file.number in near_owner) and _shaped_lines(file, word):
            sites += search([file])
    terms = terms_of(word)
    is_common = bool(terms) and index.searcher.frequency(terms[-1])[0] > _FEW_FILES
    if not thorough and is_common and any(site.weight >= _CONVINCING for site in sites):
        return sites, True
    for file in (*shaped, *sources.proposed(word, scope)):
        sites += (more := search([file]))
        if not thorough and is_common and any(site.weight >= _CONVINCING for site in more):
            return sites, True
    return sites, False


def _mistyped_terms(sources: Sources, word: str) -> list[tuple[str, bytes]]:
    """Lists terms a slip or two from a word that the tree lacks, each with a part of the word."""
    term = whole_stem(word)
    if len(term) < 6 or not term.isalpha():
        return []
    parts = [part.decode(errors="ignore") for terms in stems_of(word) for part in terms[:-1]]
    found = {}
    for part in parts or [word[:3]]:
        for other in sources.index_for(part).searcher.similar_terms(term, 1 + (len(term) >= 14)):
            found[other] = part
    return [(part, other) for other, part in found.items() if other != term]


def _near(sources: Sources, name: Name, scope: Scope, kind: str, scan: Scan) -> list[Site]:
    """Finds the name in another case or with other marks, or else with a slip of the keys."""
    folded = fold(name.name)
    sites = [
        site._replace(sureness=_RESPELLED)
        for file in scan.having("", sources.proposed(name.name, scope, _NAMING))
        for site in _sites(
            file, (it for it in file.outline.symbols if fold(it.name) == folded), name, kind
        )
    ]
    if sites or not name.is_code or sources.proposed(name.name, EVERYWHERE):
        return sites
    for part, term in _mistyped_terms(sources, name.name):
        index = sources.index_for(part)
        files = sources.ranked(index, index.searcher.files_with(term, _NAMING), scope)
        for file in scan.having("", files):
            alike = (it for it in file.outline.symbols if whole_stem(it.name) == term)
            sites += [it._replace(sureness=_MISTYPED) for it in _sites(file, alike, name, kind)]
    return sites


def _inherited(sources: Sources, name: Name, scope: Scope, kind: str) -> Found:
    """Looks for a member in its owner's supertypes, the nearest first."""
    owners = [Name(name.qualifier[-1], name.qualifier[:-1])]
    for owner in owners:
        for site in definitions(sources, owner, kind="type", near=False).sites[:1]:
            for parent in site.symbol.supertypes if site.symbol else ():
                if Name(parent) in owners or len(owners) > _MAX_ANCESTORS:
                    continue
                owners.append(Name(parent))
                found = definitions(
                    sources, Name(name.name, (parent,)), scope, kind=kind, near=False
                )
                if found.sites:
                    sites = tuple(it._replace(sureness=_INHERITED) for it in found.sites)
                    note = f"{name.qualifier[-1]} inherits it from {parent}"
                    return found._replace(sites=sites, note=note)
    return Found()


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
    if near and not sites:
        if name.qualifier and (inherited := _inherited(sources, name, scope, kind)).sites:
            return inherited
        if name.qualifier or not name.is_code or not _is_in_code(sources, name.name):
            sites = [it for it in _near(sources, name, scope, kind, scan) if it.name != name.name]
    elif near and not name.is_code and name.name.islower():
        # Plain words say nothing of how the code spells them.
        others = (it for it in _near(sources, name, scope, kind, scan) if it.name != name.name)
        sites += [site._replace(weight=site.weight * _RESPELLED / 2) for site in others]
    paths = {site.path for site in sites}
    sites = [
        site._replace(weight=site.weight * SATELLITE) if is_satellite(site.path, paths) else site
        for site in sites
    ]
    found = Found.of(sites, scan)
    if found.sites and found.sites[0].name != name.name:
        note = f"{found.sites[0].name} is a near spelling of {name.name}"
    return found._replace(complete=found.complete and not is_cut, note=note)
