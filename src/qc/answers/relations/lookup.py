"""Answers what a question wants of one name: with verified sites, or with why there are none.

Most definitions are found without resolving a name, so what does that is imported late.
"""

from qc.answers.question.names import Name
from qc.answers.relations.definitions import definitions
from qc.answers.relations.scope import Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Sources
from qc.answers.relations.wanted import Lookup, Wanted, is_a_file, is_acronym, is_named
from qc.planning import actions as p

# A plain word is taken for a name only if something this weighty has it.
_LEAST_FOR_A_WORD = 0.01
# Any name that is asked for alone may also be a key in some data, which is seldom what is meant.
_LEAST_FOR_A_PLACE = 0.001


def _defined(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None
) -> Lookup | None:
    if is_a_file(sources, name):
        return None
    relation, most = wanted.relation, MAX_PARSED_FILES if enough else None
    found = definitions(sources, name, scope, kind=wanted.kind, thorough=not enough, most=most)
    is_place = relation == p.PLACE
    is_name = name.is_code or (wanted.is_question and not is_place and not name.qualifier)
    if found.sites:
        first = found.sites[0]
        if name.is_code:
            is_meant = not is_place or first.file.is_code or first.weight >= _LEAST_FOR_A_PLACE
        elif is_place and not name.qualifier:
            is_meant = is_named(name, first) and first.weight >= _LEAST_FOR_A_WORD
        else:
            is_meant = (is_name or first.weight >= _LEAST_FOR_A_WORD) and not is_acronym(
                name, first
            )
        return Lookup(name, relation, found) if is_meant else None
    if not is_name and not wanted.says_defined:
        return None
    from qc.answers.relations.undefined import look_up_undefined

    return look_up_undefined(sources, relation, name, scope, found, is_name)


def look_up(
    sources: Sources, wanted: Wanted, name: Name, scope: Scope, enough: int | None = 10
) -> Lookup | None:
    """Looks for `enough` files, or for all of them. None means that the name is just a word."""
    if wanted.relation in (p.PLACE, p.DEFINITION):
        return _defined(sources, wanted, name, scope, enough)
    from qc.answers.relations.related import look_up_related

    return look_up_related(sources, wanted, name, scope, enough)
