"""Scans R and PowerShell."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.records import CALL
from qc.index.symbols.scanners.source import HASH_COMMENTS, Source

_R_STRINGS = rb""""(?:[^"\\]|\\(?s:.))*+"?|'(?:[^'\\]|\\(?s:.))*+'?"""
_R_ASSIGNMENT = (
    rb"""(?:^|(?<=[(,]))[ \t]*+(?:(?P<owner>[\w.]++)\$)?"""
    rb"""[`"']?(?P<name>[\w.]++|(?<=`)[^`\n]{1,80}+)[`"']?"""
    rb"[ \t]*+(?P<operator><<?-|=(?!=))\s{0,80}+"
    rb"(?:(?P<function>function\b|\\(?=\())"
    rb"|(?P<type>(?:\w++::)?(?:R6Class|setRefClass|setClass|ggproto|new_class)\b))?"
)
# A line goes on if it ends with an operator.
_R_LINE_END = rb"(?<![-+*/|&%>=~,])\n|;"
_R_REGISTERED = {"Class": "class", "RefClass": "class", "Generic": "function", "Method": "method"}


def scan_r(text: bytes, findings: Findings) -> None:
    """Finds assignments, R6 and S4 classes with their methods, and the packages that are loaded."""
    source = Source(text, findings, HASH_COMMENTS, _R_STRINGS)
    depth, counted = 0, 0
    for found in source.find(_R_ASSIGNMENT):
        between = source.code[counted : found.start()]
        depth, counted = depth + between.count(b"(") - between.count(b")"), found.start()
        is_argument = found["operator"] == b"=" and depth > 0
        if is_argument and not found["function"]:
            continue
        kind = "function" if found["function"] else "class" if found["type"] else "variable"
        end = source.statement_end(found.end(), _R_LINE_END + (b"|," if is_argument else b""))
        source.define(found, kind, end, owner=source.written(found, "owner"))
    for found in source.find(
        rb"""^[ \t]*+set(?P<kind>Class|RefClass|Generic|Method)(?P<open>\()"""
        rb"""\s*+["'](?P<name>[^"'\n]++)"""
    ):
        end = source.closing.get(found.start("open"), found.end())
        source.define(found, _R_REGISTERED[found["kind"].decode()], end)
    for found in source.find(rb"""\b(?:inherit|contains) *= *["']?(?P<name>[\w.]++|[ ]++)"""):
        findings.supertypes.append((found.start("name"), source.written(found, "name")))
    for found in source.find(rb"""\b(?:library|require|source)\(["']?(?P<name>[^"'(),\n]++)"""):
        findings.statements[found.span()] = (source.written(found, "name"), "")


_PS_COMMENTS = rb"<#(?s:.*?)(?:#>|\Z)|#[^\n]*"
_PS_STRINGS = rb"""@["'](?s:.*?)(?:\n["']@|\Z)|"(?:[^"`]|`(?s:.))*+"?|'[^']*+'?"""
_PS_HEAD = (
    rb"(?i)^[ \t]*+(?P<keyword>function|filter|workflow|class|enum)[ \t]++(?:\w++:(?=\w))?"
    rb"(?P<name>[\w.-]++)(?:[ \t]*+:(?P<supertypes>[\w., \t]++))?"
)
_PS_MEMBER = (
    rb"(?i)^[ \t]*+(?:(?:static|hidden)[ \t]++|\[[^\n\]]*+\]++[ \t]*+){0,6}+"
    rb"(?P<field>\$)?(?P<name>\w++)"
)


def scan_powershell(text: bytes, findings: Findings) -> None:
    """Finds functions, classes and enums with their members, variables and `Verb-Noun` calls."""
    source = Source(text, findings, _PS_COMMENTS, _PS_STRINGS)
    for found in source.find(rb"(?<![\w$-])[A-Za-z]++-[A-Za-z]\w*+"):
        findings.mark(found.start(), CALL)
    for found in source.find(_PS_HEAD):
        keyword = found["keyword"].lower().decode()
        body = source.body(found.end())
        source.define(found, keyword if keyword in ("class", "enum") else "function", body[1])
        source.add_supertypes(found)
        for member in source.members(_PS_MEMBER, body) if keyword in ("class", "enum") else ():
            if keyword == "enum" or member["field"]:
                kind = "variant" if keyword == "enum" else "field"
                source.define(member, kind, source.statement_end(member.end()))
            elif re.match(rb" *\(", source.code[member.end() : member.end() + 9]):
                kind = "constructor" if member["name"] == found["name"] else "method"
                source.define(member, kind, source.body(member.end())[1])
    for found in source.find(rb"^[ \t]*+\$(?:\w++:)?(?P<name>\w++)[ \t]*+=(?!=)"):
        source.define(found, "variable", source.statement_end(found.end()))
    for found in source.find(
        rb"""(?i)^[ \t]*+(?:Import-Module|using module|\.) ++(?P<name>[^\n;]++)"""
    ):
        module = source.written(found, "name").split(" -")[0].strip("\"' ")
        findings.statements[found.span("name")] = (module, "")
