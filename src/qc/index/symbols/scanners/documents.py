"""Scans style sheets and Markdown."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Block, Findings
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.source import QUOTED, Source, decode

_CSS_COMMENTS = rb"/\*(?s:.*?)(?:\*/|\Z)|(?<![:(])//[^\n]*"
_CSS_KINDS = {b"mixin": "macro", b"function": "function"}
# Less has options in brackets, Sass takes a list, and its indented syntax needs no quotes.
_CSS_IMPORT = (
    rb"@(?:import|use|forward)[ \t]++(?:\([\w, ]++\)[ \t]*+)?(?:url\()?"
    rb"""(?P<names>["'][^"'\n]++["'](?:\s*+,\s*+["'][^"'\n]++["'])*+|[\w./~@-]++)"""
)
_CSS_MODULE = re.compile(rb"""[^"',\s][^"',]*+""")


def scan_css(text: bytes, findings: Findings) -> None:
    """Finds custom properties, variables, mixins, functions, keyframes and classes."""
    source = Source(text, findings, _CSS_COMMENTS, QUOTED)
    # Each theme sets a custom property anew, and none of them is the one definition.
    for found in source.find(rb"(?:^|(?<=[;{]))[ \t]*+(?P<name>--[\w-]++)[ \t]*+:"):
        source.define(found, "constant", source.statement_end(found.end()), reach="file")
    for found in source.find(rb"^[ \t]*+[$@](?P<name>[\w-]++)[ \t]*+:"):
        source.define(found, "variable", source.statement_end(found.end()))
    for found in source.find(rb"@(?P<keyword>mixin|function|keyframes)[ \t]++(?P<name>[\w-]++)"):
        source.define(
            found, _CSS_KINDS.get(found["keyword"], "section"), source.body(found.end())[1]
        )
    for found in source.find(rb"^\.(?P<name>[A-Za-z_][\w-]*+)(?=[ \t]*+[{,])"):
        source.define(found, "section", source.body(found.end())[1])
    for found in source.find(rb"@include[ \t]++(?:[\w-]++\.)?"):
        findings.mark(found.end(), CALL)
    for found in source.find(_CSS_IMPORT):
        for name in _CSS_MODULE.finditer(text, *found.span("names")):
            findings.statements[name.span()] = (decode(name[0]).strip(), "")


# Front matter and fenced code are matched only to be passed over.
_MARKDOWN = re.compile(
    rb"\A---\n(?s:.*?)\n---$"
    rb"|^[ \t]*+(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)(?s:.*?)(?:^[ \t]*+(?P=fence)[`~ \t]*+$|\Z)"
    rb"|^ {0,3}(?P<hashes>#{1,6}+)[ \t]++(?P<title>[^\n]++)"
    rb"|(?:\A|(?<=\n\n))(?P<underlined>[^\s<>|*#-][^\n]*+)\n(?P<rule>=++|--++)[ \t]*+$",
    re.MULTILINE,
)


def scan_markdown(text: bytes, findings: Findings) -> None:
    """Finds the sections, each up to the next heading of its level. All else is a mention."""
    findings.strings.append((0, len(text)))
    opened: list[tuple[int, Block]] = []

    def close(level: int, end: int) -> None:
        while opened and opened[-1][0] >= level:
            block = opened.pop()[1]
            findings.blocks.append(
                block._replace(end=block.start + len(text[block.start : end].rstrip()))
            )

    for found in _MARKDOWN.finditer(text):
        group = "title" if found["title"] else "underlined"
        if title := decode(found[group] or b"").rstrip("# \t").replace("`", ""):
            level = len(found["hashes"]) if found["title"] else 1 + found["rule"].startswith(b"-")
            close(level, found.start())
            # A heading stays a mention of the names in it, so the line's start is marked.
            opened.append((level, Block(found.start(), 0, "section", title, found.start())))
    close(0, len(text))
