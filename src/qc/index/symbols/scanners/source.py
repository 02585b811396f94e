"""Gives scanners a text with its comments and strings hidden, and its brackets paired."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterable, Iterator

from qc.index.symbols.findings import Block, Findings, Reach, Span
from qc.index.symbols.records import TYPE

# An unclosed comment or string runs to the end, so that it is not sought again at each opening.
SLASH_COMMENTS = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
HASH_COMMENTS = rb"#[^\n]*"
QUOTED = rb""""(?:[^"\\\n]|\\(?s:.))*+"?|'(?:[^'\\\n]|\\(?s:.))*+'?"""

_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_NAME_BYTES = 200
# How far a body or the end of a statement is looked for.
_HEAD_BYTES = 2000
_STATEMENT_BYTES = 20_000


def blank(text: bytes, spans: Iterable[Span]) -> bytes:
    """Replaces the spans with spaces, keeping every line break and offset."""
    blanked = bytearray(text)
    for start, end in spans:
        blanked[start:end] = text[start:end].translate(_TO_SPACES)
    return bytes(blanked)


def decode(name: bytes) -> str:
    return name[:_NAME_BYTES].decode(errors="replace")


def trim_end(text: bytes, end: int) -> int:
    """Moves the end of a span back over white space."""
    before = text[max(end - 400, 0) : end]
    return end - (len(before) - len(before.rstrip()))


def pair_brackets(code: bytes) -> dict[int, int]:
    """Maps the offset of each opening bracket to the offset after the one that closes it."""
    closing, opened = {}, []
    for bracket in re.finditer(rb"([{(\[])|[})\]]", code):
        if bracket[1]:
            opened.append(bracket.start())
        elif opened:
            closing[opened.pop()] = bracket.end()
    return closing


class Source:
    """Holds a text and its `code`: the same, with comments and the insides of strings blanked."""

    def __init__(self, text: bytes, findings: Findings, comments: bytes, strings: bytes) -> None:
        self.text = text
        self._findings = findings
        hidden = []
        for found in re.finditer(b"(?P<comment>%b)|%b" % (comments, strings), text):
            start, end = found.span()
            if found["comment"]:
                findings.comments.append((start, end))
                hidden.append((start, end))
            else:
                findings.strings.append((start, end))
                hidden.append((start + 1, end - 1))
        self.code = blank(text, hidden)

    @functools.cached_property
    def closing(self) -> dict[int, int]:
        return pair_brackets(self.code)

    def find(self, pattern: bytes, span: Span | None = None) -> Iterable[re.Match[bytes]]:
        start, end = span or (0, len(self.code))
        return self._findings.in_time(
            re.compile(pattern, re.MULTILINE).finditer(self.code, start, end)
        )

    def members(
        self, pattern: bytes, span: Span, brackets: bytes = b"([{"
    ) -> Iterator[re.Match[bytes]]:
        """Finds the matches in the span that are not nested in any of these brackets."""
        return self._findings.in_time(self._members(pattern, span, brackets))

    def _members(self, pattern: bytes, span: Span, brackets: bytes) -> Iterator[re.Match[bytes]]:
        at, end = span
        wanted, opening = (
            re.compile(pattern, re.MULTILINE),
            re.compile(b"[%b]" % re.escape(brackets)),
        )
        bracket = opening.search(self.code, at, end)
        while at < end and (found := wanted.search(self.code, at, end)):
            while bracket and bracket.start() < found.start():
                at = self.closing.get(bracket.start(), bracket.end())
                bracket = opening.search(self.code, at, end)
            if at <= found.start():
                yield found
                at = max(found.end(), found.start() + 1)

    def body(self, at: int) -> Span:
        """Finds the braces after a head. Gives the offsets just after the first and the last."""
        opening = self.code.find(b"{", at, at + _HEAD_BYTES)
        if opening not in self.closing:
            return at, at
        return opening + 1, self.closing[opening]

    def add_supertypes(self, found: re.Match[bytes]) -> None:
        """Adds each name in the match's group `supertypes`, without its qualifier."""
        for name in (
            self.find(rb"\b\w++(?!\.)", found.span("supertypes")) if found["supertypes"] else ()
        ):
            self._findings.supertypes.append((name.start(), decode(name[0])))
            self._findings.mark(name.start(), TYPE)

    def written(self, found: re.Match[bytes], group: str) -> str:
        """Gives a group's text as it is in the file, where it may be within a string."""
        return decode(self.text[found.start(group) : found.end(group)])

    def statement_end(self, at: int, stops: bytes = rb"[\n;]") -> int:
        """Finds the first stop outside brackets, or the bracket that closes the one around."""
        token = re.compile(rb"[{(\[})\]]|" + stops)
        limit = min(at + _STATEMENT_BYTES, len(self.code))
        while found := token.search(self.code, at, limit):
            if found.start() not in self.closing:
                return found.start()
            at = self.closing[found.start()]
            limit += at - found.start()
        return min(limit, len(self.code))

    def define(
        self,
        found: re.Match[bytes],
        kind: str,
        end: int,
        *,
        owner: str = "",
        declares: bool = False,
        reach: Reach = "here",
    ) -> None:
        """Adds a definition that starts with the match and is called by its group `name`."""
        start = found.end() - len(found[0].lstrip())
        name, at = self.written(found, "name"), found.start("name")
        self._findings.blocks.append(
            Block(start, max(end, at + 1), kind, name, at, owner, declares, reach)
        )
