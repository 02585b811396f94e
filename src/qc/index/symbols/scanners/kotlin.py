"""Mends the Kotlin that the grammar cannot read."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings

_ONE_LINE_BODY = re.compile(rb"\b(?:class|object|interface)\b[^\n{]{0,300}+\{[^\n]*+")


def scan(text: bytes, findings: Findings) -> bytes:
    """Ends the last member of a body on one line with a semicolon, which the grammar insists on."""
    return _ONE_LINE_BODY.sub(lambda line: re.sub(rb"(?<=[^{;, ]) \}", b";}", line[0]), text)
