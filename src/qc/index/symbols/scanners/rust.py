"""Reads the items that Rust's macros hold, such as `cfg_unix! { pub fn open() {} }`."""

from __future__ import annotations

import re

from qc.index.symbols.findings import Findings
from qc.index.symbols.scanners.source import SLASH_COMMENTS, Source

_WRAPPER = re.compile(
    rb"^[ \t]*+((?!quote|parse_quote|[\w:]*bitflags!)[\w:]++!)[ \t]*+\{"
    rb"(?=(?:\s|//[^\n]*+|#!?\[[^\n]*+){0,2000}+"
    rb"(?:pub|fn|impl|struct|enum|trait|mod|use|type|static|const|async|unsafe)\b)",
    re.MULTILINE,
)
# These have a syntax of their own, or parentheses where a block would have braces.
_SPECIAL = rb"\b(?:bitflags![ ]*+[({]|thread_local![ ]*+\()"
_ITEM = rb"\b(?P<keyword>struct|const|static)\s++(?P<name>\w++)"
_STRINGS = rb"""'\\?"'|"(?:[^"\\]|\\(?s:.))*+"?"""


def scan(text: bytes, findings: Findings) -> bytes:
    """Turns a macro that wraps items into an `extern` block, which may hold any item."""
    if b"bitflags!" in text or b"thread_local!" in text:
        _add_special_items(Source(text, findings, SLASH_COMMENTS, _STRINGS))
    code = bytearray(text)
    for wrapper in _WRAPPER.finditer(text) if b"! {" in text or b"!{" in text else ():
        start, end = wrapper.span(1)
        code[start:end] = (b"extern" if end - start >= len("extern") else b"").ljust(end - start)
    return bytes(code)


def _add_special_items(source: Source) -> None:
    for macro in source.find(_SPECIAL):
        for item in source.find(_ITEM, (macro.end(), source.closing.get(macro.end() - 1, 0))):
            if item["keyword"] == b"struct":
                source.define(item, "struct", source.body(item.end())[1])
            else:
                source.define(item, "constant", source.statement_end(item.end(), b";"))
