"""Finds secrets in text. It is the one detector behind both storage and display.

`find_secrets` gives the `Span` of each. `patterns` knows a secret by its own shape or by what
stands before it, and `commands` by its place on the command line of one of the `tools`. `values`
judges whether what stands in such a place is a secret, or only a name or a placeholder. `paths`
knows a whole file as secret by its name.

Source code is full of keys and tokens that are no secrets, so `is_code` asks for more evidence.
"""

from __future__ import annotations

from qc.safety.secrets import commands, patterns
from qc.safety.secrets.values import Span


def find_secrets(text: str, *, is_code: bool = False) -> list[Span]:
    """Returns the start and end of each secret, in order and without overlaps."""
    merged: list[Span] = []
    for start, end in sorted((*patterns.find(text, is_code), *commands.find(text, is_code))):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
