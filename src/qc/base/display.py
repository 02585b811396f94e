"""Formats text for people. Untrusted text stays text, on a terminal and in a pasted command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

_PLAIN = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@%+:,./-_")
# Tabs, wide spaces and the joiners that some scripts and emoji need cannot drive a terminal.
_HARMLESS = frozenset("\t\u00a0\u3000\u200c\u200d")


def printable(text: str) -> str:
    """Spells out control characters, direction overrides and stray bytes, giving one line."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in _HARMLESS else ascii(c)[1:-1] for c in text)


def shell_word(word: str) -> str:
    if word and _PLAIN.issuperset(word):
        return word
    if word.isprintable():
        return "'" + word.replace("'", "'\\''") + "'"
    try:
        raw = os.fsencode(word)
    except UnicodeEncodeError:
        raw = word.encode("utf-8", "replace")
    return "$'" + "".join(chr(b) if chr(b) in _PLAIN else f"\\{b:03o}" for b in raw) + "'"


def shell_line(argv: Iterable[str]) -> str:
    return " ".join(map(shell_word, argv))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Aligns columns: to the right where every cell starts with a digit, else to the left."""
    body = [[printable(str(cell)) for cell in row] for row in rows]
    columns = []
    for title, *cells in zip(header, *body, strict=True):
        width = max(map(len, (title, *cells)))
        numeric = all(cell.lstrip("+-")[:1].isdigit() or cell in ("", "-") for cell in cells)
        columns.append([c.rjust(width) if numeric else c.ljust(width) for c in (title, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))
