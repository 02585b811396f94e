"""Searches for the answers of some clauses, a step of each at a time.

A clause tries the operators that apply, and keeps the result that is nearest to an answer. The
steps that need git wait for each other, and go out as one fan-out.
"""

from __future__ import annotations

import logging
from collections.abc import Generator, Iterator, Sequence
from time import monotonic
from typing import NamedTuple

from qc.answers.converge import checked, verified
from qc.answers.converge.engine import Engine
from qc.answers.converge.operator import Operator
from qc.answers.converge.state import LINES, PRECISIONS, State, distance
from qc.answers.converge.templates import pasteable
from qc.answers.lookups import LOCATE
from qc.answers.records import Step

_log = logging.getLogger(__name__)

# A route that ends less sure than this may give way to another.
_SURE_ENOUGH = 0.7


class Reached(NamedTuple):
    state: State = State()
    trace: tuple[Step, ...] = ()


# Yields the operators to try on a state, and is sent what each makes of it.
Walk = Generator[tuple[Sequence[Operator], State], list[State | None], Reached]


def operator_tiers() -> Iterator[Sequence[Operator]]:
    """Yields the operators that reach lines in one move, and then, importing them, the others."""
    yield *verified.OPERATORS, *checked.OPERATORS
    from qc.answers.converge import nowhere, referents

    yield *nowhere.OPERATORS, *referents.OPERATORS
    from qc.answers.converge import closing, opening

    yield *opening.OPERATORS, *closing.OPERATORS


def ranked_moves(
    state: State, operators: Sequence[Operator], results: Sequence[State | None]
) -> list[tuple[Operator, State, float]]:
    """Gives each operator with its result and its gain (Δ), best first."""
    before = distance(state)
    moves = [
        (operator, after, before - distance(after)) if after else (operator, state, 0.0)
        for operator, after in zip(operators, results, strict=True)
    ]
    return sorted(moves, key=lambda move: (-move[2], move[0].name == LOCATE))


def _merit(reached: Reached) -> tuple[float, int]:
    return reached.state.confidence * (reached.state.precision == LINES), reached.state.precision


def _walk(engine: Engine, start: Reached) -> Walk:
    state, best = start.state, start
    for tier in operator_tiers() if state.precision < LINES else ():
        if not (batch := [it for it in tier if it.admits(state, engine.inputs.clause)]):
            continue
        (operator, after, delta), *others = ranked_moves(state, batch, (yield batch, state))
        _log.debug("%s: %s has the greatest Δ, %.2f", engine.inputs.clause, operator.name, delta)
        if delta <= 0:
            continue
        step = Step(
            operator.name,
            operator.op,
            pasteable(after.commands) or engine.command(operator, state),
            delta,
            "topic" if after.clause and after.precision < LINES else PRECISIONS[after.precision],
            len(after.paths),
            tuple(other.name for other, _, _ in others),
            after.signals,
        )
        reached = yield from _walk(engine, Reached(after.following(state), (*start.trace, step)))
        best = reached if best is start else max(best, reached, key=_merit)
        if not operator.may_yield or _merit(best)[0] >= _SURE_ENOUGH:
            break
    return best


def search(engines: Sequence[Engine], deadline: float) -> list[Reached] | None:
    """Gives where each engine's clause ends, or None if the time runs out."""
    walks = {at: _walk(engine, Reached()) for at, engine in enumerate(engines)}
    ends = [Reached()] * len(engines)
    results: dict[int, list[State | None] | None] = dict.fromkeys(walks)
    while walks:
        for_git = {}
        for at, walk in list(walks.items()):
            try:
                given = results[at]
                operators, state = next(walk) if given is None else walk.send(given)
            except StopIteration as end:
                ends[at] = end.value
                del walks[at]
                continue
            if monotonic() >= deadline:
                return None
            if checked.HISTORY in operators:
                for_git[at] = engines[at].inputs.inquiry(state)
            else:
                results[at] = engines[at].apply(operators, state)
        if for_git:
            found = checked.history_states(list(for_git.values()))
            results |= {at: [state] for at, state in zip(for_git, found, strict=True)}
    is_cut_short = any(it.state.precision < LINES for it in ends) and monotonic() >= deadline
    return None if is_cut_short else ends


def first_move(engine: Engine) -> State:
    """Takes a ranked search only as far as its first files, for fitting what follows them."""
    clause, state = engine.inputs.clause, State()
    batch = [it for it in list(operator_tiers())[-1] if it.admits(state, clause)]
    return ranked_moves(state, batch, engine.apply(batch, state))[0][1]
