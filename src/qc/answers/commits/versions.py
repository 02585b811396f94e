"""Finds a symbol in old versions of its file, and tells whether two symbols are the same one."""

from __future__ import annotations

import re
from collections.abc import Sequence

from qc.answers.commits.checkout import Checkout
from qc.answers.commits.log import Change
from qc.answers.commits.rounds import Search
from qc.index.source import MAX_FILE_BYTES
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Symbol, outline

_WORD = re.compile(rb"\w+")
# Two bodies that share this much of their words are taken for versions of one symbol.
ALIKE = 0.6
# A body of fewer words is like too many others.
_FEWEST_WORDS = 5
_NAMED_KINDS = CALLABLE_KINDS | TYPE_KINDS | {"constant", "variable", "module"}


def _owner(symbol: Symbol) -> str:
    return symbol.owner.rpartition(".")[2]


class Version:
    """A file's text at some commit, with its outline."""

    def __init__(self, path: str, text: bytes) -> None:
        self.path, self.text = path, text if len(text) <= MAX_FILE_BYTES else b""
        self.outline = outline(path, self.text, store=False)

    def named(self, name: str) -> list[Symbol]:
        return [it for it in self.outline.definitions(name) if not it.is_local]

    def counterparts(self, symbol: Symbol, later: Version) -> list[Symbol]:
        """Lists what stands here for a symbol of a `later` version, whose owner may be renamed."""
        symbols = [
            it for it in self.outline.definitions(symbol.name) if it.is_local <= symbol.is_local
        ]
        if same := [it for it in symbols if _owner(it) == _owner(symbol)]:
            return same
        owners = {_owner(it) for it in later.named(symbol.name)}
        return [it for it in symbols if _owner(it) not in owners]

    def body(self, symbol: Symbol) -> list[bytes]:
        return self.text.split(b"\n", symbol.end)[symbol.line - 1 : symbol.end]

    def words(self, symbol: Symbol) -> set[bytes]:
        return set(_WORD.findall(b" ".join(self.body(symbol)))) - {symbol.name.encode()}

    def code_span(self, symbol: Symbol) -> tuple[int, int]:
        """Gives a symbol's lines with its decorators, and without the comment above it."""
        lines = self.text.split(b"\n", symbol.line)[: symbol.line - 1]
        start, offset = symbol.start, sum(len(it) + 1 for it in lines[: symbol.start - 1])
        for line in lines[symbol.start - 1 :]:
            if line.strip() and not self.outline.prose_around(offset + len(line.rstrip()) - 1):
                break
            start, offset = start + 1, offset + len(line) + 1
        return start, symbol.end


def likeness(one: set[bytes], other: set[bytes]) -> float:
    return len(one & other) / max(len(one | other), _FEWEST_WORDS)


def both_versions(
    checkout: Checkout, changes: Sequence[Change]
) -> Search[list[tuple[Version, Version]]]:
    """Reads each changed file as it was before and after."""
    texts = iter((yield from checkout.blobs([blob for it in changes for blob in (it.old, it.new)])))
    return [(Version(it.path, next(texts)), Version(it.path, next(texts))) for it in changes]


def renamed(symbol: Symbol, having: Version, lacking: Version) -> Symbol | None:
    """Finds the symbol that stands in for this one, in a version that lacks its name."""
    words, known = having.words(symbol), {(it.name, it.owner) for it in having.outline.symbols}
    others = [
        (likeness(words, lacking.words(it)), it)
        for it in lacking.outline.symbols
        if it.kind == symbol.kind and it.kind in _NAMED_KINDS and not it.is_local
        if it.name != symbol.name and (it.name, it.owner) not in known
    ]
    best = max(others, key=lambda it: it[0], default=None)
    return best[1] if best and best[0] >= ALIKE else None
