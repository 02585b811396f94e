"""Looks up a relation of one name, such as its callers or its tests."""

from qc.answers.question.names import Name, read_name
from qc.answers.relations.absence import why_none
from qc.answers.relations.definitions import definitions
from qc.answers.relations.graph import relate, subject_of
from qc.answers.relations.importers import file_users, importers
from qc.answers.relations.imports import files_typed
from qc.answers.relations.records import Found
from qc.answers.relations.scope import Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Sources
from qc.answers.relations.subtypes import subtypes
from qc.answers.relations.uses import callers, uses
from qc.answers.relations.wanted import FROM_A_SUBJECT, Lookup, Wanted, is_a_file, is_named
from qc.index.kinds import TEST
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS
from qc.planning import actions as p


def _related(
    sources: Sources, name: Name, relation: str, scope: Scope, enough: int | None
) -> Found:
    most = MAX_PARSED_FILES if enough else None
    if relation == p.SUBTYPES:
        return subtypes(sources, name, scope, most=most)
    search = {p.CALLERS: callers, p.USES: uses, p.IMPORTERS: importers}[relation]
    return search(sources, name, scope, enough=enough, most=most and max(most, enough or 0))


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


def look_up_related(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None
) -> Lookup | None:
    relation = wanted.relation
    if relation in FROM_A_SUBJECT:
        return _in_the_graph(sources, name, relation, scope, enough)
    if relation == p.USES and files_typed(sources, name.typed or str(name)):
        most = enough and max(MAX_PARSED_FILES, enough)
        found = file_users(sources, name, scope, enough=enough, most=most)
        absence = None if found.sites else why_none(sources, name, p.IMPORTERS, found, scope)
        return Lookup(name, relation, found, absence)
    if relation == p.USES and not read_name(name.name):  # It is the path of no file.
        return None
    if is_a_file(sources, name):
        return None
    if name.is_code and (found := _related(sources, name, relation, scope, enough)).sites:
        return Lookup(name, relation, found)
    defined = Found() if relation == p.IMPORTERS else definitions(sources, name)
    first = next((site for site in defined.sites[:1] if name.is_code or is_named(name, site)), None)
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
