"""Defines an operator, and the inputs that its effect works on."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from qc.answers.converge.question import Models, Question
from qc.answers.converge.state import FILES, State
from qc.answers.converge.templates import Command, Templates
from qc.answers.relations import Sources
from qc.base.literals import Op
from qc.index.view import Index

if TYPE_CHECKING:  # A question about symbols does without the ranker.
    from qc.answers.lookups.model import LookupModel
    from qc.answers.retrieve.phrases import Phrase
    from qc.answers.retrieve.query import Query

# Takes the question, the state before the move, and the tree's root.
CommandMaker = Callable[[Templates, Question, State, str], Command | None]


class Inputs:
    """Holds what stays the same through one search: the question, the index and the models.

    `sources` sees the whole tree, and `index` only the files that the question's options admit.
    """

    def __init__(
        self, index: Index, question: Question, models: Models, sources: Sources | None = None
    ) -> None:
        self.question, self.models, self.root = question, models, index.root
        options, self._whole = question.options, index
        self.sources = sources or Sources(index, options.allow, folder=options.place.folder)

    @cached_property
    def index(self) -> Index:
        # The ranker reads a typed folder for itself.
        return self.question.scope._replace(within="").narrow(self._whole)

    @cached_property
    def query(self) -> Query:
        from qc.answers.retrieve.query import plan_query

        return plan_query(self.index, self.question.arguments)

    @cached_property
    def phrase(self) -> Phrase:
        from qc.answers.retrieve.phrases import Phrase

        return Phrase(self.index, self.question.arguments)

    @property
    def lookups(self) -> LookupModel:
        from qc.answers.lookups.model import LookupModel

        return self.models.lookups or LookupModel.shipped()


class Operator(NamedTuple):
    """One step of the search, for a state of precision `needs` and a question that it `suits`.

    `effect` gives the next state, or None if it finds nothing. `command` is what the unix engine
    runs for it, and what `--explain` shows. One that `gives` `LINES` finishes the search at once,
    and so is tried first.
    """

    name: str
    op: Op
    needs: int
    suits: Callable[[Question], bool]
    effect: Callable[[Inputs, State], State | None]
    command: CommandMaker | None = None
    gives: int = FILES

    def admits(self, state: State, question: Question) -> bool:
        return state.precision == self.needs and self.suits(question)
