"""Tells what each byte of a text is part of, and what the text defines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from qc._ext.python.index.definitions import line_defines, line_imports
from qc.base.formats import segment as f


class Name(NamedTuple):
    start: int
    end: int
    line: int
    kind: int
    indent: int
    lead: int


_TRIPLE = rb'(?P<triple>"""(?s:.*?)(?:"""|\Z)|' + rb"'''(?s:.*?)(?:'''|\Z))"
_DOUBLE, _SINGLE = rb'"(?:\\.|[^"\n])*+"?', rb"'(?:\\.|[^'\n])*+'?"
_COMMENTS_AND_STRINGS = {
    f.HASH: re.compile(b"|".join((rb"(?P<comment>(?<![^ \t\n])#.*)", _TRIPLE, _DOUBLE, _SINGLE))),
    # After & or <, an apostrophe starts a Rust lifetime.
    f.SLASH: re.compile(
        rb"(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\Z))|`[^`]*`?|"
        + b"|".join((_TRIPLE, _DOUBLE, rb"(?<![&<])" + _SINGLE))
    ),
}
_RULE = re.compile(rb'([-=~^*"#+])\1{2,}')


def _lines(text: bytes) -> Iterator[tuple[int, int, bytes]]:
    start = 0
    for number, line in enumerate(text.split(b"\n"), 1):
        yield number, start, line
        start += len(line) + 1


def _headings(text: bytes) -> Iterator[Name]:
    lines = [line.rstrip(b" \t") for line in (*text.split(b"\n"), b"")]
    fenced, after_blank, titled = False, True, False
    for number, start, _ in _lines(text):
        line = lines[number - 1]
        rule = bool(_RULE.fullmatch(line))
        if line.startswith(b"```"):
            fenced = not fenced
        elif line and not fenced and not rule:
            underlined = after_blank and _RULE.fullmatch(lines[number])
            if underlined or re.match(rb"#{1,6} ", line):
                yield Name(start, start + len(line), number, f.HEADING, int(titled), 0)
                titled = True
        after_blank = rule or not line


def _mark_comments_and_strings(text: bytes, syntax: int, roles: bytearray) -> None:
    for found in _COMMENTS_AND_STRINGS[syntax].finditer(text):
        start, end = found.span()
        is_docstring = found["triple"] and not (
            text[text.rfind(b"\n", 0, start) + 1 : start].removesuffix(b"r").strip(b" \t")
        )
        role = f.COMMENT if found["comment"] or is_docstring else f.STRING
        roles[start:end] = bytes([role]) * (end - start)


def _definitions(text: bytes, syntax: int, roles: bytearray) -> Iterator[Name]:
    """Finds the definitions, and marks the imports in `roles`."""
    function_indent = lead = 0
    in_function = in_import = False
    for number, start, whole_line in _lines(text):
        line = whole_line.lstrip(b" \t")
        indent = len(whole_line) - len(line)
        first, end = start + indent, start + len(whole_line)
        comment = bool(line) and roles[first] == f.COMMENT
        # What ends a docstring belongs to the definition above it, not to the one below.
        docstring = comment and syntax == f.HASH and not line.startswith(b"#")
        if (comment or line.startswith((b"@", b"#["))) and not docstring:
            lead += 1
            continue
        lines_above, lead = lead, 0
        if not line or roles[first] != f.CODE:
            continue
        while text[end - 1] in b" \t" or roles[end - 1] == f.COMMENT:
            end -= 1
        line = text[first:end]
        if in_import or line_imports(line):
            in_import = line.endswith((b"(", b"{")) or (in_import and indent > 0)
            roles[first:end] = bytes([f.IMPORT]) * len(line)
            continue
        if indent <= function_indent and line[0] not in b"){#":
            in_function = False
        if not (defined := line_defines(line, syntax, indent > 0)):
            continue
        kind, (name, name_end) = defined
        if in_function and not line.startswith(b"#"):
            if kind not in (f.FUNCTION, f.TYPE):
                continue
            kind = f.INNER
        if kind == f.FUNCTION:
            in_function, function_indent = True, indent
        yield Name(
            first + name, first + name_end, number, kind, min(indent, 255), min(lines_above, 255)
        )


def outline(text: bytes, syntax: int) -> tuple[bytearray, list[Name]]:
    """Finds each byte's role (import, comment, code or string), and the names that are defined."""
    roles = bytearray([f.COMMENT if syntax == f.PROSE else f.CODE]) * len(text)
    if syntax in (f.PLAIN, f.PROSE):
        return roles, list(_headings(text)) if syntax == f.PROSE else []
    _mark_comments_and_strings(text, syntax, roles)
    return roles, list(_definitions(text, syntax, roles))
