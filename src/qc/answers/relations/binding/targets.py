"""Judges whether a reference is to the name that was asked about, or to a namesake."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from enum import IntEnum
from functools import cached_property

from qc.answers.question.names import Name
from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.declarations import arity, header_of
from qc.answers.relations.binding.expressions import Access, Expression
from qc.answers.relations.binding.library import is_plain_data, may_be_a_librarys, may_be_built_in
from qc.answers.relations.binding.meanings import (
    Definition,
    Instance,
    Key,
    Library,
    LibraryMember,
    Meaning,
    Member,
    Missing,
    Variable,
    rules_for,
)
from qc.answers.relations.binding.rules import Rules
from qc.answers.relations.sources import SourceFile
from qc.index.modules import Module
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS
from qc.index.symbols.bindings import DEFAULT

_MEMBER_KINDS = ("method", "field", "constructor", "variant")
_DATA_KINDS = ("key", "section")
# A file of at least this prior is the product's own code, and no test or example.
_PRODUCT_PRIOR = 0.1
_TYPE_TEST = re.compile(rb"(?:isinstance\([\w.]*?(\w+),|\b(\w+) (?:instanceof|!?is)\b)([^\n]*)")
_NARROWING_BYTES = 2000


class Verdict(IntEnum):
    OTHER = 0
    POSSIBLE = 1
    # The source does not say. It is certain if nothing else could be meant.
    BY_NAME = 2
    CERTAIN = 3


def can_reach(rules: Rules, is_access: bool, definition: Definition) -> bool:
    """Says whether `x.name`, or a bare `name`, could refer to a definition of that kind."""
    symbol = definition.symbol
    is_member = symbol.kind in _MEMBER_KINDS and bool(symbol.owner or symbol.is_local)
    if symbol.kind in _DATA_KINDS or (symbol.is_local and symbol.kind == "variable"):
        return False
    if is_access:
        return is_member or bool(symbol.owner) or rules.modules_are_values or rules.hidden_receivers
    return not is_member or rules.hidden_receivers


class Target:
    """Is a name that was asked about, with its definitions. Without a qualifier, any will do."""

    def __init__(self, binder: Binder, name: Name, own: Collection[Definition]) -> None:
        self.binder, self.name = binder, name
        self.own = [it for it in own if it.symbol.kind not in _DATA_KINDS]
        self.keys = {it.key for it in self.own}
        self._namesakes = dict.fromkeys(self.own)
        # Whether the code was seen to take this name from a library.
        self._is_in_a_library = may_be_a_librarys(name.name)

    @cached_property
    def _is_ours(self) -> bool:
        """Says whether the tree's definitions are what is meant, and no library's namesake."""
        named = (it for it in self.own if not it.symbol.is_local or it.symbol.kind != "variable")
        if self.name.qualifier:
            return any(named)
        kinds = CALLABLE_KINDS | TYPE_KINDS
        return any(it.symbol.kind in kinds and it.file.prior >= _PRODUCT_PRIOR for it in named)

    @cached_property
    def _families(self) -> set[str]:
        return {rules_for(it.file).family for it in self.own}

    @cached_property
    def _owners(self) -> list[Definition | Library | None]:
        members = (it for it in self.own if it.symbol.kind in _MEMBER_KINDS or it.symbol.owner)
        return [self.binder.types.owner_of(it) for it in members]

    @cached_property
    def _supertypes(self) -> tuple[set[Key], set[str]]:
        """Gives the tree's types that the target's owners derive from, and the libraries' names."""
        keys, names = set[Key](), set[str]()
        for owner in self._owners:
            if isinstance(owner, Definition):
                for it in self.binder.types.ancestors(Instance(owner))[1:]:
                    if isinstance(it, Instance):
                        keys.add(it.type.key)
                    elif it:
                        names.add(it.path[-1])
        # A trait may be implemented far from the type.
        for file, symbol in self.own:
            names.update(
                it.trait for it in file.outline.extensions if it.start <= symbol.line <= it.end
            )
        return keys, names

    @cached_property
    def _is_injected(self) -> bool:
        """Recognises a pytest fixture, which a test gets as a parameter of the same name."""
        return any(b"fixture" in header_of(it) for it in self.own if it.symbol.kind == "function")

    def note(self, file: SourceFile) -> None:
        """Takes note of a file's definitions of the name."""
        symbols = file.outline.definitions(self.name.name)
        self._namesakes.update((Definition(file, it), None) for it in symbols)

    def judge(self, file: SourceFile, expression: Expression, meaning: Meaning) -> Verdict:
        for meaning in self.binder.through_aliases(meaning):  # noqa: B020
            if self._is_own(meaning):
                return Verdict.CERTAIN
        if not self._is_ours and not self.name.qualifier:
            return Verdict.CERTAIN
        if not self.own:
            return self._of_a_library(expression, meaning)
        if meaning is not None and self._may_be_narrowed(file, expression):
            return Verdict.POSSIBLE
        if isinstance(meaning, Member):
            return self._of_another_member(meaning)
        if isinstance(meaning, Missing):
            return self._of_no_member(expression, meaning)
        if isinstance(meaning, Library | LibraryMember):
            return self._of_an_outsider(file, meaning)
        if isinstance(meaning, Variable) and self._is_injected:
            return Verdict.POSSIBLE
        is_unknown = meaning is None or (isinstance(meaning, Variable) and meaning.name == DEFAULT)
        return Verdict.BY_NAME if is_unknown else Verdict.OTHER

    def _is_own(self, meaning: Meaning) -> bool:
        if isinstance(meaning, Module):  # In Elixir, a module is a definition.
            return any(
                it.full_name == meaning.owner and it.file.path in meaning.files for it in self.own
            )
        found = meaning.definition if isinstance(meaning, Member) else meaning
        if not isinstance(found, Definition):
            return False
        if found.symbol.kind == "alias" and found.symbol.name != self.name.name:
            return found.symbol.line in found.file.lines_with(self.name.name)
        is_any = not self.name.qualifier and found.symbol.name == self.name.name
        return is_any or found.key in self.keys

    def _may_be_narrowed(self, file: SourceFile, expression: Expression) -> bool:
        """Says whether a test just above may have shown the receiver to be of the target's type."""
        if not isinstance(expression, Access) or not self.name.qualifier:
            return False
        start = max(expression.at - _NARROWING_BYTES, 0)
        if (owner := self.name.qualifier[-1].encode()) not in file.text[start : expression.at]:
            return False
        receiver = getattr(expression.receiver, "name", "").encode()
        tests = _TYPE_TEST.findall(file.text, start, expression.at)
        return any(
            receiver in (a, b) and owner in re.split(rb"\W+", types) for a, b, types in tests
        )

    def _of_a_library(self, expression: Expression, meaning: Meaning) -> Verdict:
        """Judges a reference when the qualified name is not the tree's, as `os.path.join`."""
        owner = self.name.qualifier[-1]
        if isinstance(meaning, Library) and owner in meaning.path[:-1]:
            return Verdict.CERTAIN
        if isinstance(meaning, LibraryMember) and owner in meaning.receiver.path:
            return Verdict.CERTAIN
        if isinstance(expression, Access) and getattr(expression.receiver, "name", "") == owner:
            return Verdict.CERTAIN
        return Verdict.POSSIBLE if meaning is None and owner[:1].isupper() else Verdict.OTHER

    def _of_another_member(self, member: Member) -> Verdict:
        """Judges a call that may be dispatched to the target at run time, or the reverse."""
        receiver, found = member.receiver, member.definition
        is_abstract = found.symbol.is_declaration or member.holder.type.symbol.kind == "interface"
        is_duck_typed = is_abstract and rules_for(found.file).structural
        if not receiver.is_exact and (self._derives_from(receiver.type) or is_duck_typed):
            if not any(it.symbol.kind in _MEMBER_KINDS for it in self.own):
                return Verdict.OTHER
            return Verdict.BY_NAME if is_abstract else Verdict.POSSIBLE
        bases = self.binder.types.ancestor_keys(receiver.type)
        if rules_for(found.file).overloads and self._may_be_an_overload(found, bases):
            return Verdict.POSSIBLE
        # Whoever asks about an interface's method may mean its implementations.
        declared = [it for it in self.own if it.symbol.is_declaration]
        owners = (
            it for it in map(self.binder.types.owner_of, declared) if isinstance(it, Definition)
        )
        is_implicit = rules_for(found.file).family == "go" and not is_abstract
        implements = any(it.key in bases or is_implicit for it in owners)
        return Verdict.POSSIBLE if implements else Verdict.OTHER

    def _may_be_an_overload(self, found: Definition, bases: Collection[Key]) -> bool:
        """Says whether the receiver also inherits the target, with other parameters than found."""
        if not any(isinstance(it, Definition) and it.key in bases for it in self._owners):
            return False
        namesakes = self.binder.names.owned(found.file, found.symbol.owner, found.symbol.name)
        hidden = {arity(found.file, it) for it in namesakes}
        return any(arity(*it) not in hidden for it in self.own)

    def _derives_from(self, type: Definition) -> bool:
        keys, names = self._supertypes
        return type.key in keys or (type.symbol.kind == "interface" and type.symbol.name in names)

    def _of_no_member(self, expression: Expression, missing: Missing) -> Verdict:
        receiver = missing.receiver
        rules = rules_for(receiver.type.file)
        if not receiver.is_exact and self._derives_from(receiver.type):
            return Verdict.BY_NAME
        ancestors = self.binder.types.ancestors(receiver)
        if any(
            it is None or (isinstance(it, Instance) and not it.type.file.outline.complete)
            for it in ancestors
        ):
            return Verdict.POSSIBLE
        if rules.closed_types:
            return Verdict.OTHER
        if not missing.has_unseen_base:
            return Verdict.BY_NAME
        # The library's base has it, unless the object is really of some other type.
        written = expression.receiver if isinstance(expression, Access) else None
        is_itself = receiver.is_exact or getattr(written, "name", "") in rules.selves
        return Verdict.OTHER if is_itself and self._is_in_a_library else Verdict.POSSIBLE

    def _of_an_outsider(self, file: SourceFile, meaning: Library | LibraryMember) -> Verdict:
        rules, is_common = rules_for(file), may_be_a_librarys(self.name.name)
        if rules.family not in self._families and not is_common:
            return Verdict.POSSIBLE  # It may be bound from another language.
        if isinstance(meaning, Library):
            is_bare = not (meaning.imported or meaning.path[1:])
            if is_bare and not may_be_built_in(self.name.name, rules.family):
                return Verdict.BY_NAME  # Nothing binds it, and it is hardly a built-in.
            if self._is_spelled_out(meaning, rules.family == "rust" and not is_common):
                return Verdict.CERTAIN
            # Past the imported name, a library's object may hold one of the tree's.
            is_far = len(meaning.path) > max(meaning.imported, 1) + 1 and not rules.closed_types
            is_global = (
                not meaning.imported
                and len(meaning.path) > 1
                and (rules.modules_are_values or rules.family == "go")
            )
            is_method = any(it.symbol.kind == "method" for it in self.own)
            is_proxy = (
                is_method and rules.modules_are_values and 1 < meaning.imported < len(meaning.path)
            )
            is_unplaced = meaning.is_presumed and any(not it.symbol.owner for it in self.own)
            may_be_ours = is_far or is_global or is_proxy or is_unplaced
            if not is_common and (may_be_ours or self._has_its_home(meaning)):
                return Verdict.POSSIBLE
        else:
            type = meaning.receiver.path[-1]
            is_interface = rules.family == "go" and type.endswith(("er", "error", "?", "Interface"))
            if type in self._supertypes[1] or (is_interface and any(self._owners)):
                return Verdict.POSSIBLE
            if rules.open_types and any(map(_may_be_outside, self._owners)):
                return Verdict.BY_NAME
            # A library's object, such as a foreign key or a proxy, may stand for one of the tree's.
            # And the `super()` of a mixin is whatever it is mixed into.
            may_stand_in = not is_common and not is_plain_data(meaning.receiver)
            is_mixin = type == "object" and not meaning.name.startswith("__")
            if rules.modules_are_values and any(self._owners) and (may_stand_in or is_mixin):
                return Verdict.POSSIBLE
        self._is_in_a_library = True
        return Verdict.OTHER

    def _has_its_home(self, name: Library) -> bool:
        """Says whether an import that led to no file may still be of the target's module.

        So it is when the project's own package is named nowhere that qc reads.
        """
        *module, _ = name.path
        if self._families == {"rust"}:
            return bool(module) and any(it.file.path.endswith("lib.rs") for it in self.own)
        homes = (re.split(r"[/.]", it.file.path) for it in self.own)
        return len(module) > 1 and any(module[-1] in home for home in homes)

    def _is_spelled_out(self, name: Library, even_if_imported: bool) -> bool:
        """Recognises `module.name` for the target's module, where no manifest says otherwise."""
        module = list(name.path[:-1])
        if module and self._families == {"jvm"}:  # Java knows `Fees.kt` as the class `FeesKt`.
            classes = (it.file.path.rpartition("/")[2].replace(".", "").lower() for it in self.own)
            if module[-1].lower() in classes:
                return True
        if not module or (name.imported and not even_if_imported):
            return False
        homes = (
            it.file.path.rpartition(".")[0].split("/") for it in self.own if not it.symbol.owner
        )
        is_go = self._families == {"go"}
        return any((home[:-1] if is_go else home)[-len(module) :] == module for home in homes)

    def by_name(self, file: SourceFile, is_access: bool) -> Verdict:
        """Settles `BY_NAME`, once every file that was read has been noted."""
        rules, name = rules_for(file), self.name.name
        is_code = file.outline.language not in ("", "markdown")
        reachable = [it for it in self.own if not is_code or can_reach(rules, is_access, it)]
        if not reachable:
            # Where `this` is implicit, a bare name may come from a base that qc cannot see.
            may_be_inherited = rules.implicit_this and not is_access and not self._is_in_a_library
            return Verdict.POSSIBLE if may_be_inherited else Verdict.OTHER
        if is_code and rules.family not in self._families:
            return Verdict.OTHER if self._is_in_a_library else Verdict.POSSIBLE
        if self._is_in_a_library:
            return Verdict.POSSIBLE
        if not self.name.qualifier:
            return Verdict.CERTAIN
        indexed = [self.binder.names.everywhere(name, family) for family in self._families]
        if None in indexed:
            return Verdict.POSSIBLE
        others = (*self._namesakes, *(it for each in indexed for it in each or ()))
        rivals = self._rivals(others, rules if is_code else None, is_access)
        return Verdict.POSSIBLE if any(rivals) else Verdict.CERTAIN

    def _rivals(
        self, namesakes: Iterable[Definition], rules: Rules | None, is_access: bool
    ) -> Iterable[Definition]:
        """Yields the other definitions that could run. A bodiless one never does."""
        is_abstract = all(it.symbol.is_declaration for it in self.own)
        for it in namesakes:
            is_other = it.key not in self.keys and (is_abstract or not it.symbol.is_declaration)
            is_in_reach = not rules or can_reach(rules, is_access, it)
            if is_other and is_in_reach and rules_for(it.file).family in self._families:
                yield it


def _may_be_outside(owner: Definition | Library | None) -> bool:
    """Says whether a member's owner may be a library's type, or a trait that one can be given."""
    return not isinstance(owner, Definition) or owner.symbol.kind == "interface"
