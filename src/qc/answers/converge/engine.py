"""Runs the operators in process, on the index."""

from __future__ import annotations

import os
from collections.abc import Sequence

from qc.answers.converge.operator import Inputs, Operator
from qc.answers.converge.spellings import main_spellings
from qc.answers.converge.state import State
from qc.answers.converge.templates import Bounds, Templates, is_installed, pasteable

_SHOWN_PATHS = 5
_USUAL_BOUNDS = Bounds((".git", "node_modules", ".venv"), by_ignore_files=True)
_templates_by_path: dict[str | None, Templates] = {}


class IndexEngine:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs, self.question, self.root = inputs, inputs.question, inputs.root

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        return [operator.effect(self.inputs, state) for operator in operators]

    def command(self, operator: Operator, state: State) -> str:
        """Gives one short command that does by hand, from the root, roughly what the index did."""
        search_path, given = os.environ.get("PATH"), self.question.arguments
        if not (templates := _templates_by_path.get(search_path)):
            templates = Templates(_USUAL_BOUNDS, is_installed("rg"))
            _templates_by_path[search_path] = templates
        make = operator.command
        shown = state._replace(paths=state.paths[:_SHOWN_PATHS])
        if make and (command := make(templates, self.question, shown, self.inputs.root)):
            return pasteable([command])
        texts = main_spellings(given)
        return pasteable([templates.count(texts) if texts else templates.listing("")])
