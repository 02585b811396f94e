"""The fitted networks that judge a lookup's candidates."""

from __future__ import annotations

from typing import NamedTuple

from qc.answers.lookups.confidence import CONFIDENCE_FEATURES, WITHIN_FEATURES
from qc.answers.lookups.files import FEATURES
from qc.answers.lookups.symbols import SYMBOL_FEATURES
from qc.base.formats.segment import BLOCK_FEATURES
from qc.kernels.models.cache import shipped
from qc.kernels.models.network import Network, load_networks

FILE_NAME = "lookups.qcn"
LAYOUTS = {
    "files": FEATURES,
    "blocks": BLOCK_FEATURES,
    "symbols": SYMBOL_FEATURES,
    "confidence": CONFIDENCE_FEATURES,
    "lines": WITHIN_FEATURES,
    "meanings": WITHIN_FEATURES,
}


class LookupModel(NamedTuple):
    """Holds three rankers, and the chance that the first file is right.

    Given that, `lines` is the chance that its first line answers the question, and `meanings` the
    chance that its first symbol is the very one that was described.
    """

    files: Network
    blocks: Network
    symbols: Network
    confidence: Network
    lines: Network
    meanings: Network

    @classmethod
    def shipped(cls) -> LookupModel:
        return shipped(FILE_NAME, cls.read)

    @classmethod
    def read(cls, path: str) -> LookupModel:
        networks = load_networks(path)
        return cls(*(networks[name].over(row) for name, row in LAYOUTS.items()))
