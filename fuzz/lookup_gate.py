"""Any text has a probability of being a lookup, which the space around it does not change.

pip install atheris && python fuzz/lookup_gate.py -max_total_time=300
"""

import sys

import atheris

with atheris.instrument_imports(include=["qc"]):
    from qc.answers.lookups.gate import lookup_probability


def check(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    probability = lookup_probability(text)
    assert 0 <= probability <= 1
    assert lookup_probability(f" {text}\n") == probability


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
