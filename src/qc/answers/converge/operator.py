"""Defines an operator, and the inputs that its effect works on."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from qc.answers.converge.clause import Clause
from qc.answers.converge.question import Models, Question
from qc.answers.converge.state import FILES, LINES, State
from qc.answers.converge.templates import Command, Templates
from qc.answers.findings import Inquiry
from qc.answers.relations.sources import Sources
from qc.base.literals import Op
from qc.index.view import Index

if TYPE_CHECKING:  # A question about symbols does without the ranker.
    from qc.answers.lookups.model import LookupModel
    from qc.answers.retrieve.phrases import Phrase
    from qc.answers.retrieve.query import Query

# Takes the clause, the state before the move, and the tree's root.
CommandMaker = Callable[[Templates, Clause, State, str], Command | None]


class Inputs:
    """Holds what stays the same through one clause's search: the question, index and models.

    `sources` sees the whole tree, and `index` only the files that the clause's scope admits.
    """

    def __init__(
        self, question: Question, clause: Clause, sources: Sources, models: Models, deadline: float
    ) -> None:
        self.question, self.clause, self.sources, self.models = question, clause, sources, models
        self.root, self.deadline = sources.index.root, deadline

    @cached_property
    def index(self) -> Index:
        # The ranker reads a typed folder for itself.
        return self.clause.scope._replace(within="").narrow(self.sources.index)

    @cached_property
    def query(self) -> Query:
        from qc.answers.retrieve.query import plan_query

        return plan_query(self.index, self.clause.arguments)

    @cached_property
    def phrase(self) -> Phrase:
        from qc.answers.retrieve.phrases import Phrase

        return Phrase(self.index, self.clause.arguments)

    @property
    def lookups(self) -> LookupModel:
        from qc.answers.lookups.model import LookupModel

        return self.models.lookups or LookupModel.shipped()

    def inquiry(self, state: State) -> Inquiry:
        clause, options = state.clause or self.clause, self.question.options
        limit = None if options.all else self.question.limit
        return Inquiry(
            self.sources,
            clause.action,
            clause.topic,
            clause.said,
            clause.scope,
            limit,
            options.code,
            self.deadline,
            options.shown,
        )


class Operator(NamedTuple):
    """One step of the search, for a state of precision `needs` and a clause that it `suits`.

    `effect` gives the next state, or None if the topic fails its check. `command` is what the unix
    engine runs for it, and what `--explain` shows. If one that `may_yield` leads to an unsure
    answer, the search goes back and tries the operators after it.
    """

    name: str
    op: Op
    needs: int
    suits: Callable[[Clause], bool]
    effect: Callable[[Inputs, State], State | None]
    command: CommandMaker | None = None
    gives: int = FILES
    may_yield: bool = False

    def admits(self, state: State, clause: Clause) -> bool:
        if state.clause:  # Only a step that finishes can use the topic that was worked out.
            return self.gives == LINES and self.suits(state.clause)
        return state.precision == self.needs and self.suits(clause)
