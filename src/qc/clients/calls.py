"""Builds the stored form of a call, whichever agent made it."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from qc.base import ops
from qc.clients.fields import as_name, as_text, storable
from qc.history.entries import StoredCall
from qc.history.places import posix_path
from qc.history.records import REDACTED
from qc.redaction import redact, safe_start
from qc.shell import classify

MAX_COMMAND_CHARS = 32_000
MAX_PHRASE_CHARS = 1000
MAX_PATHS_PER_CALL = 1000

UNKNOWN_TOOL = "calls of unknown tools, kept as other"

_redact_path = lru_cache(maxsize=4096)(redact)


def absolute(path: str, folder: str) -> str:
    """As far as the log can tell: `~` is the home of whoever wrote it, and stays."""
    if folder[2:3] == ":":
        path = posix_path(path).replace("\\", "/")
    if not path.startswith(("/", "~")) and not (folder and path.startswith(f"{folder}/")):
        path = f"{folder}/{path}" if folder else path
    return posixpath.normpath(path) if "/." in path or "//" in path or path[-1:] == "/" else path


def _paths(paths: Iterable[object], folder: str) -> list[str]:
    """Only the part below `folder` is redacted, so that it can still be made relative."""
    found = []
    for path in islice(paths, MAX_PATHS_PER_CALL):
        if name := as_name(path):
            name = absolute(name, folder)
            kept = folder if name.startswith(folder) else ""
            found.append(kept + _redact_path(name[len(kept) :]))
    return found


def tool_call(
    tool: str,
    op: str,
    effect: str = ops.READ,
    *,
    folder: str = "",
    description: object = None,
    patterns: Iterable[object] = (),
    reads: Iterable[object] = (),
    edits: Iterable[object] = (),
) -> StoredCall:
    call: StoredCall = {"op": op, "tool": tool}
    if effect != ops.READ:
        call["effect"] = effect
    if text := as_text(description):
        call["description"] = safe_start(text, MAX_PHRASE_CHARS)
    if patterns and (texts := [text for text in map(as_text, patterns) if text]):
        call["patterns"] = [safe_start(text, MAX_PHRASE_CHARS) for text in texts]
    if reads and (paths := _paths(reads, folder)):
        call["reads"] = paths
    if edits and (paths := _paths(edits, folder)):
        call["edits"] = paths
    return call


@lru_cache(maxsize=2048)
def _understand(command: str, folder: str, tool: str) -> StoredCall:
    found = classify(command)
    shown = safe_start(command, MAX_COMMAND_CHARS)
    # Arguments come from the redacted text, since alone they would not show as secrets.
    arguments = found if shown == command else classify(shown)
    call = tool_call(
        tool,
        str(found.op),
        str(found.effect),
        folder=folder,
        patterns=arguments.patterns,
        reads=arguments.reads,
        edits=arguments.edits,
    )
    call["command"] = shown if len(shown) < MAX_COMMAND_CHARS else shown + REDACTED
    call["folder"] = folder
    return call


def shell_call(tool: str, command: str, folder: str, description: object = None) -> StoredCall:
    understand = _understand if len(command) <= MAX_PHRASE_CHARS else _understand.__wrapped__
    call = understand(storable(command), folder, tool).copy()
    if text := as_text(description):
        call["description"] = safe_start(text, MAX_PHRASE_CHARS)
    return call
