"""Reads a text in the way that its language asks for. Only a cache miss imports this module."""

from __future__ import annotations

from qc.symbols.findings import Findings
from qc.symbols.languages import Language
from qc.symbols.nesting import assemble
from qc.symbols.parsing import parse
from qc.symbols.records import Facts


def extract(language: Language, text: bytes) -> Facts:
    """Finds the facts of a text, with no cache."""
    findings = Findings()
    parse(language, text, findings)
    return assemble(text, findings)
