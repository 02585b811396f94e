"""Describes a tool call, whichever agent made it, and builds its stored form."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from qc.agents.fields import MAX_NAME_CHARS, as_text
from qc.agents.records import REDACTED
from qc.agents.rows import StoredCall
from qc.agents.shown_lines import Lines, lines_printed
from qc.base import ops
from qc.base.literals import Effect, Op
from qc.base.project import posix_path
from qc.safety.secrets.redaction import redact, safe_start, storable
from qc.safety.shell import classify

MAX_COMMAND_CHARS = 32_000
MAX_PHRASE_CHARS = 1000
MAX_PATHS_PER_CALL = 1000

UNKNOWN_TOOL = "calls of unknown tools, kept as other"

_redact_path = lru_cache(maxsize=4096)(redact)


def absolute(path: str, folder: str) -> str:
    """Makes a path absolute. `~` is kept, since the log may come from another user's machine."""
    if folder[2:3] == ":":
        path = posix_path(path).replace("\\", "/")
    if not path.startswith(("/", "~")) and not (folder and path.startswith(f"{folder}/")):
        path = f"{folder}/{path}" if folder else path
    return posixpath.normpath(path) if "/." in path or "//" in path or path[-1:] == "/" else path


@dataclass
class ToolCall:
    """Holds a call as the log gives it. A shell `command` is classified only when that is needed.

    Fields typed `object` come straight from a record, and count only if they are strings.
    """

    tool: str
    op: Op = ops.OTHER
    effect: Effect = ops.READ
    folder: str = ""
    command: str | None = None
    description: object = None
    patterns: Sequence[object] = ()
    reads: Sequence[object] = ()
    edits: Sequence[object] = ()
    result_id: str | None = None  # Names the result that will say whether it succeeded.
    lines: Lines | None = None  # What the model then knows of the file, if it is no command.
    chore: str = ""  # Set for a call that is no operation: `todo`, `wait` or `other`.

    def _absolute(self, paths: Sequence[object]) -> list[str]:
        """Drops a name that is too long for a path: cut short, a secret in it could go unseen."""
        names = (it for it in map(as_text, paths[:MAX_PATHS_PER_CALL]) if len(it) <= MAX_NAME_CHARS)
        return [absolute(storable(name), self.folder) for name in names if name]

    @cached_property
    def summary(self) -> tuple[Op, dict[str, list[Lines]]]:
        """Returns its op, and for each file that it opens the lines that the model was shown.

        The paths are not redacted, so they must not be stored.
        """
        if self.command is None:
            paths = self._absolute([*self.reads, *self.edits])
            return self.op, {path: [self.lines] if self.lines else [] for path in paths}
        found = classify(command := self.command[:MAX_COMMAND_CHARS])
        paths = self._absolute([*found.reads, *found.edits])
        return found.op, {path: lines_printed(command, path) for path in paths}

    def _redacted(self, paths: Sequence[object]) -> list[str]:
        """Redacts only the part below `folder`, so that a path can still be made relative."""
        return [
            self.folder + _redact_path(path[len(self.folder) :])
            if path.startswith(self.folder)
            else _redact_path(path)
            for path in self._absolute(paths)
        ]

    def stored(self) -> StoredCall:
        """Returns the redacted form that the history keeps."""
        call: StoredCall = {"op": self.op, "tool": self.tool}
        if (command := self.command) is not None:
            build = _shell_call if len(command) <= MAX_PHRASE_CHARS else _shell_call.__wrapped__
            call = build(storable(command), self.folder, self.tool).copy()
        if self.effect != ops.READ:
            call["effect"] = self.effect
        if text := as_text(self.description):
            call["description"] = safe_start(text, MAX_PHRASE_CHARS)
        if self.patterns and (texts := [text for text in map(as_text, self.patterns) if text]):
            call["patterns"] = [safe_start(text, MAX_PHRASE_CHARS) for text in texts]
        if self.reads and (paths := self._redacted(self.reads)):
            call["reads"] = paths
        if self.edits and (paths := self._redacted(self.edits)):
            call["edits"] = paths
        return call


@lru_cache(maxsize=2048)
def _shell_call(command: str, folder: str, tool: str) -> StoredCall:
    found = classify(command)
    shown = safe_start(command, MAX_COMMAND_CHARS)
    # Arguments come from the redacted text, since alone they would not show as secrets.
    safe = found if shown == command else classify(shown)
    call = ToolCall(
        tool, found.op, found.effect, folder, None, None, safe.patterns, safe.reads, safe.edits
    ).stored()
    call["command"] = shown if len(shown) < MAX_COMMAND_CHARS else shown + REDACTED
    call["folder"] = folder
    return call
