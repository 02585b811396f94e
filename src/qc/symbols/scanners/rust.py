"""Unwraps the Rust macros that hold whole items, such as `cfg_unix! { pub fn open() {} }`."""

from __future__ import annotations

import re

from qc.symbols.findings import Findings

_WRAPPER = re.compile(
    rb"^[ \t]*+((?!quote|parse_quote)[\w:]++!)[ \t]*+\{"
    rb"(?=(?:\s|//[^\n]*+|#!?\[[^\n]*+){0,2000}+"
    rb"(?:pub|fn|impl|struct|enum|trait|mod|use|type|static|const|async|unsafe)\b)",
    re.MULTILINE,
)


def scan(text: bytes, findings: Findings) -> bytes:
    """Turns each such macro into an `extern` block, which the grammar lets hold any item."""
    code = bytearray(text)
    for wrapper in _WRAPPER.finditer(text) if b"! {" in text or b"!{" in text else ():
        start, end = wrapper.span(1)
        code[start:end] = (b"extern" if end - start >= len("extern") else b"").ljust(end - start)
    return bytes(code)
