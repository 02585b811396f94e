"""Fits the first-look model: the kinds on every example, and each view on the looks at git."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qc.models.linear import Examples, Floats, fit_matrix
from qc.models.matrix import Matrix
from qc.op_model.first_look import COLUMNS, FEATURES_VERSION, FirstLookModel
from qc.op_model.look_features import Opening, bags_of
from qc.op_model.looks import GIT, KINDS, VIEWS, Look

PENALTY = 3.0
VIEW_PENALTY = 3.0
_STEPS = 25
_VIEW_STEPS = 10
_YES_OR_NO = np.array([0.5, -0.5], np.float32)


def _matrix(columns: Sequence[str], keys: NDArray[np.uint32], weights: Floats) -> Matrix:
    return Matrix(columns, keys.tobytes(), weights.tobytes())


def fit(
    examples: Sequence[tuple[Opening, Look]],
    prior: FirstLookModel | None = None,
    vocabulary: NDArray[np.uint32] | None = None,
) -> FirstLookModel:
    rows = Examples.of_bags(bags_of(opening) for opening, _ in examples)
    looks = [look for _, look in examples]
    keys = np.asarray(prior.matrix.keys if prior else (), np.uint32)
    known = np.asarray(prior.matrix.weights) if prior else np.zeros((0, len(COLUMNS)), np.float32)
    kinds = fit_matrix(
        rows,
        [KINDS.index(look.kind) for look in looks],
        KINDS,
        penalty=PENALTY,
        min_count=min(2, len(looks)),
        steps=_STEPS,
        prior=_matrix(KINDS, keys, known[:, : len(KINDS)]) if prior else None,
        vocabulary=vocabulary,
    )
    all_keys = np.asarray(kinds.keys)
    weights = np.zeros((len(all_keys), len(COLUMNS)), np.float32)
    weights[np.searchsorted(all_keys, keys)] = known
    weights[:, : len(KINDS)] = np.asarray(kinds.weights)
    at_git = np.array([look.kind == GIT for look in looks])
    git_rows = rows.select(at_git)
    for column, view in enumerate(VIEWS if at_git.any() else (), len(KINDS)):
        answers = ("yes", "no")
        fitted = fit_matrix(
            git_rows,
            [view not in look.views for look in looks if look.kind == GIT],
            answers,
            penalty=VIEW_PENALTY,
            min_count=1,
            steps=_VIEW_STEPS,
            prior=_matrix(answers, all_keys, np.outer(weights[:, column], _YES_OR_NO)),
            vocabulary=all_keys,
        )
        weights[:, column] = np.asarray(fitted.weights) @ (2 * _YES_OR_NO)
    return FirstLookModel(_matrix(COLUMNS, all_keys, weights).with_notes(features=FEATURES_VERSION))
