"""Collects what a query or a scanner sees in a text, by byte offset and in no order."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple, TypeVar

from qc.index.symbols.bindings import NOWHERE, Form, Part
from qc.index.symbols.budget import Budget

T = TypeVar("T")
Span = tuple[int, int]
# Where a definition belongs: where it stands, to the enclosing type (`self.x = 1`), or to the file.
Reach = Literal["here", "type", "file"]


class Block(NamedTuple):
    """Describes a definition, or a block that only holds others.

    `kind` is a symbol's kind, or one of these: "extension" adds members to the type `name`;
    "scope" is an anonymous function; "open" cancels a scope of the same span; "ignored" only
    outranks others. `at` is the offset of the name.
    Of two blocks with the same `at`, the lower `rank` is kept.
    """

    start: int
    end: int
    kind: str
    name: str = ""
    at: int = -1
    owner: str = ""
    is_declaration: bool = False
    reach: Reach = "here"
    rank: int = 0


class Imported(NamedTuple):
    """Names one thing that an import brings in. `path` continues the statement's module."""

    at: int
    path: str
    name: str
    alias: str


class Bound(NamedTuple):
    """Holds what a query sees of a `Binding`, which is all but its scope."""

    name: str
    at: int
    form: Form
    type: Span = NOWHERE
    value: Span = NOWHERE
    part: Part = Part.ALL
    position: int = -1


class Findings:
    """Gathers the raw material of one text's `Facts`."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        # Each belongs to the innermost type or extension around its offset.
        self.supertypes: list[tuple[int, str]] = []
        self.marks: dict[int, int] = {}
        self.bound: dict[tuple[int, Form], Bound] = {}
        # Blocks of statements, which may limit where a variable is visible.
        self.regions: list[Span] = []
        self.comments: list[Span] = []
        self.strings: list[Span] = []
        # Code within strings.
        self.interpolations: list[Span] = []
        # Decorators and the like, which belong to the definition below them.
        self.preambles: list[Span] = []
        # Import statements and groups within them, each with its module and that module's alias.
        self.statements: dict[Span, tuple[str, str]] = {}
        self.imported: list[Imported] = []
        # What joins the parts of a module's name.
        self.separator = "."
        self.package = ""
        self.complete = True
        self._budget = Budget()

    def in_time(self, work: Iterable[T]) -> Iterator[T]:
        """Yields a scanner's items of work until its time is up."""
        for item in work:
            if self._budget.has_spent():
                self.complete = False
                return
            yield item

    def mark(self, offset: int, mark: int) -> None:
        if mark <= self.marks.get(offset, mark):
            self.marks[offset] = mark

    def bind(self, new: Bound) -> None:
        """Adds a binding, or fills in the type or the value that is still missing from it."""
        old = self.bound.setdefault((new.at, new.form), new)
        if old is not new:
            kept = new if old.value == NOWHERE and new[3:5] != (NOWHERE, NOWHERE) else old
            self.bound[new.at, new.form] = kept._replace(type=max(old.type, new.type))

    def take(self, other: Findings, accepts: Callable[[int], bool]) -> None:
        """Adds those of the other's findings whose offset is accepted."""
        self.blocks += [it for it in other.blocks if accepts(max(it.at, it.start))]
        self.supertypes += [it for it in other.supertypes if accepts(it[0])]
        self.marks |= {at: mark for at, mark in other.marks.items() if accepts(at)}
        self.bound |= {key: it for key, it in other.bound.items() if accepts(it.at)}
        self.regions += [it for it in other.regions if accepts(it[0])]
        self.comments += [it for it in other.comments if accepts(it[0])]
        self.strings += [it for it in other.strings if accepts(it[0])]
        self.interpolations += [it for it in other.interpolations if accepts(it[0])]
        self.preambles += [it for it in other.preambles if accepts(it[0])]
        self.statements |= {span: it for span, it in other.statements.items() if accepts(span[0])}
        self.imported += [it for it in other.imported if accepts(it.at)]
        self.package = self.package or other.package
