"""Picks the scripts out of a Vue, Svelte or Astro file."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.source import blank

_PART = re.compile(
    rb"""(?P<comment><!--.*?(?:-->|\Z))
    |\A\s*+---(?P<frontmatter>.*?)(?:\n---|\Z)
    |<script\b(?:[^<>"']|"[^"]*+"|'[^']*+'){0,500}+>(?P<script>.*?)(?:</script\s*>|\Z)
    |<(?:\w++\.)*+(?P<component>[A-Z]\w*)
    |(?:@|\bv-on:|\bon:?)[\w.|-]{1,80}+=["{](?P<handler>\w+)["}]
    |\s(?:use|transition|animate):(?P<action>\w+)""",
    re.DOTALL | re.VERBOSE,
)


def scan(text: bytes, findings: Findings) -> bytes:
    """Blanks all but the scripts. In the markup, components, handlers and actions are calls."""
    markup, at = [], 0
    for part in _PART.finditer(text):
        if part.lastgroup in ("script", "frontmatter"):
            markup.append((at, part.start(part.lastgroup)))
            at = part.end(part.lastgroup)
        elif part.lastgroup == "comment":
            findings.comments.append(part.span())
        elif part.lastgroup:
            findings.mark(part.start(part.lastgroup), CALL)
    return blank(text, [*markup, (at, len(text))])
