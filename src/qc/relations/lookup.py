"""Answers what a question wants of one name: with verified sites, or with why there are none."""

from __future__ import annotations

from typing import NamedTuple

from qc.intent import phrasing as p
from qc.intent.names import Name
from qc.intent.wanted import Wanted
from qc.relations.absence import Absence, why_none
from qc.relations.definitions import definitions
from qc.relations.importers import importers
from qc.relations.records import Found, Site
from qc.relations.scope import Scope
from qc.relations.sources import MAX_PARSED_FILES, Sources
from qc.relations.subtypes import subtypes
from qc.relations.uses import CALL, callers, uses
from qc.symbols import CALLABLE_KINDS, TYPE_KINDS

# A plain word is taken for a name only if something this weighty has it.
_LEAST_FOR_A_WORD = 0.01
# Any name that is asked for alone may also be a key in some data, which is seldom what is meant.
_LEAST_FOR_A_PLACE = 0.001
_NAMED_KINDS = TYPE_KINDS | CALLABLE_KINDS | {"module", "constant", "variable"}


class Lookup(NamedTuple):
    """Holds the sites of one relation, or else an `absence`."""

    name: Name
    relation: str
    found: Found
    absence: Absence | None = None


def _is_named(site: Site) -> bool:
    """Says whether a symbol is of a kind that people refer to by a bare word, as a field is not."""
    return site.symbol is None or site.symbol.kind in _NAMED_KINDS


def _related(
    sources: Sources, name: Name, relation: str, scope: Scope, enough: int | None
) -> Found:
    most = MAX_PARSED_FILES if enough else None
    if relation == p.SUBTYPES:
        return subtypes(sources, name, scope, most=most)
    search = {p.CALLERS: callers, p.USES: uses, p.IMPORTERS: importers}[relation]
    return search(sources, name, scope, enough=enough, most=most and max(most, enough or 0))


def _place_without_definition(
    sources: Sources, name: Name, scope: Scope, found: Found, enough: int | None
) -> Lookup | None:
    """Handles a bare name that nothing defines. It may be a file's, a text or a key."""
    absence = why_none(sources, name, p.PLACE, found, scope)
    if absence.cause in ("out of scope", "unknown"):
        return Lookup(name, p.PLACE, found, absence)
    typed = str(name)
    is_text = name.qualifier and any(it.has(typed) for it in sources.proposed(typed, scope))
    if absence.cause != "library" and (is_text or sources.named(name.name)):
        return None
    if absence.cause == "undefined":
        used = _related(sources, name, p.USES, scope, enough)
        if not any(site.role in (CALL, "type") for site in used.sites):
            return None
    return Lookup(name, p.PLACE, found, absence)


def _defined(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None
) -> Lookup | None:
    most = MAX_PARSED_FILES if enough else None
    found = definitions(sources, name, scope, kind=wanted.kind, thorough=not enough, most=most)
    is_place = wanted.relation == p.PLACE
    is_name = name.is_code or (wanted.is_question and not is_place and not name.qualifier)
    least = _LEAST_FOR_A_PLACE * is_place if is_name else _LEAST_FOR_A_WORD
    if (
        found.sites
        and not is_name
        and is_place
        and not name.qualifier
        and not _is_named(found.sites[0])
    ):
        return None
    if found.sites and (
        found.sites[0].weight >= least or (is_name and found.sites[0].file.is_code)
    ):
        return Lookup(name, wanted.relation, found)
    if not is_name or found.sites:
        return None
    if is_place:
        return _place_without_definition(sources, name, scope, found, enough)
    return Lookup(name, wanted.relation, found, why_none(sources, name, p.DEFINITION, found, scope))


def look_up(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None = 10
) -> Lookup | None:
    """Looks for `enough` files, or for all of them. None means that the name is just a word."""
    relation = wanted.relation
    if not name.is_code and name.qualifier and sources.named(str(name)):
        return None
    if relation in (p.PLACE, p.DEFINITION):
        return _defined(sources, wanted, name, scope, enough)
    if name.is_code and (found := _related(sources, name, relation, scope, enough)).sites:
        return Lookup(name, relation, found)
    defined = Found() if relation == p.IMPORTERS else definitions(sources, name)
    first = next((site for site in defined.sites[:1] if name.is_code or _is_named(site)), None)
    is_word = not name.is_code and not first
    if is_word and relation == p.USES:
        return None
    spelled = name._replace(name=first.name) if first else name
    if spelled != name or not name.is_code:
        found = _related(sources, spelled, relation, scope, enough)
    if found.sites and first and spelled != name:
        sites = (it._replace(sureness=it.sureness * first.sureness) for it in found.sites)
        found = found._replace(sites=tuple(sites), note=defined.note)
    if found.sites:
        return Lookup(spelled, relation, found)
    is_function = first and first.symbol and first.symbol.kind in CALLABLE_KINDS
    if not is_function and (wanted.is_loose or not (name.is_code or wanted.is_question)):
        return None
    return Lookup(name, relation, found, why_none(sources, name, relation, found, scope))
