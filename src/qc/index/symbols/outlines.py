"""Answers questions about one file from its facts and its text."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from qc._ext import backends
from qc.index.symbols.bindings import Bindings
from qc.index.symbols.languages import Language
from qc.index.symbols.records import MARKS, Facts, Reference, Role, Symbol

# How far from a name its qualifier or its arguments are looked for.
_NEAR_BYTES = 200
# Most files are asked for a name or two, which a table would not repay.
_SEARCHES_BEFORE_A_TABLE = 6
_ARGUMENTS = rb"(?: ?|\?\.|(?:::)?<[\w ,.:?*&<>\[\]]*>)\("
# These are part of a name in no language.
_BREAKS = b" \t\r\n()[]{},;"
_KEYWORDS = frozenset(
    b"""abstract and as assert async await begin break case catch class const continue def default
    defer defmodule defp del do done elif else elseif elsif end enum esac except export extends
    false False fi final finally fn for foreach from fun func function if impl implements import in
    instanceof interface is lambda let local match module mut namespace new nil None not null of or
    override package pass private protected pub public raise readonly rescue return self Self sizeof
    static struct super switch then this throw throws trait true True try type typedef typeof
    undefined unless use using val var void when where while with yield""".split()
)


class Outline:
    """Lists what a file defines and imports, and finds what it refers to.

    `language` is "" if the file's is unknown. `complete` is False if the file has syntax errors or
    took too long, so that some of its symbols may be missing.
    """

    __slots__ = (
        "_by_name",
        "_facts",
        "_language",
        "_searches",
        "_text",
        "bindings",
        "complete",
        "extensions",
        "imports",
        "language",
        "package",
        "separators",
        "symbols",
    )

    def __init__(self, language: Language, text: bytes, facts: Facts) -> None:
        self._language = language
        self._text = text
        self._facts = facts
        self._by_name: dict[str, list[Symbol]] = {}
        self._searches = 0
        self.language = language.name
        self.separators = language.separators
        self.bindings = Bindings(facts.bound, facts.bindings)
        self.package = facts.package
        self.complete = facts.complete
        self.symbols = facts.symbols
        self.imports = facts.imports
        self.extensions = facts.extensions

    def definitions(self, name: str) -> Sequence[Symbol]:
        """Lists the symbols of exactly this name, declarations and locals included."""
        self._searches += 1
        if self._searches < _SEARCHES_BEFORE_A_TABLE:
            return [symbol for symbol in self.symbols if symbol.name == name]
        if not self._by_name:
            by_name: dict[str, list[Symbol]] = {}
            for symbol in self.symbols:
                by_name.setdefault(symbol.name, []).append(symbol)
            self._by_name = by_name
        return self._by_name.get(name, ())

    def enclosing(self, line: int) -> Symbol | None:
        """Finds the innermost symbol that spans the line and is not local."""
        innermost = self._facts.innermost
        number = innermost[line] if 0 <= line < len(innermost) else -1
        return self.symbols[number] if number >= 0 else None

    def prose_around(self, at: int) -> tuple[int, int] | None:
        """Gives the span of the comment or string that holds an offset."""
        edges = self._facts.prose
        after = bisect_right(edges, at)
        if not after % 2:
            return None
        return edges[after - 1], edges[after] if after < len(edges) else len(self._text)

    def references(self, name: str) -> Sequence[Reference]:
        """Lists each whole-word occurrence of the name, in order, except where it is defined."""
        return self._describe(self._occurrences(name.encode(errors="replace")))

    def references_in(self, start: int, end: int, *, keywords: bool = False) -> Sequence[Reference]:
        """Lists the names that the code on these lines refers to, without mentions.

        The `keywords` of any language are left out, unless asked for: in most, `match` is a name.
        """
        lines = self._text.split(b"\n", max(end, 0))[: max(end, 0)]
        before = max(start - 1, 0)
        first = sum(map(len, lines[:before])) + before
        last = sum(map(len, lines)) + len(lines)
        words = re.compile(self._language.word).finditer(self._text, first, last)
        found = self._describe(
            word.span()
            for word in words
            if not word[0][:1].isdigit()
            and (keywords or word[0] not in _KEYWORDS or self._qualifier(word.start()))
        )
        return [reference for reference in found if reference.role != "mention"]

    def _occurrences(self, name: bytes) -> Iterator[tuple[int, int]]:
        text, word = self._text, re.compile(self._language.word)
        at, find = -1, backends.text.find
        while (at := find(text, name, at + 1)) >= 0:
            end = at + len(name)
            is_plainly_whole = text[at - 1 : at] in _BREAKS and text[end : end + 1] in _BREAKS
            if is_plainly_whole or not (_runs_on(word, text, at) or _runs_on(word, text, end)):
                yield at, end

    def _describe(self, spans: Iterable[tuple[int, int]]) -> list[Reference]:
        found, line, counted, count_breaks = [], 1, 0, backends.text.count_breaks
        for start, end in spans:
            if role := self._role(start, end):
                line += count_breaks(self._text, counted, start)
                counted = start
                name = self._text[start:end].decode(errors="replace")
                found.append(Reference(name, role, line, self._qualifier(start), start))
        return found

    def _role(self, start: int, end: int) -> Role | None:
        """Gives the role that was marked, else what the surroundings show; None at a definition."""
        facts = self._facts
        at = bisect_left(facts.offsets, start)
        if at < len(facts.offsets) and facts.offsets[at] == start:
            return MARKS[facts.marks[at]]
        if bisect_right(facts.prose, start) % 2:
            return "mention"
        if bisect_right(facts.importing, start) % 2:
            return "import"
        return "call" if re.match(_ARGUMENTS, self._text[end : end + _NEAR_BYTES]) else "use"

    def _qualifier(self, start: int) -> str:
        separators = self._language.separators
        if not self._text.endswith(separators, 0, start):
            return ""
        before = self._text[max(start - _NEAR_BYTES, 0) : start]
        parts: list[bytes] = []
        while before.endswith(separators) and not before.endswith(b".."):
            separator = next(filter(before.endswith, separators))
            before = before.removesuffix(separator).rstrip(b"?!&")
            # A chain of calls may break its line before a dot.
            if separator in (b".", b"->") and before.rstrip(b" \t").endswith(b"\n"):
                before = before.rstrip()
            part = re.match(rb"[\w\x80-\xff]*", before[::-1])
            if not part or not part[0]:
                if before.endswith((b")", b"]", b"}", b">", b'"', b"'", b"`")):
                    parts.append(b"?")
                break
            parts.append(part[0][::-1])
            before = before[: -part.end()]
        return b".".join(reversed(parts)).decode(errors="replace")


def _runs_on(word: re.Pattern[bytes], text: bytes, at: int) -> bool:
    """Tells whether one word covers the bytes on both sides of this offset."""
    if at == 0 or text[at - 1] >= 0x80 or text[at : at + 1] >= b"\x80":
        # Outside ASCII, only letters and digits continue a word.
        left = text[max(at - 4, 0) : at].decode(errors="ignore")[-1:]
        right = text[at : at + 4].decode(errors="ignore")[:1]
        return re.fullmatch(r"\w\w", left + right) is not None
    # The byte before may be a dash, which cannot begin a word.
    matches = (word.match(text, start, at + 2) for start in (at - 1, max(at - 2, 0)))
    return any(match and match.end() > at for match in matches)
