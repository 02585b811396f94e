"""Reads a chain such as `a.b(c)[0].d` backward from its end, in any of the languages.

The languages agree on this much syntax, so no parse tree has to be kept. Anything else, such as
arithmetic or a conditional, is read as None.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from qc.answers.relations.binding.annotations import split_outside_brackets
from qc.answers.relations.sources import SourceFile
from qc.index.symbols.bindings import Span


class Name(NamedTuple):
    name: str
    at: int


class Access(NamedTuple):
    """Is `receiver.name`."""

    receiver: Expression
    name: str
    at: int


class Call(NamedTuple):
    """Is a call, or a type's literal. `arguments` spans what is between the brackets."""

    callee: Expression
    arguments: Span
    type_arguments: Span | None = None


class Index(NamedTuple):
    container: Expression
    key: Span


class Cast(NamedTuple):
    type: Span


class Literal(NamedTuple):
    """Is a string, a number or a list. `type` is "null" for a value that has no members."""

    type: str


Expression = Name | Access | Call | Index | Cast | Literal | None
NULL = Literal("null")

_WORD_BYTES = bytes(c for c in range(256) if c > 127 or chr(c).isalnum() or chr(c) in "_$")
_KEYWORDS = frozenset(
    b"""and assert await case catch defer elif else for go if in is match not of or raise range
    return switch throw try typeof unless until when while with yield""".split()
)
_NULLS = frozenset((b"None", b"null", b"nil", b"undefined", b"nullptr"))
_BRACKET = re.compile(rb"[][(){}]")
_TYPE_ARGUMENTS = re.compile(rb"[\w\s,.:?*&|'\"<>\[\]$]*")
# These change no member that an expression has.
_PREFIX = re.compile(rb"(?:\s|await\b|new\b|try[?!]?|mut\b|[&*])*")
_LEADING_CAST = re.compile(rb"\s*\(([\w.<>\[\], ?*]+)\)\s*")
_TRAILING_CAST = re.compile(rb"\sas[!?]?\s+([\w.<>\[\], |$]+)$")
_NEAR_BYTES, _MOST_BRACKETED_BYTES, _LONGEST_CHAIN = 160, 1 << 16, 40


def expression_ending(file: SourceFile, end: int) -> Expression:
    """Reads the chain whose last character is just before `end`."""
    return _Reader(file).chain(end)[0]


def expression_in(file: SourceFile, span: Span) -> Expression:
    """Reads a span that is one whole chain."""
    return _Reader(file).whole(*span)


def first_argument(file: SourceFile, arguments: Span) -> Span:
    """Gives the span of the first of a call's arguments."""
    start, end = arguments
    text = file.text[start : min(end, start + 200)].decode("latin-1")
    return start, start + len(next(split_outside_brackets(text, ",")))


def path_of(expression: Expression) -> tuple[str, ...]:
    """Gives the names of `a.b.c`, or none if the chain holds anything else."""
    names = []
    while isinstance(expression, Access):
        names.append(expression.name)
        expression = expression.receiver
    return (expression.name, *reversed(names)) if isinstance(expression, Name) else ()


