"""The classifier gives a well-formed answer for any text. Nothing is run.

pip install atheris && python fuzz/shell_parser.py -max_total_time=300 -timeout=5
"""

import sys

import atheris

from qc.base.ops import OP_KINDS, READ, WRITE
from qc.safety.shell import classify

# Bytes past ASCII stand for these, since coverage cannot guide a fuzzer through a regex.
PIECES = r"""if then elif else fi for in do done while case esac function select time [[ ]] (( ))
    $( ${ $(( $' <( <<E <<'E' <<-E <<< >& ;; && x= x=( $x "$x" {} \; -- -c -e -i -I -m -n -exec
    -name cd cat sed awk find fd xargs env bash sh git config branch grep rg jq yq tar tree xxd
    uniq tee read printf test export timeout sudo npx uv run npm mise python perl make print
    s/a/b/""".split()  # noqa: SIM905


def check(data: bytes) -> None:
    text = "".join(chr(b) if b < 128 else PIECES[b % 128 % len(PIECES)] + " " for b in data)
    found = classify(text)
    assert found.op in OP_KINDS
    assert found.effect in (READ, WRITE)
    assert not (found.edits and found.effect == READ)
    assert all(type(word) is str for word in (*found.patterns, *found.reads, *found.edits))


if __name__ == "__main__":
    atheris.instrument_all()  # its import hook misses an editable install
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
