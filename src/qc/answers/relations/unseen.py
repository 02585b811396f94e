"""Tells how a function may run, or a type have a member, although no line of the tree says so.

Each answer ends a sentence, and is empty if there is no such way. Then qc may say "there is none".
"""

from __future__ import annotations

import re

from qc.answers.question.names import fold
from qc.answers.relations.binding.binder import binder_of
from qc.answers.relations.binding.declarations import header_of
from qc.answers.relations.binding.library import may_be_a_librarys
from qc.answers.relations.binding.meanings import Definition, Instance, Member, rules_for
from qc.answers.relations.imports import importing
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import Scan, Sources
from qc.base.english.lexicon import word_set

_DECORATOR = re.compile(rb"(?m)^[ \t]*(?:@(?!interface)|#\[|\[(?=[A-Z]))([\w.:]+)")
# These neither register what they decorate nor give it members. They are folded.
_INERT = word_set(
    """staticmethod classmethod property cachedproperty cache lrucache abstractmethod overload final
    contextmanager asynccontextmanager wraps deprecated obsolete suppresswarnings suppress nullable
    nonnull inline allow cfg mustuse doc spec moduledoc discardableresult available jvmstatic"""
)
# What a language or its standard library calls, and what it gives to every object.
_OF_EVERY_OBJECT = word_set(
    "tostring tos inspect equals hashcode gethashcode clone finalize tojson dispose deinit drop"
)
_ENTRY_POINTS = ("main", "Main", "init")
_CATCH_ALLS = ("__getattr__", "method_missing", "__call", "__callStatic", "noSuchMethod")
_DEFAULT_EXPORT = re.compile(rb"\s*(?:export\s+default\b|module\.exports\s*=)")
_ACCESSOR = re.compile(r"(?:get|set|is)[A-Z]")
_FEW_FILES = 20


def _decorator_of(definition: Definition) -> str:
    names = (it.decode(errors="replace") for it in _DECORATOR.findall(header_of(definition)))
    return next((it for it in names if fold(it.rpartition(".")[2]) not in _INERT), "")


def _fulfils_an_unseen_base(sources: Sources, method: Definition) -> bool:
    file, symbol = method
    if file.outline.language == "go":  # A type satisfies a library's interface without naming it.
        return may_be_a_librarys(symbol.name)
    blocks = (it for it in file.outline.extensions if it.start <= symbol.line <= it.end)
    if any(it.trait for it in blocks) or re.search(rb"\b[Oo]verride\b", header_of(method)):
        return True
    types = binder_of(sources).types
    owner = types.owner_of(method)
    if not isinstance(owner, Definition) or re.search(
        rb"\b(?:private|static)\b", file.line(symbol.line)
    ):
        return False
    return not all(isinstance(it, Instance) for it in types.ancestors(Instance(owner)))


def _overrides_a_sibling_base(sources: Sources, method: Definition) -> bool:
    """Recognises `B.f` in `class C(B, A)`, where `A` has an `f` too and so may call `B`'s."""
    types, owner = binder_of(sources).types, method.symbol.owner.rpartition(".")[2]
    files = Scan(sources, _FEW_FILES).having(owner, sources.proposed(owner, EVERYWHERE))
    heirs = (
        Definition(file, it)
        for file in (files if owner else ())
        for it in file.outline.symbols
        if owner in it.supertypes and len(it.supertypes) > 1
    )
    bases = (it for heir in heirs for it in types.ancestors(Instance(heir))[1:])
    members = (
        types.own_member(it.type, method.symbol.name, "call")
        for it in bases
        if isinstance(it, Instance)
    )
    return any(it and it.key != method.key for it in members)


def unseen_caller(sources: Sources, function: Definition) -> str:
    """Names what may call a function without naming it."""
    name = function.symbol.name
    is_method = function.symbol.kind == "method"
    is_special = name.startswith("__") and (
        name.endswith("__") or function.file.path.endswith(".php")
    )
    if is_special and name not in rules_for(function.file).constructors:
        return "the language"
    if name in _ENTRY_POINTS or (is_method and fold(name) in _OF_EVERY_OBJECT):
        return "the language"
    if is_method and _fulfils_an_unseen_base(sources, function):
        return "the users of a base type or interface"
    if is_method and _overrides_a_sibling_base(sources, function):
        return "another base of a class that it is mixed into"
    file = function.file
    if _DEFAULT_EXPORT.match(file.line(function.symbol.line)) and any(
        importing(sources, file.path)
    ):
        return "a file that imports it as its module's default"
    is_accessor = file.outline.language == "java" and _ACCESSOR.match(name)
    if is_accessor and any(path.endswith(".kt") for path in sources.paths()):
        return "Kotlin, as a property"
    return f"its decorator {decorator}" if (decorator := _decorator_of(function)) else ""


def _is_joined(sources: Sources, owner: str, others: list[str]) -> bool:
    """Says whether a line may pass members to a type, as `Object.assign(A.prototype, B)` does."""
    giver = "|".join(map(re.escape, others))
    either = (
        rf"\b{re.escape(owner)}\b(?:\.prototype|\.include|\.prepend|, *['\"]| = ).*\b(?:{giver})\b"
    )
    pattern = re.compile(rf"{either}|\b{re.escape(owner)}\.(?:{giver}) = ".encode(errors="replace"))
    files = Scan(sources, _FEW_FILES).having(owner, sources.proposed(owner, EVERYWHERE))
    return any(pattern.search(it.line(line)) for it in files for line in it.lines_with(owner))


def unseen_member(sources: Sources, type: Definition, name: str, holders: list[str]) -> str:
    """Says how a type may come by a member that it does not declare, and the `holders` do."""
    types, (file, symbol) = binder_of(sources).types, type
    instance, family = Instance(type), rules_for(file).family
    if any(isinstance(types.member(instance, it, "call"), Member) for it in _CATCH_ALLS):
        return "make it at run time"
    missing = types.member(instance, name, "call")
    is_universal = fold(name) in _OF_EVERY_OBJECT and family not in ("go", "c", "python")
    if getattr(missing, "has_unseen_base", False) or (is_universal and type.is_type):
        return "inherit it from a base that qc cannot see"
    is_generated = family == "jvm" and re.match(r"(?:get|set|is|with)[A-Z]|builder$|copy$", name)
    if is_generated and (_decorator_of(type) or re.search(rb"\b(?:data|case) ", header_of(type))):
        return "have it generated"
    is_dynamic = rules_for(file).modules_are_values
    return "be given it at run time" * (
        is_dynamic and _is_joined(sources, symbol.name, [name, *holders])
    )
