"""Decides what it means that nothing defines a name."""

from qc.answers.question.names import Name
from qc.answers.relations.absence import Absence, why_none
from qc.answers.relations.definitions import definitions
from qc.answers.relations.records import Found
from qc.answers.relations.references import CALL
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Sources
from qc.answers.relations.uses import uses
from qc.answers.relations.wanted import Lookup
from qc.planning import actions as p

_OF_A_VALUE = 0.85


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


def look_up_undefined(
    sources: Sources, relation: str, name: Name, scope: Scope, found: Found, is_name: bool
) -> Lookup | None:
    """Takes the search that `found` no definition. None means that the name is no symbol's."""
    absence = why_none(sources, name, relation, found, scope)
    if not is_name:  # A plain word may be a topic, unless the code imports it.
        return Lookup(name, relation, found, absence) if absence.cause == "library" else None
    if (guessed := _of_a_value(sources, name, scope, absence)).sites:
        return Lookup(name, relation, guessed)
    if relation == p.PLACE and _is_no_symbol(sources, name, scope, absence):
        return None
    return Lookup(name, relation, found, absence)
