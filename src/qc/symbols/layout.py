"""Splits a text into statements by indentation alone, for where its grammar has lost the thread."""

from __future__ import annotations

import re
from typing import NamedTuple

# A line of code: not blank, a comment, a directive or an access label.
_LINE = re.compile(
    rb"^([ \t]*)(?![ \t]|//|/\*|\*[ /\n]|#|--|(?:public|private|protected)[ \w]*:[ \t]*$)(.+)",
    re.MULTILINE,
)
_CLOSES = re.compile(rb"[})\]]|(?:end|fi|done|esac)\b")
_CONTINUES = re.compile(rb"[{>:|=,]|(?:else|elif|elsif|elseif|except|finally|rescue|where)\b")
_OPENS = re.compile(rb"(?:[{(\[:=]|\bdo|\bwhere)\s*(?://.*|#.*)?$")
_OPENS_BODY = re.compile(rb"(?:[{:]|\bdo|\bwhere)\s*(?://.*|#.*)?$")
_HEAD_LINES = 30


class Line(NamedTuple):
    """Locates a line: where it starts, where its code starts, and where it ends."""

    start: int
    code: int
    end: int


class Statement(NamedTuple):
    """Holds the lines that open a statement, those of its body, and the one that closes it."""

    head: list[Line]
    body: list[Line]
    tail: list[Line]

    @property
    def start(self) -> int:
        return self.head[0].start

    @property
    def end(self) -> int:
        return (self.tail or self.body or self.head)[-1].end


def code_lines(text: bytes) -> list[Line]:
    """Lists the lines that hold code, without their trailing spaces."""
    return [
        Line(line.start(), line.start(2), line.start(2) + len(line[2].rstrip()))
        for line in _LINE.finditer(text)
    ]


def statements(text: bytes, lines: list[Line]) -> list[Statement]:
    """Groups the lines. One that opens an unindented body, as a namespace may, is left out."""
    groups: list[list[Line]] = []
    is_open = False
    for line in lines:
        first = groups[-1][0] if groups else line
        closes = _CLOSES.match(text, line.code)
        deeper = line.code - line.start - (first.code - first.start)
        if is_open and deeper > 0:
            groups[-1].append(line)
        elif closes:
            if is_open and deeper == 0 and (len(groups[-1]) > 1 or _ends(_OPENS, text, first)):
                groups[-1].append(line)
            is_open = is_open and _ends(_OPENS, text, line)
        elif groups and deeper >= 0 and _CONTINUES.match(text, line.code):
            groups[-1].append(line)
            is_open = True
        else:
            groups.append([line])
            is_open = True
    return [_divide(text, it) for it in groups if len(it) > 2 or text[it[-1].end - 1] != ord("{")]


def _ends(pattern: re.Pattern[bytes], text: bytes, line: Line) -> bool:
    return pattern.search(text, max(line.code, line.end - 120), line.end) is not None


def _divide(text: bytes, lines: list[Line]) -> Statement:
    opening = (at for at, line in enumerate(lines[:_HEAD_LINES]) if _ends(_OPENS_BODY, text, line))
    body = next(opening, 0) + 1
    first, last = lines[0], lines[-1]
    is_closed = len(lines) > body and last.code - last.start == first.code - first.start
    tail = len(lines) - is_closed
    return Statement(lines[:body], lines[body:tail], lines[tail:])
