"""A tree as qc's own commands see it: where they may go, how they run, and what they printed.

The index's walk decides which files count. Commands are kept out of the rest, and whatever they
print about any other file is dropped.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from qc import fanout
from qc.answers.converge.templates import (
    Bounds,
    Command,
    Templates,
    glob_literal,
    is_installed,
    program_folders,
)
from qc.answers.retrieve.named import folded_path
from qc.base.errors import QcError
from qc.base.formats.tree import KINDS, MAX_FILE_BYTES, SKIP_REASONS, SPECIAL, SYMLINK, TOO_LARGE
from qc.index.source import read_source
from qc.index.walk import Walker

# These keep a command far below the limit on its length, which is 256 KiB on some systems.
MAX_PRUNED = 500
MAX_EXTRAS = 200
# `grep -c` prints a line for every file.
MAX_OUTPUT_BYTES = 256 << 20

# `find -type f` and rg pass these by anyway.
_NEVER_OPENED = (KINDS[SYMLINK], KINDS[SPECIAL])
_GREP_SETTINGS = ("GREP_OPTIONS", "POSIXLY_CORRECT")


class Limits(NamedTuple):
    """Limits a fan-out: `timeout` is for one command, and `deadline` for all of them."""

    workers: int | None = None
    timeout: float | None = 30.0
    deadline: float | None = 30.0


def _folders_above(paths: Iterable[str]) -> set[str]:
    folders: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in folders:
            folders.add(path)
    return folders


def _bounds(files: Collection[str], folders: Collection[str], unwanted: Sequence[str]) -> Bounds:
    """Finds few patterns that cover `unwanted`, whose folders end in "/", and none of `files`."""
    # Git may track a file in an ignored folder. Too many to name, and their folder is entered.
    holding = tuple(path for path in unwanted if path[-1] == "/" and path[:-1] in folders)
    extras = [path for path in files if path.startswith(holding)] if holding else []
    if len(extras) > MAX_EXTRAS:
        extras, unwanted = [], [path for path in unwanted if path not in holding]

    kept = {path.rpartition("/")[2] for group in (files, folders) for path in group}
    kept_endings = {name.rpartition(".")[2] for name in kept}
    names: dict[str, None] = {}
    paths: list[str] = []
    for entry in sorted(unwanted, key=lambda entry: (entry[-1] != "/", entry)):
        path = entry.removesuffix("/")
        name = path.rpartition("/")[2]
        stem, _, ending = name.rpartition(".")
        if len(names) + len(paths) == MAX_PRUNED:
            break
        if stem and ending.isalnum() and ending not in kept_endings:
            names[f"*.{ending}"] = None
        elif name not in kept and name.isprintable() and ending:  # rg matches no name like "a."
            names[glob_literal(name)] = None
        elif path.isprintable():
            paths.append(glob_literal(path))
    return Bounds(tuple(names), tuple(paths), tuple(sorted(extras)))


def _records(output: bytes) -> list[str]:
    """Splits output at each path. A file's name may hold a line break, but no "./" after it."""
    return os.fsdecode(b"\n" + output.removesuffix(b"\n")).split("\n./")[1:]


class Workspace:
    """The tree as it is when this is made. `files` maps each that counts to its size."""

    def __init__(self, root: str | os.PathLike[str], limits: Limits | None = None) -> None:
        walker = Walker(os.fspath(root))
        manifest = walker.manifest()
        self.root, self.limits = walker.root, limits or Limits()
        sizes = {os.fsdecode(path): size for path, size in manifest.files().items()}
        self.files = {path: size for path, size in sizes.items() if size <= MAX_FILE_BYTES}
        self.folders = _folders_above(self.files)
        self.skipped = {os.fsdecode(path): why for path, why in manifest.skipped().items()}
        self.skipped |= dict.fromkeys(sizes.keys() - self.files.keys(), SKIP_REASONS[TOO_LARGE])
        unwanted = [path for path, why in self.skipped.items() if why not in _NEVER_OPENED]
        bounds = _bounds(self.files, self.folders, unwanted)
        self.templates = Templates(bounds, is_installed("rg"))

    def run(self, commands: Sequence[Command]) -> list[fanout.Result]:
        env = {name: value for name, value in os.environ.items() if name not in _GREP_SETTINGS}
        env |= {"PATH": os.pathsep.join(program_folders()), "LC_ALL": "C"}
        needed = {command[0] for command in commands}
        needed.update("grep" for command in commands if "-exec" in command)
        if missing := sorted(program for program in needed if not is_installed(program)):
            raise QcError(f"{' and '.join(missing)} must be installed, in a folder on PATH")
        results = fanout.run(
            commands, cwd=self.root, env=env, max_output=MAX_OUTPUT_BYTES, **self.limits._asdict()
        )
        for command, result in zip(commands, results, strict=True):
            # A complaint about a file, such as one that is unreadable or gone, names its path.
            if result.returncode and result.stderr and b"./" not in result.stderr:
                raise QcError(f"{command[0]} failed: {os.fsdecode(result.stderr).splitlines()[0]}")
        return results

    def paths_in(self, output: bytes) -> list[str]:
        """Parses the output of a command that prints one path a line."""
        return sorted(path for path in _records(output) if path in self.files)

    def counts_in(self, output: bytes) -> dict[str, int]:
        """Parses the output of a count: the files with a match, and their numbers of lines."""
        counts = {}
        for record in _records(output.replace(b"\n/dev/null:0", b"")):
            path, _, count = record.rpartition(":")
            if count != "0" and count.isdecimal() and path in self.files:
                counts[path] = int(count)
        return counts

    def quoted_in(self, output: bytes, paths: Iterable[str]) -> list[str]:
        """Keeps those of `paths` that have a `./path:number:line` in the output."""
        lines = b"\n" + output
        return [path for path in paths if os.fsencode(f"\n./{path}:") in lines]

    def relative(self, typed: str) -> str:
        return typed.removeprefix(f"{self.root}/").removeprefix("./").removesuffix("/")

    def files_meant_by(self, typed: str) -> list[str]:
        """Finds the files of that name, in any case and ending, that share most folders with it."""
        if (path := self.relative(typed)) in self.files:
            return [path]
        *folders, name = folded_path(path).split("/")
        files, ending = self._files_by_name.get(name, []), "/"
        for folder in reversed(folders):
            ending = f"/{folder}{ending}"
            closer = [f for f in files if f"/{folded_path(os.path.dirname(f))}/".endswith(ending)]
            if not closer:
                break
            files = closer
        return files

    @cached_property
    def _files_by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self.files):
            name = folded_path(path.rpartition("/")[2])
            for key in {name, name.rpartition(".")[0], name.lstrip("._")} - {""}:
                found.setdefault(key, []).append(path)
        return found

    def may_show(self, path: str) -> bool:
        """Reads a file to check that it is not binary, generated or a key."""
        return path in self.files and isinstance(read_source(self.root, os.fsencode(path)), bytes)
