"""Defines an operator, and the inputs that its effect works on."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from qc.base.literals import Op
from qc.converge.question import Models, Question
from qc.converge.state import State
from qc.converge.templates import Command, Templates
from qc.index.view import Index
from qc.intent.arguments import Arguments
from qc.lookups.model import LookupModel
from qc.retrieve.phrases import Phrase
from qc.retrieve.query import plan_query

# Takes the question's arguments, the state before the move, and the tree's root.
CommandMaker = Callable[[Templates, Arguments, State, str], Command | None]


class Inputs:
    """Holds what stays the same through one search: the question, fitted to one index."""

    def __init__(self, index: Index, question: Question, models: Models) -> None:
        self.index, self.question, self.models = index, question, models
        self.query = plan_query(index, question.arguments)
        self._phrase: Phrase | None = None

    @property
    def lookups(self) -> LookupModel:
        return self.models.lookups or LookupModel.shipped()

    @property
    def phrase(self) -> Phrase:
        self._phrase = self._phrase or Phrase(self.index, self.question.arguments)
        return self._phrase


class Operator(NamedTuple):
    """One move of the search, admissible on a state of precision `needs` if it `suits`.

    `effect` gives the next state, or None if it finds nothing. `command` is what the unix engine
    runs for it, beside the count of each term that opens every search. A trace of the index engine
    shows that command too, unless a shorter `stand_in` does roughly the same.
    """

    name: str
    op: Op
    needs: int
    suits: Callable[[Question], bool]
    effect: Callable[[Inputs, State], State | None]
    command: CommandMaker | None = None
    stand_in: CommandMaker | None = None

    def admits(self, state: State, question: Question) -> bool:
        return state.precision == self.needs and self.suits(question)
