"""Tells which files a running session has opened, and what its last turn was."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from qc.agents.shown_lines import WHOLE_FILE, Lines
from qc.base.english.context import Context
from qc.base.literals import Op

if TYPE_CHECKING:
    from qc.agents.seen_text import SeenText

# Given a path, it gives the ranges that are still as the model saw them, or None if all are.
Changes = Callable[[str], tuple[Lines, ...] | None]


def no_changes(_path: str) -> None:
    return None


class Session(NamedTuple):
    """Describes a running session. `seen` is relative to the tree, the latest opened last.

    `context` is the previous turn, as the history would hold it. `ops` and `commands` are those of
    the main agent's latest calls, oldest first. `parts` gives, for each file of `seen` that the
    model does not hold whole, the ranges that it does hold. `changes` tells what is left of those
    in a file that has changed since. `prompts` counts the earlier prompts in the log's tail.
    Nothing here is redacted.
    """

    seen: tuple[str, ...] = ()
    context: Context | None = None
    ops: tuple[Op, ...] = ()
    commands: tuple[str, ...] = ()
    parts: Mapping[str, tuple[Lines, ...]] = MappingProxyType({})
    prompts: int = 0
    changes: Changes = no_changes


@lru_cache(maxsize=1 << 12)
def _absolute(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))


def _still_as_seen(
    path: str, showings: Sequence[tuple[Sequence[Lines], SeenText]]
) -> tuple[Lines, ...] | None:
    """Keeps the ranges that a file still has as they were shown, or gives None if it has all."""
    held, current = set[Lines](), set[Lines]()
    for lines, seen in showings:
        held.update(lines)
        current.update(seen.still_in(path, lines) if lines else ())
        if WHOLE_FILE in current:
            return None
    return None if current == held else tuple(sorted(current))


def read_session(
    log: str, root: str, folder: str, prompt: str, *, checks_files: bool = False
) -> Session:
    """Reads what is new in a log. `folder` is where the agent works, and `prompt` is in hand.

    With `checks_files`, a file is compared with the disk when `changes` is first asked about it. A
    log that cannot be read shows an empty session.
    """
    if not os.path.isfile(log):
        return Session()
    from qc.agents.follower import follow  # A first prompt has no log, and needs no reader.

    files, context, ops, commands, prompts = follow(log).catch_up(prompt)
    prefix, real_folders = f"{root}/", {}
    showings = dict[str, list[tuple[list[Lines], "SeenText"]]]()
    for given, lines, seen in reversed(files):
        if not (path := _absolute(folder, given)).startswith(prefix):
            above, name = os.path.split(path)
            if above not in real_folders:
                real_folders[above] = os.path.realpath(above)
            if not (path := f"{real_folders[above]}/{name}").startswith(prefix):
                continue
        showings.setdefault(path[len(prefix) :], []).append((lines, seen))
    parts = {
        name: tuple(sorted({it for lines, _ in own for it in lines}))
        for name, own in showings.items()
        if WHOLE_FILE not in own[0][0]
    }
    parts = {name: lines for name, lines in parts.items() if WHOLE_FILE not in lines}
    session = Session(tuple(reversed(showings)), context, ops, commands, parts, prompts)
    if not checks_files:
        return session
    return session._replace(
        changes=cache(lambda name: _still_as_seen(prefix + name, showings.get(name, ())))
    )
