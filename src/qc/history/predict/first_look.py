"""Predicts what an agent would look at first: git's views, code, or nothing."""

from __future__ import annotations

import logging
from collections.abc import Iterable, Mapping
from math import tanh
from typing import TYPE_CHECKING, NamedTuple

from qc.base.english.context import Context
from qc.base.errors import DamagedCacheError, InputError, QcError
from qc.base.home import home_path
from qc.history.predict.look_features import Opening, bags_of
from qc.history.predict.looks import CODE, GIT, VIEWS
from qc.kernels.models import cache
from qc.kernels.models.matrix import Matrix

if TYPE_CHECKING:
    from qc.agents.live_log import Session

_log = logging.getLogger(__name__)

FILE_NAME = "first-look.qcm"
PRIOR_PATH = cache.shipped_path(FILE_NAME)
# Raise it whenever a feature or a label changes its meaning; run `python -m training.first_look`.
FEATURES_VERSION = "2"
COLUMNS = (GIT, CODE, *VIEWS)


class FirstLook(NamedTuple):
    """Holds the probabilities that an agent first looks at `git` or at `code`, and not at nothing.

    A turn that mixes git's views with other calls counts only partly toward `git`. `views` gives
    each view's probability, given a look at git.
    """

    git: float
    code: float
    views: Mapping[str, float]

    @classmethod
    def of_scores(cls, scores: Iterable[float]) -> FirstLook:
        git, code, *views = [(1 + tanh(score / 2)) / 2 for score in scores]
        return cls(git, (1 - git) * code, dict(zip(VIEWS, views, strict=True)))


def model_path() -> str:
    return home_path(FILE_NAME)


class FirstLookModel:
    """Holds logistic models: for git, for code given not git, and for each view given git."""

    def __init__(self, matrix: Matrix) -> None:
        if matrix.columns != COLUMNS or matrix.notes.get("features") != FEATURES_VERSION:
            raise DamagedCacheError("the first-look model is of another version")
        self.matrix = matrix

    @classmethod
    def load(cls) -> FirstLookModel:
        """Loads the user's model, or the shipped one if that is missing or damaged. Cached."""
        if model := read_model(model_path()):
            _log.debug("using the first-look model of this history")
            return model
        return cls.prior()

    @classmethod
    def prior(cls) -> FirstLookModel:
        if model := read_model(PRIOR_PATH):
            return model
        raise QcError(f"{PRIOR_PATH} is missing or damaged; reinstall query-compiler")

    def predict(
        self, prompt: str, context: Context | None = None, session: Session | None = None
    ) -> FirstLook:
        """Takes a prompt or a slash command as typed. `context` defaults to the session's."""
        context = context or (session and session.context) or Context()
        ops, commands = (session.ops, session.commands) if session else (context.ops, ())
        return self.predict_opening(Opening(prompt, context, ops, commands))

    def predict_opening(self, opening: Opening) -> FirstLook:
        bags = bags_of(opening)
        try:
            scores = self.matrix.bag_scores(bags)
        except InputError:  # A large file's checksum is skipped, so damage may show as a NaN.
            scores = self.prior().matrix.bag_scores(bags)
        return FirstLook.of_scores(scores)


def _parse(path: str) -> FirstLookModel:
    return FirstLookModel(Matrix.load(path))


def read_model(path: str) -> FirstLookModel | None:
    """Reads a model through the cache, or gives None if it is missing, damaged or outdated."""
    return cache.load(path, _parse)
