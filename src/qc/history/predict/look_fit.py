"""Fits the first-look model, one logistic regression for each column."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qc.history.predict.first_look import COLUMNS, FEATURES_VERSION, FirstLook, FirstLookModel
from qc.history.predict.look_features import Opening, bags_of
from qc.history.predict.looks import CODE, GIT, Look
from qc.kernels.models.linear import Examples, Floats, fit_matrix
from qc.kernels.models.matrix import Matrix

# The L2 penalty, which pulls the weights toward zero or toward the prior's.
PENALTY = 6.0
PENALTY_FROM_PRIOR = 4.0
# The target for a turn that mixes git's views with other calls, which a brief only partly replaces.
MIXED_SHARE = 0.6
# An example's weight halves after this many newer ones, since habits and agents change.
HALF_LIFE = 600

_STEPS = 30
_STEPS_FROM_PRIOR = 8
_MIN_OCCURRENCES = 2
_ANSWERS = ("yes", "no")
_HALVES = np.array([0.5, -0.5], np.float32)


def rows_of(openings: Sequence[Opening]) -> Examples:
    return Examples.of_bags(map(bags_of, openings))


def predict_rows(model: FirstLookModel, rows: Examples) -> list[FirstLook]:
    """Does the work of `predict_opening` for a batch."""
    return list(map(FirstLook.of_scores, rows.scores(model.matrix).tolist()))


def _targets(column: str, looks: Sequence[Look]) -> Floats:
    """Gives each example's target from 0 to 1, or NaN where the column does not apply to it."""
    if column == GIT:
        shares = [(it.kind == GIT) * (1.0 if it.is_pure else MIXED_SHARE) for it in looks]
    elif column == CODE:
        shares = [np.nan if it.kind == GIT else it.kind == CODE for it in looks]
    else:
        shares = [column in it.views if it.kind == GIT else np.nan for it in looks]
    return np.array(shares, np.float32)


def fit(
    rows: Examples,
    looks: Sequence[Look],
    prior: FirstLookModel | None = None,
    vocabulary: NDArray[np.uint32] | None = None,
) -> FirstLookModel:
    """Fits a model to examples. With a `prior` they are one user's, in time order."""
    keys, counts = np.unique(rows.keys, return_counts=True)
    keys = keys[counts >= _MIN_OCCURRENCES] if vocabulary is None else np.sort(vocabulary)
    known = np.asarray(prior.matrix.keys if prior else (), np.uint32)
    keys = np.concatenate((known, keys[~np.isin(keys, known, assume_unique=True)]))
    keys.sort()
    weights = np.zeros((len(keys), len(COLUMNS)), np.float32)
    importance = np.ones(len(looks))
    if prior:
        weights[np.searchsorted(keys, known)] = np.asarray(prior.matrix.weights)
        importance = 0.5 ** (np.arange(len(looks))[::-1] / HALF_LIFE)
    for number, column in enumerate(COLUMNS):
        targets = _targets(column, looks)
        if not (chosen := ~np.isnan(targets)).any():
            continue
        centre = np.outer(weights[:, number], _HALVES)
        fitted = fit_matrix(
            rows.select(chosen),
            np.column_stack((targets, 1 - targets))[chosen],
            _ANSWERS,
            penalty=PENALTY_FROM_PRIOR if prior else PENALTY,
            min_count=1,
            steps=_STEPS_FROM_PRIOR if prior else _STEPS,
            importance=importance[chosen],
            prior=Matrix(_ANSWERS, keys.tobytes(), centre.tobytes()),
            vocabulary=keys,
        )
        weights[:, number] = np.subtract(*np.asarray(fitted.weights).T)
    notes = {"features": FEATURES_VERSION}
    return FirstLookModel(Matrix(COLUMNS, keys.tobytes(), weights.tobytes(), notes))
