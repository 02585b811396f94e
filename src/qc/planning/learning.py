"""Fits the action model on prompts of which only some possible actions are known."""

from collections.abc import Sequence
from random import Random
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from qc.kernels.models.linear import Examples, Floats, fit_matrix, log_softmax
from qc.kernels.models.matrix import Matrix
from qc.planning.actions import ACTIONS, OTHER
from qc.planning.model import FEATURES_VERSION, ActionModel, bags
from qc.planning.proposals import clipped
from qc.planning.split import Part, Splitter
from qc.planning.tokens import tokens_of

_PENALTY, _STEPS = 3.0, 10


def labelled_parts(
    text: str, actions: Sequence[str], splitter: Splitter, model: ActionModel
) -> list[Part]:
    """Gives the clauses that a prompt's label is known to hold for.

    One clause is enough to make it no lookup, so of such a prompt only the likeliest one counts.
    """
    splits = splitter.splits(tokens_of(clipped(text)))
    # The model meets a doubtful split as often as its chance says, so it learns from one so too.
    (split,) = Random(crc32(ascii(text).encode())).choices(splits, [it.chance for it in splits])
    parts = list(split.parts)
    if OTHER in actions and len(parts) > 1:
        return [max(parts, key=lambda part: model.chances(part)[ACTIONS.index(OTHER)])]
    return parts


def masks_of(possible: Sequence[Sequence[str]]) -> NDArray[np.bool_]:
    return np.array([[action in each for action in ACTIONS] for each in possible], bool)


def shares_among(masks: NDArray[np.bool_], examples: Examples, matrix: Matrix) -> Floats:
    """Shares each example among its possible actions, as the matrix would."""
    return np.exp(log_softmax(np.where(masks, examples.scores(matrix), np.float32(-1e9))))


def fit_adjustment(prompts: Sequence[tuple[str, Sequence[str]]]) -> Matrix:
    """Gives what to add to the shipped weights, for prompts each with its possible actions."""
    splitter, model = Splitter.shipped(), ActionModel.shipped()
    labelled = [
        (part, actions)
        for text, actions in prompts
        for part in labelled_parts(text, actions, splitter, model)
    ]
    examples = Examples.of_bags(bags(part) for part, _ in labelled)
    shares = shares_among(masks_of([actions for _, actions in labelled]), examples, model.matrix)
    fitted = fit_matrix(
        examples, shares, ACTIONS, penalty=_PENALTY, steps=_STEPS, prior=model.matrix
    )
    keys, changes = np.asarray(fitted.keys), np.array(fitted.weights)
    changes[np.searchsorted(keys, model.matrix.keys)] -= np.asarray(model.matrix.weights)
    changed = changes.any(axis=1)
    notes = {"features": FEATURES_VERSION}
    return Matrix(ACTIONS, keys[changed].tobytes(), changes[changed].tobytes(), notes)
