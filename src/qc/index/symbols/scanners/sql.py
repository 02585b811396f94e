"""Scans SQL, in any dialect."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.scanners.source import Source, trim_end

_COMMENTS = rb"--[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_STRINGS = rb"'[^']*+'?"
_NAME = rb"""(?:["`\[]?\w++["`\]]?\.){0,2}+["`\[]?(?P<name>\w++)["`\]]?"""
_CREATE = (
    rb"(?i)\bcreate\s++(?:(?:or|replace|alter|temp|temporary|global|unique|materialized|virtual|unlogged"
    rb"|external|recursive|constraint|(?:non)?clustered|definer=\S++)\s++){0,5}+"
    rb"(?P<kind>table|view|type|domain|function|procedure|proc|trigger|index|sequence|schema|policy)\s++"
    rb"(?:concurrently\s++)?(?:if\s++not\s++exists\s++)?(?!on\b)" + _NAME
)
_COLUMN = (
    rb"(?i)(?<=[(,])\s*+(?!(?:constraint|primary|foreign|unique|check|key|index|like|exclude)\b)"
    rb"""["`\[]?(?P<name>\w++)"""
)
_ADDED_COLUMN = (
    rb"""(?i)\balter\s++table\s++(?:if\s++exists\s++|only\s++){0,2}+(?:\S{1,80}\.)?["`\[]?(?P<table>\w++)["`\]]?\s++"""
    rb"add\s++(?:column\s++)?+(?:if\s++not\s++exists\s++)?+(?!(?:constraint|primary|foreign|unique|check|key|index)\b)"
    + _NAME
)
_KINDS = {
    "table": "struct",
    "view": "struct",
    "type": "type",
    "domain": "type",
    "function": "function",
    "procedure": "function",
    "proc": "function",
    "trigger": "function",
}
# Within a routine's body a semicolon ends nothing: that is quoted with dollars, or ends with END.
_DOLLAR_QUOTED = re.compile(rb"[^;$]*+(\$\w*+\$).*?\1[^;]*+;", re.DOTALL)
_ROUTINE_END = re.compile(rb"(?im)^end\b[^;\n]{0,80}+;?|^go\b")


def scan(text: bytes, findings: Findings) -> None:
    """Finds what is created, with the columns of tables."""
    source = Source(text, findings, _COMMENTS, _STRINGS)
    created = list(source.find(_CREATE))
    limits = [*(found.start() for found in created[1:]), len(text)]
    for found, limit in findings.in_time(zip(created, limits, strict=False)):
        kind = _KINDS.get(found["kind"].lower().decode(), "resource")
        end = _end(source.code, found.end(), limit, is_routine=kind == "function")
        source.define(found, kind, end)
        opening = source.code.find(b"(", found.end(), end)
        if (
            found["kind"].lower() == b"table"
            and opening >= 0
            and not source.code[found.end() : opening].strip()
        ):
            for column in source.members(_COLUMN, (opening + 1, end)):
                source.define(
                    column, "field", trim_end(source.code, source.statement_end(column.end(), b","))
                )
    for found in source.find(_ADDED_COLUMN):
        source.define(found, "field", found.end(), owner=source.written(found, "table"))


def _end(code: bytes, at: int, limit: int, *, is_routine: bool) -> int:
    """Finds where a statement ends, at the latest at the limit."""
    if is_routine and (
        body := _DOLLAR_QUOTED.match(code, at, limit) or _ROUTINE_END.search(code, at, limit)
    ):
        return body.end()
    return code.find(b";", at, limit) + 1 or trim_end(code, limit)
