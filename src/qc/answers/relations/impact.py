"""Follows uses outward from a name or a file: what a change would reach, and the tests among it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

from qc.answers.question.names import fold
from qc.answers.relations.binding.declarations import header_of
from qc.answers.relations.binding.meanings import Definition, Key, rules_for
from qc.answers.relations.records import Found, Site
from qc.answers.relations.references import IMPORT
from qc.answers.relations.scope import TESTS, Scope
from qc.answers.relations.sources import Scan, Sources
from qc.answers.relations.uses import users_of
from qc.base.display import counted
from qc.index.symbols import CALLABLE_KINDS

# Direct users, and theirs.
DEPTH = 2
# How many of the direct users are followed, unless all were asked for.
_MOST_FOLLOWED, _FILES_FOR_EACH = 12, 20
_INDIRECT = 1e-4
_TESTS = Scope(within=TESTS)
_RUST_TEST = re.compile(rb"#\[(?:\w+::)?(?:rs)?test\b")


def is_test(site: Site) -> bool:
    """Recognises a line in a file of tests, or in a test within a Rust file."""
    file, symbol = site.file, site.symbol
    if _TESTS.admits(site.path, file.kind):
        return True
    if not symbol or file.outline.language != "rust":
        return False
    is_marked = _RUST_TEST.search(header_of(Definition(file, symbol)))
    return bool(is_marked) or symbol.owner.partition(".")[0] in ("tests", "test")


def _user(site: Site) -> Definition | None:
    """Gives the definition through which others reach a line: for a constructor, its type."""
    if not site.symbol or site.role == IMPORT or not site.is_certain or is_test(site):
        return None
    file, symbol = site.file, site.symbol
    if symbol.kind == "constructor" or symbol.name in rules_for(file).constructors:
        owners = file.outline.definitions(symbol.owner.rpartition(".")[2])
        symbol = next((it for it in owners if it.kind not in CALLABLE_KINDS), symbol)
    return Definition(file, symbol)


def with_indirect_users(sources: Sources, direct: Found, *, exhaustive: bool) -> Found:
    """Adds the users of each definition that holds one of the direct sites."""
    users: dict[Key, Definition] = {}
    for user in filter(None, map(_user, direct.sites)):
        users.setdefault(user.key, user)
    followed = list(users.values())[: None if exhaustive else _MOST_FOLLOWED]
    sites, each = list(direct.sites), [direct]
    for user in followed:
        each.append(users_of(sources, user, Scan(sources, None if exhaustive else _FILES_FOR_EACH)))
        sites += (
            it._replace(weight=it.weight * _INDIRECT, note=f"through {user.full_name}")
            for it in each[-1].sites
            if it.role != IMPORT
        )
    left = len(users) - len(followed)
    note = f"the users of {counted(left, 'more definition')} were not followed" if left else ""
    joined = Found.joined(each, sites, note)
    return joined._replace(complete=joined.complete and not left)


def _with_note(site: Site, note: str) -> Site:
    return site._replace(note=", ".join(filter(None, (note, site.note))))


def impact(found: Found) -> Found:
    """Marks the tests among direct and indirect users, and says how far those were followed."""
    tests = {it.path for it in found.sites if is_test(it)}
    sites = tuple(_with_note(it, "test") if is_test(it) else it for it in found.sites)
    notes = f"to depth {DEPTH}, with {counted(len(tests), 'file')} of tests", found.note
    return found._replace(sites=sites, note="; ".join(filter(None, notes)))


def _weighed_as_tests(sites: Iterable[Site], subjects: Iterable[str]) -> list[Site]:
    """Puts first the files that are named after the subject, and then those that use it most."""
    sites, names = list(sites), [fold(it) for it in subjects if len(it) > len("ab")]
    uses = Counter(it.path for it in sites if not it.note)
    weighed = []
    for it in sites:
        is_named = any(name in fold(it.path.rpartition("/")[2]) for name in names)
        of_file = (4 if is_named else 1) * (1 + uses[it.path]) ** 0.5
        of_line = _INDIRECT if it.note else 0.02 if it.role == IMPORT else 1
        weighed.append(it._replace(weight=of_file * of_line * it.sureness))
    return weighed


def tests(found: Found, subjects: Iterable[str]) -> Found:
    """Keeps the tests among the users. Their file may be named after one of the `subjects`."""
    return Found.joined(
        [found], _weighed_as_tests(filter(is_test, found.sites), subjects), found.note
    )
