"""Answers what a question wants of one name: with verified sites, or with why there are none."""

from typing import NamedTuple

from qc.answers.question.names import Name, read_name
from qc.answers.relations.absence import Absence, why_none
from qc.answers.relations.definitions import definitions
from qc.answers.relations.graph import RELATIONS, relate, subject_of
from qc.answers.relations.importers import file_users, files_typed, importers
from qc.answers.relations.records import Found, Site
from qc.answers.relations.references import CALL
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Sources
from qc.answers.relations.subtypes import subtypes
from qc.answers.relations.uses import callers, uses
from qc.index.kinds import TEST
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS
from qc.planning import actions as p

# A plain word is taken for a name only if something this weighty has it.
_LEAST_FOR_A_WORD = 0.01
# Any name that is asked for alone may also be a key in some data, which is seldom what is meant.
_LEAST_FOR_A_PLACE = 0.001
_OF_A_VALUE = 0.85
_NAMED_KINDS = TYPE_KINDS | CALLABLE_KINDS | {"module", "constant", "variable"}


class Wanted(NamedTuple):
    """Says what is wanted of a name, and how plainly.

    `kind` is "type" or "function" if the question says so. `is_question`: the wording shows that
    the name is a symbol's. `is_loose`: the verb has other meanings, so finding nothing proves
    nothing. `says_defined`: it has a word that people say of symbols and not of subjects.
    """

    relation: str
    kind: str = ""
    is_question: bool = False
    is_loose: bool = False
    says_defined: bool = False


class Lookup(NamedTuple):
    """Holds the sites of one relation, or else an `absence`."""

    name: Name
    relation: str
    found: Found
    absence: Absence | None = None


def _is_acronym(name: Name, site: Site) -> bool:
    """Says whether a word such as "JSON" is a topic, which something is only named after."""
    return name.name.isupper() and site.name != name.name


def _is_named(name: Name, site: Site) -> bool:
    """Says whether people would refer to a symbol by this bare word, unlike a field."""
    return not _is_acronym(name, site) and (not site.symbol or site.symbol.kind in _NAMED_KINDS)


def _related(
    sources: Sources, name: Name, relation: str, scope: Scope, enough: int | None
) -> Found:
    most = MAX_PARSED_FILES if enough else None
    if relation == p.SUBTYPES:
        return subtypes(sources, name, scope, most=most)
    search = {p.CALLERS: callers, p.USES: uses, p.IMPORTERS: importers}[relation]
    return search(sources, name, scope, enough=enough, most=most and max(most, enough or 0))


def _is_written(sources: Sources, name: Name) -> bool:
    """Says whether a qualified name stands in some file just as it was typed."""
    typed = name.typed or str(name)
    files = sources.proposed(typed, EVERYWHERE) if name.qualifier else ()
    return any(file.has(typed) for file in files)


def _is_no_symbol(sources: Sources, name: Name, scope: Scope, absence: Absence) -> bool:
    """Says whether a bare name that nothing defines may be a file's, a text or a key."""
    if absence.cause in ("out of scope", "unknown", "library"):
        return False
    if _is_written(sources, name) or sources.named(name.name):
        return True
    if absence.cause != "undefined":
        return False
    used = (it for it in uses(sources, name, scope, enough=1).sites if it.file.outline.language)
    return not any(
        it.role in (CALL, "type") or (it.role == "use" and f".{name.name}" not in it.text)
        for it in used
    )


def _of_a_value(sources: Sources, name: Name, scope: Scope, absence: Absence) -> Found:
    """Reads `app.route` as any `route`, if the code has it so and `app` is thus some value."""
    if (
        absence.cause not in ("no member", "no owner")
        or not name.qualifier[-1].islower()
        or not _is_written(sources, name)
    ):
        return Found()
    found = definitions(sources, Name(name.name), scope, near=False)
    sites = tuple(site._replace(sureness=site.sureness * _OF_A_VALUE) for site in found.sites)
    return found._replace(sites=sites, note=f"the type of {name.qualifier[-1]} was not checked")


def _defined(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None
) -> Lookup | None:
    relation, most = wanted.relation, MAX_PARSED_FILES if enough else None
    found = definitions(sources, name, scope, kind=wanted.kind, thorough=not enough, most=most)
    is_place = relation == p.PLACE
    is_name = name.is_code or (wanted.is_question and not is_place and not name.qualifier)
    if found.sites:
        first = found.sites[0]
        if name.is_code:
            is_meant = not is_place or first.file.is_code or first.weight >= _LEAST_FOR_A_PLACE
        elif is_place and not name.qualifier:
            is_meant = _is_named(name, first) and first.weight >= _LEAST_FOR_A_WORD
        else:
            is_meant = (is_name or first.weight >= _LEAST_FOR_A_WORD) and not _is_acronym(
                name, first
            )
        return Lookup(name, relation, found) if is_meant else None
    if not is_name and not wanted.says_defined:
        return None
    absence = why_none(sources, name, relation, found, scope)
    if not is_name:  # A plain word may be a topic, unless the code imports it.
        return Lookup(name, relation, found, absence) if absence.cause == "library" else None
    if (guessed := _of_a_value(sources, name, scope, absence)).sites:
        return Lookup(name, relation, guessed)
    if is_place and _is_no_symbol(sources, name, scope, absence):
        return None
    return Lookup(name, relation, found, absence)


def _in_the_graph(
    sources: Sources, name: Name, relation: str, scope: Scope, enough: int | None
) -> Lookup | None:
    subject = subject_of(sources, name, relation, scope)
    if subject and not name.is_code and not subject.file and name.name.islower():
        # A plain word is a subject, unless it is just how a function or a type is spelled.
        symbol = subject.definitions[0].symbol
        if symbol.kind not in TYPE_KINDS | CALLABLE_KINDS or subject.site.file.kind == TEST:
            return None
    if subject:
        found, absence = relate(sources, subject, relation, scope, exhaustive=not enough)
        return Lookup(name, relation, found, absence)
    if not name.is_code or not read_name(name.name) or relation == p.TESTS:
        return None
    found = definitions(sources, name, scope, near=False)
    absence = why_none(sources, name, p.DEFINITION, found, scope)
    return Lookup(name, relation, Found(), absence._replace(is_certain=False))


def look_up(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None = 10
) -> Lookup | None:
    """Looks for `enough` files, or for all of them. None means that the name is just a word."""
    relation = wanted.relation
    if relation in RELATIONS:
        return _in_the_graph(sources, name, relation, scope, enough)
    if relation == p.USES and files_typed(sources, name.typed or str(name)):
        most = enough and max(MAX_PARSED_FILES, enough)
        found = file_users(sources, name, scope, enough=enough, most=most)
        absence = None if found.sites else why_none(sources, name, p.IMPORTERS, found, scope)
        return Lookup(name, relation, found, absence)
    if relation == p.USES and not read_name(name.name):  # It is the path of no file.
        return None
    if not name.is_code and name.qualifier and sources.named(str(name)):
        return None
    if relation in (p.PLACE, p.DEFINITION):
        return _defined(sources, wanted, name, scope, enough)
    if name.is_code and (found := _related(sources, name, relation, scope, enough)).sites:
        return Lookup(name, relation, found)
    defined = Found() if relation == p.IMPORTERS else definitions(sources, name)
    first = next(
        (site for site in defined.sites[:1] if name.is_code or _is_named(name, site)), None
    )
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
