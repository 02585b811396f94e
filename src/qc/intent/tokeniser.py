"""Splits text into the terms that the index holds."""

from __future__ import annotations

from qc.index.routines import _routines


def tokenise(text: bytes) -> list[tuple[int, int, tuple[bytes, ...]]]:
    """Each word's start, end and terms. Of several terms, the last stands for the whole word."""
    words: list[tuple[int, int, tuple[bytes, ...]]] = _routines().tokenise(text)
    return words
