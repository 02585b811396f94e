"""Fits `prior.qcm`, the op model that serves until the user has mined a history."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from qc.agents.records import Pair
from qc.base.ops import OP_KINDS
from qc.harness.metrics import share
from qc.history.predict.fit import examples_of, fit
from qc.history.predict.model import OpModel
from qc.kernels.models.matrix import Matrix
from training.sources.logs import MIN_REPOSITORIES, anonymised, mined, prompted_work
from training.weights import Figures, replace_weights
from training.workspace import Workspace, run

# The file is checksummed at every start, and more features gain little on an unseen repository.
MAX_FEATURES = 1500


def fit_prior(repositories: Sequence[Sequence[Pair]]) -> Matrix:
    """Fits on each repository's work. No word of only a few repositories is kept."""
    sources = [anonymised(work) for pairs in repositories if (work := prompted_work(pairs))]
    used = np.concatenate([np.unique(examples_of(pairs).keys) for pairs in sources])
    keys, counts = np.unique(used, return_counts=True)
    pairs = [pair for source in sources for pair in source]
    whole = fit(pairs, vocabulary=keys[counts >= MIN_REPOSITORIES]).matrix
    strongest = np.argsort(-np.linalg.norm(np.asarray(whole.weights), axis=1), kind="stable")
    return fit(pairs, vocabulary=np.asarray(whole.keys)[strongest[:MAX_FEATURES]]).matrix


def score(model: OpModel, pairs: Sequence[Pair]) -> Figures:
    columns, _ = examples_of(pairs).ranking(model.matrix, 3)
    right = np.array(OP_KINDS)[columns] == np.array([[pair.op] for pair in pairs])
    return {f"true op among the first {k}": share(right[:, :k].any(axis=1)) for k in (1, 3)}


def main(workspace: Workspace) -> None:
    repositories = list(mined(workspace, "claude").values())
    matrix = fit_prior(repositories)
    pairs = [pair for own in repositories for pair in prompted_work(own)]
    replace_weights(
        "prior.qcm",
        lambda path: matrix.write(path, sealed=False),
        lambda path: score(OpModel(Matrix.load(path)), pairs),
    )


if __name__ == "__main__":
    run(main)
