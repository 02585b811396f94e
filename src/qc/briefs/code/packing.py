"""Fills a brief's budget greedily: it adds the excerpt with the most relevance per character.

Showing an excerpt can make others relevant, such as the definition of a function that it calls.
The loop stops when nothing fits, or when nothing reaches the cutoff of relevance per character.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable
from functools import partial

from qc.briefs.code.candidates import Candidate, Candidates
from qc.briefs.code.draft import Draft, Move
from qc.briefs.code.following import follow
from qc.briefs.code.moves import Plan, show_section
from qc.briefs.records import BriefStep

MAX_MOVES = 40
_PASSED_OVER_NAMED = 3
_OUTRIGHT_MARKUP = 2.0
# Each line must reach the cutoff. With its headings, an excerpt must still reach this share of it.
_LEAST_NET_SHARE = 0.6
_log = logging.getLogger(__name__)


def _step(move: Move, others: Iterable[Move]) -> BriefStep:
    passed_over = tuple(f"{it.operator} {it.target} (Δ {it.delta:.3f})" for it in others)
    return BriefStep(move.operator, move.target, round(move.delta, 4), move.size, passed_over)


def fill(
    candidates: Candidates,
    openings: Iterable[Plan],
    draft: Draft,
    cutoff: float,
    *,
    follows: bool = True,
) -> list[BriefStep]:
    """Adds excerpts whose relevance per character reaches `cutoff`, and gives a step for each.

    Without `follows` no move depends on another's result, which is for measuring what that gains.
    """
    plans: dict[Candidate | Plan, Plan] = {plan: plan for plan in openings}
    # What the prompt asks for outright is most of what it asks, so the rest is worth less.
    asked_for = (candidate for candidate in candidates.all.values() if candidate.operator != "open")
    outright = min(sum(sum(candidate.bonus) for candidate in asked_for), 1)
    usual = cutoff
    cutoff = max(cutoff * (1 + _OUTRIGHT_MARKUP * outright), candidates.cutoff_within(draft.room))
    plans |= {
        candidate: partial(show_section, candidate, cutoff) for candidate in candidates.all.values()
    }
    moves: dict[Candidate | Plan, Move] = {}
    trace: list[BriefStep] = []

    def plan(key: Candidate | Plan) -> Move | None:
        moves.pop(key, None)
        move = plans[key](draft)
        least = _LEAST_NET_SHARE * (cutoff if isinstance(key, Candidate) else usual)
        if move and move.size <= draft.room and move.worth >= least:
            moves[key] = move
        return moves.get(key)

    for key in plans:
        plan(key)
    while moves and len(trace) < MAX_MOVES:
        key, *others = sorted(moves, key=lambda key: -moves[key].worth)
        # Plan it again, since the draft has gained lines and lost room.
        if not (best := plan(key)):
            continue
        _log.debug("%s %s: Δ %.3f for %d", best.operator, best.target, best.delta, best.size)
        trace.append(_step(best, map(moves.__getitem__, others[:_PASSED_OVER_NAMED])))
        draft.take(moves.pop(key))
        for candidate in follow(candidates, best) if follows else ():
            plans[candidate] = partial(show_section, candidate, cutoff)
            plan(candidate)
    return trace
