"""Turns replayed prompts into examples for the decision and for the ranker of symbols."""

from __future__ import annotations

import inspect
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from qc.answers.leads.ranking import WEIGHTS, LeadModel
from qc.answers.relations.sources import Sources
from qc.briefs.code import decision
from qc.briefs.code.files import MOST_FILES, FileRanking, ranking_of
from qc.briefs.code.mapping import parsed_files
from qc.briefs.code.symbols import described
from qc.history.predict.first_look import FirstLookModel
from qc.index.view import Index
from qc.kernels.models.cache import shipped_path
from training.leads.fitting import models_left_out
from training.listwise import Query
from training.openings import Opening, replay
from training.sources import DATA, read_rows
from training.workspace import Workspace


class Situation(NamedTuple):
    """Holds what the decision knows of a prompt, and whether a new file of its map was opened.

    If it is known which lines the agent then edited, `symbols` marks the symbols that hold one.
    """

    opening: Opening
    row: list[float]
    least_chance: float
    is_hit: bool
    symbols: Query | None


def _symbols(index: Index, ranking: FileRanking, edited: Mapping[str, list[int]]) -> Query | None:
    """Describes the symbols of the best files, whether or not the session has seen those."""
    sources = Sources(index)
    files = [(sources.file(index, it.file), it.share) for it in ranking.ranked[:MOST_FILES]]
    found = list(described(list(parsed_files(files)), ranking))
    labels = [
        any(it.symbol.start <= line <= it.symbol.end for line in edited.get(it.file.path, ()))
        for it, _ in found
    ]
    rows = np.array([row for _, row in found], np.float32)
    return Query(rows, np.array(labels)) if any(labels) else None


def _situations(workspace: Workspace, repository: str, model: LeadModel) -> Iterator[Situation]:
    first_look = FirstLookModel.prior()
    edits = {(it["log"], it["line"]): it["edited"] for it in read_rows(DATA / "edit_sites.jsonl")}
    prompts = replay(workspace, repository, lambda it: not it.request.only_steers)
    for opening, index, memories in prompts:
        if (ranking := ranking_of(index, opening.request, memories, model)).unseen:
            look = first_look.predict(opening.prompt, session=opening.session)
            yield Situation(
                opening,
                decision.situation(ranking, look),
                decision.least_chance(ranking, look),
                any(it.path in opening.opened for it in ranking.unseen[:MOST_FILES]),
                _symbols(index, ranking, edits[opening.key]) if opening.key in edits else None,
            )


def situations(workspace: Workspace) -> list[Situation]:
    """Describes each prompt, its files ranked by a model that has not seen its repository."""

    def of_one(name: str, model: LeadModel) -> list[Situation]:
        inputs = inspect.getfile(replay), shipped_path(WEIGHTS)
        return workspace.cached(
            f"briefs/{name}", lambda: list(_situations(workspace, name, model)), inputs
        )

    return [it for left_out in models_left_out(workspace).items() for it in of_one(*left_out)]
