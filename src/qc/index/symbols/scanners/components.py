"""Picks the scripts out of a Vue or Svelte file."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.source import blank

_PART = re.compile(
    rb"""(?P<comment><!--.*?(?:-->|\Z))
    |<script\b(?:[^<>"']|"[^"]*+"|'[^']*+'){0,500}+>(?P<script>.*?)(?:</script\s*>|\Z)
    |<(?P<component>[A-Z]\w*)
    |(?:@|\bv-on:|\bon:?)[\w.|-]{1,80}+=["{](?P<handler>\w+)["}]""",
    re.DOTALL | re.VERBOSE,
)


def scan(text: bytes, findings: Findings) -> bytes:
    """Blanks all but the scripts. In the markup, a component or an event's handler is a call."""
    markup, at = [], 0
    for part in _PART.finditer(text):
        if part.lastgroup == "script":
            markup.append((at, part.start("script")))
            at = part.end("script")
        elif part.lastgroup == "comment":
            findings.comments.append(part.span())
        elif part.lastgroup:
            findings.mark(part.start(part.lastgroup), CALL)
    return blank(text, [*markup, (at, len(text))])
