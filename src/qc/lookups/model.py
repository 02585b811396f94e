"""The fitted networks that judge a lookup's candidates."""

from __future__ import annotations

from qc.base.frozen import Frozen
from qc.formats.segment import BLOCK_FEATURES
from qc.lookups.confidence import CONFIDENCE_FEATURES
from qc.lookups.files import FEATURES
from qc.models.cache import shipped
from qc.models.network import load_networks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.models.network import Network

FILE_NAME = "lookups.qcn"
LAYOUTS = {
    "files": FEATURES,
    "blocks": BLOCK_FEATURES,
    "confidence": CONFIDENCE_FEATURES,
}


class LookupModel(Frozen):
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
