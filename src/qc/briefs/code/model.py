"""Loads the fitted networks of code briefs."""

from __future__ import annotations

from typing import NamedTuple

from qc.briefs.code import decision, files
from qc.kernels.models.cache import shipped
from qc.kernels.models.network import Network, load_networks

WEIGHTS = "briefs.qcn"


class BriefModel(NamedTuple):
    """Holds the fitted networks: one ranks files, and one decides whether to speak."""

    files: Network
    speak: Network

    @classmethod
    def shipped(cls) -> BriefModel:
        return shipped(WEIGHTS, cls.read)

    @classmethod
    def read(cls, path: str) -> BriefModel:
        networks = load_networks(path)
        ranker, speak = networks["files"].over(files.FEATURES), networks["speak"]
        return cls(ranker, speak.over(decision.FEATURES))
