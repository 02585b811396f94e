"""Scans Objective-C's classes, and leaves the rest of the file to the C grammar."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings, Span
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.preprocessor import scan_c
from qc.index.symbols.scanners.source import QUOTED, SLASH_COMMENTS, Source, blank

_CONTAINER = (
    rb"^[ \t]*+@(?P<keyword>interface|implementation|protocol)\s++(?P<name>\w++)(?![ \t]*+[;,])"
    rb"[ \t]*+(?P<category>\([ \w]*+\))?(?P<supertypes>[ \t]*+[:<][^\n{]*+)?"
    rb"(?s:.*?)(?:^[ \t]*@end\b|\Z)"
)
_PARENTHESES = rb"\((?:[^()\n]|\([^()\n]*+\))*+\)"
_METHOD = rb"^[-+][ \t]*+%b[ \t]*+(?P<name>\w++)[^;{]{0,2000}+" % _PARENTHESES
_PROPERTY = (
    rb"^[ \t]*+@property[^;\n]{0,300}?[ *^](?P<name>[a-z_]\w*+)"
    rb"(?=\)\(|[ \t]*+;|[ \t]++[A-Z_]{4})[^;\n]*+"
)
_ENUM = rb"^typedef[ \t]++NS_\w++\([\w ]++,[ \t]*+(?P<name>\w++)\)"
# The first word of a selector, after the receiver.
_MESSAGE = rb"(?:\[[ \t]*+[\w.]++|\])[ \t]++(?P<name>\w++)(?=[:\]])"


def scan(text: bytes, findings: Findings) -> bytes:
    """Finds classes, protocols and categories with their members, and the messages sent."""
    source = Source(text, findings, SLASH_COMMENTS, QUOTED)
    scanned: list[Span] = []
    for found in source.find(_CONTAINER):
        is_protocol = found["keyword"] == b"protocol"
        kind = "extension" if found["category"] else "interface" if is_protocol else "class"
        source.define(found, kind, found.end())
        source.add_supertypes(found)
        scanned += [found.span("keyword"), (found.start(), found.end("name"))]
        scanned += _add_members(source, found.span(), found["keyword"] == b"implementation")
    for found in source.find(_ENUM):
        body = source.body(found.end())
        source.define(found, "enum", body[1])
        for member in source.members(rb"(?<=[{,])\s*+(?P<name>\w++)", body):
            source.define(member, "variant", member.end())
        scanned.append((found.start(), body[1]))
    for found in source.find(_MESSAGE):
        findings.mark(found.start("name"), CALL)
    for found in source.find(rb"""^[#@]import[ \t]*+[<"]?(?P<name>[^>";\n]++)[^\n]*+"""):
        findings.statements[found.span()] = (source.written(found, "name"), "")
        scanned.append(found.span())
    scanned += [found.span() for found in source.find(rb"^[ \t]*+@[^\n{]*+")]
    return scan_c(blank(text, scanned), findings)


def _add_members(source: Source, span: Span, has_bodies: bool) -> list[Span]:
    """Adds the properties and methods, and gives the spans that hold no C."""
    for found in source.find(_PROPERTY, span):
        source.define(found, "field", found.end())
    methods = []
    for found in source.find(_METHOD, span):
        # A semicolon may stand before a body too.
        opening = re.compile(rb";?\s{0,80}+\{").match(source.code, found.end())
        end = source.closing.get(opening.end() - 1, found.end()) if opening else found.end() + 1
        source.define(found, "method", end, declares=not opening)
        methods.append((found.start(), end))
    return methods if has_bodies else [span]
