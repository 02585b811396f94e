"""Any code gives callers, callees and subtypes in bounded time, on lines that exist.

pip install atheris && python fuzz/name_binder.py -max_total_time=300 -timeout=10 -len_control=0
"""

import os
import re
import sys
import tempfile
import tomllib
from pathlib import Path

import atheris

import qc
from fuzz.symbol_extractors import edited

CASES = Path(__file__).parents[1] / "tests/answers/relations/callers.toml"
TREES = list(tomllib.loads(CASES.read_text(encoding="utf-8")).values())
QUESTIONS = ("who calls {}", "who uses {}", "what does {} call", "what extends {}", "impact of {}")


def check(data: bytes) -> None:
    """The first bytes pick one of the tests' trees and a file in it, and the others edit that."""
    if len(data) < 2:
        return
    texts = {path: text.encode() for path, text in TREES[data[0] % len(TREES)].items()}
    name = texts.pop("ask").decode()
    path = list(texts)[data[1] % len(texts)]
    texts[path] = edited(re.findall(rb"\w+|\s+|.", texts[path]), data[2:])
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QC_HOME"], root = f"{scratch}/home", Path(scratch, "tree")
        for each, text in texts.items():
            (root / each).parent.mkdir(parents=True, exist_ok=True)
            (root / each).write_bytes(text)
        compiler = qc.Compiler(root)
        for question in (*(it.format(name) for it in QUESTIONS), f"what does {path} call"):
            for hit in compiler.ask(question).hits:
                assert (hit.line or 1) <= len(re.split(rb"[\r\n]", texts[hit.path])), hit


if __name__ == "__main__":
    check(bytes(2))  # The modules are imported on first use, which must come first.
    atheris.instrument_all()  # its import hook misses an editable install
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
