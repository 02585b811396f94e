"""Any text, in any language, gives a well-formed outline.

pip install atheris && python fuzz/symbol_extractors.py -max_total_time=300 -timeout=5
"""

import re
import sys

import atheris

from qc.index.symbols import Outline, language_of
from qc.index.symbols.extraction import extract
from tests.index.symbols.listing import SAMPLES, check_well_formed, read_sample

# Coverage cannot guide a fuzzer through a regex, so the input edits one of the tests' samples.
TEXTS = [(language_of(name, text), text) for name, text, _ in map(read_sample, SAMPLES)]
TOKENS = [re.findall(rb"\w+|\s+|.", text) for _, text in TEXTS]


def edited(tokens: list[bytes], edits: bytes) -> bytes:
    """Applies edits of three bytes each: where, what to do, and with what."""
    result = list(tokens)
    for place, action, operand in zip(edits[::3], edits[1::3], edits[2::3], strict=False):
        at, source = place * len(result) // 256, operand * len(tokens) // 256
        count = action // 4 % 16 + 1
        if action % 4 == 0:
            del result[at : at + count]
        elif action % 4 == 1:
            result[at:at] = tokens[source : source + count]
        elif action % 4 == 2:
            result.insert(at, chr(operand).encode())
        elif action < 16:
            del result[at:]
    return b"".join(result)


def check(data: bytes) -> None:
    if data:
        language, _ = TEXTS[data[0] % len(TEXTS)]
        text = edited(TOKENS[data[0] % len(TEXTS)], data[1:])
        check_well_formed(Outline(language, text, extract(language, text)), text)


if __name__ == "__main__":
    for language, text in TEXTS:
        extract(language, text)  # imports every scanner, so that it is instrumented
    atheris.instrument_all()  # its import hook misses an editable install
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
