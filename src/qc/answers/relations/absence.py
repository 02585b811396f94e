"""Says why a search found nothing, and what is there instead."""

from functools import cache
from typing import Literal, NamedTuple

from qc.answers.question.names import Name
from qc.answers.relations.binding.meanings import Definition, Missing
from qc.answers.relations.claims import WITHHELD, completeness, listed
from qc.answers.relations.definitions import definitions, owners, through_its_owner
from qc.answers.relations.lines import OCCURRENCE, lines_of
from qc.answers.relations.qualifiers import enclosing_names, split_path
from qc.answers.relations.records import DEFINITION, Found, Site
from qc.answers.relations.references import STRING
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Scan, Sources
from qc.answers.relations.unseen import unseen_caller, unseen_member
from qc.answers.relations.uses import uses
from qc.base.formats.segment import COMMENT
from qc.index.symbols import TYPE_KINDS
from qc.planning import actions as p

Cause = Literal[
    "nowhere",
    "undefined",
    "misspelt",
    "library",
    "no member",
    "no owner",
    "unused",
    "out of scope",
    "unknown",
]

_VERBS = {p.CALLERS: "calls", p.USES: "uses", p.SUBTYPES: "extends or implements"}
_FILES_FOR_AN_IMPORT = 8
_FEW_USES = 3


class Absence(NamedTuple):
    """A "none" as a result. `reason` words it, and `sites` are the lines that it rests on.

    `is_certain` if qc has shown it, for the files outside the index too.
    """

    cause: Cause
    reason: str
    sites: tuple[Site, ...] = ()
    is_certain: bool = False


def _is_own_module(sources: Sources, module: str) -> bool:
    """Says whether an import may lead into the tree: it is relative, or paths spell its ends."""
    parts = split_path(module)
    if not parts or module.startswith((".", "~", "@/")) or parts[0] in ("crate", "super", "self"):
        return True
    # A module may start with a host's or a vendor's name, which no folder need have.
    is_hosted = "." in module.partition("/")[0] and "/" in module
    return sources.has_path(parts[-1]) and (is_hosted or sources.has_path(parts[0]))


def _from_library(sources: Sources, name: Name) -> Absence | None:
    """Looks for an import, from outside the tree, of the name or of what stands before it."""
    typed, scan = name.typed or str(name), Scan(sources, _FILES_FOR_AN_IMPORT)
    files = (it for it in sources.proposed(typed, EVERYWHERE) if not it.is_prose)
    for file in scan.having(typed, files):
        outline = file.outline
        written = (it.qualifier.partition(".")[0] for it in outline.references(name.name))
        heads = name.qualifier[:1] or (name.name, *written)
        for it in outline.imports:
            parts = split_path(it.module) or [""]
            local = {it.alias or it.name} if it.alias or it.name else {parts[0], parts[-1]}
            if not local.isdisjoint(filter(None, heads)) and not _is_own_module(sources, it.module):
                site = Site(file, it.line, name.name, "import")
                reason = f"{name} comes from a library, {it.module}, imported at {site}"
                return Absence("library", reason, (site,))
    return None


def _undefined(sources: Sources, name: Name) -> Absence:
    scan, seen = Scan(sources, _FILES_FOR_AN_IMPORT), list[Site]()
    for file in scan.having(name.name, sources.proposed(name.name, EVERYWHERE)):
        shapes = file.shapes(name.name)
        line = min(file.lines_with(name.name), key=lambda number: shapes.get(number) == COMMENT)
        seen.append(Site(file, line, name.name, OCCURRENCE, file.outline.enclosing(line)))
    if seen := seen or list(lines_of(sources, name.name).sites[:1]):
        return Absence(
            "undefined", f"{name} is not defined, but it occurs at {seen[0]}", tuple(seen)
        )
    return Absence("nowhere", f"{name.name} is in no file")


def _may_have_it_unseen(sources: Sources, name: Name, holders: list[str]) -> Absence | None:
    """Recognises a type that could get the member from a base outside the tree, or at run time."""
    missing = through_its_owner(sources, name)
    type = (
        missing.receiver.type if isinstance(missing, Missing) else next(owners(sources, name), None)
    )
    if not isinstance(type, Definition):
        return None
    if not (how := unseen_member(sources, type, name.name, holders)):
        return None
    file, symbol = type
    site = Site(file, symbol.line, symbol.name, DEFINITION, symbol)
    return Absence("unknown", f"{symbol.name} does not declare {name.name}, but may {how}", (site,))


def _no_member(sources: Sources, name: Name, namesakes: tuple[Site, ...]) -> Absence:
    holders = (
        (it.symbol and it.symbol.owner.rpartition(".")[2]) or str(it.file) for it in namesakes
    )
    named, owner = list(dict.fromkeys(holders)), name.qualifier[-1]
    others = f"{listed(named)} {'has' if len(named) == 1 else 'have'}"
    if sources.has_path(owner) or definitions(sources, Name(owner), near=False).sites:
        reason = f"{'.'.join(name.qualifier)} has no member {name.name}; {others}"
        return Absence("no member", reason, namesakes)
    # It may be a variable, of any of those types.
    return Absence("no owner", f"{owner} is not defined; {others} {name.name}", namesakes)


