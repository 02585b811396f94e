"""The convergence loop of a code brief: take the move with the greatest Δ for its characters.

The distance is the weight of the needs that no excerpt covers yet. Each move's result may reveal
further needs, and so further moves. The search stops when none pays its price or fits the room.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable
from functools import partial

from qc.briefs.draft import Draft, Move
from qc.briefs.following import follow
from qc.briefs.moves import Plan, show_section
from qc.briefs.needs import Need, Needs
from qc.briefs.records import BriefStep

MAX_MOVES = 40
_PASSED_OVER_NAMED = 3
_log = logging.getLogger(__name__)


def _step(move: Move, others: Iterable[Move]) -> BriefStep:
    passed_over = tuple(f"{it.operator} {it.target} (Δ {it.delta:.3f})" for it in others)
    return BriefStep(move.operator, move.target, round(move.delta, 4), move.size, passed_over)


def search(
    needs: Needs, openings: Iterable[Plan], draft: Draft, price: float, *, follows: bool = True
) -> list[BriefStep]:
    """Fills the draft with moves that each gain `price` a character, and gives a step for each.

    Without `follows` no move depends on another's result, which is for measuring what that gains.
    """
    plans: dict[Need | Plan, Plan] = {plan: plan for plan in openings}
    moves: dict[Need | Plan, Move | None] = {}
    trace: list[BriefStep] = []
    while len(trace) < MAX_MOVES:
        for need in needs.all.values():
            if need not in plans:
                plans[need] = partial(show_section, need, price)
        moves |= {key: plan(draft) for key, plan in plans.items() if key not in moves}
        paying = [
            (key, move)
            for key, move in moves.items()
            if move and move.size <= draft.room and move.worth >= price / 2
        ]
        if not paying:
            break
        (key, best), *others = sorted(paying, key=lambda entry: -entry[1].worth)
        _log.debug("%s %s: Δ %.3f for %d", best.operator, best.target, best.delta, best.size)
        trace.append(_step(best, (move for _, move in others[:_PASSED_OVER_NAMED])))
        draft.take(best)
        if not best.need:
            del plans[key]
        # A plan holds until its file gains lines, its need is weighed again or the room runs out.
        linked = follow(needs, best) if follows else []
        moves = {
            other: move
            for other, move in moves.items()
            if other is not key and other not in linked
            if not move or (move.size <= draft.room and best.lines.keys().isdisjoint(move.lines))
        }
    return trace
