"""Builds a tree's index on first use, checks it at every ask, and rebuilds it if broken.

An unchanged tree needs only the imports at the top. What builds is imported when it is wanted.
"""

from __future__ import annotations

import contextlib
import logging
import os
import threading
from collections.abc import Callable
from typing import TypeVar

from qc.base.errors import DamagedCacheError, QcError
from qc.base.home import file_identity, home_path
from qc.base.project import folder_key, real_folder
from qc.index import folders
from qc.index.generation import BASE, DELTA, Coverage, Generation
from qc.index.view import Index

_log = logging.getLogger(__name__)


T = TypeVar("T")


class IndexNotReadyError(QcError):
    """The index needs a whole build, and the caller would not wait for one."""


class IndexStore:
    """Owns one tree's index.

    It is safe to share between threads, and to use on both sides of a fork.
    """

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = real_folder(root)
        self._locks: dict[int, threading.Lock] = {}
        self._known: Generation | None = None
        self._files: object = None  # what was on disk when `_known` was made
        self._sweep: Callable[[], list[bytes]] | None = None

    @property
    def folder(self) -> str:
        return home_path("indexes", folder_key(self.root))

    def begin(self) -> None:
        """Starts the check for the next `current`, to run while the caller does other work.

        That call may miss an edit made after this one: it is for a process that is about to ask.
        """
        with self._lock():
            self._sweep = self._start_sweep()

    def current(self, wait_for_build: bool = True) -> Index:
        """Returns the index of the tree as it is now.

        Raises `IndexNotReadyError` rather than wait.
        """
        with self._lock():
            return self._current(wait_for_build).index()

    def consult(self, work: Callable[[Index], T], wait_for_build: bool = True) -> T:
        """Runs `work(self.current())`, starting on the stored index while that is being checked."""
        if not (known := self._known):
            return work(self.current(wait_for_build))
        try:
            guess = known.index()
            result = work(guess)
        except DamagedCacheError:
            return work(self.current(wait_for_build))
        return result if (index := self.current(wait_for_build)) is guess else work(index)

    def rebuild(self) -> Index:
        with self._lock():
            return self._build(unless_replaced=False).index()

    def coverage(self) -> Coverage:
        """Reports what `current` holds, and what it leaves out."""
        with self._lock():
            return self._current(wait_for_build=True).coverage()

    def _lock(self) -> threading.Lock:
        # One per process: a thread that holds it at a fork never releases the child's copy.
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _stored_files(self) -> object:
        """Identifies the base and the delta.

        Both are mapped, and to read a mapped file that was cut short kills the process.
        """
        folder = self.folder
        return folder, file_identity(f"{folder}/{BASE}"), file_identity(f"{folder}/{DELTA}")

    def _start_sweep(self) -> Callable[[], list[bytes]] | None:
        if (stored := self._stored_files()) != self._files:
            self._known, self._files = Generation.load(self.root, self.folder), stored
            with contextlib.suppress(OSError):
                os.utime(self.folder)
        try:
            return self._known.manifest.sweep(self.root) if self._known else None
        except OSError:
            return None  # The root is gone or closed, which the build will put into words.

    def _current(self, wait_for_build: bool) -> Generation:
        if known := self._refreshed(hurried=not wait_for_build):
            return known
        if not wait_for_build:
            raise IndexNotReadyError(f"{self.root} is not indexed yet; run `qc index` there")
        return self._build(unless_replaced=True)

    def _refreshed(self, *, hurried: bool) -> Generation | None:
        """Brings the stored index up to date, if that can be done without a whole build."""
        sweep, self._sweep = self._sweep or self._start_sweep(), None
        known = self._known
        if sweep is None or known is None:
            return None
        try:
            known.index()  # while the sweep is still running
            if changed := sweep():
                from qc.index.refresh import build_delta

                known = build_delta(known, changed, self.folder, hurried=hurried)
                self._files = self._stored_files()
            else:
                _log.debug("the index of %s is fresh", self.root)
        except DamagedCacheError as error:
            _log.debug("the index must be built again: %s", error)
            known = self._known = None
        self._known = known or self._known
        return known

    def _build(self, *, unless_replaced: bool) -> Generation:
        from qc.index.refresh import build_base
        from qc.index.walk import check_root

        check_root(self.root)
        self._sweep = None
        with folders.BuildLock(self.folder):
            replaced = unless_replaced and self._stored_files() != self._files
            if replaced and (known := self._refreshed(hurried=False)):
                return known
            folders.prepare(self.folder, self.root)
            self._known = known = build_base(self.root, self.folder)
            self._files = self._stored_files()
        folders.evict()
        return known
