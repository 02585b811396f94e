"""Both back ends pick the same line of any ignore file for any path.

pip install atheris && python fuzz/ignore_patterns.py -max_total_time=300 -max_len=64
"""

import sys

import atheris
from qc._ext.tree import Patterns

with atheris.instrument_imports(include=["qc"]):
    from qc._ext.python import tree as twins

# Over so few letters, patterns and paths often match.
PIECES = [*(bytes([byte]) for byte in b"aab//**?[]!-\\ :\n\r#\0"), b"**/", b"[:alpha:]"]


def check(data: bytes) -> None:
    path, _, text = data.partition(b"\xff")
    short_path = b"".join(b"ab/a/-"[byte % 6 :][:1] for byte in path)
    short_text = b"".join(PIECES[byte % len(PIECES)] for byte in text)
    for rules, name in ((text, path), (short_text, short_path)):
        # A listing holds neither NULs nor empty names.
        name = b"/".join(filter(None, name.replace(b"\0", b"").split(b"/"))) + b"/" * (
            len(data) % 2
        )
        assert Patterns(rules).match(name) == twins.Patterns(rules).match(name), (rules, name)


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
