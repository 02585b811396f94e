"""The fitted networks that judge a lookup's candidates."""

from __future__ import annotations

from qc.base.frozen import Frozen
from qc.formats.segment import BLOCK_FEATURES
from qc.lookups.confidence import CONFIDENCE_FEATURES
from qc.lookups.files import FEATURES
from qc.models.network import shipped_networks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.models.network import Network

FILE_NAME = "lookups.qcn"
LAYOUTS = {
    "files": FEATURES,
    "blocks": BLOCK_FEATURES,
    "confidence": CONFIDENCE_FEATURES,
}

_shipped: list[LookupModel] = []


class LookupModel(Frozen):
    files: Network
    blocks: Network
    confidence: Network

    @classmethod
    def shipped(cls) -> LookupModel:
        if not _shipped:
            networks = shipped_networks(FILE_NAME)
            _shipped.append(cls(*(networks[name].over(row) for name, row in LAYOUTS.items())))
        return _shipped[0]
