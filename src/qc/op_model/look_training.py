"""Keeps the user's first-look model in step with the history. NumPy is imported only to fit."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable

from qc.history.records import Pair
from qc.intent.context import Context
from qc.op_model.first_look import FirstLookModel
from qc.op_model.look_features import MAX_COMMANDS, MAX_OPS, Opening
from qc.op_model.looks import Look, look_of


def examples_of(pairs: Iterable[Pair]) -> list[tuple[Opening, Look]]:
    """Gives each prompt as a hook would have met it, and its first look. Pairs are in time order.

    Work that no prompt set off is no example, but counts toward its session.
    """
    ops: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=MAX_OPS))
    commands: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=MAX_COMMANDS))
    examples = []
    for pair in pairs:
        so_far = ops[pair.session], commands[pair.session]
        if pair.intent and pair.turns:
            context = Context(pair.previous_intent, pair.previous_reply, pair.previous_ops)
            opening = Opening(pair.intent, context, *map(tuple, so_far))
            examples.append((opening, look_of(pair.calls)))
        so_far[0].extend(pair.ops)
        so_far[1].extend(call.command for call in pair.calls if call.command)
    return examples


def fit_first_look(pairs: Iterable[Pair], prior: FirstLookModel) -> FirstLookModel:
    """Adapts `prior` to the pairs, which are in time order and may include those without calls."""
    if not (examples := examples_of(pairs)):
        return prior
    from qc.op_model.look_fit import fit

    return fit(examples, prior)
