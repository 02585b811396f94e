"""Writes the `git log` commands of the searches, and parses what they print."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from qc.answers.commits.rounds import Command

# These pin down what is parsed, whatever the user's settings. To show a submodule's diff, git
# would run itself under that repository's configuration.
_LOG = (
    "log", "-z", "--format=%x01%H %P%n%an%n%aI%n%s%n%b", "--no-abbrev", "--no-follow",
    "--submodule=short", "--ignore-submodules=none",
)  # fmt: skip
FILES = ("--raw",)
PATCHES = ("--raw", "--patch", "--unified=0", "--inter-hunk-context=0")

# No line of a patch starts with this byte, and no message is searched for it.
_NEXT_ENTRY = b"\n\x01"
_NEXT_FILE = b"\ndiff --git "
_GLOB_SIGNS = re.compile(r"[*?[\\]")
_REGEX_SIGNS = re.compile(r"[\\.[(){*+?|^$]")


class Change(NamedTuple):
    """What a commit did to a file. `old` and `new` name its blobs, and are "" if there is none.

    `source` is its former path, if git was asked to find renames.
    """

    path: str
    old: str
    new: str
    source: str = ""
    patch: bytes = b""

    def lines(self, sign: bytes) -> str:
        """Joins the lines that were added (+) or removed (-)."""
        lines = self.patch.partition(b"\n@@")[2].split(b"\n")
        return b"\n".join([it[1:] for it in lines if it[:1] == sign]).decode(errors="replace")

    @property
    def is_binary(self) -> bool:
        return b"\nBinary files " in self.patch


class Entry(NamedTuple):
    """A commit, with those of its changes that the command selected."""

    hash: str
    parents: tuple[str, ...]
    author: str
    date: str
    subject: str
    body: str
    changes: tuple[Change, ...] = ()

    @property
    def is_merge(self) -> bool:
        return len(self.parents) > 1


def log_command(*options: str, paths: Iterable[str] = ()) -> Command:
    return (*_LOG, *options, "--", *paths)


def literal(path: str) -> str:
    """Makes the pathspec of exactly this path."""
    return f":(literal){path}"


def glob_escaped(text: str) -> str:
    return _GLOB_SIGNS.sub(r"\\\g<0>", text)


def regex_escaped(text: str) -> str:
    """Escapes for POSIX's extended syntax, where `re.escape` would add undefined escapes."""
    return _REGEX_SIGNS.sub(r"\\\g<0>", text)


def _changes(output: bytes, at: int) -> tuple[list[Change], int]:
    """Reads the records of `--raw`, and gives the offset after them. A merge's have more fields."""
    changes = []
    while output.startswith(b":", at):
        end = output.index(b"\0", at)
        *fields, status = output[at:end].decode().split()
        old, new = (it if it.strip("0") else "" for it in (fields[len(fields) // 2], fields[-1]))
        paths = []
        for _ in range(2 if status[0] == "R" and len(fields) == 4 else 1):
            at, end = end + 1, output.index(b"\0", end + 1)
            paths.append(os.fsdecode(output[at:end]))
        changes.append(Change(paths[-1], old, new, paths[0] if len(paths) > 1 else ""))
        at = end + 1
    return changes, at


def _with_patches(changes: list[Change], text: bytes) -> list[Change]:
    """A file that became a link, or the reverse, has two patches under one heading."""
    patches: dict[bytes, bytes] = {}
    for patch in (b"\n" + text).split(_NEXT_FILE)[1:]:
        patches[patch[: patch.find(b"\n")]] = patch
    return [it._replace(patch=patch) for it, patch in zip(changes, patches.values(), strict=False)]


def parse_log(output: bytes) -> list[Entry]:
    entries, at = [], output.find(b"\x01")
    while at >= 0:
        end = output.index(b"\0", at)
        hashes, author, date, subject, body = (
            output[at + 1 : end].decode(errors="replace").split("\n", 4)
        )
        changes, at = _changes(output, end + 1 + (output[end + 1 : end + 2] in (b"\n", b"\0")))
        if output.startswith(b"\0diff ", at):
            end = output.find(_NEXT_ENTRY, at) + 1 or len(output)
            changes, at = _with_patches(changes, output[at + 1 : end]), end
        own, *parents = hashes.split()
        entries.append(Entry(own, tuple(parents), author, date, subject, body, tuple(changes)))
        at = output.find(b"\x01", at)
    return entries
