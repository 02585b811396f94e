"""Loads a language's grammar and query, and runs them within a limit of CPU time."""

from __future__ import annotations

import functools
import importlib
from collections.abc import Sequence
from pathlib import Path

import tree_sitter
from tree_sitter import Node

from qc.index.symbols.budget import Budget
from qc.index.symbols.findings import Span
from qc.index.symbols.languages import Language

_CHUNK_BYTES = 2048
# These bound the memory and the time that a query takes on absurdly nested code.
_QUERY_DEPTH = 500
_OPEN_MATCHES = 4096

Captures = dict[str, list[Node]]


@functools.cache
def _load(grammar: str, queries: tuple[str, ...]) -> tuple[tree_sitter.Language, tree_sitter.Query]:
    module, _, function = grammar.partition(":")
    loaded = tree_sitter.Language(
        getattr(importlib.import_module(module), function or "language")()
    )
    folder = Path(__file__).with_name("queries")
    paths = [it / f"{name}.scm" for it in (folder, folder / "bindings") for name in queries]
    sources = (path.read_text(encoding="utf-8") for path in paths if path.exists())
    return loaded, tree_sitter.Query(loaded, "\n".join(sources))


class TimedParser:
    """Parses and queries one text, as often as is needed, on one budget of time."""

    def __init__(self, language: Language, text: bytes) -> None:
        self._grammar, self._query = _load(language.grammar, language.queries or (language.name,))
        self._text = text
        self.budget = Budget()

    def parse(self, spans: Sequence[Span] = ()) -> Node | None:
        """Parses the text, or only these whole lines of it, as far as time allows."""
        text, end, served, parsing = self._text, len(self._text), 0, True

        def read(offset: int, _: object) -> bytes:
            nonlocal end, served
            if parsing and served < offset + _CHUNK_BYTES:
                if served and self.budget.has_spent():
                    end = min(end, served)
                served = offset + _CHUNK_BYTES
            return text[offset : min(offset + _CHUNK_BYTES, end)]

        # Only offsets are read back, so any rows will do that ascend as they do.
        ranges = [tree_sitter.Range((start, 0), (stop, 0), start, stop) for start, stop in spans]
        parser = tree_sitter.Parser(self._grammar, included_ranges=ranges)
        try:
            return parser.parse(
                read, progress_callback=lambda *_: self.budget.has_spent(2)
            ).root_node
        except ValueError:
            return None
        finally:
            # The query's predicates read through the same function.
            parsing = False

    def matches(self, root: Node) -> list[tuple[int, Captures]]:
        cursor = tree_sitter.QueryCursor(self._query, match_limit=_OPEN_MATCHES)
        cursor.set_max_start_depth(_QUERY_DEPTH)
        return cursor.matches(root, progress_callback=lambda _: self.budget.has_spent(3))
