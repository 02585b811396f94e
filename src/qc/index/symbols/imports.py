"""Puts the parts of import statements together."""

from __future__ import annotations

from qc.index.symbols.findings import Findings, Span
from qc.index.symbols.positions import Lines
from qc.index.symbols.records import Import


def list_imports(findings: Findings, lines: Lines) -> list[Import]:
    """Joins each imported name to the modules of the statement and the groups around it."""
    statements = sorted(findings.statements, key=lambda span: (span[0], -span[1]))
    items = {
        item.at: item
        for item in sorted(findings.imported, key=lambda it: (bool(it.alias), it.name == "*"))
    }
    found, filled, opened = [], set(), 0
    around: list[Span] = []
    for at, item in sorted(items.items()):
        while opened < len(statements) and statements[opened][0] <= at:
            around.append(statements[opened])
            opened += 1
        around = [span for span in around if span[1] > at]
        filled.update(around)
        parts = [*(findings.statements[span][0] for span in around), item.path]
        module = findings.separator.join(filter(None, parts))
        found.append(Import(module, item.name, item.alias, lines.at(at)))
    outer, reached = "", 0
    for span in statements:
        module, alias = findings.statements[span]
        # `x = require("m")` is a statement, and so is the call within it.
        is_repeat = span[1] <= reached and module == outer
        if module and (alias or span not in filled) and not is_repeat:
            found.append(Import(module, "", alias, lines.at(span[0])))
        if span[1] > reached:
            outer, reached = module, span[1]
    return sorted(found, key=lambda it: it.line)
