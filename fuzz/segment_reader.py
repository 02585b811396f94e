"""A damaged segment is refused, or gives harmless answers. The input says which bytes to damage.

fuzz/run fuzz/segment_reader.py -max_total_time=300 -max_len=200 -len_control=20
"""

import struct
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import atheris

from qc._ext import index as native
from qc._ext.python import index as twins
from qc.base.errors import DamagedCacheError
from qc.index.segment import Segment
from tests.index.trees import answers, build_with, some_files

# The twin is slow, and has no memory to get wrong.
INPUTS_PER_TWIN = 16


def make_segment(seed: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for path, text in (files := some_files(seed, 3, most_lines=20)).items():
            Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, path).write_text(text)
        return bytes(build_with(native.build, folder, files)[0])


def check(segments: list[bytes], data: bytes) -> None:
    seed, edits = sum(data[:1]), data[1:]
    parts = [bytearray(segment) for segment in segments]
    for which, at, value in struct.iter_unpack("<?HB", edits[: len(edits) // 4 * 4]):
        parts[which][at % len(parts[which])] = value
    for routines in (native, twins) if seed % INPUTS_PER_TWIN == 0 else (native,):
        with suppress(DamagedCacheError):
            searcher = routines.Searcher(list(map(memoryview, parts)), [1])
            views = list(map(Segment, parts))
            for view in views:
                for file in range(view.file_count):
                    view.find(view.path(file)), view.kind(file), view.definitions(file)
            answers(searcher, seed, range(sum(view.file_count for view in views)))


if __name__ == "__main__":
    atheris.Setup(sys.argv, partial(check, [make_segment(1), make_segment(2)]))
    atheris.Fuzz()
