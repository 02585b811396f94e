"""Keeps the user's first-look model in step with the history. NumPy is imported only to fit."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable
from pathlib import Path

from qc.history.records import Pair
from qc.history.store import History
from qc.intent.context import Context
from qc.op_model.first_look import FirstLookModel, model_path, read_model
from qc.op_model.look_features import MAX_COMMANDS, MAX_OPS, Opening
from qc.op_model.looks import Look, look_of
from qc.op_model.training import provenance

# A feature of the user's own is learned once it recurs, and fewer do not repay the import of NumPy.
MIN_EXAMPLES = 3
# Only the newest are learned from, which bounds the time of a refresh.
MAX_PAIRS = 1500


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
    if len(examples := examples_of(pairs)) < MIN_EXAMPLES:
        return prior
    from qc.op_model.look_fit import fit, rows_of

    openings, looks = zip(*examples, strict=True)
    return fit(rows_of(openings), looks, prior)


def refresh(history: History) -> None:
    """Fits the user's model again if it is stale. It depends only on the pairs and the prior."""
    path, revision = Path(model_path()), history.revision()
    prior, current = FirstLookModel.prior(), read_model(str(path))
    if current and current.matrix.notes.get("source") == provenance(revision, prior, current):
        return
    pairs = history.pairs(with_calls=False, unprompted=True, newest=MAX_PAIRS)
    if (model := fit_first_look(pairs, prior)) is prior:
        path.unlink(missing_ok=True)
    else:
        model.matrix.with_notes(source=provenance(revision, prior, model)).write(str(path))
