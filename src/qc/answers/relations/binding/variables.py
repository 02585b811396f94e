"""Finds the local variable, parameter or function that a bare name means, and what it may hold."""

from __future__ import annotations

import re
from itertools import islice

from qc.answers.relations.binding.meanings import Definition, Meaning, Variable, rules_for
from qc.answers.relations.binding.names import Names, Wanted, best_of
from qc.answers.relations.sources import SourceFile
from qc.index.symbols.bindings import NOWHERE, Binding, Form, Span

_DECLARING = (Form.VARIABLE, Form.DEFINITION, Form.TYPE_PARAMETER)
# In a loop or a closure, what is assigned further down may have run already.
_RUNS_AGAIN = re.compile(rb"\b(?:for|foreach|while|loop|until|do|def|lambda|func|function)\b|=>")
_MOST_BINDINGS = 40


def _within(at: int, span: Span) -> bool:
    return span[0] <= at < span[1]


def _is_visible(file: SourceFile, binding: Binding, at: int, wanted: Wanted) -> bool:
    if binding.form != Form.VARIABLE:
        return binding.form in _DECLARING
    rules = rules_for(file)
    is_method = wanted == "call" and file.outline.language == "java"
    if is_method or (wanted == "type" and not rules.modules_are_values):
        return False
    is_set = binding.at <= at and not _within(at, binding.value)
    if binding.is_in_type and not rules.implicit_this:
        # A class's body sees its attributes, but its methods do not.
        symbol = file.outline.enclosing(file.line_at(at))
        return is_set and not (symbol and symbol.kind == "method" and at > binding.at)
    return is_set or binding.is_in_type or rules.family in ("python", "javascript")


def _reaching(file: SourceFile, bindings: list[Binding], at: int) -> tuple[Binding, ...]:
    """Keeps the bindings whose value a variable may hold at an offset, a typed one first."""
    bindings = sorted((it for it in bindings if not _within(at, it.value)), key=lambda it: it.at)
    earlier = [it for it in bindings if it.at <= at]
    # What surely ran before hides all that is earlier, except for a declared type.
    surely = [number for number, it in enumerate(earlier) if _within(at, it.block)]
    reaching = earlier[surely[-1] :] if surely else earlier or bindings
    later = bindings[len(earlier) :]
    if earlier and later and _RUNS_AGAIN.search(file.text, reaching[0].at, at):
        reaching = reaching + later
    # A declared type lasts through assignments, but not through a new variable of the same name.
    lasts = rules_for(file).family == "python" or all(it.form != Form.VARIABLE for it in reaching)
    typed = [it for it in (*(bindings if lasts else ()), *reaching) if it.type != NOWHERE]
    return (*typed[-1:], *(it for it in reaching if it.type == NOWHERE))


def local_meaning(names: Names, file: SourceFile, name: str, at: int, wanted: Wanted) -> Meaning:
    """Resolves a name in the functions around an offset. A file's or a type's names give None."""
    bindings = file.outline.bindings
    around = list(islice(bindings.around(name, at), _MOST_BINDINGS))
    first = next((it for it in around if _is_visible(file, it, at, wanted)), None)
    if first is None:
        return None
    if first.form == Form.TYPE_PARAMETER:
        return Variable(file, name, (first,))
    symbol = best_of(names.symbols_on(file, name, first.line), wanted)
    if first.scope[1] > len(file.text) and file.outline.definitions(name):
        return None
    if symbol and first.is_in_type and rules_for(file).implicit_this:
        return None  # It is a field, which a subtype may hide.
    if symbol and (symbol.kind != "variable" or not symbol.is_local):
        return Definition(file, symbol)
    same = [it for it in around if it.scope == first.scope and it.form == Form.VARIABLE]
    if rules_for(file).family == "javascript":  # Only its queries record assignments.
        lines = file.line_at(first.scope[0]), file.line_at(first.scope[1])
        same += bindings.named(name, Form.ASSIGNMENT, lines)
    return Variable(file, name, _reaching(file, same, at))
