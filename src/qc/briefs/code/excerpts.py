"""Picks the source lines that go with a map or an answer."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator

from qc.answers.relations.sources import SourceFile
from qc.briefs.code.parts import OPEN, POINT, READ, Part, length_of, new_lines, size_of, span_of
from qc.briefs.code.symbols import Weighed
from qc.briefs.request import BriefRequest

# The source lines that go with an answer, or with a session's first question.
CODE_CHARACTERS = 3000
# A symbol is shown whole if it takes no more than its weight's share of this.
_CHARACTERS_FOR_ALL = 12_000
_PASSED_OVER_NAMED, _POINTERS_IN_A_FILE = 3, 5


class Excerpts:
    """Shows source lines until its `room` is spent, and none twice."""

    def __init__(self, room: int, request: BriefRequest) -> None:
        self.room, self._request = room, request
        self._shown = set[tuple[SourceFile, int]]()

    def _take(self, file: SourceFile, numbers: Iterable[int], most: float) -> list[int] | None:
        """Takes all of the lines that are new, or gives None if they do not fit."""
        lines = [n for n in new_lines(file, numbers, self._request) if (file, n) not in self._shown]
        most = min(most, self.room)
        if (size := size_of(file, lines, most)) > most:
            return None
        self.room -= size
        self._shown.update((file, line) for line in lines)
        return lines

    def whole_files(self, files: Iterable[SourceFile]) -> Iterator[Part]:
        for file in (it for it in files if len(it.text) <= self.room):
            if lines := self._take(file, range(1, length_of(file) + 1), self.room):
                yield Part(READ, file.path, 1.0, lines={file: lines})

    def whole_symbols(self, weighed: Iterable[Weighed]) -> Iterator[Part]:
        """Shows the symbols that are likely enough for their size, each whole or not at all."""
        too_long = list[str]()
        for file, symbol, _, is_named, weight in weighed:
            most = self.room if is_named else weight * _CHARACTERS_FOR_ALL
            name = span_of(file, symbol, self._request).name
            if (lines := self._take(file, range(symbol.start, symbol.end + 1), most)) is None:
                too_long.append(f"{name} (Δ {weight:.3f})")
            elif lines:
                passed_over, too_long = tuple(too_long[:_PASSED_OVER_NAMED]), []
                yield Part(OPEN, name, weight, lines={file: lines}, passed_over=passed_over)

    def pointers(self, weighed: Iterable[Weighed]) -> Iterator[Part]:
        """Shows each symbol's signature and its line with most of the prompt's words."""
        counts = Counter[SourceFile]()
        for file, symbol, line, _, weight in weighed:
            if counts[file] == _POINTERS_IN_A_FILE:
                continue
            if (lines := self._take(file, sorted({symbol.line, line}), self.room)) is None:
                return
            if lines:
                counts[file] += 1
                name = span_of(file, symbol, self._request).name
                yield Part(POINT, name, weight, lines={file: lines})
