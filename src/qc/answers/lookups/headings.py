"""Reads the words that say what a symbol is for: its name, and the start of its comment."""

from __future__ import annotations

import re
from functools import lru_cache

from qc._ext import backends
from qc.answers.question.arguments import stems_of
from qc.answers.relations.sources import SourceFile
from qc.index.symbols import Symbol

_SUMMARY_LINES, _SUMMARY_BYTES = 4, 240
_SIGNATURE_LINES = 12
_NOT_PROSE = (b"@", b"#[", b"* @")
_DOCSTRING = re.compile(rb'(?s)"""(.*?)(?:\n\s*\n|"""|$)')
_TITLED_TEST = re.compile(rb"""(?m)^[ \t]*(?:it|test|specify)(?:\.\w+)?[( ]\s*(["'`])(.+?)\1""")


@lru_cache(maxsize=1 << 12)
def parts_of(text: str) -> tuple[bytes, ...]:
    """Lists the stems of a text, with each identifier split into its parts."""
    return tuple(part for terms in stems_of(text) for part in terms[:-1] or terms)


def summary_of(file: SourceFile, symbol: Symbol) -> tuple[bytes, ...]:
    """Gives the stems of the comment's first lines or the docstring's first paragraph."""
    if symbol.kind == "section":
        return ()
    above = map(file.line, range(symbol.start, min(symbol.line, symbol.start + _SUMMARY_LINES)))
    text = b" ".join([line for line in above if not line.lstrip().startswith(_NOT_PROSE)])
    if not text and file.outline.language == "python":
        count = min(symbol.end - symbol.line, _SIGNATURE_LINES)
        below = backends.text.line(file.text, symbol.line + 1, count)
        text = found[1] if (found := _DOCSTRING.search(below)) else b""
    parts, name = parts_of(text[:_SUMMARY_BYTES].decode(errors="ignore")), parts_of(symbol.name)
    return parts[len(name) :] if parts[: len(name)] == name else parts  # Go repeats the name.


def titled_tests(file: SourceFile) -> list[Symbol]:
    """Lists the tests that have a title for a name, as in `it("rejects an old token")`."""
    found = [(file.line_at(it.start(2)), it[2]) for it in _TITLED_TEST.finditer(file.text)]
    ends = [*(line - 1 for line, _ in found[1:]), len(file.lines)]
    return [
        Symbol(title.decode(errors="ignore"), "function", "tests", (), line, line, end)
        for (line, title), end in zip(found, ends, strict=False)
    ]


def is_test(symbol: Symbol) -> bool:
    return parts_of(symbol.name)[:1] == (b"test",) or symbol.owner in ("tests", "test")
