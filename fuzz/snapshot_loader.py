"""A damaged snapshot is survived: the sweep and the amendment raise only for damage.

pip install atheris && python fuzz/snapshot_loader.py -max_total_time=300
"""

import os
import struct
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["qc"]):
    from qc.base.errors import DamagedCacheError
    from qc.index.freshness import amend_manifest, list_tree
    from qc.index.manifest import Manifest
    from qc.index.selection import Selection
    from qc.index.snapshot import Snapshot

FILES = [".gitignore", "a.py", "a/b.py", "a/b/c.py", "a/logo.png", "out/d.py"]


def check(root: str, sound: Manifest, data: bytes) -> None:
    """`data` is a list of (column, offset, byte)."""
    columns = [bytearray(column) for column in sound.layers[0].columns]
    for which, offset, byte in struct.iter_unpack("BBB", data[: len(data) // 3 * 3]):
        column = columns[which % len(columns)]
        column[offset % len(column)] = byte
    try:
        manifest = sound._replace(layers=(Snapshot(columns),))
        manifest = amend_manifest(root, Selection(), manifest, manifest.sweep(root)())
        manifest.skipped()
    except DamagedCacheError:
        pass


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["QC_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        tree = os.path.realpath(os.path.join(scratch, "tree"))
        for name in FILES:
            Path(tree, name).parent.mkdir(parents=True, exist_ok=True)
            Path(tree, name).write_text("out/")
        first = list_tree(tree, Selection())
        atheris.Setup(sys.argv, lambda data: check(tree, first, data))
        atheris.Fuzz()
