"""Resolves types: the one around a line, those that are written, their bases and members."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from qc.answers.relations.binding import annotations as a
from qc.answers.relations.binding.annotations import Annotation, annotation_of
from qc.answers.relations.binding.declarations import extended_by, offset_of
from qc.answers.relations.binding.library import EMPTY_BASES, UNTYPED, WRAPPERS
from qc.answers.relations.binding.meanings import (
    Definition,
    Instance,
    Key,
    Library,
    Meaning,
    Member,
    Missing,
    Value,
    Variable,
    rules_for,
)
from qc.answers.relations.binding.names import Names, Wanted, best_of
from qc.answers.relations.binding.variables import local_meaning
from qc.answers.relations.sources import SourceFile
from qc.index.modules import Module
from qc.index.symbols import TYPE_KINDS, Extension, Symbol
from qc.index.symbols.bindings import NOWHERE, THIS, Binding, Form, Span

Ancestor = Instance | Library | None

_MOST_ANCESTORS, _DEPTH = 60, 12


class Types:
    """Knows the types of a tree, for one question. Circles of bases and aliases end as unknown."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self._ancestors: dict[Instance, list[Ancestor]] = {}
        self._bodies: dict[tuple[str, int], Definition | Library | None] = {}
        self._own: dict[tuple[Definition, str, Wanted], Definition | None] = {}
        self._blocks: dict[str, dict[int | str, list[Extension]]] = {}
        self._additions: dict[tuple[str, str], dict[str, list[Definition]]] = {}
        self._depth = 0

    # The types around a line

    def look_up(self, file: SourceFile, name: str, at: int, wanted: Wanted) -> Meaning:
        """Resolves a bare name as it is seen from an offset."""
        rules = rules_for(file)
        if found := local_meaning(self.names, file, name, at, wanted):
            return found
        for around in self.types_around(file, at):
            if not isinstance(around, Definition):
                continue
            if around.symbol.kind == "module" and rules.family != "ruby":
                if inside := self.own_member(around, name, wanted):
                    return inside
            elif rules.implicit_this and isinstance(
                member := self.member(Instance(around), name, wanted), Member
            ):
                if member.definition.is_type:
                    return member.definition
                if wanted != "type" or rules.modules_are_values:  # As in C#'s `Color Color`.
                    return member
        return self.names.visible(file, name, at, wanted)

    def types_around(self, file: SourceFile, at: int) -> Iterator[Definition | Library | None]:
        """Yields the type that `this` has at an offset, and then the types around that."""
        bodies = list(islice(file.outline.bindings.around(THIS, at), _DEPTH))
        is_placed = bool(bodies) and bodies[0].form == Form.TYPE_BODY
        first = self._body(file, bodies[0]) if is_placed else None
        if not is_placed or (isinstance(first, Definition) and first.symbol.kind == "module"):
            # A method that is defined outside its type names its owner.
            symbol = file.outline.enclosing(file.line_at(at))
            is_method = symbol and symbol.owner and symbol.kind != "module"
            is_own = len(bodies) < 2 or is_placed or bodies[1].form != Form.OWN_THIS
            if symbol and is_method and is_own and not (first and _is_in(first, symbol)):
                yield self._named_owner(file, symbol) if not bodies[1:] or is_placed else None
            elif bodies and not is_placed:
                yield None
        yield from (self._body(file, it) for it in bodies if it.form == Form.TYPE_BODY)

    def _body(self, file: SourceFile, body: Binding) -> Definition | Library | None:
        key = file.path, body.at
        if key not in self._bodies:
            self._bodies[key] = None
            self._bodies[key] = self._type_of_body(file, body)
        return self._bodies[key]

    def _extensions(self, file: SourceFile, key: int | str) -> Sequence[Extension]:
        """Lists the blocks that add to a type, by their line or by that type's name."""
        if file.path not in self._blocks:
            table = self._blocks[file.path] = {}
            for it in file.outline.extensions:
                table.setdefault(it.line, []).append(it)
                table.setdefault(it.type, []).append(it)
        return self._blocks[file.path].get(key, ())

    def _type_of_body(self, file: SourceFile, body: Binding) -> Definition | Library | None:
        word = re.compile(rb"[\w$\x80-\xff]*").match(file.text, body.at)
        name = word[0].decode(errors="replace") if word else ""
        for symbol in self.names.symbols_on(file, name, body.line):
            if symbol.kind in TYPE_KINDS or symbol.kind == "module":
                return Definition(file, symbol)
        blocks = self._extensions(file, body.line)
        if blocks and blocks[0].type:
            found = self.look_up(file, blocks[0].type, max(body.scope[0] - 1, 0), "type")
            return found if isinstance(found, Definition | Library) else None
        if not blocks:
            return None
        traits = tuple(it.trait for it in blocks)
        return Definition(file, Symbol("", "class", "", traits, *blocks[0][2:], is_local=True))

    def _named_owner(self, file: SourceFile, symbol: Symbol) -> Definition | Library | None:
        *outer, name = symbol.owner.split(".")
        found = self.names.defined(file, ".".join(outer), name, "type") or (
            self.names.visible(file, name, 0, "type")
        )
        return found if isinstance(found, Definition | Library) else None

    def owner_of(self, member: Definition) -> Definition | Library | None:
        """Gives the type, module or object that a symbol is a member of."""
        file, symbol = member
        if rules_for(file).family == "csharp" and (extended := extended_by(member)):
            found = self.names.visible(file, extended, 0, "type")
            return found if isinstance(found, Definition | Library) else None
        if symbol.kind in ("method", "field", "constructor") and (at := offset_of(member)) >= 0:
            bodies = (
                it for it in file.outline.bindings.around(THIS, at) if it.form == Form.TYPE_BODY
            )
            around = self._body(file, body) if (body := next(bodies, None)) else None
            name = around.symbol.name if isinstance(around, Definition) else None
            if isinstance(around, Library) or name in ("", symbol.owner.rpartition(".")[2]):
                return around
        return self._named_owner(file, symbol) if symbol.owner else None

    # Written types

    def written(self, file: SourceFile, span: Span, holder: Instance | None = None) -> Value:
        """Gives a value of the type that is written in a span, in a member of `holder`."""
        return self.value_of(annotation_of(file.text[span[0] : span[1]]), file, span[0], holder)

    def value_of(
        self, annotation: Annotation | None, file: SourceFile, at: int, holder: Instance | None
    ) -> Value:
        if annotation is None or self._depth > _DEPTH:
            return None
        self._depth += 1
        try:
            arguments = tuple(self.value_of(it, file, at, holder) for it in annotation.arguments)
            return self._instance(annotation.path, arguments, file, at, holder)
        finally:
            self._depth -= 1

    def _instance(
        self,
        path: tuple[str, ...],
        arguments: tuple[Value, ...],
        file: SourceFile,
        at: int,
        holder: Instance | None,
    ) -> Value:
        first, rules = arguments[0] if arguments else None, rules_for(file)
        if path == (a.CLASS,):
            return first.type if isinstance(first, Instance) else None
        if path in ((a.LIST,), (a.MAP,), (a.TUPLE,)):
            return Library(path, arguments, is_instance=True)
        if path[-1] in ("Self", *rules.selves, *rules.own_types):
            own = next(self.types_around(file, at), None)
            return holder or (Instance(own) if isinstance(own, Definition) else None)
        if path[-1] in UNTYPED or path[0] in (a.BOTH, a.MIXIN):
            return None
        found = self.type_named(path, file, at)
        # Java's `Optional` has members of its own.
        if (
            path[-1] in WRAPPERS
            and arguments
            and rules.family != "jvm"
            and not isinstance(found, Definition)
        ):
            return first
        if isinstance(found, Library):
            return found._replace(arguments=arguments, is_instance=True)
        is_mixin = rules.family == "ruby" and isinstance(found, Definition)
        if isinstance(found, Definition) and (
            found.is_type or (is_mixin and found.symbol.kind == "module")
        ):
            return Instance(found, arguments)
        if isinstance(found, Definition):
            # In Python a variable may stand for a type, and in JavaScript a function may be one.
            aliases = [it.value for it in found.bindings if it.value != NOWHERE]
            if rules.family == "javascript" and found.symbol.kind == "function":
                return Instance(found)
            return self.written(found.file, aliases[0]) if len(aliases) == 1 else None
        if isinstance(found, Variable) and found.bindings:
            return self._bound_type(found.file, found.bindings[0], holder)
        return None

    def _bound_type(self, file: SourceFile, binding: Binding, holder: Instance | None) -> Value:
        """Gives what a type parameter stands for, or else its bound. Or a local alias's type."""
        if binding.form != Form.TYPE_PARAMETER:
            return self.written(file, binding.value)
        symbol = holder.type.symbol if holder and holder.type.file is file else None
        is_its_own = symbol and binding.is_in_type and symbol.start <= binding.line <= symbol.end
        if holder and is_its_own and holder.arguments[binding.position :]:
            return holder.arguments[binding.position]
        return self.written(file, binding.type)

    def type_named(self, path: Sequence[str], file: SourceFile, at: int) -> Meaning:
        found = self.look_up(file, path[0], at, "type")
        is_unbound = found is None or (isinstance(found, Library) and not found.imported)
        if path[1:] and is_unbound and (qualified := self.names.qualified(file, path, at, "type")):
            return qualified
        for name in path[1:]:
            if isinstance(found, Module):
                found = self.names.exported(found, name, "type")
            elif isinstance(found, Definition):
                member = self.member(Instance(found), name, "type")
                found = member.definition if isinstance(member, Member) else None
            else:
                found = (
                    found._replace(path=(*found.path, name)) if isinstance(found, Library) else None
                )
        if isinstance(found, Module):  # A module that exports one class is used as that class.
            found = self.names.exported(found, "default", "type")
        return found

    # Bases and members

    def bases(self, instance: Instance) -> Iterator[Ancestor]:
        file, symbol = instance.type
        bindings = file.outline.bindings
        places = [(name, symbol.start, symbol.end) for name in symbol.supertypes]
        if symbol.name and rules_for(file).family != "go":
            blocks = self._extensions(file, symbol.name)
            places += [(it.trait, it.start, it.end) for it in blocks if it.trait]
        spans = [it.type for it in instance.type.bindings if it.form == Form.ALIAS]
        for name, start, end in places:
            if written := bindings.named(name, Form.BASE, (start, end)):
                spans.append(written[0].type)
            else:
                yield _as_ancestor(self.value_of(Annotation((name,)), file, 0, instance))
        for start, end in spans:
            annotation = annotation_of(file.text[start:end])
            is_composed = annotation and annotation.path[0] in (a.BOTH, a.MIXIN)
            parts = annotation.arguments if annotation and is_composed else (annotation,)
            if symbol.kind == "type" and file.text.startswith(b"{", start) and not is_composed:
                continue
            for part in parts:
                base = self.value_of(part, file, start, instance)
                if isinstance(base, Instance) and base.type == instance.type and part:
                    base = self._imported_namesake(file, part.path[0])
                if not (isinstance(base, Library) and base.path[-1] in EMPTY_BASES):
                    is_function = (
                        isinstance(base, Instance) and is_composed and not base.type.is_type
                    )
                    yield None if is_function else _as_ancestor(base)

    def _imported_namesake(self, file: SourceFile, name: str) -> Value:
        """Resolves the base in `class Name(Name)`."""
        imports = self.names.imports(file, name)
        found = self.names.imported(file, imports[0], "type") if imports else None
        return Instance(found) if isinstance(found, Definition) else None

    def ancestors(self, instance: Instance) -> list[Ancestor]:
        """Lists a type and its bases in the order of lookup. None is a base that cannot be seen."""
        instance = instance._replace(is_exact=False)
        if instance not in self._ancestors:
            self._ancestors[instance] = [instance]
            found: list[Ancestor] = [instance]
            self._depth += 1
            for base in self.bases(instance) if self._depth <= _DEPTH else (None,):
                found += self.ancestors(base) if isinstance(base, Instance) else [base]
            self._depth -= 1
            # A base that several share comes after all of them.
            rest = list(dict.fromkeys(it for it in reversed(found) if it != instance))[::-1]
            cut = [None] * (len(rest) > _MOST_ANCESTORS)
            self._ancestors[instance] = [instance, *rest[:_MOST_ANCESTORS], *cut]
        return self._ancestors[instance]

    def ancestor_keys(self, type: Definition) -> set[Key]:
        return {it.type.key for it in self.ancestors(Instance(type)) if isinstance(it, Instance)}

    def member(self, receiver: Instance, name: str, wanted: Wanted) -> Member | Missing:
        # A type's own member hides its bases', which then need not be resolved.
        own = self.own_member(receiver.type, name, wanted)
        is_own = own and (own.symbol.kind == "method" or wanted != "call")
        ancestors = [receiver._replace(is_exact=False)] if is_own else self.ancestors(receiver)
        for holder in ancestors:
            if isinstance(holder, Instance) and (
                found := self.own_member(holder.type, name, wanted)
            ):
                is_other_kind = wanted == "call" and found.symbol.kind in ("field", "constant")
                if not is_other_kind or holder.type.file.outline.language != "java":
                    return Member(found, holder, receiver)
        unseen = not all(
            isinstance(it, Instance) and it.type.file.outline.complete for it in ancestors
        )
        return Missing(name, receiver, unseen)

    def own_member(self, type: Definition, name: str, wanted: Wanted) -> Definition | None:
        """Finds a member that a type, a module or an object declares itself, in any file."""
        key = type, name, wanted
        if key not in self._own:
            self._own[key] = None
            self._own[key] = self._declared(type, name, wanted) or self._added(type, name, wanted)
        return self._own[key]

    def _declared(self, type: Definition, name: str, wanted: Wanted) -> Definition | None:
        file, symbol = type
        owners = type.full_name, f"{type.full_name}.Companion", f"{type.full_name}.ClassMethods"
        if symbol.name:
            symbols = [it for owner in owners for it in self.names.owned(file, owner, name)]
            symbols = [it for it in symbols if name != symbol.name or it.kind != "constructor"]
        else:
            symbols = [
                it for it in file.outline.definitions(name) if it.kind in ("method", "field")
            ]
        within = [it for it in symbols if symbol.start <= it.line <= symbol.end]
        if not symbol.name:
            within = [it for it in within if self.owner_of(Definition(file, it)) == type]
        outside = [] if symbol.is_local else [it for it in symbols if not it.is_local]
        within = [it for it in within if symbol.is_local or not it.is_local]
        # In Rust a method, which stands outside its struct, may have the name of a field.
        is_field = wanted == "call" and all(it.kind == "field" for it in within)
        found = best_of(outside if is_field and outside else within or outside, wanted)
        return Definition(file, found) if found else None

    def _added(self, type: Definition, name: str, wanted: Wanted) -> Definition | None:
        """Finds a member that another file, or an extension, adds to a type."""
        rules = rules_for(type.file)
        is_open = rules.open_types or (rules.family == "go" and type.symbol.kind != "interface")
        if not is_open or type.symbol.is_local:
            return None
        if (name, rules.family) not in self._additions:
            table = self._additions[name, rules.family] = {}
            for it in self.names.everywhere(name, rules.family) or ():
                extended = extended_by(it) if rules.family == "csharp" else ""
                for word in {it.symbol.owner.rpartition(".")[2], extended}:
                    table.setdefault(word, []).append(it)
        found = [
            it
            for it in self._additions[name, rules.family].get(type.symbol.name, ())
            if it.symbol.kind != "constructor"
            and isinstance(owner := self.owner_of(it), Definition)
            and owner.key == type.key
        ]
        best = best_of((it.symbol for it in found), wanted)
        return next((it for it in found if it.symbol is best), None)


def _is_in(module: Definition | Library, symbol: Symbol) -> bool:
    return isinstance(module, Definition) and symbol.owner == module.full_name


def _as_ancestor(value: Value) -> Ancestor:
    return value if isinstance(value, Instance | Library) else None
