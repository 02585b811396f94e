"""Says what is wanted of one name, and what was found."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from qc.answers.question.names import Name
from qc.answers.relations.records import Found, Site
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS
from qc.planning import actions as p

if TYPE_CHECKING:
    from qc.answers.relations.absence import Absence
    from qc.answers.relations.sources import Sources

# These relations start from a definition or a file.
FROM_A_SUBJECT = (p.CALLEES, p.OUTLINE, p.TESTS, p.IMPACT)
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


def is_a_file(sources: Sources, name: Name) -> bool:
    """Says whether a dotted word such as "setup.py" names a file, and so no member."""
    return bool(not name.is_code and name.qualifier and sources.named(str(name)))


def is_acronym(name: Name, site: Site) -> bool:
    """Says whether a word such as "JSON" is a topic, which something is only named after."""
    return name.name.isupper() and site.name != name.name


def is_named(name: Name, site: Site) -> bool:
    """Says whether people would refer to a symbol by this bare word, unlike a field."""
    return not is_acronym(name, site) and (not site.symbol or site.symbol.kind in _NAMED_KINDS)
