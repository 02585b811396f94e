"""Loads and applies the op model: a term × op matrix that gives each op's probability."""

from __future__ import annotations

import logging

from qc.base.english.context import Context
from qc.base.errors import DamagedCacheError, InputError, QcError
from qc.base.home import home_path
from qc.base.literals import Op
from qc.base.ops import OP_KINDS
from qc.history.predict.features import bags_of
from qc.kernels.models import cache
from qc.kernels.models.matrix import Matrix, softmax

_log = logging.getLogger(__name__)


PRIOR_PATH = cache.shipped_path("prior.qcm")
# Raise it whenever a feature changes its meaning, and run `python -m training.prior`.
FEATURES_VERSION = "2"

_MAX_SHARPNESS = 100


def model_path() -> str:
    return home_path("call-graph.qcm")


class OpModel:
    """Gives each op's probability for a prompt. It is immutable.

    `sharpness` is the softmax's inverse temperature. Below `threshold`, a router defers.
    """

    def __init__(self, matrix: Matrix) -> None:
        try:
            self.sharpness = float(matrix.notes["sharpness"])
            self.threshold = float(matrix.notes["threshold"])
        except (KeyError, ValueError) as error:
            raise DamagedCacheError("the op model has no calibration") from error
        is_current = matrix.columns == OP_KINDS and matrix.notes.get("features") == FEATURES_VERSION
        if not (is_current and 0 < self.sharpness < _MAX_SHARPNESS and 0 <= self.threshold <= 1):
            raise DamagedCacheError("the op model is of another version")
        self.matrix = matrix

    @classmethod
    def load(cls) -> OpModel:
        """Loads the user's model, or the shipped one if that is missing or damaged. Cached."""
        for path in (model_path(), PRIOR_PATH):
            if model := read_op_model(path):
                _log.debug("using the op model in %s", path)
                return model
        raise QcError(f"{PRIOR_PATH} is missing or damaged; reinstall query-compiler")

    def route(self, intent: str, context: Context | None = None) -> list[tuple[Op, float]]:
        """Lists every op with its calibrated probability, best first."""
        try:
            scores = self.matrix.bag_scores(bags_of(intent, context))
        except InputError:
            # A large file's checksum is skipped, so its damage may show only now, as a NaN.
            prior = read_op_model(PRIOR_PATH)
            if prior is None or prior is self:
                raise
            return prior.route(intent, context)
        shares = softmax(scores, self.sharpness)
        return sorted(zip(OP_KINDS, shares, strict=True), key=lambda entry: -entry[1])


def _parse(path: str) -> OpModel:
    return OpModel(Matrix.load(path))


def read_op_model(path: str) -> OpModel | None:
    """Reads a model through the cache, or gives None if it is missing, damaged or outdated."""
    return cache.load(path, _parse)
