"""Fits and calibrates the op model."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qc.agents.records import Outline, Pair
from qc.base.ops import OP_KINDS
from qc.history.predict.features import bags_of, context_of
from qc.history.predict.model import FEATURES_VERSION, OpModel
from qc.kernels.models.linear import Examples, Floats, fit_matrix, log_softmax
from qc.kernels.models.matrix import Matrix

PENALTY = 5.0
# The assumed rate of label noise, since the same words often lead to different ops.
NOISE = 0.4
# A prompt's main op is a noisy label, so this much of the target is the mix of all its ops. In that
# mix each call weighs `FADING` times the one before, and the sums are raised to `EMPHASIS`.
SHARES_IN_TARGET = 0.8
FADING = 0.95
EMPHASIS = 1.5
# The threshold is the confidence at which this share of held-out intents is routed.
COVERAGE = 0.8

_MIN_RELATIVE_SHARE = 0.05
_MIN_OCCURRENCES = 3
_CALIBRATION_PARTS = 4
_MIN_CALIBRATION_PAIRS = 30
_SHARPNESSES = np.geomspace(0.25, 4, 41, dtype=np.float32)
_FIRST_STEPS = 12
_FINAL_STEPS = 10

_COLUMNS: dict[str, int] = {op: column for column, op in enumerate(OP_KINDS)}


def examples_of(pairs: Sequence[Pair | Outline]) -> Examples:
    return Examples.of_bags(bags_of(pair.intent, context_of(pair)) for pair in pairs)


def _targets(pairs: Sequence[Pair | Outline], labels: NDArray[np.intp]) -> Floats:
    width, sequences = len(OP_KINDS), [pair.ops for pair in pairs]
    cells = [row * width + _COLUMNS[op] for row, ops in enumerate(sequences) for op in ops]
    places = np.array([place for ops in sequences for place in range(len(ops))])
    counts = np.bincount(cells, FADING**places, len(pairs) * width).reshape(-1, width) ** EMPHASIS
    shares = counts / counts.sum(axis=1, keepdims=True)
    targets: Floats = (SHARES_IN_TARGET * shares).astype(np.float32)
    targets[np.arange(len(pairs)), labels] += 1 - SHARES_IN_TARGET
    return targets


def _penalties(targets: Floats) -> Floats:
    """Gives each op's L2 penalty, lower for a rare op, whose few cues need large weights."""
    shares = targets.mean(axis=0)
    penalties: Floats = PENALTY * np.sqrt(np.maximum(shares / shares.max(), _MIN_RELATIVE_SHARE))
    return penalties


def _calibration(scores: Floats, labels: NDArray[np.intp]) -> tuple[float, float]:
    """Fits the softmax's inverse temperature, and the confidence below which to defer."""
    sharpness = max(
        _SHARPNESSES, key=lambda s: log_softmax(scores * s)[np.arange(len(labels)), labels].sum()
    )
    confidences = np.sort(np.exp(log_softmax(scores * sharpness).max(axis=1)))
    # A hair below, so that rounding cannot defer the intents that set the threshold.
    return float(sharpness), 0.999 * float(confidences[int((1 - COVERAGE) * len(labels))])


def fit(
    pairs: Sequence[Pair | Outline],
    prior: OpModel | None = None,
    vocabulary: NDArray[np.uint32] | None = None,
) -> OpModel:
    """Fits on most sessions, calibrates on the rest, and then continues the fit on all of them."""
    examples = examples_of(pairs)
    labels = np.array([_COLUMNS[pair.op or ""] for pair in pairs], np.intp)
    targets = _targets(pairs, labels)

    def fit_to(chosen: NDArray[np.bool_], steps: int, start: Matrix | None) -> Matrix:
        return fit_matrix(
            examples.select(chosen),
            targets[chosen],
            OP_KINDS,
            penalty=_penalties(targets[chosen]),
            noise=NOISE,
            min_count=min(_MIN_OCCURRENCES, int(chosen.sum())),
            steps=steps,
            prior=prior.matrix if prior else None,
            start=start,
            vocabulary=vocabulary,
        )

    families = [zlib.crc32(pair.family.encode("utf-8", "replace")) for pair in pairs]
    held_out = np.array(families) % _CALIBRATION_PARTS == 0
    if min(held_out.sum(), (~held_out).sum()) >= _MIN_CALIBRATION_PAIRS:
        first = fit_to(~held_out, _FIRST_STEPS, None)
        sharpness, threshold = _calibration(
            examples.select(held_out).scores(first), labels[held_out]
        )
    else:
        first = None
        sharpness, threshold = (prior.sharpness, prior.threshold) if prior else (1.0, 0.0)
    matrix = fit_to(np.ones(len(pairs), bool), _FINAL_STEPS + (0 if first else _FIRST_STEPS), first)
    notes = {"sharpness": f"{sharpness:.6f}", "threshold": f"{threshold:.6f}"}
    return OpModel(matrix.with_notes(features=FEATURES_VERSION, **notes))
