"""Finds words and lines in a file's text, under the names of `qc._ext.text`."""

from __future__ import annotations

import re
from array import array
from itertools import accumulate


def find(text: bytes, word: bytes, start: int) -> int:
    """Gives the word's first offset from `start`, or -1. The empty word is nowhere."""
    return text.find(word, start) if word else -1


def count_breaks(text: bytes, start: int, end: int) -> int:
    return text.count(b"\n", start, end)


def line(text: bytes, number: int, count: int = 1) -> bytes:
    """Gives up to `count` lines, numbered from 1, without the last one's break."""
    is_there = 0 < number <= len(text) and count > 0
    return b"\n".join(text.split(b"\n")[number - 1 : number - 1 + count]) if is_there else b""


def line_starts(text: bytes) -> bytes:
    """Gives the offset of each piece between breaks, and then one past the end, as native u32."""
    return array("I", accumulate((len(it) + 1 for it in text.split(b"\n")), initial=0)).tobytes()


def has_pair(text: bytes, start: int, stop: int, first: bytes, second: bytes, slack: int) -> bool:
    """Says whether `second` follows `first` in a part of the text, with few letters between them.

    Both are in lower case and not empty, and match in any ASCII case.
    """
    between = b"[^a-z]*(?:[a-z][^a-z]*){0,%d}" % slack
    return bool(re.search(re.escape(first) + between + re.escape(second), text[start:stop].lower()))
