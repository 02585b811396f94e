"""Decides which stage of a pipeline, and which pipeline of a list, tells what a script is for."""

from __future__ import annotations

from qc.base.ops import FILE_OP, FIND_FILE, INSPECT, LOCATING_OPS, OTHER, READ_FILE, SEARCH_TEXT
from qc.safety.shell.findings import SKIPPED

# From the least telling to the most.
_NOTHING, _ASIDE, _READS, _UNPROVEN_READ, _UNKNOWN, _HOUSEKEEPING, _MUTATES = range(7)
# These mostly prepare for another command. The empty one is a compound's redirection.
_ASIDES: tuple[list[str], ...] = ([], ["test"], ["["], ["[["], ["pwd"], ["source"], ["."])


class Pipeline:
    """Follows one pipeline.

    Its op is that of its first substantive stage, unless that stage only feeds a search.
    """

    __slots__ = ("_feeding", "_program", "mutates", "op")

    def __init__(self) -> None:
        self.op = SKIPPED
        self.mutates = False
        self._program: list[str] = []
        self._feeding = False

    def add(self, op: str, words: list[str]) -> bool:
        """Takes the next stage, and says whether that one now gives the op."""
        fed = op == SEARCH_TEXT and (
            (self.op == READ_FILE and self._feeding) or (self.op == FIND_FILE and "xargs" in words)
        )
        if self.op and not fed:
            self._feeding = False
            return False
        self.op, self._program = op, words[:1]
        self._feeding = "cat" in words[:2]
        return True

    def weight(self) -> int:
        if not self.op:
            return _NOTHING
        if self._program in _ASIDES:
            return _ASIDE
        if not self.mutates:
            return _READS
        if self.op in LOCATING_OPS or self.op == INSPECT:
            return _UNPROVEN_READ
        return _UNKNOWN if self.op == OTHER else _HOUSEKEEPING if self.op == FILE_OP else _MUTATES
