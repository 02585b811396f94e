"""Parses what `git status` and `git diff` print. Paths are relative to the checkout's top."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

_FILE_HEADER = b"\ndiff --git "
_RENAMED_TO = re.compile(rb"^rename to (.*)", re.MULTILINE)
_MODE_CHANGE = re.compile(rb"^old mode (\d+)\nnew mode (\d+)", re.MULTILINE)
_LINK = re.compile(rb"^(?:index \S+|new file mode) 120000$", re.MULTILINE)
# How the long form of `git status` opens its sentence on each operation, in the C locale.
_OPERATIONS = {
    "merge": rb"You have unmerged paths|All conflicts fixed but you are still merging",
    "rebase": rb"(?:interactive )?rebase in progress|You are currently (?:rebasing|editing|split)",
    "git am": rb"You are in the middle of an am session",
    "cherry-pick": rb"Cherry-pick currently in progress|You are currently cherry-picking",
    "revert": rb"Revert currently in progress|You are currently reverting",
    "bisect": rb"You are currently bisecting",
}


class StatusLine(NamedTuple):
    """Holds a line of the status. `source` is the path before a rename or a copy."""

    code: str
    path: str
    source: str = ""


class Status(NamedTuple):
    """Holds the status. It `is_whole` if git could look at every file and folder."""

    branch: str
    entries: list[StatusLine]
    is_whole: bool = True


class Change(NamedTuple):
    """Holds one file of a diff. `counts` is the lines added and removed, or None for a binary file.

    `patch` is the text from the first `@@` on: empty if no line changed, and None if it was not
    read in full. `remark` says what the lines cannot, such as "new" or a change of mode.
    """

    path: str
    source: str
    counts: tuple[int, int] | None
    patch: bytes | None = None
    remark: str = ""
    is_link: bool = False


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


def parse_operations(output: bytes) -> list[str]:
    """Names the operations in progress, from the output of `status --long`."""
    return [name for name, it in _OPERATIONS.items() if re.search(b"\n(?:%s)" % it, b"\n" + output)]


def unquoted(path: bytes) -> str:
    """Undoes the quoting that git gives a path with unusual characters."""
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)


def _remark(header: bytes) -> str:
    if modes := _MODE_CHANGE.search(header):
        return f"mode {modes[1].decode()} -> {modes[2].decode()}"
    return "new" if b"\nnew file " in header else "deleted" if b"\ndeleted file " in header else ""


def _patches(patch: bytes, is_whole: bool) -> dict[str, tuple[bytes, str, bool]]:
    """Gives each file's last three fields of `Change`.

    Each line of a hunk starts with a sign or a space, so none can be mistaken for a header.
    """
    found: dict[str, tuple[bytes, str, bool]] = {}
    parts = (b"\n" + patch.removesuffix(b"\n")).split(_FILE_HEADER)[1:]
    for part in parts if is_whole else parts[:-1]:
        header, opening, hunks = part.partition(b"\n@@ ")
        both = header.partition(b"\n")[0]  # Unless it is renamed, the path stands here twice.
        renamed = _RENAMED_TO.search(header)
        path = unquoted(renamed[1] if renamed else both[: len(both) // 2])
        # A file that became a link, or the reverse, is printed as deleted and then as new.
        remark = "type changed" if path in found else _remark(header)
        found[path] = opening[1:] + hunks, remark, bool(_LINK.search(header))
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
        if separator and is_whole and path not in patches:
            continue  # Git 2.28 also counts a file that was only touched.
        counts = None if added == "-" else (int(added), int(removed))
        changes.append(Change(path, source, counts, *patches.get(path, (None, "", False))))
    return changes
