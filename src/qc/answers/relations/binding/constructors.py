"""Judges what calls a constructor: building its type or an heir, or a subtype's own constructor."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from qc.answers.question import names
from qc.answers.relations.binding.binder import Binder
from qc.answers.relations.binding.expressions import Access, Expression, Name
from qc.answers.relations.binding.meanings import Definition, Instance, Meaning, Member, rules_for
from qc.answers.relations.binding.targets import Verdict
from qc.answers.relations.sources import SourceFile


class Construction:
    """Is the target when a type's constructor was asked about."""

    def __init__(
        self, binder: Binder, own: Collection[Definition], types: list[Definition]
    ) -> None:
        self._binder, self._keys = binder, {it.key for it in own}
        self._name = next(iter(own)).symbol.name
        self._type_keys = {it.key for it in types}
        self.type_names = list(dict.fromkeys(it.symbol.name for it in types))

    @classmethod
    def of(
        cls, binder: Binder, name: names.Name, own: Collection[Definition]
    ) -> Construction | None:
        """Gives None unless the name is `Type.constructor`, in any language's spelling."""
        are_constructors = all(
            it.symbol.kind == "constructor" or it.symbol.name in rules_for(it.file).constructors
            for it in own
        )
        owners = map(binder.types.owner_of, own if name.qualifier and are_constructors else ())
        types = [it for it in owners if isinstance(it, Definition)]
        return cls(binder, own, types) if types else None

    def _builds(self, type: Definition) -> bool:
        """Says whether building a type runs the constructor: it is its own, or is inherited."""
        if type.key in self._type_keys:
            return True
        member = self._binder.types.member(Instance(type), self._name, "call")
        return isinstance(member, Member) and member.definition.key in self._keys

    def heirs_in(self, file: SourceFile, word: str) -> Iterator[str]:
        """Yields the names of the file's subtypes of `word` that inherit the constructor."""
        for symbol in file.outline.symbols:
            if word in symbol.supertypes and self._builds(Definition(file, symbol)):
                yield symbol.name

    def words_in(self, file: SourceFile) -> Iterator[str]:
        """Yields the other words that may call it, in a file that has the type's name."""
        rules = rules_for(file)
        words: tuple[str, ...] = (self._name, *rules.supers, *rules.own_types, *rules.selves)
        if rules.family == "ruby":
            words = (self._name, "new")
        return (it for it in dict.fromkeys(words) if it not in self.type_names)

    def judge(self, file: SourceFile, expression: Expression, meaning: Meaning) -> Verdict:
        if isinstance(meaning, Member):
            meaning = meaning.definition
        if isinstance(meaning, Instance) and isinstance(expression, Name):
            # `super(...)` and `this(...)` call a constructor, except in Python and Ruby.
            is_call = rules_for(file).family not in ("python", "ruby")
            meaning = meaning.type if is_call else meaning
        if isinstance(meaning, Definition):
            is_ours = meaning.key in self._keys or (meaning.is_type and self._builds(meaning))
            return Verdict.CERTAIN if is_ours else Verdict.OTHER
        is_named = isinstance(expression, Name | Access) and expression.name in (
            *self.type_names,
            self._name,
        )
        return Verdict.POSSIBLE if meaning is None and is_named else Verdict.OTHER
