"""Reduces a Jupyter notebook to its cells' source, as `c/common/notebook.c` does.

Each line of source stays on the line of the file that holds it, and every other line is left
blank. Prose becomes comments, and inline images are dropped. The JSON is scanned and not parsed,
so that a damaged notebook still gives what it can.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

# How many brackets are open around a key of the notebook, a key of a cell, and a source line.
_IN_NOTEBOOK, _IN_CELL, _IN_SOURCE = 1, 3, 4
_KEY, _VALUE = b"key", b"value"
_TOKEN = re.compile(rb'[][{}\n]|"((?:[^"\\\n]|\\.?)*+)"? *(:?)')
_ENCODED = re.compile(
    rb"(\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4})"
    rb"|\\(.)|;base64,[A-Za-z0-9+/=]*"
)
_ESCAPES = {b"t": b"\t", b"n": b" ", b"r": b" ", b"b": b" ", b"f": b" "}


class _Token(NamedTuple):
    kind: bytes  # `_KEY`, `_VALUE`, a bracket or a line break
    string: bytes
    depth: int


def _tokens(text: bytes) -> Iterator[_Token]:
    depth = 0
    for found in _TOKEN.finditer(text):
        if found[1] is None:
            depth += (found[0] in b"{[") - (found[0] in b"}]")
            yield _Token(found[0], b"", depth)
        else:
            yield _Token(_KEY if found[2] else _VALUE, found[1], depth)


def _is_prose(tokens: Sequence[_Token], start: int) -> bool:
    """Looks ahead from the start of a cell, since its type may follow its source."""
    for number in range(start, len(tokens) - 1):
        if tokens[number].depth < _IN_CELL:
            break
        if tokens[number] == (_KEY, b"cell_type", _IN_CELL):
            return tokens[number + 1].kind == _VALUE and tokens[number + 1].string != b"code"
    return False


def _decoded(found: re.Match[bytes]) -> bytes:
    if found[1]:
        units = bytes.fromhex(found[1].replace(b"\\u", b"").decode())
        return max(units.decode("utf-16-be", "replace"), " ").encode()
    return _ESCAPES.get(found[2], found[2] or b"")


def reduce_notebook(text: bytes) -> bytes:
    """Gives the cells' source. Text that has no cells is left as it is."""
    tokens, lines = list(_tokens(text)), [b""]
    has_cells = in_cells = in_source = prose = False
    for number, (kind, string, depth) in enumerate(tokens):
        if kind == b"\n":
            lines.append(b"")
        elif kind == b"{" and in_cells and depth == _IN_CELL:
            prose, in_source = _is_prose(tokens, number), False
        elif kind == _KEY and depth == _IN_NOTEBOOK:
            in_cells = string == b"cells"
            has_cells |= in_cells
        elif kind == _KEY and depth == _IN_CELL:
            in_source = string == b"source"
        elif kind == _VALUE and in_cells and in_source and _IN_CELL <= depth <= _IN_SOURCE:
            lines[-1] += (b" " if lines[-1] else b"# " * prose) + _ENCODED.sub(_decoded, string)
    return b"\n".join(line.rstrip(b" ") for line in lines) if has_cells else text
