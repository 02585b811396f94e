"""Keeps untrusted text as text, on a terminal and in a command that may be pasted."""

from __future__ import annotations

import os
from collections.abc import Iterable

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
