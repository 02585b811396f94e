"""Copies a repository's files at past commits from git's objects into a scratch folder."""

from __future__ import annotations

import os
import tempfile
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate

from qc.answers.repository import Repository
from qc.base.errors import QcError
from qc.safety.running.git import run_git, why_too_old

# Above the index's own limit for a file.
MAX_BLOB_BYTES = 8 << 20
_BATCH_BLOBS, _BATCH_BYTES = 500, 64 << 20
_UNSAFE_NAMES = frozenset((b"", b".", b"..", b".git"))

# A blob's id and size.
Blob = tuple[str, int]


class UnreadableRepositoryError(QcError):
    """Says that the project's folder is gone, holds no commits, or git will not read it."""


def git_output(repository: str, *command: str) -> bytes:
    if not os.path.isdir(repository):
        raise UnreadableRepositoryError(f"{repository} is gone")
    (result,) = run_git(repository, [command])
    if result.returncode:
        reason = result.stderr.decode(errors="replace").strip().partition("\n")[0]
        reason = why_too_old() or reason or result.outcome
        raise UnreadableRepositoryError(f"git cannot read {repository}: {reason}")
    return result.stdout


class Timeline:
    """Finds the commit that was current at a given time, along HEAD's first parents."""

    def __init__(self, repository: str) -> None:
        lines = git_output(repository, "log", "--first-parent", "--format=%ct %H", "HEAD", "--")
        rows = [row for line in lines.decode().splitlines() if len(row := line.split()) == 2][::-1]
        self._commits = [commit for _, commit in rows]
        # Times are made non-decreasing, so that a backdated commit cannot leak later work.
        self._times = list(accumulate((int(time) for time, _ in rows), max))

    def commit_at(self, time: float) -> str | None:
        reached = bisect_right(self._times, time)
        return self._commits[reached - 1] if reached else None


class Snapshot:
    """Keeps a scratch `repository` at a chosen commit of its source.

    `root` holds the regular files of the commit last moved to, less blobs that git lacks.
    """

    def __init__(self, source: str, root: str) -> None:
        self._source, self.root, self.repository = source, root, Repository(root)
        self._commit = ""
        self._files: dict[bytes, Blob] = {}

    @classmethod
    @contextmanager
    def open(cls, source: str) -> Iterator[Snapshot]:
        """Makes a snapshot in a scratch folder, which is removed afterwards with its index."""
        with tempfile.TemporaryDirectory(prefix="qc-replay-") as scratch:
            snapshot = cls(source, os.path.realpath(scratch))
            try:
                yield snapshot
            finally:
                snapshot.repository.remove_index()

    def __contains__(self, path: str) -> bool:
        return os.fsencode(path) in self._files

    def move_to(self, commit: str) -> None:
        """Rewrites only the files that differ, so that the index has little to do."""
        if commit == self._commit:
            return
        wanted = self._list(commit)
        for path in self._files.keys() - wanted.keys():
            self._remove(path)
        batch: dict[bytes, Blob] = {}
        size = 0
        for path, blob in wanted.items():
            if self._files.get(path) != blob:
                batch[path], size = blob, size + blob[1]
            if len(batch) >= _BATCH_BLOBS or size >= _BATCH_BYTES:
                self._write(batch)
                batch, size = {}, 0
        self._write(batch)
        self._commit, self._files = commit, wanted

    def _list(self, commit: str) -> dict[bytes, Blob]:
        listing = git_output(self._source, "ls-tree", "-r", "-z", "-l", "--full-tree", commit)
        files = {}
        for entry in listing.split(b"\0")[:-1]:
            facts, _, path = entry.partition(b"\t")
            mode, _, blob, size = facts.split()
            present = mode.startswith(b"100") and size.isdigit() and int(size) <= MAX_BLOB_BYTES
            if present and _UNSAFE_NAMES.isdisjoint(path.lower().split(b"/")):
                files[path] = blob.decode(), int(size)
        return files

    def _place(self, path: bytes) -> bytes:
        return os.path.join(os.fsencode(self.root), path)

    def _remove(self, path: bytes) -> None:
        """Removes a file and the folders left empty, since a file may take the name of one."""
        with suppress(OSError):
            os.unlink(self._place(path))
            while path := os.path.dirname(path):
                os.rmdir(self._place(path))

    def _write(self, files: dict[bytes, Blob]) -> None:
        if not files:
            return
        # `show` prints blobs one after another, and each once however often it is named.
        sizes = dict(files.values())
        data = memoryview(git_output(self._source, "show", *sizes, "--"))
        if len(data) != sum(sizes.values()):
            raise UnreadableRepositoryError(f"git gave damaged files from {self._source}")
        ends = dict(zip(sizes, accumulate(sizes.values()), strict=True))
        for path, (blob, size) in files.items():
            # Names may clash on a file system that ignores case.
            with suppress(FileExistsError, IsADirectoryError, NotADirectoryError):
                os.makedirs(os.path.dirname(self._place(path)), exist_ok=True)
                with open(self._place(path), "wb") as file:
                    file.write(data[ends[blob] - size : ends[blob]])
