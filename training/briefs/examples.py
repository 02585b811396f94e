"""Turns replayed prompts into examples for the decision."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from typing import NamedTuple

from qc.answers.leads.ranking import WEIGHTS, LeadModel
from qc.base.english.asking import only_steers
from qc.briefs.code import decision
from qc.briefs.code.files import ranking_of
from qc.history.predict.first_look import FirstLookModel
from qc.kernels.models.cache import shipped_path
from training.leads.fitting import models_left_out
from training.openings import Opening, replay
from training.workspace import Workspace

# A brief usually shows about this many files.
_FILES_SHOWN = 7


class Situation(NamedTuple):
    """Holds what the decision knows of a prompt, and whether one of its best files was opened."""

    opening: Opening
    row: list[float]
    least_chance: float
    is_hit: bool


def _situations(workspace: Workspace, repository: str, model: LeadModel) -> Iterator[Situation]:
    first_look = FirstLookModel.prior()
    prompts = replay(workspace, repository, lambda it: not only_steers(it.request.subject))
    for opening, index, memories in prompts:
        if (ranking := ranking_of(index, opening.request, memories, model)).unseen:
            look = first_look.predict(opening.prompt, session=opening.session)
            is_hit = any(it.path in opening.opened for it in ranking.unseen[:_FILES_SHOWN])
            row = decision.situation(ranking, look)
            yield Situation(opening, row, decision.least_chance(ranking), is_hit)


def situations(workspace: Workspace) -> list[Situation]:
    """Describes each prompt, its files ranked by a model that has not seen its repository."""

    def of_one(name: str, model: LeadModel) -> list[Situation]:
        inputs = inspect.getfile(replay), shipped_path(WEIGHTS)
        return workspace.cached(
            f"briefs/{name}", lambda: list(_situations(workspace, name, model)), inputs
        )

    return [it for left_out in models_left_out(workspace).items() for it in of_one(*left_out)]
