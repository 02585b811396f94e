"""Parses a text with its grammar and runs the language's query, within a limit of CPU time."""

from __future__ import annotations

import functools
import importlib
import logging
import os
import time

import tree_sitter

from qc.symbols.captures import read_matches
from qc.symbols.findings import Findings
from qc.symbols.languages import Language

log = logging.getLogger(__name__)

# After this much CPU time the parser is told that the text has ended. After twice as much, it is
# stopped. The query may then take as long again.
PARSE_SECONDS = 0.4
_CHUNK_BYTES = 2048


@functools.cache
def _load(language: Language) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, _, function = language.grammar.partition(":")
    grammar = tree_sitter.Language(
        getattr(importlib.import_module(module), function or "language")()
    )
    sources = []
    for name in language.queries or (language.name,):
        with open(os.path.join(os.path.dirname(__file__), "queries", f"{name}.scm"), "rb") as file:
            sources.append(file.read().decode())
    return grammar, tree_sitter.Query(grammar, "\n".join(sources))


def _parse(grammar: tree_sitter.Language, text: bytes) -> tuple[tree_sitter.Tree | None, bool]:
    """Gives the tree of as much of the text as time allowed, and whether that was all of it."""
    deadline = time.thread_time() + PARSE_SECONDS
    end, served, parsing = len(text), 0, True

    def read(offset: int, _: object) -> bytes:
        nonlocal end, served
        if parsing and served < offset + _CHUNK_BYTES:
            if served and time.thread_time() > deadline:
                end = min(end, served)
            served = offset + _CHUNK_BYTES
        return text[offset : min(offset + _CHUNK_BYTES, end)]

    def is_overdue(_offset: int, has_error: bool) -> bool:
        return time.thread_time() > deadline + PARSE_SECONDS

    try:
        tree = tree_sitter.Parser(grammar).parse(read, progress_callback=is_overdue)
    except ValueError:
        return None, False
    # The query's predicates read through the same function.
    parsing = False
    return tree, end == len(text)


def parse(language: Language, text: bytes, findings: Findings) -> None:
    """Adds what the language's query finds in the text."""
    grammar, query = _load(language)
    tree, whole = _parse(grammar, text)
    if tree is None:
        log.debug("gave up parsing %d bytes of %s", len(text), language.name)
        findings.complete = False
        return
    deadline = time.thread_time() + PARSE_SECONDS
    matches = tree_sitter.QueryCursor(query).matches(
        tree.root_node, progress_callback=lambda _: time.thread_time() > deadline
    )
    if not whole or tree.root_node.has_error or time.thread_time() > deadline:
        findings.complete = False
    read_matches(language, text, matches, findings)
