"""The fitted networks that judge a lookup's candidates."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.lookups.confidence import CONFIDENCE_FEATURES
from qc.answers.lookups.files import FEATURES
from qc.base.formats.segment import BLOCK_FEATURES
from qc.kernels.models.cache import shipped
from qc.kernels.models.network import Network, load_networks

FILE_NAME = "lookups.qcn"
LAYOUTS = {
    "files": FEATURES,
    "blocks": BLOCK_FEATURES,
    "confidence": CONFIDENCE_FEATURES,
}


class LookupModel(NamedTuple):
    files: Network
    blocks: Network
    confidence: Network

    @classmethod
    def shipped(cls) -> LookupModel:
        return shipped(FILE_NAME, cls.read)

    @classmethod
    def read(cls, path: str) -> LookupModel:
        networks = load_networks(path)
        return cls(*(networks[name].over(row) for name, row in LAYOUTS.items()))
