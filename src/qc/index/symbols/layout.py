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
_ANNOTATES = re.compile(rb"@\w[^;]*+$|\[\w.*\]$|template\b.*>$")
# Such a head has nothing at its end to show that the body follows.
_WHOLE_HEAD = re.compile(rb"(?:class|module|def|(?:local )?function)\b[^(]*+(?:\(.*\))?$")
# C may put a function's return type on a line of its own.
_RETURN_TYPE = re.compile(rb"(?!end$)[\w *]++")
_SIGNATURE = re.compile(rb"\w++\(")
_HEAD_LINES = 30
_LINE_BYTES = 200


class Line(NamedTuple):
    """Locates a line: where it starts, where its code starts, and where it ends."""

    start: int
    code: int
    end: int

    @property
    def indent(self) -> int:
        return self.code - self.start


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
        deeper = line.indent - first.indent
        if is_open and deeper > 0:
            groups[-1].append(line)
        elif closes:
            if is_open and deeper == 0 and (len(groups[-1]) > 1 or _ends(_OPENS, text, first)):
                groups[-1].append(line)
            is_open = is_open and _ends(_OPENS, text, line)
        elif groups and deeper >= 0 and _continues(text, groups[-1], line):
            groups[-1].append(line)
            is_open = True
        else:
            groups.append([line])
            is_open = True
    return [_divide(text, it) for it in groups if len(it) > 2 or text[it[-1].end - 1] != ord("{")]


def _continues(text: bytes, group: list[Line], line: Line) -> bool:
    """Tells whether a line goes on with the statement above, or is what that annotates."""
    last = group[-1]
    if _CONTINUES.match(text, line.code):
        return True
    above = text[last.code : min(last.end, last.code + _LINE_BYTES)]
    follows_type = _RETURN_TYPE.fullmatch(above) and _SIGNATURE.match(text, line.code)
    return last.indent == line.indent and bool(follows_type or _ANNOTATES.match(above))


def _ends(pattern: re.Pattern[bytes], text: bytes, line: Line) -> bool:
    return pattern.search(text, max(line.code, line.end - _LINE_BYTES), line.end) is not None


def _divide(text: bytes, lines: list[Line]) -> Statement:
    opening = (at for at, line in enumerate(lines[:_HEAD_LINES]) if _ends(_OPENS_BODY, text, line))
    first, last = lines[0], lines[-1]
    is_whole = text.startswith(b"end", last.code) and _WHOLE_HEAD.match(text, first.code, first.end)
    body = 1 if is_whole else next(opening, 0) + 1
    is_closed = (
        len(lines) > body
        and _CLOSES.match(text, last.code) is not None
        and last.indent == first.indent
    )
    tail = len(lines) - is_closed
    return Statement(lines[:body], lines[body:tail], lines[tail:])
