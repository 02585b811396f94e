"""Gives each name that a query found bound the scope in which it is visible."""

from __future__ import annotations

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from qc.index.symbols.bindings import NOWHERE, RETURN, THIS, FlatBinding, Form, Span
from qc.index.symbols.findings import Block, Bound, Findings
from qc.index.symbols.positions import Lines
from qc.index.symbols.records import CALLABLE_KINDS, IMPORT, TYPE_KINDS

_BLOCK, _FUNCTION, _TYPE = range(3)
_FUNCTIONS = CALLABLE_KINDS | {"scope"}
_TYPES = TYPE_KINDS | {"extension", "module"}
# The value of these is their scope.
_OF_THIS = frozenset((Form.TYPE_BODY, Form.OWN_THIS))
_WHOLE_FILE = (0, (1 << 31) - 1)


class _Region(NamedTuple):
    """Is a block, function or type. `at` is the offset of its name, which lies outside it."""

    span: Span
    kind: int
    at: int
    outer: _Region | None
    function: _Region | None


def _regions(findings: Findings, blocks: list[Block]) -> list[tuple[Span, int, int]]:
    found = {(span, _BLOCK, -1) for span in findings.regions}
    for it in blocks:
        if it.kind in _FUNCTIONS or it.kind in _TYPES:
            found.add(((it.start, it.end), _TYPE if it.kind in _TYPES else _FUNCTION, it.at))
    return sorted(found, key=lambda it: (it[0][0], -it[0][1], it[1]))


def _implicit(findings: Findings, blocks: list[Block], local: set[int]) -> Iterator[Bound]:
    """Yields what definitions bind: a local function's name, and the `this` of a type's body."""
    yield from (it for it in findings.bound.values() if findings.marks.get(it.at) != IMPORT)
    for it in blocks:
        if it.at in local and (it.kind == "function" or it.kind in TYPE_KINDS):
            yield Bound(it.name, it.at, Form.DEFINITION)
        if it.kind in _TYPES:
            yield Bound(THIS, max(it.at, it.start), Form.TYPE_BODY, value=(it.start, it.end))


def scoped(
    findings: Findings, blocks: list[Block], local: set[int], lines: Lines, *, hoists: bool
) -> list[FlatBinding]:
    """Scopes the bindings. `local` has the offsets of the names defined within functions.

    If the language `hoists`, a variable is visible in all of its function, not only its block.
    """
    pending = _regions(findings, blocks)[::-1]
    top = around = _Region(_WHOLE_FILE, _FUNCTION, -1, None, None)
    found: list[FlatBinding] = []
    bound = sorted(_implicit(findings, blocks, local), key=attrgetter("at"))
    for name, at, form, type, value, part, position in bound:
        while pending and pending[-1][0][0] <= at:
            span, kind, named_at = pending.pop()
            while around.outer and around.span[1] <= span[0]:
                around = around.outer
            function = around.function if around.kind == _BLOCK else around
            around = _Region(span, kind, named_at, around, function)
        while around.outer and around.span[1] <= at:
            around = around.outer
        block = around
        while block.outer and block.at == at:
            block = block.outer
        is_wide = block.kind == _BLOCK and (hoists or name == RETURN)
        region = (block.function or top) if is_wide else block
        (start, end), value = (value, NOWHERE) if form in _OF_THIS else (region.span, value)
        row = (form, at, lines.at(at), start, end, *block.span, *type, *value)
        found.append((name, start, -end, at, (*row, part, position, region.kind == _TYPE)))
    return found
