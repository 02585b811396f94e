"""Records what gives each name in a file its value or type, and where that name is visible.

A binding holds offsets only. The type or the expression at those offsets is read when a question
needs it, so that most of them are never looked at.
"""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from enum import IntEnum
from operator import itemgetter
from typing import NamedTuple

Span = tuple[int, int]
NOWHERE: Span = (0, 0)
# Bindings that the source does not name are filed under these keywords.
THIS, RETURN, DEFAULT = "this", "return", "default"


class Form(IntEnum):
    """Says what a binding does."""

    VARIABLE = 0  # declares a variable or a parameter
    ASSIGNMENT = 1  # gives a new value to a variable that is declared elsewhere
    ATTRIBUTE = 2  # types or sets a member of the enclosing type
    FUNCTION = 3  # gives a function's return type
    RETURNED = 4  # is one of the values that the enclosing function returns
    ALIAS = 5  # makes a type stand for another
    TYPE_PARAMETER = 6
    BASE = 7  # is a supertype, as it was written
    DEFINITION = 8  # is a function or a type that is defined within a function
    TYPE_BODY = 9  # makes `this` an instance of the type that is defined on its line
    OWN_THIS = 10  # is a function whose `this` is not that of the class around it
    DEFAULT_EXPORT = 11


class Part(IntEnum):
    """Says which part of its expression or type a binding takes."""

    ALL = 0
    ELEMENT = 1  # for name in value
    PROPERTY = 2  # const { name } = value


class Binding(NamedTuple):
    """Describes one place that binds a name.

    The name is visible in `scope`, and `block` is the innermost block around it. `position` counts
    from 0 among several names that share a value or among type parameters, and is otherwise -1.
    """

    form: int
    at: int
    line: int
    scope: Span
    block: Span
    type: Span
    value: Span
    part: int
    position: int
    is_in_type: bool


_WIDTH = 15
_LINE, _SCOPE_START, _SCOPE_END, _OUTER = 2, 3, 4, 14


class Bindings:
    """Looks up a file's bindings.

    `rows` holds them flat, ordered by name and then by scope. `ranges` gives each name's rows. A
    row ends with the number of the last earlier one of its name whose scope holds its own, so
    finding what is visible takes a bisection and one step for each level of nesting.
    """

    __slots__ = ("_by_line", "_ranges", "_rows")

    def __init__(self, ranges: Mapping[str, Span], rows: Sequence[int]) -> None:
        self._ranges, self._rows = ranges, rows
        self._by_line: dict[tuple[str, Form | None], list[tuple[int, int]]] = {}

    def _row(self, number: int) -> Binding:
        it = self._rows[number * _WIDTH : (number + 1) * _WIDTH]
        spans = (it[3], it[4]), (it[5], it[6]), (it[7], it[8]), (it[9], it[10])
        return Binding(it[0], it[1], it[2], *spans, it[11], it[12], bool(it[13]))

    def named(
        self, name: str, form: Form | None = None, lines: Span = (0, 1 << 31)
    ) -> list[Binding]:
        """Lists a name's bindings, or those of one form, from the first to the last of `lines`."""
        if (name, form) not in self._by_line:
            rows, numbers = self._rows, range(*self._ranges.get(name, NOWHERE))
            of_form = (n for n in numbers if form is None or rows[n * _WIDTH] == form)
            self._by_line[name, form] = sorted((rows[n * _WIDTH + _LINE], n) for n in of_form)
        ordered = self._by_line[name, form]
        within = ordered[bisect_left(ordered, (lines[0],)) : bisect_left(ordered, (lines[1] + 1,))]
        return [self._row(n) for _, n in within]

    def around(self, name: str, at: int) -> Iterator[Binding]:
        """Yields the bindings whose scope holds an offset: the innermost first, then the last."""
        rows, (first, end) = self._rows, self._ranges.get(name, NOWHERE)
        numbers = range(first, end)
        number = (
            first - 1 + bisect_right(numbers, at, key=lambda n: rows[n * _WIDTH + _SCOPE_START])
        )
        while number >= first:
            if at < rows[number * _WIDTH + _SCOPE_END]:
                yield self._row(number)
            number = rows[number * _WIDTH + _OUTER]


# What orders a binding (its name, its scope's start and negated end, its offset), and its fields.
FlatBinding = tuple[str, int, int, int, tuple[int, ...]]


def pack(entries: list[FlatBinding]) -> tuple[dict[str, Span], array[int]]:
    """Lays out bindings as `Bindings` reads them."""
    entries.sort(key=itemgetter(0, 1, 2, 3))
    ranges, rows, around = dict[str, Span](), list[int](), list[tuple[int, int]]()
    previous, first = None, 0
    for number, (name, start, negated_end, _, row) in enumerate(entries):
        if name != previous:
            previous, first, around = name, number, []
        ranges[name] = first, number + 1
        while around and around[-1][1] <= start:
            around.pop()
        rows += row
        rows.append(around[-1][0] if around else -1)
        around.append((number, -negated_end))
    return ranges, array("i", rows)
