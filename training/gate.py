"""Fits the lookup gate and reports on prompts held out of the fit.

Example: python -m training.gate build/transcripts --lookups ../shared/lookups/queries.jsonl
"""

import argparse
import json
import os
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qc.answers.lookups.gate import COLUMNS, CONSTANT_KEYS, WEIGHTS_PATH, bags
from qc.harness.metrics import calibration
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

Numbers = NDArray[np.float64]

FOLDS = 5
PENALTY = 2.0
STEPS = 80
MIN_SOURCES = 3
# Most features weigh less, and dropping them makes the file quicker to map.
MIN_WEIGHT = 0.05
# Generated prompts are many and alike, and a mistake on a real one costs most.
IMPORTANCE = {LISTED: 1.0, CORPUS: 1.0, GENERATED: 0.06, REAL: 3.0}
_BINS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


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
    return np.union1d(written, keys[counts >= MIN_SOURCES])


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


def print_shares(names: Sequence[str], stated: Numbers) -> None:
    print(f"\n{'':44}{'rows':>6}{'mean':>7}{'≥0.5':>7}{'≥0.7':>7}{'≥0.9':>7}")
    for name in sorted(set(names)):
        chosen = stated[np.array(names) == name]
        shares = "".join(f"{np.mean(chosen >= least):7.3f}" for least in (0.5, 0.7, 0.9))
        print(f"{name:44}{len(chosen):6}{chosen.mean():7.3f}{shares}")


def print_calibration(stated: Numbers, truths: NDArray[np.bool_]) -> None:
    mass = np.where(truths, 1 / truths.sum(), 1 / (~truths).sum())
    print(f"\n{'classes weighted equally':26}{'rows':>6}{'stated':>8}{'observed':>10}")
    for it in calibration(stated, truths, _BINS, mass):
        print(f"{f'{it.low} to {it.high}':26}{it.count:6}{it.stated:8.3f}{it.observed:10.3f}")


def set_name(prompt: Prompt) -> str:
    if prompt.origin == REAL:
        return f"real, {'wrote' if prompt.wrote else 'wrote nothing'}"
    return f"{prompt.origin}, {'lookups' if prompt.is_lookup else 'others'}"


def print_validation(prompts: Sequence[Prompt], stated: Numbers) -> None:
    print_shares([set_name(prompt) for prompt in prompts], stated)
    wrote = [at for at, prompt in enumerate(prompts) if prompt.wrote]
    real = [at for at, prompt in enumerate(prompts) if prompt.origin == REAL]
    print_shares([f"real, lookup: {prompts[at].is_lookup}" for at in real], stated[real])
    print_shares([f"wrote in {prompts[at].group}" for at in wrote], stated[wrote])
    print_calibration(stated, np.array([prompt.is_lookup for prompt in prompts]))


def print_test(matrix: Matrix, queries: Path) -> None:
    rows = [json.loads(line) for line in queries.read_text(encoding="utf-8").splitlines()]
    stated = sigmoid(log_odds(matrix, Examples.of_bags(bags(row["query"]) for row in rows)))
    print_shares([f"{queries.name}, {row['kind']}" for row in rows], stated)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.gate", description=__doc__)
    parser.add_argument("logs", type=Path, help="public logs, in AGENT/REPOSITORY folders")
    parser.add_argument("--lookups", type=Path, help="labelled queries to report on, never fitted")
    parser.add_argument("--output", default=WEIGHTS_PATH, help="default: the shipped weights")
    arguments = parser.parse_args()
    if arguments.lookups and not arguments.lookups.is_file():
        parser.error(f"{arguments.lookups} is not a file")
    real = list(real_prompts(arguments.logs))
    if len({prompt.group for prompt in real}) < MIN_SOURCES:
        parser.error(f"{arguments.logs} must hold the logs of at least {MIN_SOURCES} repositories")
    prompts = [*written_prompts(), *real]
    examples = examples_of(prompts)

    scores = held_out_log_odds(prompts, examples)
    held = [prompt for prompt in prompts if prompt.origin != GENERATED]
    scores = scores[~np.isnan(scores)]
    slope, shift = platt(scores, np.array([prompt.is_lookup for prompt in held]))
    matrix = calibrated(fit(prompts, examples), slope, shift)
    matrix.write(arguments.output, sealed=False)
    os.chmod(arguments.output, 0o644)

    print(f"{len(matrix.keys):,} features from {len(prompts):,} prompts")
    print(f"calibration: {slope:.2f} × score {shift:+.2f}")
    print_validation(held, sigmoid(slope * scores + shift))
    if arguments.lookups:
        print_test(matrix, arguments.lookups)


if __name__ == "__main__":
    main()
