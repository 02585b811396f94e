"""Fits `gate.qcm`, which tells a lookup from any other prompt."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from qc.answers.lookups.gate import COLUMNS, CONSTANT_KEYS, WEIGHTS, bags
from qc.base.settings import Settings
from qc.harness.metrics import share
from qc.kernels.models.linear import Examples, fit_matrix
from qc.kernels.models.matrix import Matrix
from training.gate_data import (
    CORPUS,
    GENERATED,
    LISTED,
    REAL,
    Prompt,
    real_prompts,
    written_prompts,
)
from training.sources.logs import MIN_REPOSITORIES, mined
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

Numbers = NDArray[np.float64]

FOLDS = 5
PENALTY = 2.0
STEPS = 80
# Most features weigh less, and dropping them makes the file quicker to map.
MIN_WEIGHT = 0.05
# Generated prompts are many and alike, and a mistake on a real one costs most.
IMPORTANCE = {LISTED: 1.0, CORPUS: 1.0, GENERATED: 0.06, REAL: 3.0}


def examples_of(prompts: Sequence[Prompt]) -> Examples:
    return Examples.of_bags(bags(prompt.text) for prompt in prompts)


def shippable_keys(prompts: Sequence[Prompt], examples: Examples) -> NDArray[np.uint32]:
    """Chooses the features that may be shipped.

    What only real prompts show must be common to several repositories, so it is nobody's.
    """
    sources = np.array([prompt.group if prompt.origin == REAL else "" for prompt in prompts])
    used = {name: np.unique(examples.select(sources == name).keys) for name in set(sources)}
    written = used.pop("")
    keys, counts = np.unique(np.concatenate([written[:0], *used.values()]), return_counts=True)
    return np.union1d(written, keys[counts >= MIN_REPOSITORIES])


def fit(prompts: Sequence[Prompt], examples: Examples) -> Matrix:
    fitted = fit_matrix(
        examples,
        [prompt.is_lookup for prompt in prompts],
        COLUMNS,
        penalty=PENALTY,
        steps=STEPS,
        importance=[IMPORTANCE[prompt.origin] for prompt in prompts],
        vocabulary=shippable_keys(prompts, examples),
    )
    weights, keys = np.asarray(fitted.weights), np.asarray(fitted.keys)
    kept = (np.abs(np.diff(weights)[:, 0]) >= MIN_WEIGHT) | np.isin(keys, CONSTANT_KEYS)
    return Matrix(COLUMNS, keys[kept].tobytes(), weights[kept].tobytes())


def log_odds(matrix: Matrix, examples: Examples) -> Numbers:
    return np.diff(examples.scores(matrix).astype(np.float64))[:, 0]


def held_out_log_odds(prompts: Sequence[Prompt], examples: Examples) -> Numbers:
    """Gives each prompt's score from a fit without its group.

    Generated prompts are never held out.
    """
    folds = np.array(
        [-1 if p.origin == GENERATED else zlib.crc32(p.group.encode()) % FOLDS for p in prompts]
    )
    scores = np.full(len(prompts), np.nan)
    for fold in range(FOLDS):
        held = folds == fold
        rest = [prompt for prompt, is_held in zip(prompts, held, strict=True) if not is_held]
        scores[held] = log_odds(fit(rest, examples.select(~held)), examples.select(held))
    return scores


def sigmoid(scores: Numbers) -> Numbers:
    return np.asarray((1 + np.tanh(scores / 2)) / 2)


def platt(scores: Numbers, truths: NDArray[np.bool_]) -> tuple[float, float]:
    """Finds the slope and shift that calibrate `scores` where half of all prompts are lookups."""
    mass = np.where(truths, 1 / truths.sum(), 1 / (~truths).sum())
    design, line = np.column_stack((scores, np.ones(len(scores)))), np.zeros(2)
    for _ in range(25):
        stated = sigmoid(design @ line)
        curvature = design.T * (mass * stated * (1 - stated)) @ design
        line += np.linalg.solve(curvature, design.T @ (mass * (truths - stated)))
    return float(line[0]), float(line[1])


def calibrated(matrix: Matrix, slope: float, shift: float) -> Matrix:
    weights = np.asarray(matrix.weights) * np.float32(slope)
    weights[np.searchsorted(matrix.keys, CONSTANT_KEYS), 1] += shift
    return Matrix(COLUMNS, matrix.keys.tobytes(), weights.tobytes())


def held_out(prompts: Sequence[Prompt], examples: Examples) -> tuple[list[Prompt], Numbers]:
    """Lists the prompts that are not generated, and their scores from fits without them."""
    scores = held_out_log_odds(prompts, examples)
    return [prompt for prompt in prompts if prompt.origin != GENERATED], scores[~np.isnan(scores)]


def all_prompts(workspace: Workspace) -> list[Prompt]:
    return [*written_prompts(), *real_prompts(mined(workspace))]


def score(prompts: Sequence[Prompt], stated: Numbers) -> Figures:
    """Gives, for each kind of prompt, the share that is a lookup at the default threshold."""
    passed = list(zip(prompts, stated >= Settings().threshold, strict=True))
    written = [(it, passes) for it, passes in passed if it.origin in (LISTED, CORPUS)]
    return {
        "written lookups": share(passes for it, passes in written if it.is_lookup),
        "other written prompts": share(passes for it, passes in written if not it.is_lookup),
        "real prompts that led to a write": share(passes for it, passes in passed if it.wrote),
    }


def main(workspace: Workspace) -> None:
    prompts = all_prompts(workspace)
    examples = examples_of(prompts)
    held, scores = held_out(prompts, examples)
    slope, shift = platt(scores, np.array([prompt.is_lookup for prompt in held]))
    matrix = calibrated(fit(prompts, examples), slope, shift)
    replace_weights(
        WEIGHTS,
        lambda path: matrix.write(path, sealed=False),
        lambda path: score(prompts, sigmoid(log_odds(Matrix.load(path), examples))),
    )


if __name__ == "__main__":
    run(main)
