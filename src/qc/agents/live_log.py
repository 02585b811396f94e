"""Tells which files a running session has opened, and what its last turn was."""

from __future__ import annotations

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from qc.agents.shown_lines import WHOLE_FILE, Lines
from qc.base.english.context import Context
from qc.base.literals import Op


class Session(NamedTuple):
    """Describes a running session. `seen` is relative to the tree, the latest opened last.

    `context` is the previous turn, as the history would hold it. `ops` and `commands` are those of
    the main agent's latest calls, oldest first. `parts` gives, for each file of `seen` that the
    model does not hold whole, the ranges that it does hold. `changed` gives, for each file that has
    changed since, the ranges that are still as the model saw them. `prompts` counts the earlier
    prompts in the log's tail. Nothing here is redacted.
    """

    seen: tuple[str, ...] = ()
    context: Context | None = None
    ops: tuple[Op, ...] = ()
    commands: tuple[str, ...] = ()
    parts: Mapping[str, tuple[Lines, ...]] = MappingProxyType({})
    prompts: int = 0
    changed: Mapping[str, tuple[Lines, ...]] = {}


def read_session(
    log: str, root: str, folder: str, prompt: str, *, checks_files: bool = False
) -> Session:
    """Reads what is new in a log. `folder` is where the agent works, and `prompt` is in hand.

    With `checks_files`, it also finds which files have changed on disk. A log that cannot be read
    shows an empty session.
    """
    if not os.path.isfile(log):
        return Session()
    from qc.agents.follower import follow  # A first prompt has no log, and needs no reader.

    files, context, ops, commands, prompts = follow(log).catch_up(prompt)
    prefix, real_folders, held = f"{root}/", {}, dict[str, set[Lines]]()
    current = dict[str, set[Lines]]()
    for given, lines, seen in reversed(files):
        if not (path := os.path.normpath(os.path.join(folder, given))).startswith(prefix):
            above, name = os.path.split(path)
            if above not in real_folders:
                real_folders[above] = os.path.realpath(above)
            path = f"{real_folders[above]}/{name}"
        if path.startswith(prefix):
            held.setdefault(name := path[len(prefix) :], set()).update(lines)
            if checks_files and lines and WHOLE_FILE not in current.setdefault(name, set()):
                current[name].update(seen.still_in(path, lines))
    parts = {path: tuple(sorted(lines)) for path, lines in held.items() if WHOLE_FILE not in lines}
    changed = {
        path: tuple(sorted(lines))
        for path, lines in current.items()
        if lines != held[path] and WHOLE_FILE not in lines
    }
    return Session(tuple(reversed(held)), context, ops, commands, parts, prompts, changed)
