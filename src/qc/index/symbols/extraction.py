"""Reads a text in the way that its language asks for. Only a cache miss imports this module."""

from __future__ import annotations

import importlib
from collections.abc import Callable

from qc.index.symbols.findings import Findings
from qc.index.symbols.languages import Language
from qc.index.symbols.nesting import assemble
from qc.index.symbols.records import Facts

# A scanner adds what it finds. Before a grammar, it returns the text to parse, of the same length.
Scanner = Callable[[bytes, Findings], bytes | None]
# No more of a file than this is scanned or parsed.
MAX_BYTES = 2 << 20


def extract(language: Language, text: bytes) -> Facts:
    """Finds the facts of a text, with no cache."""
    findings = Findings()
    findings.separator = language.separators[0].decode()
    findings.complete = len(text) <= MAX_BYTES
    # A pasted no-break space is read as a space. Two of them keep the offsets.
    code = text = text[:MAX_BYTES].replace("\N{NO-BREAK SPACE}".encode(), b"  ")
    if language.scanner:
        module, _, function = language.scanner.partition(":")
        scan: Scanner = getattr(
            importlib.import_module(f"qc.index.symbols.scanners.{module}"), function
        )
        code = scan(text, findings) or text
    if language.grammar:
        from qc.index.symbols.parsing import parse

        parse(language, text, code, findings)
    return assemble(text, findings, language)
