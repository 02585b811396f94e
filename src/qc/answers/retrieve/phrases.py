"""Finds a question's words in sequence in a file's text, since the index keeps no word order."""

import re
from itertools import pairwise
from typing import NamedTuple

from qc._ext import backends
from qc.answers.question.arguments import Arguments
from qc.answers.question.cues import FRAME_WORDS
from qc.index.view import Index

# A run of this many words counts as pasted text, even without quotes.
PASTED_WORDS = 4

_MAX_WORDS = 32
_EDGES = b"\"'`()[]{}<>,;:!?."
_WORD_BEFORE, _WORD_AFTER = rb"[ \"'`]([A-Za-z]+) \Z", rb" ([A-Za-z]+)[ \"'`.,]"
_NEAR = 40


class Match(NamedTuple):
    """Describes the longest run of the phrase's words in a file, and its share of the phrase.

    `covered` is the share found in all runs together, since the source may split a message over
    lines or fill in values. `first` is the place in the phrase of the run's first word.
    """

    offset: int = -1
    words: int = 0
    share: float = 0.0
    covered: float = 0.0
    text: bytes = b""
    first: int = 0


_NO_MATCH = Match()


class Phrase:
    """Holds the words to find in sequence: the longest quoted text, or else the whole question."""

    def __init__(self, index: Index, arguments: Arguments) -> None:
        self.index = index
        self._read: dict[int, tuple[bytes | None, Match]] = {}
        quoted = max(arguments.quotes, key=len, default="").split()
        # A word or two in quotes amid many others is a value within a pasted message.
        self.is_quoted = bool(quoted) and (len(quoted) >= 3 or len(arguments.subject) < 3)
        words = (quoted if self.is_quoted else arguments.text.split())[:_MAX_WORDS]
        self._words = [word.encode("utf-8", "replace") for word in words]
        self._is_content = [
            word.lower().strip(_EDGES.decode()) not in FRAME_WORDS for word in words
        ]
        self._sizes = [
            len(word) if content or self.is_quoted else 1
            for word, content in zip(self._words, self._is_content, strict=True)
        ]
        self._scan = backends.numeric.scan
        self._runs: dict[tuple[int, int], bytes] = {}
        self._shortest_runs: list[tuple[int, int]] = []
        for start in range(len(words)):
            ends = (end for end in range(start + 1, len(words) + 1) if self._counts(start, end))
            if shortest := next(ends, 0):
                self._shortest_runs.append((start, shortest))

    def _counts(self, start: int, end: int) -> bool:
        if self.is_quoted:
            return end - start >= min(2, len(self._words))
        return sum(self._is_content[start:end]) >= 2

    def read(self, file: int) -> tuple[bytes | None, Match]:
        """Returns a file's text, or None if it may no longer be shown, and its `Match`. Cached."""
        if file not in self._read:
            text = self.index.text(file)
            self._read[file] = text, self._find(text) if text else _NO_MATCH
        return self._read[file]

    def _run(self, start: int, end: int) -> bytes:
        run = b" ".join(self._words[start:end])
        return self._runs.setdefault((start, end), run.strip(_EDGES).removeprefix(b"--") or run)

    def is_contradicted(self, text: bytes, match: Match) -> bool:
        """Says whether a text always goes on from the run with another word than the phrase does.

        A message may have a blank there, but not a word of its own.
        """
        if match.covered == 1:
            return False
        around = (b"", *self._words, b"")
        beside = around[match.first], around[match.first + match.words + 1]
        asked = [it.strip(_EDGES).lower() for it in beside]
        sides = (
            (re.search(_WORD_BEFORE, before[-_NEAR:]), re.match(_WORD_AFTER, after))
            for before, after in pairwise(text.split(match.text))
        )
        return all(
            any(it and word and it[1].lower() != word for it, word in zip(each, asked, strict=True))
            for each in sides
        )

    def _find(self, text: bytes) -> Match:
        words, sizes, total = self._words, self._sizes, sum(self._sizes)
        best, longest, covered, reached = (-1, 0, b"", 0), 0, 0, 0
        for start, shortest in self._shortest_runs:
            offset = 0
            for end in range(max(reached + 1, shortest), len(words) + 1):
                run = self._runs.get((start, end)) or self._run(start, end)
                if (offset := self._scan(text, run, offset)) < 0:
                    break
                covered, reached = covered + sum(sizes[max(reached, start) : end]), end
                if (size := sum(sizes[start:end])) > longest:
                    best, longest = (offset, end - start, run, start), size
        if not longest:
            return _NO_MATCH
        return Match(*best[:2], longest / total, covered / total, *best[2:])
