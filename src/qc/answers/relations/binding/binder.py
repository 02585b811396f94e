"""Gives an expression its meaning, by following variables, calls and members to their types."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from weakref import WeakKeyDictionary

from qc.answers.relations.binding import library
from qc.answers.relations.binding.annotations import TUPLE
from qc.answers.relations.binding.declarations import (
    MOST_VALUES,
    is_property,
    other_values,
    return_types,
    returned_values,
    returns_its_argument,
)
from qc.answers.relations.binding.expressions import (
    NULL,
    Access,
    Call,
    Cast,
    Expression,
    Index,
    Literal,
    Name,
    expression_ending,
    expression_in,
    first_argument,
    path_of,
)
from qc.answers.relations.binding.meanings import (
    Definition,
    Instance,
    Library,
    LibraryMember,
    Meaning,
    Member,
    Missing,
    Value,
    Variable,
    rules_for,
)
from qc.answers.relations.binding.names import Names, Wanted
from qc.answers.relations.binding.types import Types
from qc.answers.relations.sources import SourceFile, Sources
from qc.index.modules import Module
from qc.index.symbols import CALLABLE_KINDS, Reference
from qc.index.symbols.bindings import DEFAULT, NOWHERE, RETURN, Binding, Form, Part

_HOLDING_KINDS = ("variable", "constant", "field")
_HOLDING_FORMS = (Form.VARIABLE, Form.ATTRIBUTE)
_INFERRED = (b"var", b"auto", b"val", b"let")
_DEPTH, _MOST_ALIASES = 30, 5
_LAZY = re.compile(rb"""[\w.]+\(\s*(?:async )?\(\) =>\s*import\(['"]([^'"]+)['"]\)\s*[,)]""")
_BLOCK_WITH_A_RECEIVER = re.compile(
    rb"(?:\.(?:apply|run|instance_eval|instance_exec|class_eval)|\bwith\(.*\)) *(?:\{|do\b)"
)
_NEAR_BYTES = 1000
_NOTHING = Library(("null",), is_instance=True)


def _agreed(values: Iterable[Value]) -> Value:
    """Gives the type that all the values share, nulls aside."""
    distinct = list(dict.fromkeys(it for it in values if it != _NOTHING))
    if len(distinct) > 1:
        loose = (it._replace(is_exact=False) if isinstance(it, Instance) else it for it in distinct)
        distinct = list(dict.fromkeys(loose))
    return distinct[0] if len(distinct) == 1 else None


class Binder:
    """Resolves the references of a tree, for one question."""

    def __init__(self, sources: Sources) -> None:
        self.names = Names(sources)
        self.types = Types(self.names)
        self._values: dict[object, Value] = {}
        self._depth = 0

    def expression_at(self, file: SourceFile, reference: Reference) -> Expression:
        """Reads the chain that ends in a reference. It is None if that is part of a longer name."""
        end = reference.at + len(reference.name.encode(errors="replace"))
        found = expression_ending(file, end)
        if isinstance(found, Name | Access) and found.name.endswith(reference.name):
            return found if found.name == reference.name else None
        # The name has a sign of its own, as in Lisp or a shell.
        is_bare = not reference.qualifier
        return Name(reference.name, reference.at) if is_bare else Access(None, reference.name, end)

    def meaning(self, file: SourceFile, expression: Expression, wanted: Wanted) -> Meaning:
        """Says what a name or a member refers to."""
        if isinstance(expression, Name):
            return self._named(file, expression, wanted)
        if not isinstance(expression, Access):
            return self.value(file, expression)
        receiver = self.value(file, expression.receiver)
        is_unbound = isinstance(receiver, Library) and not (
            receiver.imported or receiver.is_instance
        )
        if (receiver is None or is_unbound) and (path := path_of(expression)):
            is_variable = isinstance(
                self.types.look_up(file, path[0], expression.at, "value"), Variable | Member
            )
            if not is_variable and (
                found := self.names.qualified(file, path, expression.at, wanted)
            ):
                return found
        # Where a path has a sign of its own, an unbound name before a dot is a macro's variable.
        is_of_an_object = file.text.endswith((b".", b"->"), 0, expression.at)
        if is_unbound and is_of_an_object and rules_for(file).family in ("rust", "c"):
            return None
        return self.member(receiver, expression.name, wanted)

    def _named(self, file: SourceFile, name: Name, wanted: Wanted) -> Meaning:
        rules = rules_for(file)
        if name.name in (*rules.selves, *rules.own_types, *rules.supers):
            if name.name in rules.selves and _has_another_receiver(file, name.at):
                return None
            own = next(self.types.types_around(file, name.at), None)
            if isinstance(own, Library):
                return own._replace(is_instance=True)
            if own and name.name in rules.supers:
                return self._base_of(own)
            if own and (own.is_type or rules.family != "python"):
                return own if name.name in rules.own_types and wanted == "call" else Instance(own)
            if rules.family != "python":
                return None
        found = self.types.look_up(file, name.name, name.at, wanted)
        is_doubtful = isinstance(found, Member) and wanted == "call"
        return None if is_doubtful and _has_another_receiver(file, name.at) else found

    def _base_of(self, type: Definition) -> Value:
        """Gives `super`: an instance that has only what the type inherits."""
        bases = self.types.ancestors(Instance(type))[1:]
        if len(type.symbol.supertypes) > 1 and rules_for(type.file).family == "python":
            return Instance(
                Definition(type.file, type.symbol._replace(name="super")), is_exact=True
            )
        base = bases[0] if bases else Library(("object",), is_instance=True)
        return base._replace(is_exact=True) if isinstance(base, Instance) else base

    def member(self, receiver: Value, name: str, wanted: Wanted) -> Meaning:
        if isinstance(receiver, Member):
            receiver = receiver.definition
        if isinstance(receiver, Module):
            if found := self.names.exported(receiver, name, wanted):
                return found
            # In CommonJS and Lua, a module is the one value that it exports.
            default = self.value_of(self.names.exported(receiver, DEFAULT, "value"))
            return None if isinstance(default, Module) else self.member(default, name, wanted)
        if isinstance(receiver, Library):
            if receiver.is_instance:
                is_wrapper, inner = library.wrapped_by(receiver, name)
                if is_wrapper and _dereferences(receiver):
                    return self.member(inner, name, wanted)
                return LibraryMember(name, receiver)
            return receiver._replace(path=(*receiver.path, name))
        if isinstance(receiver, Definition):
            if name == "prototype":
                return Instance(receiver, is_exact=True)
            member = self.types.member(
                Instance(receiver, is_exact=receiver.symbol.kind != "interface"), name, wanted
            )
            if name == "new" and isinstance(member, Missing) and receiver.is_type:
                return receiver
            return member if isinstance(member, Member) or receiver.is_type else None
        if isinstance(receiver, Instance):
            member = self.types.member(receiver, name, wanted)
            if isinstance(member, Missing) and rules_for(receiver.type.file).family == "go":
                embedded = (it for it in self.types.ancestors(receiver) if isinstance(it, Instance))
                return next((it for it in embedded if it.type.symbol.name == name), member)
            return member
        return None

    def value(self, file: SourceFile, expression: Expression) -> Value:
        """Gives the type of what an expression evaluates to."""
        if isinstance(expression, Name | Access):
            return self.value_of(self.meaning(file, expression, "value"))
        if isinstance(expression, Call):
            return self._result(file, expression)
        if isinstance(expression, Cast):
            return self.types.written(file, expression.type)
        if isinstance(expression, Index):
            container = self.value(file, expression.container)
            is_generic = isinstance(container, Definition) and (
                container.is_type or container.symbol.kind in CALLABLE_KINDS
            )
            is_slice = b":" in file.text[slice(*expression.key)] and rules_for(file).structural
            return container if is_generic or is_slice else self._element(container, "index")
        if isinstance(expression, Literal):
            return _NOTHING if expression == NULL else Library((expression.type,), is_instance=True)
        return None

    def value_of(self, meaning: Meaning) -> Value:
        """Looks through a variable or a field to what it holds. A circle gives None."""
        if isinstance(meaning, LibraryMember):
            return library.attribute_of(meaning.receiver, meaning.name)
        if isinstance(meaning, Missing):
            return None
        if not isinstance(meaning, Variable | Definition | Member):
            return meaning
        return self._once(meaning, partial(self._held, meaning))

    def _once(self, key: object, evaluate: Callable[[], Value]) -> Value:
        """Evaluates something once. What depends on itself, or lies too deep, gives None."""
        if key not in self._values and self._depth < _DEPTH:
            self._values[key] = None
            self._depth += 1
            self._values[key] = evaluate()
            self._depth -= 1
        return self._values.get(key)

    def _held(self, meaning: Variable | Definition | Member) -> Value:
        if isinstance(meaning, Variable):
            return self._bound(meaning.file, meaning.name, meaning.bindings, None)
        definition = _definition(meaning)
        file, symbol = definition
        if symbol.kind in CALLABLE_KINDS:
            is_read = is_property(definition) or rules_for(file).bare_calls
            return self._returned(meaning) if is_read else meaning
        if symbol.kind == "variant" and isinstance(
            owner := self.types.owner_of(definition), Definition
        ):
            return Instance(owner)
        if symbol.kind not in _HOLDING_KINDS:
            return definition
        bindings = [it for it in definition.bindings if it.form in _HOLDING_FORMS]
        holder = meaning.holder if isinstance(meaning, Member) else None
        bindings += [it for it in other_values(definition, holder) if it not in bindings]
        bindings.sort(key=lambda it: it.type == NOWHERE)
        if holder and isinstance(meaning, Member) and holder.type == meaning.receiver.type:
            holder = meaning.receiver
        value = self._bound(file, symbol.name, bindings, holder)
        if isinstance(value, Instance):
            return value._replace(is_exact=False)
        # An object's literal, or a table, has members of its own.
        is_a_name = isinstance(value, Definition | Module | Member)
        return definition if not is_a_name and self.names.has_members(definition) else value

    def _bound(
        self, file: SourceFile, name: str, bindings: Sequence[Binding], holder: Instance | None
    ) -> Value:
        """Gives the first binding's declared type, or else the type that all the values share."""
        if not bindings or len(bindings) > MOST_VALUES:
            return None
        first = bindings[0]
        if first.type != NOWHERE and file.text[slice(*first.type)] not in _INFERRED:
            declared = self.types.written(file, first.type, holder)
            if first.part == Part.PROPERTY:
                return self.value_of(self.member(declared, name, "value"))
            # In spite of its annotation, `path: str` may be rebound by `path = Parsed(path)`.
            is_loose = isinstance(declared, Library) and rules_for(file).family == "python"
            later = (self._assigned(file, name, it) for it in bindings[1:])
            if is_loose and any(isinstance(it, Instance) for it in later):
                return None
            is_constant = file.text[slice(*first.type)].endswith(b"Final")
            if declared or not is_constant:
                return declared
        # JavaScript's `let x` is only a declaration, but a bare parameter may hold anything.
        is_declared_only = len(bindings) > 1 and file.text.endswith((b"let ", b"var "), 0, first.at)
        valued = bindings[1:] if is_declared_only and first.value == NOWHERE else bindings
        return _agreed(self._assigned(file, name, it) for it in valued)

    def _assigned(self, file: SourceFile, name: str, binding: Binding) -> Value:
        if binding.value == NOWHERE:
            return None
        value = self.value(file, expression_in(file, binding.value))
        if binding.part == Part.PROPERTY:
            return self.value_of(self.member(value, name, "value"))
        if binding.part == Part.ELEMENT:
            value = self._element(value, "loop" if rules_for(file).family != "go" else "index")
        if binding.position < 0:
            return value
        if isinstance(value, Library) and value.path == (TUPLE,):
            return next(iter(value.arguments[binding.position :]), None)
        # In Go a second result that was not declared is an error or a flag.
        is_go = rules_for(file).family == "go"
        return value if is_go and (binding.position == 0 or value == library.OPAQUE) else None

    def through_aliases(self, meaning: Meaning) -> Iterator[Meaning]:
        """Yields a meaning, and then each that it is another name for."""
        for _ in range(_MOST_ALIASES):
            yield meaning
            is_alias, meaning = self._alias_of(meaning)
            if not is_alias:
                return

    def _alias_of(self, meaning: Meaning) -> tuple[bool, Meaning]:
        """Follows `f = a.f` and `const { f } = a`. Says whether the meaning is such an alias."""
        if isinstance(meaning, Member) and not meaning.holder.type.is_type:  # A key of an object.
            meaning = meaning.definition if meaning.definition.symbol.kind == "field" else None
        if isinstance(meaning, Definition) and meaning.symbol.kind in _HOLDING_KINDS:
            bindings = tuple(it for it in meaning.bindings if it.form in _HOLDING_FORMS)
            meaning = Variable(meaning.file, meaning.symbol.name, bindings)
        if not isinstance(meaning, Variable) or len(meaning.bindings) != 1:
            return False, None
        file, name, (binding,) = meaning
        expression = expression_in(file, binding.value) if binding.value != NOWHERE else None
        if binding.part == Part.PROPERTY:
            is_typed = binding.type != NOWHERE
            whole = (
                self.types.written(file, binding.type) if is_typed else self.value(file, expression)
            )
            return True, self.member(whole, name, "call")
        if isinstance(expression, Call) and (lazy := _LAZY.match(file.text, binding.value[0])):
            module = self.names.module(file, (lazy[1].decode(errors="replace"),), binding.line)
            return True, module and self.names.exported(module, DEFAULT, "call")
        if name == DEFAULT and isinstance(expression, Call):  # export default memo(Name)
            expression = expression_in(file, first_argument(file, expression.arguments))
        if (
            binding.part == Part.ALL
            and binding.position < 0
            and isinstance(expression, Name | Access)
        ):
            return True, self.meaning(file, expression, "call")
        return False, None

    def _element(self, container: Value, access: str) -> Value:
        if isinstance(container, Instance):
            bases = self.types.ancestors(container)
            is_alias = container.type.symbol.kind == "type"
            container = next((it for it in bases if isinstance(it, Library) and is_alias), None)
        return library.element_of(container, access) if isinstance(container, Library) else None

    def _result(self, file: SourceFile, call: Call) -> Value:
        callee, family = call.callee, rules_for(file).family
        name = callee.name if isinstance(callee, Name | Access) else ""
        if name == "super" and isinstance(callee, Name):
            return self.value(file, callee)
        if name in ("require", "import") and isinstance(callee, Name):
            loaded = re.fullmatch(rb"""['"]([^'"]+)['"]""", file.text[slice(*call.arguments)])
            path = (loaded[1].decode(errors="replace"),) if loaded else ()
            return self.names.module(file, path, file.line_at(callee.at)) if path else None
        meaning = self.meaning(file, callee, "call")
        if isinstance(meaning, Library) and name in library.CASTS.get(family, ()):
            return self.types.written(
                file, call.type_arguments or first_argument(file, call.arguments)
            )
        if isinstance(meaning, LibraryMember):
            return library.result_of(meaning.receiver, name, family)
        if isinstance(meaning, Missing):
            return meaning.receiver if name in library.KEEPING_THE_TYPE.get(family, ()) else None
        if isinstance(meaning, Variable) and len(meaning.bindings) == 1:  # A closure in Go.
            lines = (meaning.bindings[0].line,) * 2
            for declared in meaning.file.outline.bindings.named(name, Form.FUNCTION, lines):
                return self.types.written(meaning.file, declared.type)
        is_function = isinstance(meaning, Definition | Member) and (
            _definition(meaning).symbol.kind in CALLABLE_KINDS
        )
        value = meaning if is_function else self.value_of(meaning)
        if isinstance(value, Module):
            value = self.value_of(self.names.exported(value, DEFAULT, "call"))
        arguments: tuple[Value, ...] = ()
        if call.type_arguments:
            start, end = call.type_arguments
            first = first_argument(file, call.type_arguments)
            spans = [first] + [(first[1] + 1, end)] * (first[1] < end)
            arguments = tuple(self.types.written(file, it) for it in spans if start < end)
        is_new = rules_for(file).needs_new and _follows_new(file, callee)
        if isinstance(value, Library):
            is_function = rules_for(file).needs_new and not is_new
            return None if is_function else library.made_by(value, arguments, family)
        if not isinstance(value, Definition | Member):
            # TypeScript may declare a class as a constant beside an interface of the same name.
            named = self.meaning(file, callee, "type") if name[:1] != name[:1].lower() else None
            return Instance(named) if isinstance(named, Definition) and named.is_type else None
        definition = _definition(value)
        if definition.is_type or is_new:
            is_exact = name not in rules_for(file).own_types and definition.symbol.kind == "class"
            return Instance(
                definition,
                arguments,
                is_exact and not file.text.startswith(b") {", call.arguments[1]),
            )
        if definition.symbol.kind not in CALLABLE_KINDS:
            return None
        if returns_its_argument(definition):
            return self.value(file, expression_in(file, first_argument(file, call.arguments)))
        return self._returned(value)

    def _returned(self, function: Definition | Member) -> Value:
        """Gives the return type that all overloads declare, or else that of all returned values."""
        return self._once((function, RETURN), partial(self._return_type, function))

    def _return_type(self, function: Definition | Member) -> Value:
        definition = _definition(function)
        file, holder = definition.file, function.holder if isinstance(function, Member) else None
        symbol = definition.symbol
        declared = return_types(definition, self.names.owned(file, symbol.owner, symbol.name))
        if isinstance(function, Member) and any(
            re.fullmatch(rb"[: ]*(?:\w+\.)?(?:Self|this|static)", file.text[slice(*it)])
            for it in declared
        ):
            return function.receiver._replace(is_exact=False)
        if declared:
            return _agreed(self.types.written(file, it, holder) for it in declared)
        value = self._bound(file, RETURN, returned_values(definition), holder)
        # An override may return a subtype.
        return value._replace(is_exact=False) if isinstance(value, Instance) else value


