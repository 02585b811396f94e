"""Picks a script's main command, whose op stands for the whole script."""

from __future__ import annotations

from qc.base.ops import FILE_OP, FIND_FILE, INSPECT, LOCATING_OPS, OTHER, READ_FILE, SEARCH_TEXT
from qc.safety.shell.facts import SKIPPED

# Priorities, lowest first. The pipeline with the highest one gives the script its op.
_NOTHING, _ASIDE, _READS, _UNPROVEN_READ, _UNKNOWN, _HOUSEKEEPING, _MUTATES = range(7)
# These mostly prepare for another command. The empty one is a redirection of a loop or a group.
_ASIDES: tuple[list[str], ...] = ([], ["test"], ["["], ["[["], ["pwd"], ["source"], ["."])


class Pipeline:
    """Tracks a pipeline's op: that of its first stage, or the search in `cat file | grep x`."""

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
