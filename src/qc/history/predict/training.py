"""Keeps the user's op model in step with the history. NumPy is imported only to fit."""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from qc.agents.records import Outline, Pair
from qc.history.predict.first_look import FirstLookModel
from qc.history.predict.model import PRIOR_PATH, OpModel, model_path, read_op_model
from qc.history.store.reading import History

# Fewer pairs barely change the shipped weights, and are not worth importing NumPy for.
MIN_PAIRS = 50
# Only the newest are learned from, which bounds the time of a refresh.
MAX_PAIRS = 20_000


def fit_op_model(pairs: Sequence[Pair | Outline], prior: OpModel | None = None) -> OpModel:
    """Fits weights, calibration and threshold, from `pairs` alone unless a `prior` is given."""
    from qc.history.predict.fit import fit

    return fit(pairs, prior)


def checksums(*models: OpModel | FirstLookModel | None) -> str:
    """Fingerprints models' weights, to detect damage: loading skips a large file's checksum."""
    matrices = [model.matrix for model in models if model]
    return str([zlib.crc32(m.weights, zlib.crc32(m.keys)) for m in matrices])


def _provenance(revision: int, *models: OpModel | None) -> str:
    return f"{revision} {checksums(*models)}"


def refresh(history: History) -> None:
    """Fits the user's model again if it is stale.

    It depends only on the pairs and the prior, not on the runs that mined them.
    """
    path, revision = Path(model_path()), history.revision()
    prior, current = read_op_model(PRIOR_PATH), read_op_model(str(path))
    if current and current.matrix.notes.get("source") == _provenance(revision, prior, current):
        return
    pairs = list(deque(history.outlines(), MAX_PAIRS))
    if len(pairs) < MIN_PAIRS:
        path.unlink(missing_ok=True)
        return
    model = fit_op_model(pairs, prior)
    model.matrix.with_notes(source=_provenance(revision, prior, model)).write(str(path))
