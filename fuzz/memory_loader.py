"""A damaged file memory never fails a prompt: the leads stay files of the tree, with chances.

pip install atheris && python fuzz/memory_loader.py -max_total_time=300
"""

import os
import struct
import sys
import tempfile
from pathlib import Path

import atheris

from qc.answers.leads.memories import Memories
from qc.answers.leads.ranking import rank_leads
from qc.answers.question.arguments import parse_arguments
from qc.base.errors import DamagedCacheError
from qc.base.formats import mapped
from qc.history.memory.episodes import KIND, VERSION, Memory, term_keys
from qc.history.memory.training import PromptFiles, learn_memory
from qc.index.store import IndexStore
from qc.index.view import Index

FILES = ["cart.py", "shop/tax.py", "shop/test_tax.py", "docs/guide.md"]
PROMPT = "round the tax in cart.py"


def check(index: Index, sound: list[bytes], path: str, data: bytes) -> None:
    """`data` is a list of (action, section, offset, byte). The checksum is made to fit."""
    sections = [bytearray(section) for section in sound]
    for action, which, offset, byte in struct.iter_unpack("4B", data[: len(data) // 4 * 4]):
        section = sections[which % len(sections)]
        if action % 8 == 0:
            del section[offset:]
        elif action % 8 == 1:
            section += bytes([byte]) * (offset % 17)
        elif section:
            section[offset % len(section)] = byte
    Path(path).write_bytes(b"".join(mapped.pack(KIND, VERSION, sections)))
    try:
        memory = Memory.read(path)
    except DamagedCacheError:
        return
    leads = rank_leads(
        index, parse_arguments(PROMPT), Memories(memory, memory), 9, None, FILES[1:2]
    )
    assert leads.paths and {*leads.paths} <= {*FILES} and all(0 <= c <= 1 for c in leads.chances)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["HOME"] = os.environ["QC_HOME"] = scratch
        for name in FILES:
            Path(scratch, "tree", name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, "tree", name).write_text("tax = 1\n")
        names, stored = [name.encode() for name in FILES], os.path.join(scratch, "memory")
        turns = [
            PromptFiles(str(n), n, term_keys(PROMPT[n:].encode()), names[n:], set(names[n:]))
            for n in range(3)
        ]
        learn_memory(turns).write(stored)
        first = list(map(bytes, mapped.read(stored, KIND, VERSION)))
        tree = IndexStore(os.path.join(scratch, "tree")).current()
        atheris.instrument_all()  # its import hook misses an editable install
        atheris.Setup(sys.argv, lambda data: check(tree, first, stored, data))
        atheris.Fuzz()
