"""The tokeniser and the builder give what their twins give, for any text in any syntax.

fuzz/run fuzz/segment_builder.py -max_total_time=300 -max_len=600 -len_control=0
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

from qc._ext import index as native
from qc._ext.python import index as twins
from tests.index.trees import SYNTAX, WORDS

# In every other input, bytes past ASCII stand for these, which mutation alone would not find.
PIECES = [piece.encode() for piece in (*SYNTAX, *WORDS, "enum class ", "const fn ", "x" * 60)]


def check(folder: str, root_fd: int, data: bytes) -> None:
    if len(data) % 2:
        data = b"".join(PIECES[b % len(PIECES)] if b > 127 else bytes([b]) for b in data)
    assert native.tokenise(data) == twins.tokenise(data)
    Path(folder, "file").write_bytes(data)
    job = root_fd, [b"file"] * 4, bytes(4), bytes(range(4)), 1
    assert native.build(*job) == twins.build(*job)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        descriptor = os.open(scratch, os.O_RDONLY)
        atheris.Setup(sys.argv, lambda data: check(scratch, descriptor, data))
        atheris.Fuzz()