def _no_definition(sources: Sources, name: Name, scope: Scope) -> Absence:
    if any(scope) and (sites := definitions(sources, name, near=False).sites):
        return Absence("out of scope", f"{name} is not defined {scope}, but at {sites[0]}", sites)
    if library := _from_library(sources, name):
        return library
    sites = definitions(sources, Name(name.name), near=False).sites if name.qualifier else ()
    holders = list(dict.fromkeys(enclosing_names(it.symbol, it.file)[0] for it in sites))
    if name.qualifier and (doubt := _may_have_it_unseen(sources, name, holders)):
        return doubt
    return _no_member(sources, name, sites) if sites else _undefined(sources, name)


def _unused(sources: Sources, name: Name, relation: str, scope: Scope, nothing: str) -> Absence:
    nothing = f"{nothing} {scope}".strip()
    if relation == p.IMPORTERS:
        reason, defined = f"{nothing} imports {name}", definitions(sources, name, near=False)
        kinds = {it.symbol.kind for it in defined.sites if it.symbol}
        # Ruby includes a module, and Java uses a neighbour, without an import.
        if kinds & {*TYPE_KINDS, "module"} and (seen := uses(sources, name, scope, enough=1).sites):
            return Absence("unknown", f"{reason}, but it is used at {seen[0]}", seen)
        return Absence("unused", reason)
    defined = definitions(sources, name)
    if not defined.sites:
        absence = _no_definition(sources, name, EVERYWHERE)
        if absence.cause in ("nowhere", "no member", "no owner", "unknown"):
            return absence
        reason = f"{nothing} {_VERBS[relation]} {name}"
        if absence.cause == "undefined" and name.name.isupper():
            # A variable of the environment is often read by a name that is put together.
            return Absence("unknown", f"{reason} by its whole name", absence.sites)
        return Absence("unused", reason, absence.sites)
    first, others = defined.sites[0], tuple[Site, ...]()
    if first.name != name.name:
        return Absence("misspelt", f"{name.name} is not defined; {defined.note}", defined.sites)
    reason = f"{name} is defined at {first} and {nothing} {_VERBS[relation]} it"
    if relation == p.SUBTYPES and first.symbol and first.symbol.kind in ("constant", "variable"):
        return Absence("unknown", f"{reason}, but it may be given another value", defined.sites)
    if relation == p.CALLERS:
        used = uses(sources, name, scope, enough=_FEW_USES)
        others = tuple(it for it in used.sites if it.role != "import")
        if others:
            places = [it for it in others if it.is_certain]
            verb = "is" if places else "may be"
            reason += f" by name; it {verb} used at {listed(list(map(str, places or others)))}"
        elif not used.complete:
            return Absence("unknown", reason, defined.sites)
    if relation in (p.CALLERS, p.USES) and all(it.role == "type" for it in others):
        each = (Definition(it.file, it.symbol) for it in defined.sites if it.symbol)
        if caller := next(filter(None, (unseen_caller(sources, it) for it in each)), ""):
            by_name = "" if others else " by name"
            return Absence(
                "unknown", f"{reason}{by_name}; it may be run by {caller}", defined.sites
            )
    return Absence("unused", reason, (*others, *defined.sites))


def _is_in_code(absence: Absence) -> bool:
    """Says whether code has the name in a way that may hide a definition or a call."""
    if absence.cause == "unused":  # What is passed as a value may be called under any name.
        return any(it.role in ("use", STRING) for it in absence.sites)
    return absence.cause == "undefined" and not all(it.file.is_prose for it in absence.sites)


def why_none(
    sources: Sources, name: Name, relation: str, found: Found, scope: Scope = EVERYWHERE
) -> Absence:
    """Explains an empty `found`. `relation` is one of those in `qc.planning.actions`."""
    if found.withheld:
        return Absence("unknown", WITHHELD)
    if relation != p.IMPORTERS:  # The search may have been for a near spelling.
        found = found._replace(words=(name.name, *found.words))
    in_scope = cache(lambda: completeness(sources, found, scope, relation=relation, thorough=True))
    if relation in (p.DEFINITION, p.PLACE):
        absence = _no_definition(sources, name, scope)
    else:
        absence = _unused(sources, name, relation, scope, in_scope().nothing)
    if absence.cause == "nowhere":  # That is said of every file, whatever its kind or place.
        extent = completeness(sources, lines_of(sources, name.name), thorough=True)
        absence = absence._replace(reason=f"{name.name} is in {extent.no_file}")
    elif absence.cause in ("library", "no member", "undefined"):
        everywhere = definitions(sources, name, near=False) if any(scope) else found
        # Something defines a name that the code uses, so the reason says where else that could be.
        extent = completeness(
            sources,
            everywhere,
            relation=p.DEFINITION,
            thorough=True,
            with_untracked=_is_in_code(absence),
        )
    else:
        extent = in_scope()
    is_in_doubt = absence.cause in ("unknown", "no owner")
    is_certain = extent.is_shown and not is_in_doubt and not _is_in_code(absence)
    reason = "; ".join(filter(None, (absence.reason, found.note * (absence.cause == "unused"))))
    return absence._replace(reason=reason + extent.caveat, is_certain=is_certain)
