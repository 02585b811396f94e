"""Declares what a name can refer to. Where the source does not say, there is None."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.relations.binding.rules import Rules, rules_of
from qc.answers.relations.sources import SourceFile
from qc.index.modules import Module
from qc.index.symbols import TYPE_KINDS, Symbol
from qc.index.symbols.bindings import Binding

# Where a symbol lives, its owner, its name, and its line if it is local.
Key = tuple[str, str, str, int]


def rules_for(file: SourceFile) -> Rules:
    return rules_of(file.outline.language)


class Definition(NamedTuple):
    """Is a symbol of the tree."""

    file: SourceFile
    symbol: Symbol

    @property
    def key(self) -> Key:
        """Is the same for overloads, a prototype and its body, and the parts of a reopened type."""
        file, symbol = self
        family, home = rules_for(file).family, file.path
        if symbol.is_local:
            return home, symbol.owner, symbol.name, symbol.line
        if family == "go":
            home = f"{home.rpartition('/')[0]} {file.outline.package}"
        elif family == "c":
            is_private = not symbol.owner and file.line(symbol.line).startswith(b"static")
            home = home if is_private else family
        elif family in ("ruby", "swift", "csharp"):
            home = f"{family} {file.outline.package}"
        elif family in ("python", "javascript"):
            home = home.removesuffix(".d.ts").removesuffix(".js").removesuffix("i")
        return home, symbol.owner, symbol.name, 0

    @property
    def full_name(self) -> str:
        """Gives the name with its owner, which is the owner of its own members."""
        return ".".join(filter(None, (self.symbol.owner, self.symbol.name)))

    @property
    def is_type(self) -> bool:
        return self.symbol.kind in TYPE_KINDS

    @property
    def bindings(self) -> list[Binding]:
        return self.file.outline.bindings.named(self.symbol.name, lines=(self.symbol.line,) * 2)

    def __str__(self) -> str:
        return f"{self.file}:{self.symbol.line}"


class Instance(NamedTuple):
    """Is an object of one of the tree's types. It `is_exact` if it cannot be of a subtype."""

    type: Definition
    arguments: tuple[Value, ...] = ()
    is_exact: bool = False


class Library(NamedTuple):
    """Is something from outside the tree: a name by its `path`, or an instance of such a type.

    `arguments` are the type's, as the `Ship` of `list[Ship]`. A name is `imported`, or else nothing
    at all binds it, as with a built-in.
    """

    path: tuple[str, ...]
    arguments: tuple[Value, ...] = ()
    is_instance: bool = False
    imported: int = 0  # how many names of the path the import spells
    is_presumed: bool = False  # The import leads to no file, but no manifest requires it either.


class Member(NamedTuple):
    """Is a definition that was reached through an object. `holder` is the ancestor that has it."""

    definition: Definition
    holder: Instance
    receiver: Instance


class Missing(NamedTuple):
    """Is a member that no visible ancestor of the receiver's type declares."""

    name: str
    receiver: Instance
    has_unseen_base: bool


class LibraryMember(NamedTuple):
    """Is a member of an object whose type is a library's."""

    name: str
    receiver: Library


class Variable(NamedTuple):
    """Is a local variable or a parameter, with the bindings that may give it its value."""

    file: SourceFile
    name: str
    bindings: tuple[Binding, ...]


Value = Definition | Instance | Library | Module | Member | None
Meaning = Value | Missing | LibraryMember | Variable
