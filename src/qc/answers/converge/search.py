"""The search loop: try each operator that applies, and keep the result nearest to an answer."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping, Sequence
from time import monotonic
from typing import Protocol

from qc.answers.converge import verified
from qc.answers.converge.operator import Operator
from qc.answers.converge.question import Question
from qc.answers.converge.state import LINES, PRECISIONS, State, distance
from qc.answers.lookups import LOCATE
from qc.answers.records import Step
from qc.base.literals import Op

_log = logging.getLogger(__name__)


class Engine(Protocol):
    """Runs the operators for one question, on the index or by commands."""

    @property
    def question(self) -> Question: ...

    @property
    def root(self) -> str: ...

    def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
        """Returns what each operator makes of the state, or None where it finds nothing."""

    def command(self, operator: Operator, state: State) -> str:
        """Returns the unix command that the move stands for, quoted for a shell."""


MAX_DEPTH = 6


def operator_tiers() -> Iterator[Sequence[Operator]]:
    """Yields the operators that reach lines in one move, and then, importing them, the others."""
    yield verified.OPERATORS
    from qc.answers.converge import closing, opening

    yield *opening.OPERATORS, *closing.OPERATORS


def expand(
    engine: Engine, state: State, proposals: Mapping[Op, float]
) -> list[tuple[Operator, State, float]]:
    """Tries the operators that apply, and returns each with its result and gain (Δ), best first.

    `proposals` is the op model's chance of each op-kind. It only settles ties. Once a move has
    reached lines, those that could only find files are not tried.
    """
    before, moves = distance(state), list[tuple[Operator, State, float]]()
    for tier in operator_tiers():
        if batch := [operator for operator in tier if operator.admits(state, engine.question)]:
            batch.sort(key=lambda operator: -proposals.get(operator.op, 0.0))
            moves += [
                (operator, after, before - distance(after)) if after else (operator, state, 0.0)
                for operator, after in zip(batch, engine.apply(batch, state), strict=True)
            ]
        if any(delta > 0 for _, _, delta in moves):
            break
    return sorted(moves, key=lambda move: (-move[2], move[0].name == LOCATE))


def search(
    engine: Engine, proposals: Mapping[Op, float], deadline: float
) -> tuple[State, tuple[Step, ...], bool]:
    """Searches, and returns the last state, the steps to it, and whether the time ran out."""
    state, trace = State(), list[Step]()
    while state.precision < LINES and len(trace) < MAX_DEPTH:
        if monotonic() >= deadline:
            return state, tuple(trace), True
        moves = expand(engine, state, proposals)
        _log.debug("Δ of each move: %s", {move[0].name: move[2] for move in moves})
        if not moves or moves[0][2] <= 0:
            return state, tuple(trace), monotonic() >= deadline
        (operator, after, delta), *others = moves
        trace.append(
            Step(
                operator.name,
                operator.op,
                engine.command(operator, state),
                delta,
                PRECISIONS[after.precision],
                len(after.paths),
                tuple(other.name for other, _, _ in others),
                after.signals,
            )
        )
        state = after
    return state, tuple(trace), False
