"""Splits text into the terms that the index holds."""

from __future__ import annotations

from qc._ext import backends


def tokenise(text: bytes) -> list[tuple[int, int, tuple[bytes, ...]]]:
    """Returns each word's start, end and terms.

    Of several terms, the last stands for the whole word.
    """
    return backends.index.tokenise(text)
