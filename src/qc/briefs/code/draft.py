"""Defines a brief in the making, and a move, which adds one excerpt to it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from qc.briefs.code.candidates import Candidate
from qc.briefs.code.sources import LINE_OVERHEAD, Source
from qc.briefs.request import BriefRequest

# What a file's heading costs besides its path, and a remark on a symbol that is shown in part.
_HEADING_CHARACTERS, REMARK_CHARACTERS, CUT_CHARACTERS = 6, 40, 10


class Move(NamedTuple):
    """Describes what a move would add: lines of some files, and perhaps a statement of fact.

    It adds `delta` of relevance and costs about `size` characters. If it shows lines of a
    `candidate`, `gains` gives each one's part of `delta`.
    """

    operator: str
    target: str
    delta: float
    size: int
    lines: Mapping[Source, Sequence[int]]
    statement: str = ""
    candidate: Candidate | None = None
    gains: Mapping[int, float] = {}

    @property
    def worth(self) -> float:
        return self.delta / self.size


class Draft:
    """Holds the moves taken so far, the lines that they show, and the `room` that is left."""

    def __init__(self, room: int, request: BriefRequest) -> None:
        self.room, self.moves, self.request = room, list[Move](), request
        self._shown: dict[Source, set[int]] = {}

    def new_lines(self, source: Source, lines: Iterable[int]) -> list[int]:
        """Keeps the lines that are not blank, not shown yet, and not before the model already."""
        shown, sizes = self._shown.get(source, ()), source.sizes
        new = [line for line in lines if sizes[line] and line not in shown]
        if source.path in self.request.held:
            return [line for line in new if not self.request.holds(source.path, line)]
        return new

    def size_of(self, source: Source, lines: Sequence[int]) -> int:
        is_first = lines and source not in self._shown
        heading = len(source.path) + _HEADING_CHARACTERS if is_first else 0
        return heading + sum(source.sizes[line] for line in lines)

    def take(self, move: Move) -> None:
        self.moves.append(move)
        self.room -= move.size
        for source, lines in move.lines.items():
            self._shown.setdefault(source, set()).update(lines)
            if not self.request.may_quote(source.path):  # Only the lines' numbers are shown.
                self.room += sum(source.sizes[line] - LINE_OVERHEAD for line in lines)
