"""Runs the operators of one clause in process, on the index."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from typing import Protocol

from qc.answers.converge.clause import Clause
from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.question import Models, Question
from qc.answers.converge.spellings import main_spellings
from qc.answers.converge.state import State
from qc.answers.converge.templates import Bounds, Templates, is_installed, pasteable
from qc.answers.relations.sources import Sources
from qc.index.view import Index

_SHOWN_PATHS = 5
_USUAL_BOUNDS = Bounds((".git", "node_modules", ".venv"), by_ignore_files=True)
_templates_by_path: dict[str | None, Templates] = {}


class Engine(Protocol):
    """Runs the operators for one clause, on the index or by commands."""

    @property
    def inputs(self) -> Inputs: ...

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        """Returns what each operator makes of the state, or None where it finds nothing."""

    def command(self, operator: Operator, state: State) -> str:
        """Returns the unix command that the move stands for, quoted for a shell."""


class IndexEngine:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        return [operator.effect(self.inputs, state) for operator in operators]

    def command(self, operator: Operator, state: State) -> str:
        """Gives one short command that does by hand, from the root, roughly what the index did."""
        search_path, clause = os.environ.get("PATH"), state.clause or self.inputs.clause
        if not (templates := _templates_by_path.get(search_path)):
            templates = Templates(_USUAL_BOUNDS, is_installed("rg"))
            _templates_by_path[search_path] = templates
        make = operator.command
        shown = state._replace(paths=state.paths[:_SHOWN_PATHS])
        if make and (command := make(templates, clause, shown, self.inputs.root)):
            return pasteable([command])
        texts = main_spellings(clause.arguments)
        return pasteable([templates.count(texts) if texts else templates.listing("")])


def index_engines(
    index: Index, question: Question, models: Models | None
) -> Callable[[Clause, float], IndexEngine]:
    """Gives each clause an engine. They share the files that have been read and parsed."""
    sources = Sources(index, question.options.allow, folder=question.options.place.folder)
    return lambda clause, deadline: IndexEngine(
        Inputs(question, clause, sources, models or Models(), deadline)
    )
