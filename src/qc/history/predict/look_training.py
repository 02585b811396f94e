"""Keeps the user's first-look model in step with the history. NumPy is imported only to fit."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from pathlib import Path

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.history.predict.first_look import FirstLookModel, model_path, read_model
from qc.history.predict.look_features import MAX_COMMANDS, MAX_OPS, Opening
from qc.history.predict.looks import GIT, Look, look_of
from qc.history.predict.training import checksums
from qc.history.store.reading import History

# With fewer examples there is too little to learn to be worth importing NumPy.
MIN_EXAMPLES = 3
# Only the newest are learned from, which bounds the time of a refresh.
MAX_PAIRS = 1500
# Most prompts go as predicted, and teach little. So the model is refitted only when a prediction is
# wrong by more than `SURPRISE`, or after `MAX_UNLEARNED` new prompts.
SURPRISE = 0.25
MAX_UNLEARNED = 40


def examples_of(pairs: Iterable[Pair]) -> list[tuple[Opening, Look]]:
    """Gives each prompt with what the hook knew at the time, and the agent's real first look.

    Pairs are in time order. Work without a prompt gives no example, but is context for later ones.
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
    from qc.history.predict.look_fit import fit, rows_of

    openings, looks = zip(*examples, strict=True)
    return fit(rows_of(openings), looks, prior)


def has_news(model: FirstLookModel, unlearned: Sequence[tuple[Opening, Look]]) -> bool:
    """Says whether examples that `model` was not fitted on are worth a new fit."""
    if len(unlearned) > MAX_UNLEARNED:
        return True
    for opening, look in unlearned:
        expected = model.predict_opening(opening)
        if abs(expected.git - (look.kind == GIT)) > SURPRISE:
            return True
        if any(expected.views[view] < SURPRISE for view in look.views):
            return True
    return False


def _is_current(model: FirstLookModel, prior: FirstLookModel, history: History) -> bool:
    """Says whether a model is undamaged, and has predicted the newer prompts well enough."""
    notes, counts = model.matrix.notes, history.counts()
    if notes.get("weights") != checksums(prior, model):
        return False
    if notes["revision"] == str(history.revision()):
        return True
    added = counts.prompts - int(notes["prompts"])
    if not 0 <= added <= MAX_UNLEARNED:
        return False
    # The last prompt learned is read again, since its reply may have been under way.
    last = float(notes["newest"])
    newest = list(history.pairs(with_calls=False, unprompted=True, since=last))
    later = sum(bool(pair.intent) and pair.time > last for pair in newest)
    return later == added and not has_news(model, examples_of(newest))


def refresh(history: History) -> None:
    """Fits the user's model again, unless the history holds nothing that would change it much."""
    path, prior, current = Path(model_path()), FirstLookModel.prior(), read_model(model_path())
    if current and _is_current(current, prior, history):
        return
    pairs = history.pairs(with_calls=False, unprompted=True, newest=MAX_PAIRS)
    if (model := fit_first_look(pairs, prior)) is prior:
        path.unlink(missing_ok=True)
        return
    counts = history.counts()
    model.matrix.with_notes(
        weights=checksums(prior, model),
        revision=str(history.revision()),
        prompts=str(counts.prompts),
        newest=str(counts.newest),
    ).write(str(path))
