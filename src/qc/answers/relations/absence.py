"""Says why a search found nothing, and what is there instead."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from qc.answers.question import phrasing as p
from qc.answers.question.names import Name
from qc.answers.relations.definitions import definitions
from qc.answers.relations.lines import OCCURRENCE
from qc.answers.relations.qualifiers import enclosing_names, split_path
from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Scan, Sources
from qc.answers.relations.uses import uses
from qc.base.display import counted
from qc.base.formats.segment import COMMENT

Cause = Literal["nowhere", "undefined", "library", "no member", "unused", "out of scope", "unknown"]

_VERBS = {p.CALLERS: "calls", p.USES: "uses", p.SUBTYPES: "extends or implements"}
_FEW = 3
_FILES_FOR_AN_IMPORT = 8


class Absence(NamedTuple):
    """A "none" as a result. `reason` words it, and `sites` are the lines that it rests on.

    `is_certain` if every indexed file that could tell was read. `skipped` lists the paths outside
    the index that could still hold the name.
    """

    cause: Cause
    reason: str
    sites: tuple[Site, ...] = ()
    is_certain: bool = True
    skipped: tuple[str, ...] = ()


def _listed(items: Sequence[str]) -> str:
    more = f" and {len(items) - _FEW} more" if len(items) > _FEW else ""
    return ", ".join(items[:_FEW]) + more


def _is_own_module(sources: Sources, module: str) -> bool:
    """Says whether an import may lead into the tree: it is relative, or paths spell its ends."""
    parts = split_path(module)
    if not parts or module.startswith((".", "~", "@/")) or parts[0] in ("crate", "super", "self"):
        return True
    # A module may start with a host's or a vendor's name, which no folder need have.
    is_hosted = "." in module.partition("/")[0] and "/" in module
    return sources.has_path(parts[-1]) and (is_hosted or sources.has_path(parts[0]))


def _withheld(name: Name) -> Absence:
    reason = f"a file that has {name.name} is withheld by a Read rule"
    return Absence("unknown", reason, is_certain=False)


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
    if seen:
        return Absence(
            "undefined", f"{name} is not defined, but it occurs at {seen[0]}", tuple(seen)
        )
    return (
        _withheld(name)
        if scan.withheld
        else Absence("nowhere", f"{name.name} is in no indexed file")
    )


def _no_definition(sources: Sources, name: Name, scope: Scope) -> Absence:
    if any(scope) and (sites := definitions(sources, name, near=False).sites):
        return Absence("out of scope", f"{name} is not defined {scope}, but at {sites[0]}", sites)
    if library := _from_library(sources, name):
        return library
    if name.qualifier and (sites := definitions(sources, Name(name.name), near=False).sites):
        owners = list(dict.fromkeys(enclosing_names(it.symbol, it.file)[0] for it in sites))
        others = f"{_listed(owners)} {'has' if len(owners) == 1 else 'have'}"
        reason = f"{'.'.join(name.qualifier)} has no member {name.name}; {others}"
        return Absence("no member", reason, sites)
    return _undefined(sources, name)


def _unused(sources: Sources, name: Name, relation: str, scope: Scope, complete: bool) -> Absence:
    nothing = " ".join(
        filter(None, ("nothing" if complete else "none of the files read", str(scope)))
    )
    if relation == p.IMPORTERS:
        return Absence("unused", f"{nothing} imports {name}")
    defined = definitions(sources, name)
    if not defined.sites:
        absence = _no_definition(sources, name, EVERYWHERE)
        if absence.cause in ("nowhere", "no member"):
            return absence
        return Absence("unused", f"{nothing} {_VERBS[relation]} {name}", absence.sites)
    first, others = defined.sites[0], tuple[Site, ...]()
    if first.name != name.name:
        return Absence("nowhere", f"{name.name} is not defined; {defined.note}", defined.sites)
    reason = f"{name} is defined at {first} and {nothing} {_VERBS[relation]} it"
    if relation == p.CALLERS:
        others = tuple(it for it in uses(sources, name, scope).sites if it.role != "import")
        reason += f" by name; it is used at {_listed(list(map(str, others)))}" if others else ""
    return Absence("unused", reason, (*others, *defined.sites))


def not_searched(sources: Sources, word: str) -> tuple[str, tuple[str, ...]]:
    """Gives a remark on the paths outside the index that could hold the word, and those paths."""
    skipped = {path: why for path, why in sources.skipped(word) if sources.allow(path)}
    listed = ", ".join(f"{path} ({why})" for path, why in skipped.items())
    return listed and f"; not searched: {listed}", tuple(skipped)


def why_none(
    sources: Sources, name: Name, relation: str, found: Found, scope: Scope = EVERYWHERE
) -> Absence:
    """Explains an empty `found`. `relation` is one of those in `qc.answers.question.phrasing`."""
    if found.withheld:
        return _withheld(name)
    if relation in (p.DEFINITION, p.PLACE):
        absence = _no_definition(sources, name, scope)
    else:
        absence = _unused(sources, name, relation, scope, found.complete)
    reason = absence.reason
    if found.unread and absence.cause != "library":
        reason += f"; {counted(found.unread, 'more file')} may have it"
    if absence.cause not in ("out of scope", "no member"):
        remark, skipped = not_searched(sources, name.name)
        reason, absence = reason + remark, absence._replace(skipped=skipped)
    return absence._replace(reason=reason, is_certain=absence.is_certain and found.complete)
