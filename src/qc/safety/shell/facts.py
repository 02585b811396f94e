"""Holds what is gathered about a script while its commands are judged."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterable

from qc.safety.shell.syntax import is_literal

# The op of a command that says nothing on what a script is for, such as `cd` or `echo`.
SKIPPED = ""


class ScriptFacts:
    """Accumulates what a script reads, edits and searches for.

    `doubts` counts the steps not proven to only read, so any doubt makes the script a write.
    `folder` is the working folder, or None once that is unknown. `moves` says that some program may
    run outside the starting folder.
    """

    def __init__(self) -> None:
        self.doubts = 0
        self.depth = 0
        self.piped = False
        self.moves = False
        self.folder: str | None = ""
        self.patterns: list[str] = []
        self.programs: list[str] = []
        self.reads: list[str] = []
        self.edits: list[str] = []

    def require(self, proven: object) -> None:
        if not proven:
            self.doubts += 1

    def locate(self, word: str) -> str | None:
        """Returns the path that a word names, from the folder in which the script starts."""
        if not is_literal(word) or word in ("", "-") or word.startswith("/dev/"):
            return None
        if word[0] not in "/~":
            if self.folder is None:
                return None
            word = f"{self.folder}/{word}" if self.folder else word
        return posixpath.normpath(word) if len(word) <= _LONGEST_PATH else None

    def note_reads(self, words: Iterable[str]) -> None:
        self.reads += filter(None, map(self.locate, words))

    def note_edits(self, words: Iterable[str]) -> None:
        self.edits += filter(None, map(self.locate, words))


_LONGEST_PATH = 4096

# Judges a program's arguments, notes what it finds, and returns the op.
Judge = Callable[[list[str], ScriptFacts], str]