class _Reader:
    def __init__(self, file: SourceFile) -> None:
        self._text, self._outline = file.text, file.outline
        self._steps_left = _LONGEST_CHAIN

    def whole(self, start: int, end: int) -> Expression:
        text = self._text
        cast = _TRAILING_CAST.search(text, max(start, end - _NEAR_BYTES), end)
        if cast and not self._outline.prose_around(cast.start()):
            return Cast(cast.span(1)) if cast[1] != b"const" else self.whole(start, cast.start())
        expression, first = self.chain(self._skip_blanks(end))
        if first <= start or _PREFIX.fullmatch(text, start, first):
            return expression
        cast = _LEADING_CAST.fullmatch(text, start, first)
        return Cast(cast.span(1)) if cast else None

    def chain(self, end: int) -> tuple[Expression, int]:
        """Gives the expression that ends here, and the offset at which it starts."""
        self._steps_left -= 1
        text = self._text
        while end > 0 and text[end - 1] in b"!?" and not self._is_predicate(end):
            end -= 1
        if end <= 0 or self._steps_left < 0:
            return None, end
        last = text[end - 1]
        if last in b")]}":
            return self._bracketed(end)
        if last in b"\"'`":
            prose = self._outline.prose_around(end - 2)
            return Literal("string"), self._word_start(prose[0] - 1 if prose else end - 2)
        return self._named(end)

    def _is_predicate(self, end: int) -> bool:
        """Recognises the mark in a name such as Ruby's `empty?`."""
        has_marks = self._outline.language in ("ruby", "elixir")
        return has_marks and self._text[end - 2] in _WORD_BYTES

    def _word_start(self, end: int) -> int:
        start = max(end - _NEAR_BYTES, 0)
        return start + len(self._text[start : max(end, 0)].rstrip(_WORD_BYTES))

    def _named(self, end: int) -> tuple[Expression, int]:
        text = self._text
        start = at = self._word_start(end - (text[end - 1] in b"!?"))
        word = text[start:end]
        is_in_a_chain = b"." in (text[start - 1 : start], text[end : end + 1])
        if not word or (word in _KEYWORDS and not is_in_a_chain):
            return None, start
        if word[:1].isdigit():
            return (None if text[start - 1 : start] == b"." else Literal("number")), start
        name, sigil = word.decode(errors="replace"), text[start - 1 : start]
        if sigil == b"@" and self._outline.language == "ruby":
            return Access(Name("self", at), name, at), start - 1
        start -= sigil == b"#"
        for separator in self._outline.separators:
            if text.endswith(separator, 0, start):
                return self._accessed(start - len(separator), name, at)
        return (NULL if word in _NULLS else Name(name, at)), start

    def _accessed(self, separator: int, name: str, at: int) -> tuple[Expression, int]:
        text = self._text
        before = text[separator - 1 : separator]
        if before == text[separator : separator + 1] == b".":
            is_cascade = self._outline.language == "dart" and not text.endswith(b"..", 0, separator)
            return (Access(None, name, at) if is_cascade else Name(name, at)), at
        end = self._skip_blanks(separator - (before == b"&" or before == b"?"))
        if text.startswith((b"::", b"\\"), separator) and end < separator:
            return Name(name, at), separator  # `::name` and `\name` are global.
        if text[end - 1 : end] == b">":
            end = self._before_type_arguments(end)
        receiver, start = self.chain(end)
        return (receiver if name == "await" else Access(receiver, name, at)), start

    def _skip_blanks(self, end: int) -> int:
        """Moves back over white space and comments."""
        text = self._text
        while True:
            start = max(end - _NEAR_BYTES, 0)
            last = start + len(text[start:end].rstrip(b" \t\r\n\\"))
            prose = self._outline.prose_around(last - 1) if last < end else None
            if not prose or not text.startswith((b"//", b"/*", b"#", b"--"), prose[0]):
                return last
            end = prose[0]

    def _opening(self, end: int) -> int | None:
        """Finds the bracket that the one just before `end` closes."""
        text, depth, size = self._text, 0, _NEAR_BYTES
        stop = end
        while stop > 0 and end - stop < _MOST_BRACKETED_BYTES:
            start = max(stop - size, 0)
            for at in reversed([it.start() for it in _BRACKET.finditer(text, start, stop)]):
                is_quoted = text[at - 1 : at] == text[at + 1 : at + 2] == b"'"
                if not is_quoted and not self._outline.prose_around(at):
                    depth += 1 if text[at] in b")]}" else -1
                    if not depth:
                        return at
            stop, size = start, size * 4
        return None

    def _before_type_arguments(self, end: int) -> int:
        """Moves back over `<A, B<C>>`, if that is what ends here."""
        text, depth = self._text, 0
        for at in range(end - 1, max(end - _NEAR_BYTES, 0), -1):
            depth += (text[at] == ord(">")) - (text[at] == ord("<"))
            if not depth:
                is_types = _TYPE_ARGUMENTS.fullmatch(text, at, end)
                return at - 2 * text.endswith(b"::", 0, at) if is_types else end
        return end

    def _bracketed(self, end: int) -> tuple[Expression, int]:
        text, opening = self._text, self._opening(end)
        if opening is None:
            return None, end
        bracket, inside = text[opening], (opening + 1, end - 1)
        head = opening - (bracket == ord("{") and text[opening - 1 : opening] == b" ")
        head -= 2 * text.endswith(b"?.", 0, head)
        if bracket == ord("(") and text.endswith(b".", 0, head):  # Go's `value.(Type)`
            return Cast(inside), self.chain(head - 1)[1]
        types = None
        if text.endswith(b">", 0, head) and (before := self._before_type_arguments(head)) < head:
            types, head = (text.index(b"<", before) + 1, head - 1), before
        word = text[self._word_start(head) : head]
        is_applied = (word and word not in _KEYWORDS) or text.endswith((b")", b"]", b"!"), 0, head)
        if not is_applied and not text.endswith(b"." + word, 0, head):
            if bracket == ord("("):
                return self.whole(*inside), opening
            return (Literal("[]") if bracket == ord("[") else None), opening
        inner, start = self.chain(head)
        if bracket == ord("["):
            return Index(inner, inside), start
        if bracket == ord("{") and self._outline.language == "go":
            return self._go_literal(inner, start, opening)
        # A trailing closure, or an anonymous class's body, belongs to the call before it.
        is_trailing = bracket == ord("{") and isinstance(inner, Call)
        return (inner if is_trailing else Call(inner, inside, types)), start

    def _go_literal(self, named: Expression, start: int, opening: int) -> tuple[Expression, int]:
        """Reads `Type{...}`, where the type may also be `[]*Type` or `map[key]Type`."""
        head = self._text[max(start - _NEAR_BYTES, 0) : start]
        prefix = re.search(rb"(?:(?:map)?\[[\w.*]*\]\*?)*$", head)
        start -= len(prefix[0]) if prefix else 0
        return (Cast((start, opening)) if named else None), start
