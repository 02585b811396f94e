"""Converts the rare files that cannot be indexed as they are: other encodings, and notebooks.

Both back ends call these functions. Each imports its library only when it meets such a file.
"""

from __future__ import annotations

import io
import math
import re
from collections.abc import Iterator
from types import SimpleNamespace

# As in git, only the start of a file decides whether it is binary.
SNIFF_BYTES = 8000
_BYTES_PER_CONTROL = 20
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a\x1c-\x1f]")

# Source code has too few accents to tell more code pages apart. Latin-1 accepts any bytes, so the
# ASCII names in a file of any other encoding are still found.
_ENCODINGS = ["utf_16", "cp1252", "latin_1"]
_ENCODINGS_WITH_NULS = [*_ENCODINGS, "utf_16_le", "utf_16_be"]

_JSON_CHUNK_BYTES = 4 << 20
# Python writes these in outputs, though JSON forbids them. At a line's end they are in no string.
_NOT_A_NUMBER = re.compile(rb"(?:NaN|Infinity)(?=,?\n)")
_INLINE_IMAGE = re.compile(r";base64,[A-Za-z0-9+/=]*")
_CONTROLS_TO_SPACES = {code: " " for code in range(32) if chr(code) != "\t"}


def has_many_controls(data: bytes) -> bool:
    head = data[:SNIFF_BYTES]
    return len(_CONTROL.findall(head)) * _BYTES_PER_CONTROL > len(head)


def to_utf8(data: bytes) -> bytes | None:
    """Re-encodes a file that is not valid UTF-8 text. Gives None if it turns out to be binary."""
    # UTF-8 with a few stray bytes stays UTF-8: any other reading would garble its other letters.
    text = data.decode(errors="replace")
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    if has_many_controls(data) or text.count("\ufffd") * 2 > non_ascii:
        from charset_normalizer import from_bytes

        encodings = _ENCODINGS_WITH_NULS if b"\0" in data else _ENCODINGS
        text = str(from_bytes(data, cp_isolation=encodings, threshold=math.inf)[0])
    converted = text.encode()
    return None if has_many_controls(converted) else converted


def notebook_cells(text: bytes) -> bytes:
    """Reduces a Jupyter notebook to its cells' source, without outputs or inline images.

    Source stays on the line of the file that holds it, so that line numbers agree with grep's, and
    the other lines become blank. Markdown becomes comments. What is no valid notebook, such as one
    with a merge conflict, is left as it is.
    """
    import ijson

    lines: list[list[str]] = [[] for _ in range(text.count(b"\n") + 1)]
    path: list[object] = []  # For each open bracket, the latest key inside it.
    source: list[tuple[int, str]] = []
    cell_type, has_cells = "code", False
    try:
        for line, event, value in _json_events(_NOT_A_NUMBER.sub(b"0", text)):
            if event in ("start_map", "start_array"):
                path.append(None)
            elif event == "map_key":
                path[-1] = value
                has_cells |= path == ["cells"]
            elif event == "string" and path[:3] == ["cells", None, "source"]:
                source.append((line, _INLINE_IMAGE.sub("", value).translate(_CONTROLS_TO_SPACES)))
            elif event == "string" and path == ["cells", None, "cell_type"]:
                cell_type = value
            elif event in ("end_map", "end_array"):
                path.pop()
                if path == ["cells", None]:  # A cell ends. Its type may have followed its source.
                    for number, part in source:
                        starts_comment = cell_type != "code" and not lines[number]
                        lines[number].append(f"# {part}" if starts_comment else part)
                    source, cell_type = [], "code"
    except (ijson.JSONError, ValueError, ArithmeticError):
        return text
    cells = "\n".join(" ".join(parts).rstrip(" ") for parts in lines)
    return cells.encode(errors="replace") if has_cells else text


def _json_events(text: bytes) -> Iterator[tuple[int, str, str]]:
    """Yields each event of the JSON parser with its line, by feeding it one line at a time."""
    import ijson

    stream, line, counted = io.BytesIO(text), 0, 0
    by_line = SimpleNamespace(read=stream.readline)
    for event, value in ijson.basic_parse(by_line, buf_size=_JSON_CHUNK_BYTES):
        last = stream.tell() - 1
        line, counted = line + text.count(b"\n", counted, last), last
        yield line, event, value
