"""Parses what `git status` and `git diff` print with `-z`. Paths are relative to the checkout."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

_FILE_HEADER = b"\ndiff --git "
_RENAMED_TO = re.compile(rb"^rename to (.*)", re.MULTILINE)
_MODE_CHANGE = re.compile(rb"^old mode (\d+)\nnew mode (\d+)", re.MULTILINE)


class StatusLine(NamedTuple):
    """Holds a line of the status. `source` is the path before a rename or a copy."""

    code: str
    path: str
    source: str = ""


class Status(NamedTuple):
    branch: str
    entries: list[StatusLine]


class Change(NamedTuple):
    """Holds one file of a diff. `counts` is the lines added and removed, or None for a binary file.

    `hunks` is None unless they were read, and whole. `remark` tells what no hunk does.
    """

    path: str
    source: str
    counts: tuple[int, int] | None
    hunks: bytes | None = None
    remark: str = ""


def parse_status(output: bytes) -> Status:
    """Parses the output of `status --porcelain --branch -z`."""
    branch, *rest = os.fsdecode(output).split("\0")[:-1]
    fields, entries = iter(rest), []
    for field in fields:
        code = field[:2]
        entries.append(
            StatusLine(code, field[3:], next(fields) if "R" in code or "C" in code else "")
        )
    return Status(branch.removeprefix("## "), entries)


def _unquoted(path: bytes) -> str:
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)


def _remark(header: bytes) -> str:
    if modes := _MODE_CHANGE.search(header):
        return f"mode {modes[1].decode()} -> {modes[2].decode()}"
    return "new" if b"\nnew file " in header else "deleted" if b"\ndeleted file " in header else ""


def _patches(patch: bytes, is_whole: bool) -> dict[str, tuple[bytes, str]]:
    """Gives each file's hunks and remark. No line of a hunk can pass for a header."""
    found = {}
    parts = (b"\n" + patch.removesuffix(b"\n")).split(_FILE_HEADER)[1:]
    for part in parts if is_whole else parts[:-1]:
        header, opening, hunks = part.partition(b"\n@@ ")
        both = header.partition(b"\n")[0]  # Unless it is renamed, the path stands here twice.
        renamed = _RENAMED_TO.search(header)
        path = _unquoted(renamed[1] if renamed else both[: len(both) // 2])
        found[path] = opening[1:] + hunks, _remark(header)
    return found


def parse_diff(output: bytes, is_whole: bool) -> list[Change] | None:
    """Parses the output of `diff --numstat --no-prefix -z`, with or without `--patch`.

    Output that was cut short gives None, unless the cut fell within the patch.
    """
    counted, separator, patch = output.partition(b"\0\0")
    if not (is_whole or separator):
        return None
    patches, changes = _patches(patch, is_whole), []
    fields = filter(None, os.fsdecode(counted).split("\0"))
    for field in fields:
        added, removed, path = field.split("\t", 2)
        source, path = ("", path) if path else (next(fields), next(fields))
        counts = None if added == "-" else (int(added), int(removed))
        changes.append(Change(path, source, counts, *patches.get(path, (None, ""))))
    return changes