_binders: WeakKeyDictionary[Sources, Binder] = WeakKeyDictionary()


def binder_of(sources: Sources) -> Binder:
    """Gives the binder that all searches of one question share."""
    return _binders.get(sources) or _binders.setdefault(sources, Binder(sources))


def _definition(meaning: Definition | Member) -> Definition:
    return meaning.definition if isinstance(meaning, Member) else meaning


def _follows_new(file: SourceFile, callee: Expression) -> bool:
    at = callee.at if isinstance(callee, Name | Access) else 0
    return bool(re.search(rb"\bnew\s+[\w$.\\]*$", file.text[max(at - 80, 0) : at]))


def _has_another_receiver(file: SourceFile, at: int) -> bool:
    """Says whether an offset may lie in a block, such as Kotlin's `apply`, that rebinds `this`."""
    if file.outline.language not in ("kotlin", "ruby"):
        return False
    for opening in _BLOCK_WITH_A_RECEIVER.finditer(file.text, max(at - _NEAR_BYTES, 0), at):
        inside = file.text[opening.end() : at]
        if inside.count(b"{") >= inside.count(b"}"):
            return True
    return False


def _dereferences(wrapper: Library) -> bool:
    """Says whether a library's type wraps one of the tree's, in Rust or C++."""
    held = (it.type.file for it in wrapper.arguments if isinstance(it, Instance))
    return any(rules_for(file).family in ("rust", "c") for file in held)
