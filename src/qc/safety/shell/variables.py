"""Tracks what is certain about a variable at its use, as in `for f in src/*.py; do … "$f"`."""

from __future__ import annotations

import re

from qc.safety.shell.syntax import SOME_PATH, Command, Expansion, is_literal

# A value that is safe without quotes: it is neither split into words nor expanded as a glob.
_INERT = re.compile(r"[\w./~@:=,+-]+")
# Limits memory, since each use of a variable copies its value.
_LONGEST_VALUE = 256
_ORDINARY_START = re.compile(r"[\w.~]")


class Variables:
    """Tracks the variables that are assigned exactly once, before they are used."""

    __slots__ = ("_recalled", "_settings", "_tracking", "known")

    def __init__(self, tracking: bool) -> None:
        self._tracking = tracking
        self.known: dict[str, tuple[str, bool]] = {}  # a stand-in, and whether it needs no quotes
        self._settings: dict[str, int] = {}
        self._recalled: set[str] = set()

    def note_setting(self, name: str) -> None:
        self._settings[name] = self._settings.get(name, 0) + 1
        self.known.pop(name, None)

    def bind(self, name: str, values: list[str]) -> None:
        """Notes that from here on the name holds one of `values`."""
        inert = all(is_literal(value) and _INERT.fullmatch(value) for value in values)
        starts = [getattr(value, "prefix", value) for value in values]
        if len(values) == 1 and inert:
            stand_in = values[0]
        elif all(map(_ORDINARY_START.match, starts)):
            stand_in = Expansion(f"${name}", SOME_PATH)
        else:
            stand_in = Expansion(f"${name}", starts[0][:_LONGEST_VALUE] if len(starts) == 1 else "")
            stand_in.relative = all(getattr(value, "relative", False) for value in values)
        if self._tracking and name != "_" and len(stand_in) <= _LONGEST_VALUE:
            self.known[name] = stand_in, inert

    def recall(self, name: str, quoted: bool) -> str | None:
        if name == "HOME":
            return Expansion("$HOME", "/")
        stand_in, inert = self.known.get(name, (None, False))
        if stand_in is None or not (quoted or inert):
            return None
        self._recalled.add(name)
        return stand_in

    def still_hold(self, commands: list[Command]) -> bool:
        """Says whether every value that was substituted still holds, now that the script is parsed.

        A second assignment anywhere voids it, since in a loop a later line can run first.
        """
        return not self._recalled or (
            all(self._settings[name] == 1 for name in self._recalled)
            and all(self._recalled.isdisjoint(c.words) for c in commands if "read" in c.words)
        )
