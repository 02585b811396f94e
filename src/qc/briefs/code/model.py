"""Loads the fitted networks of code briefs."""

from __future__ import annotations

from typing import NamedTuple

from qc.briefs.code import decision, symbols
from qc.kernels.models.cache import shipped
from qc.kernels.models.network import Network, load_networks

WEIGHTS = "briefs.qcn"


class BriefModel(NamedTuple):
    """Holds the fitted networks: one decides whether to speak, and one ranks symbols."""

    speak: Network
    symbols: Network

    @classmethod
    def shipped(cls) -> BriefModel:
        return shipped(WEIGHTS, cls.read)

    @classmethod
    def read(cls, path: str) -> BriefModel:
        networks = load_networks(path)
        speak, ranker = networks["speak"], networks["symbols"]
        return cls(speak.over(decision.FEATURES), ranker.over(symbols.FEATURES))
