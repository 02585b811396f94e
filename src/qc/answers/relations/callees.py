"""Finds what a function calls in the tree. Each site is a call's line, with where it leads."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from qc.answers.relations.binding.binder import Binder, binder_of
from qc.answers.relations.binding.expressions import Access, Expression
from qc.answers.relations.binding.library import may_be_a_librarys
from qc.answers.relations.binding.meanings import (
    Definition,
    Instance,
    Key,
    Meaning,
    Member,
    Missing,
    rules_for,
)
from qc.answers.relations.binding.targets import can_reach
from qc.answers.relations.records import PASSED, UNCERTAIN, Found, Site
from qc.answers.relations.references import CALL, bind, is_bare_call, is_construction, is_invoked
from qc.answers.relations.sources import Scan, SourceFile, Sources
from qc.index.symbols import CALLABLE_KINDS, Reference

_NAMED = 3


def _candidates(
    binder: Binder, file: SourceFile, expression: Expression, meaning: Meaning, word: str
) -> tuple[list[Definition] | None, bool]:
    """Gives the definitions that a call may reach, and whether it surely reaches the first.

    They are None if they were not read, being too many or withheld.
    """
    rules = rules_for(file)
    for aliased in binder.through_aliases(meaning):
        if isinstance(meaning, Definition) and not isinstance(aliased, Definition | Member):
            break
        meaning = aliased
    if isinstance(meaning, Member):
        return [meaning.definition], True
    if isinstance(meaning, Definition):
        return [meaning], True
    if isinstance(meaning, Instance) and rules.family not in ("python", "ruby"):
        return [meaning.type], True  # `super(...)` or `this(...)`
    is_open = isinstance(meaning, Missing) and not rules.closed_types
    if meaning is not None and not is_open:
        return [], True
    if (named := binder.names.everywhere(word, rules.family)) is None:
        return None, False
    reachable = [it for it in named if can_reach(rules, isinstance(expression, Access), it)]
    reachable.sort(key=lambda it: (it.symbol.is_declaration, -it.file.prior))
    bodies = {it.key for it in reachable if not it.symbol.is_declaration}
    may_be_inherited = isinstance(meaning, Missing) and meaning.has_unseen_base
    is_sure = len(bodies) <= 1 and not may_be_a_librarys(word) and not may_be_inherited
    return reachable, is_sure


def _is_callee(definition: Definition) -> bool:
    """Says whether a definition is code to run, and no field that only holds a function."""
    symbol = definition.symbol
    return (
        symbol.kind in CALLABLE_KINDS
        or definition.is_type
        or (symbol.kind in ("constant", "variable") and not symbol.is_local)
    )


def _call_references(function: Definition) -> Iterator[Reference]:
    file, symbol = function
    for it in file.outline.references_in(symbol.line, symbol.end, keywords=True):
        is_built = it.role in ("use", "type") and is_construction(file, it)
        if it.role == CALL or is_built or is_invoked(file, it) or is_bare_call(file, it):
            yield it


def _where_it_leads(sources: Sources, file: SourceFile, call: Reference) -> tuple[str, bool]:
    """Words what a call reaches, if that is in the tree, and says whether this is sure."""
    binder = binder_of(sources)
    expression, meaning = bind(binder, file, call, CALL)
    if expression is None:
        return "", False
    found, is_sure = _candidates(binder, file, expression, meaning, call.name)
    if found is None:
        return f"a {call.name} that was not read", False
    may_be_data = is_bare_call(file, call) and not is_construction(file, call)
    distinct: dict[Key, Definition] = {}
    for it in found:
        is_called = it.symbol.kind in CALLABLE_KINDS if may_be_data else _is_callee(it)
        if is_called and sources.allow(it.file.path):
            distinct.setdefault(it.key, it)
    shown = list(distinct.values())[: 1 if is_sure else _NAMED]
    return " or ".join(f"{it.full_name} at {it}" for it in shown), is_sure


def _passed(sources: Sources, function: Definition, calls: Collection[Reference]) -> Iterator[Site]:
    """Yields the functions that one hands to others to call, as in `.or_else(fallback)`."""
    (file, symbol), binder = function, binder_of(sources)
    for it in file.outline.references_in(symbol.line, symbol.end):
        if it.role == "use" and it not in calls and not it.qualifier:
            _, meaning = bind(binder, file, it, it.role)
            if not isinstance(meaning, Definition) or meaning.symbol.kind != "function":
                continue
            if sources.allow(meaning.file.path):
                note = f"{meaning.full_name} at {meaning}, {PASSED}"
                yield Site(file, it.line, it.name, it.role, symbol, UNCERTAIN, UNCERTAIN, note)


def _calls(sources: Sources, function: Definition) -> Iterator[Site]:
    file, symbol = function
    calls = dict.fromkeys(_call_references(function))
    yield from _passed(sources, function, calls)
    for call in calls:
        note, is_sure = _where_it_leads(sources, file, call)
        if note:
            sureness = 1.0 if is_sure else UNCERTAIN
            yield Site(file, call.line, call.name, CALL, symbol, sureness, sureness, note)


def callees_of_all(sources: Sources, functions: Iterable[Definition]) -> Found:
    """Finds the calls in some functions or types that lead to the tree's own code."""
    by_line: dict[tuple[str, int], list[Site]] = {}
    for function in functions:
        for site in _calls(sources, function):
            by_line.setdefault((site.path, site.line), []).append(site)
    sites = []
    for calls in by_line.values():
        first = max(calls, key=lambda it: it.sureness)
        notes = (it.note if it.sureness == first.sureness else f"perhaps {it.note}" for it in calls)
        sites.append(first._replace(note=", ".join(dict.fromkeys(notes))))
    return Found.of(sites, Scan(sources))
