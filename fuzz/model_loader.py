"""Whatever the user's op model holds, loading and routing give a probability for each op.

pip install atheris && python fuzz/model_loader.py -max_total_time=300
"""

import os
import struct
import sys
import tempfile
import zlib

import atheris

from qc.base.english.context import Context
from qc.base.formats import mapped
from qc.base.home import publish
from qc.base.ops import OP_KINDS
from qc.history.predict.features import bags_of
from qc.history.predict.model import PRIOR_PATH, OpModel, model_path

INTENT = "commit it"
TRAILER_BYTES = 12


def sound_sections() -> list[bytes]:
    """A small model whose every row is used in routing `INTENT`."""
    columns, _, weights, notes = map(bytes, mapped.read(PRIOR_PATH, "matrix", 1))
    keys = sorted({key for bag, _ in bags_of(INTENT, None) for key in bag})[:6]
    return [columns, struct.pack("<6I", *keys), weights[: 6 * 4 * len(OP_KINDS)], notes]


def check(sound: list[bytes], data: bytes) -> None:
    """Splices the sections, then overwrites bytes of the file, and mostly mends the checksum."""
    source, sections = atheris.FuzzedDataProvider(data), list(map(bytearray, sound))
    for _ in range(source.ConsumeIntInRange(0, 4)):
        section = source.PickValueInList(sections)
        start, size = source.ConsumeIntInRange(0, len(section)), source.ConsumeIntInRange(0, 16)
        cut = size if source.ConsumeBool() else source.ConsumeIntInRange(0, 400)
        section[start : start + cut] = source.ConsumeBytes(size)
    file = bytearray(b"".join(mapped.pack("matrix", 1, sections)))
    for _ in range(source.ConsumeIntInRange(0, 4)):
        file[source.ConsumeIntInRange(0, len(file) - 1)] = source.ConsumeIntInRange(0, 255)
    if source.ConsumeIntInRange(0, 9):
        struct.pack_into("<I", file, len(file) - TRAILER_BYTES, zlib.crc32(file[:-TRAILER_BYTES]))
    publish(model_path(), [file], durable=False)
    text = source.ConsumeUnicode(200)
    for routed in (
        OpModel.load().route(INTENT),
        OpModel.load().route(text, Context(text, text, tuple(text.split()))),
    ):
        assert sorted(op for op, _ in routed) == sorted(OP_KINDS)
        assert abs(sum(share for _, share in routed) - 1) < 1e-6


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["QC_HOME"] = scratch
        first = sound_sections()
        atheris.instrument_all()  # its import hook misses an editable install
        atheris.Setup(sys.argv, lambda data: check(first, data))
        atheris.Fuzz()
