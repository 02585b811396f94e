"""Measures the instruction files that an agent loads at the start, as git had them at a time."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from qc.base.errors import QcError
from qc.harness.snapshots import Timeline, git_output

_IMPORT = re.compile(r"(?<!\S)@([\w./-]*\w)")
_SYMLINK = b"120000"
_DEEPEST_IMPORT = 4


class Growth(NamedTuple):
    """Holds a file's size in bytes at two times."""

    path: str
    before: int
    now: int


def _sizes(project: str, commit: str, names: Sequence[str]) -> dict[str, int]:
    """Sizes the named files, those in the named folders, and what they link to or import."""
    sizes: dict[str, int] = {}
    for _ in range(_DEEPEST_IMPORT + 1):
        if not names:
            break
        listing = git_output(project, "ls-tree", "-r", "-z", "-l", commit, "--", *names)
        names = []
        for entry in listing.split(b"\0")[:-1]:
            facts, _, name = entry.partition(b"\t")
            (mode, _, blob, size), path = facts.split(), os.fsdecode(name)
            if path in sizes or not size.isdigit():
                continue
            sizes[path] = 0 if mode == _SYMLINK else int(size)
            text = git_output(project, "show", blob.decode(), "--").decode(errors="replace")
            for target in [text] if mode == _SYMLINK else _IMPORT.findall(text):
                full = posixpath.normpath(posixpath.join(posixpath.dirname(path), target))
                if full.endswith(".md") and not full.startswith(("../", "/", ":")):
                    names.append(full)
    return sizes


def growth_between(
    project: str, groups: Sequence[Sequence[str]], then: float, now: float
) -> list[Growth] | None:
    """Lists the files that changed in size, those that grew most first, if git knows both times."""

    def loaded(commit: str) -> dict[str, int]:
        return next(filter(None, (_sizes(project, commit, names) for names in groups)), {})

    try:
        first, last = map(Timeline(project).commit_at, (then, now))
        if not (first and last):
            return None
        before, after = loaded(first), loaded(last)
    except QcError:
        return None
    found = [Growth(path, before.get(path, 0), after.get(path, 0)) for path in before | after]
    return sorted((it for it in found if it.now != it.before), key=lambda it: it.before - it.now)
