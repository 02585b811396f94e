"""The op model: a linear term × op model that gives each op's probability for an intent."""

from __future__ import annotations

import os

from qc.base.errors import DamagedCacheError, InputError, QcError
from qc.base.home import home_path
from qc.base.ops import OP_KINDS
from qc.models.matrix import Matrix, softmax
from qc.models.network import shipped_path
from qc.op_model.features import bags_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.intent.context import Context

PRIOR_PATH = shipped_path("prior.qcm")
# Raise it whenever a feature changes its meaning, and run `python -m training.prior`.
FEATURES_VERSION = "2"

_MAX_SHARPNESS = 100

# By role (the user's model, the prior): the file's identity when it was read, and what it held.
_loaded: dict[bool, tuple[tuple[object, ...], OpModel | None]] = {}


def model_path() -> str:
    return home_path("call-graph.qcm")


class OpModel:
    """Immutable. `sharpness` calibrates the scores, and below `threshold` a router defers."""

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
        """The user's model if it is whole, else the prior. One `stat` unless a file has changed."""
        if graph := read_op_model(model_path()) or read_op_model(PRIOR_PATH):
            return graph
        raise QcError(f"{PRIOR_PATH} is missing or damaged; reinstall query-compiler")

    def route(self, intent: str, context: Context | None = None) -> list[tuple[str, float]]:
        """Every op with its calibrated probability, best first."""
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


def read_op_model(path: str) -> OpModel | None:
    """None unless the file is whole and current."""
    try:
        status = os.stat(path)
        identity = (path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        known = _loaded.get(path == PRIOR_PATH)
        if known and known[0] == identity:
            return known[1]
        try:
            graph = OpModel(Matrix.load(path))
        except DamagedCacheError:
            graph = None
    except OSError:
        return None
    _loaded[path == PRIOR_PATH] = identity, graph
    return graph
