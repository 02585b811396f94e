"""The convergence loop: of the admissible operators, take the one that lowers the distance most."""

from __future__ import annotations

from time import monotonic

from qc.answer import Step
from qc.converge.operators import LOCATE, OPERATORS
from qc.converge.state import LINES, PRECISIONS, State, distance

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Protocol

    from qc.converge.operators import Operator, Question

    class Engine(Protocol):
        """Gives the operators their effects. One engine serves one question."""

        @property
        def question(self) -> Question: ...

        def apply(self, operators: Sequence[Operator], state: State) -> list[State | None]:
            """What each operator makes of the state, or None where it finds nothing."""

        def command(self, operator: Operator, state: State) -> str:
            """The unix command that the move stands for, quoted for a shell."""


MAX_DEPTH = 6
OPERATORS_TRIED = 4


def expand(
    engine: Engine, state: State, proposals: Mapping[str, float]
) -> list[tuple[Operator, State, float]]:
    """Each tried operator with its result and its Δ, the greatest Δ first.

    `proposals` is the op model's chance of each op-kind. It picks which of the admissible
    operators are tried, and settles ties, which `locate` loses since it fits any lookup.
    """
    admissible = [operator for operator in OPERATORS if operator.admits(state, engine.question)]
    admissible.sort(key=lambda operator: -proposals.get(operator.op, 0.0))
    tried = admissible[:OPERATORS_TRIED]
    before = distance(state)
    moves = [
        (operator, after, before - distance(after)) if after else (operator, state, 0.0)
        for operator, after in zip(tried, engine.apply(tried, state), strict=True)
    ]
    return sorted(moves, key=lambda move: (-move[2], move[0] is LOCATE))


def search(
    engine: Engine, proposals: Mapping[str, float], deadline: float
) -> tuple[State, tuple[Step, ...], bool]:
    """The last state, the steps that led to it, and whether the time ran out first."""
    state, trace = State(), list[Step]()
    while state.precision < LINES and len(trace) < MAX_DEPTH:
        if monotonic() >= deadline:
            return state, tuple(trace), True
        moves = expand(engine, state, proposals)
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
            )
        )
        state = after
    return state, tuple(trace), False
