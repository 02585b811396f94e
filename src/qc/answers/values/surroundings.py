"""Reads what stands around a line, from indentation alone: its comment and the blocks it is in."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.answers.relations.records import Site
from qc.answers.relations.sources import SourceFile
from qc.index.kinds import TEST

_WINDOW = 16
_LONGEST_LINE = 400
_COMMENT_MARKS = (b"//", b"#", b"/*", b"*", b"--", b";")
_NO_HEADER = (*_COMMENT_MARKS, b"{", b"}", b"where", b"private", b"public:", b"protected")
_SECTIONED = (".toml", ".ini", ".cfg", ".conf")
_TESTS = re.compile(rb"^\s*#\[cfg\((?:all\()?test\b.*\n\s*(?:pub\S* )?mod \w+ \{", re.MULTILINE)


def text_from(file: SourceFile, line: int, count: int = _WINDOW) -> str:
    """Gives a line and those that a statement on it may run on to."""
    lines = file.lines[max(line - 1, 0) : line - 1 + count]
    return b"\n".join(it[:_LONGEST_LINE] for it in lines).decode(errors="replace")


def is_comment(line: bytes) -> bool:
    return line.lstrip().startswith(_COMMENT_MARKS) and not re.match(rb"\s*(?:#\[|# ?define)", line)


def lines_above(file: SourceFile, line: int) -> str:
    """Gives the comments and attributes that stand directly above a line."""
    lines, first, is_in_attribute = file.lines, line, False
    while first > max(1, line - _WINDOW):
        above = lines[first - 2].strip()
        is_in_attribute = (is_in_attribute or above == b")]") and not above.startswith(b"#[")
        if not (is_in_attribute or above.startswith((*_COMMENT_MARKS, b"@"))):
            break
        first -= 1
    return text_from(file, first, line - first)


def headers(file: SourceFile, line: int) -> Iterator[tuple[int, str]]:
    """Yields the number and text of each line that opens a block around this one, inmost first."""
    lines, has_sections = file.lines, file.path.endswith(_SECTIONED)
    indent = len(lines[line - 1]) - len(lines[line - 1].lstrip())
    for number in range(line - 1, 0, -1):
        if not (indent or has_sections):
            return
        text = lines[number - 1]
        if has_sections and text.startswith(b"["):
            yield number, text.decode(errors="replace")
            return
        if text[:indent].strip() and not has_sections:
            bare = text.lstrip()
            is_method = bare.startswith((b"private ", b"protected "))
            if is_method or not (bare.startswith(_NO_HEADER) or bare[:1] in b")]"):
                indent = len(text) - len(bare)
                yield number, bare[:_LONGEST_LINE].decode(errors="replace")


def is_in_tests(file: SourceFile, line: int) -> bool:
    """Also knows the tests that Rust keeps in a module beside the code."""
    if file.kind == TEST or not file.path.endswith(".rs"):
        return file.kind == TEST
    if file.path.endswith("/tests.rs"):
        return True
    at = file.text.find(b"#[cfg(")
    module = _TESTS.search(file.text, file.text.rfind(b"\n", 0, at) + 1) if at >= 0 else None
    return module is not None and line > file.line_at(module.start())


def is_in_prose(file: SourceFile, line: int) -> bool:
    """Says whether a line of code lies within a comment, or a string that began above it."""
    if not file.is_code:
        return False
    start = file.line_starts[line - 1]
    span = file.outline.prose_around(start)
    return is_comment(file.lines[line - 1]) or (span is not None and span[0] < start)


def site_at(file: SourceFile, line: int, name: str, weight: float = 1.0, note: str = "") -> Site:
    return Site(file, line, name, "use", file.outline.enclosing(line), weight, note=note)
