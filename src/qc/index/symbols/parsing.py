"""Finds what a language's query matches, so that a syntax error costs only its own statement.

After an error, a parser may misread much of what follows. So where the tree disagrees with the
indentation, each statement is parsed again, with only the heads and tails of those around it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator

from tree_sitter import Node

from qc.index.symbols.captures import read_matches
from qc.index.symbols.findings import Findings, Span
from qc.index.symbols.grammars import TimedParser
from qc.index.symbols.languages import Language
from qc.index.symbols.layout import Line, Statement, code_lines, statements

# How deep in a file's nesting a statement is still parsed again.
_DEPTH = 4
# The statements around another, outermost first.
Around = tuple[Statement, ...]


def parse(language: Language, text: bytes, code: bytes, findings: Findings) -> None:
    """Adds what the language's query finds in `code`, which is the text as its scanner left it."""
    parser = TimedParser(language, code)
    root = parser.parse()
    if root and root.has_error:
        recovery = _Recovery(parser, text, findings, language.opening)
        lines = [line for line in code_lines(text) if code[line.code : line.end].strip()]
        recovery.take(root, (0, len(text)), list(recovery.mend(root, lines, ())))
    elif root:
        read_matches(text, parser.matches(root), findings)
    if not root or root.has_error or parser.budget.was_exceeded:
        findings.complete = False


class _Recovery:
    """Gathers one text's findings from several trees."""

    def __init__(
        self, parser: TimedParser, text: bytes, findings: Findings, opening: bytes
    ) -> None:
        self._parser = parser
        self._text = text
        self._findings = findings
        at = text.find(opening) if opening else -1
        self._opening = [(at, at + len(opening))] if at >= 0 else []

    def take(self, root: Node, span: Span, mended: list[Span]) -> None:
        """Takes the tree's findings within the span, except in the parts that were mended."""
        edges = [span[0], *(edge for part in mended for edge in part), span[1]]
        self._findings.take(self._found(root), lambda at: bisect_right(edges, at) % 2 == 1)

    def mend(
        self, root: Node, lines: list[Line], around: Around, *, is_lost: bool = False
    ) -> Iterator[Span]:
        """Reads the lines' statements anew if the tree misread any. Gives the spans so read."""
        if len(around) >= _DEPTH:
            return
        judged = []
        for statement in statements(self._text, lines):
            if self._parser.budget.has_spent():
                return
            faulty = _faulty_nodes(root, statement)
            judged.append((statement, bool(faulty), self._is_misread(faulty, statement)))
        is_lost = is_lost or any(is_misread for _, _, is_misread in judged)
        # An error that lies in no statement of a body is a bracket too many or too few.
        is_lost = is_lost or not any(is_faulty for _, is_faulty, _ in judged)
        for statement, is_faulty, is_misread in judged:
            if is_lost and self._read_again(statement, around, accepts_errors=is_misread):
                yield statement.start, statement.end
            elif is_faulty:
                yield from self.mend(root, statement.body, (*around, statement))

    def _is_misread(self, faulty: list[Node], statement: Statement) -> bool:
        """Tells whether a node with an error is one itself, or does not span just the statement."""
        return any(
            node.is_error
            or node.start_byte < statement.start
            or (statement.tail and node.end_byte < statement.tail[0].start)
            or self._text[statement.end : min(node.end_byte, statement.end + 200)].strip()
            for node in faulty
        )

    def _found(self, root: Node) -> Findings:
        found = Findings()
        read_matches(self._text, self._parser.matches(root), found)
        return found

    def _read_again(self, statement: Statement, around: Around, *, accepts_errors: bool) -> bool:
        span = (statement.start, statement.end)
        root = self._parse_within(around, [span])
        # Unless the first reading was surely wrong, the fault may be the indentation's.
        if root is None or (root.has_error and not accepts_errors and not statement.tail):
            return False
        mended: list[Span] = []
        if root.has_error and statement.body:
            mended += self.mend(root, statement.body, (*around, statement), is_lost=True)
            if self._read_head(statement, around):
                span = (statement.head[-1].end, statement.end)
        self.take(root, span, mended)
        return True

    def _read_head(self, statement: Statement, around: Around) -> bool:
        """Reads what a statement defines without its body, and gives that the whole span."""
        head_end = statement.head[-1].end
        spans = [(statement.start, head_end), *((it.start, it.end) for it in statement.tail)]
        is_unclosed = not statement.tail and self._text[head_end - 1] == ord("{")
        root = self._parse_within(around, spans, closes=is_unclosed)
        found = self._found(root) if root else Findings()
        found.blocks = [
            block._replace(end=statement.end) if block.end >= head_end else block
            for block in found.blocks
            if statement.start <= block.start < head_end
        ]
        if found.blocks:
            self._findings.take(found, lambda at: statement.start <= at < head_end)
        return bool(found.blocks)

    def _parse_within(
        self, around: Around, spans: list[Span], *, closes: bool = False
    ) -> Node | None:
        if self._parser.budget.has_spent():
            return None
        heads = [(it.start, it.head[-1].end) for it in around]
        tails = [(line.start, line.end) for it in reversed(around) for line in it.tail]
        lines = [
            (start, self._text.find(b"\n", end) + 1 or end) for start, end in heads + spans + tails
        ]
        if closes and (brace := self._text.find(b"}", lines[-1][1])) >= 0:
            # Any later brace will do for the one that is missing.
            lines.append((brace, brace + 1))
        opening = [(start, end + 1) for start, end in self._opening if end < lines[0][0]]
        return self._parser.parse(opening + lines)


def _faulty_nodes(root: Node, statement: Statement) -> list[Node]:
    """Lists the nodes that make up the statement and hold an error."""
    start, end = statement.head[0].code, statement.end
    node = root.descendant_for_byte_range(start, end) or root
    if not node.has_error:
        return []
    if node.start_byte >= start and node != root:
        return [node]
    found = []
    cursor = node.walk()
    more = cursor.goto_first_child_for_byte(start) is not None
    while more and (child := cursor.node) and child.start_byte < end:
        if child.has_error:
            found.append(child)
        elif node.is_error and not child.is_named:
            # The statement's own tokens lie loose in an error.
            return [node]
        more = cursor.goto_next_sibling()
    return found
