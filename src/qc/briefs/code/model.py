"""Loads the fitted networks of code briefs."""

from __future__ import annotations

from typing import NamedTuple

from qc.briefs.code import decision
from qc.kernels.models.cache import shipped
from qc.kernels.models.network import Network, load_networks

WEIGHTS = "briefs.qcn"


class BriefModel(NamedTuple):
    """Holds the fitted network that decides whether to speak."""

    speak: Network

    @classmethod
    def shipped(cls) -> BriefModel:
        return shipped(WEIGHTS, cls.read)

    @classmethod
    def read(cls, path: str) -> BriefModel:
        return cls(load_networks(path)["speak"].over(decision.FEATURES))
