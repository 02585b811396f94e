"""Finds what a language's query matches, so that a syntax error costs only its own statement.

After an error, a parser may misread much of what follows. Each statement that the tree does not
agree with, by its indentation, is therefore parsed again with only the heads and tails around it.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from qc.symbols.captures import read_matches
from qc.symbols.findings import Findings, Span
from qc.symbols.grammars import TimedParser
from qc.symbols.languages import Language
from qc.symbols.layout import Line, Statement, code_lines, statements

# How deep in a file's nesting a statement is still parsed again.
_DEPTH = 4


class _Damage(NamedTuple):
    """Names a statement that was misread, and the statements around it."""

    statement: Statement
    around: tuple[Statement, ...]


def parse(language: Language, text: bytes, findings: Findings) -> None:
    """Adds what the language's query finds in the text."""
    reading = _Reading(language, text, findings)
    root = reading.parser.parse()
    if root and root.has_error:
        reading.take(root, (0, len(text)), list(reading.damage(root, code_lines(text), ())))
    elif root:
        read_matches(text, reading.parser.matches(root), findings)
    if not root or root.has_error or reading.parser.was_cut:
        findings.complete = False


class _Reading:
    """Gathers one text's findings from several trees."""

    def __init__(self, language: Language, text: bytes, findings: Findings) -> None:
        self.parser = TimedParser(language, text)
        self._text = text
        self._findings = findings

    def damage(
        self, root: Node, lines: list[Line], around: tuple[Statement, ...]
    ) -> Iterator[_Damage]:
        """Finds the outermost statements among the lines that the tree has misread."""
        if len(around) >= _DEPTH:
            return
        for statement in statements(self._text, lines):
            if self.parser.has_spent(1):
                return
            faulty = _faulty_nodes(root, statement)
            if any(self._is_misread(node, statement) for node in faulty):
                yield _Damage(statement, around)
            elif faulty:
                yield from self.damage(root, statement.body, (*around, statement))

    def _is_misread(self, node: Node, statement: Statement) -> bool:
        """Tells whether a node with an error is one itself, or overruns the statement."""
        overrun = self._text[statement.end : min(node.end_byte, statement.end + 200)]
        return node.is_error or node.start_byte < statement.start or bool(overrun.strip())

    def take(self, root: Node, span: Span, damages: list[_Damage]) -> None:
        """Takes the tree's findings within the span, but reads each damaged statement anew."""
        edges = [span[0]]
        for damage in damages:
            if self._read_again(damage):
                edges += [damage.statement.start, damage.statement.end]
        edges.append(span[1])
        self._findings.take(self._found(root), lambda at: bisect_right(edges, at) % 2 == 1)

    def _found(self, root: Node) -> Findings:
        found = Findings()
        read_matches(self._text, self.parser.matches(root), found)
        return found

    def _read_again(self, damage: _Damage) -> bool:
        statement, around = damage
        span = (statement.start, statement.end)
        root = None if self.parser.has_spent(1) else self._parse_within(around, [span])
        if root is None:
            return False
        inside = (*around, statement)
        faulty = _faulty_nodes(root, statement)
        damages = list(self.damage(root, statement.body, inside)) if faulty else []
        if statement.body and any(self._is_misread(node, statement) for node in faulty):
            self._read_head(damage)
            span = (statement.head[-1].end, statement.end)
        self.take(root, span, damages)
        return True

    def _read_head(self, damage: _Damage) -> None:
        """Reads what a statement defines without its body, and gives that the whole span."""
        statement, around = damage
        head_end = statement.head[-1].end
        spans = [(statement.start, head_end), *((it.start, it.end) for it in statement.tail)]
        is_unclosed = not statement.tail and self._text[head_end - 1] == ord("{")
        if root := self._parse_within(around, spans, closes=is_unclosed):
            found = self._found(root)
            found.blocks = [
                block._replace(end=statement.end) if block.end >= head_end else block
                for block in found.blocks
            ]
            self._findings.take(found, lambda at: statement.start <= at < head_end)

    def _parse_within(
        self, around: tuple[Statement, ...], spans: list[Span], *, closes: bool = False
    ) -> Node | None:
        heads = [(it.start, it.head[-1].end) for it in around]
        tails = [(line.start, line.end) for it in reversed(around) for line in it.tail]
        lines = [
            (start, self._text.find(b"\n", end) + 1 or end) for start, end in heads + spans + tails
        ]
        if closes and (brace := self._text.find(b"}", lines[-1][1])) >= 0:
            # Any later brace will do for the one that is missing.
            lines.append((brace, brace + 1))
        return self.parser.parse(lines)


def _faulty_nodes(root: Node, statement: Statement) -> list[Node]:
    """Lists the nodes that make up the statement and hold an error."""
    start, end = statement.head[0].code, statement.end
    node = root.descendant_for_byte_range(start, end) or root
    if not node.has_error:
        return []
    if node.start_byte >= start and node.parent:
        return [node]
    # A statement whose own tokens lie loose in an error has been taken apart.
    found = []
    cursor = node.walk()
    more = cursor.goto_first_child_for_byte(start) is not None
    while more and (child := cursor.node) and child.start_byte < end:
        if child.has_error:
            found.append(child)
        elif node.is_error and not child.is_named:
            return [node]
        more = cursor.goto_next_sibling()
    return found
