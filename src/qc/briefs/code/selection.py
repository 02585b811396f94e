"""Picks from the ranked files the excerpts of a code brief."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from qc.answers.records import Hit
from qc.briefs.code.candidates import Candidates
from qc.briefs.code.draft import Draft, Move
from qc.briefs.code.files import FileRanking
from qc.briefs.code.layout import FRAME_CHARACTERS
from qc.briefs.code.moves import opening_plans
from qc.briefs.code.packing import fill
from qc.briefs.records import BriefStep
from qc.index.view import Index

# The cutoffs: the least relevance that each character must add. A question's brief may spare
# all of the model's looking, a task's only the first turn, and a lookup needs only its answer.
QUESTION_CUTOFF, TASK_CUTOFF, LOOKUP_CUTOFF = 4e-5, 1e-4, 5e-5


class Finding(NamedTuple):
    """Holds the moves that were taken, a step for each, and all the candidates."""

    moves: list[Move]
    trace: list[BriefStep]
    candidates: Candidates


def find_code(
    index: Index,
    ranking: FileRanking,
    room: int,
    hits: Sequence[Hit] = (),
    *,
    deadline: float = inf,
    follows: bool = True,
) -> Finding:
    """Searches the ranked files. `hits` are the answer's lines, if a lookup converged."""
    request, query = ranking.request, ranking.query
    candidates = Candidates(index, ranking, deadline)
    cutoff = QUESTION_CUTOFF if ranking.asks else TASK_CUTOFF
    # What the model already holds covers a part of the prompt, so the rest is worth less.
    cutoff = LOOKUP_CUTOFF if hits else cutoff / max(sum(it.share for it in ranking.to_show), 0.1)
    draft, plans = (
        Draft(room - FRAME_CHARACTERS, request),
        opening_plans(candidates, query.arguments, hits),
    )
    trace = fill(candidates, plans, draft, cutoff, follows=follows)
    return Finding(draft.moves, trace, candidates)
