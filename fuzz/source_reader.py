"""Any file gives a reason or tidy UTF-8, and the same from both back ends.

pip install atheris && python fuzz/source_reader.py -max_total_time=300
"""

import os
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["qc"]):
    import qc._ext.python.tree.source  # noqa: F401
    from qc.index.source import read_source

# Bytes that stand for phrases which mutation alone would not find.
PHRASES = {
    b"\x01": b"PRIVATE" + b" KEY-----",
    b"\x02": b"QUJD" * 5,
    b"\x03": b"generated",
    b"\x04": b"do not edit",
    b"\x05": b"a{};" * 128,
    b"\x06": b"x" * 1990,
    b"\x07": b'{"cells": [{"source": ["',
    b"\x08": b'"cell_type": "',
    b"\x0e": b";base64,",
    b"\x0f": b"\\ud83d",
}


def check(folder: str, data: bytes) -> None:
    for byte, phrase in PHRASES.items() if len(data) % 2 else ():
        data = data.replace(byte, phrase)
    name = "file.ipynb" if b"cells" in data else "file.js"
    Path(folder, name).write_bytes(data)
    results = []
    for os.environ["QC_BACKEND"] in ("native", "python"):
        results.append(read_source(folder, name.encode()))
    assert results[0] == results[1], results
    assert isinstance(results[0], str) or "\r\n" not in results[0].decode()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        atheris.Setup(sys.argv, lambda data: check(scratch, data))
        atheris.Fuzz()
