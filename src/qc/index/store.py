"""Builds a tree's index on first use, checks it at every ask, and rebuilds it if broken.

An unchanged tree needs only the imports at the top. What builds is imported when it is wanted.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from qc.base.errors import DamagedCacheError, QcError
from qc.base.home import file_identity, home
from qc.base.project import real_folder
from qc.index import folders
from qc.index.checker import Checker
from qc.index.generation import BASE, FILE_NAMES, Coverage, FileIdentity, Generation, write_layer
from qc.index.selection import Selection, load_selection
from qc.index.view import Index

_log = logging.getLogger(__name__)


T = TypeVar("T")

_MARK_USED_SECONDS = 2 * 3600


class IndexNotReadyError(QcError):
    """The index needs a whole build, and the caller would not wait for one."""


class IndexStore:
    """Owns one tree's index.

    It is safe to share between threads, and to use on both sides of a fork.
    """

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.root = real_folder(root)
        self._locks: dict[int, threading.Lock] = {}
        self._checker = Checker(self.root)
        self._known: Generation | None = None
        # The folder, its base and the settings, as they were when `_known` was made.
        self._source: tuple[str, FileIdentity, Selection] = ("", None, Selection())
        self._folder_in: tuple[str, str] = ("", "")
        self._write_error: OSError | None = None
        self._marked_at = 0.0
        self._compactor: threading.Thread | None = None

    @property
    def folder(self) -> str:
        if (known := self._folder_in)[0] != (top := home()):
            known = self._folder_in = top, folders.index_folder(self.root)
        return known[1]

    @contextmanager
    def checking(self, expects_claim: bool = False) -> Iterator[None]:
        """Starts the check for a block's calls of `current`, to run while it does other work.

        They may miss an edit that is made during the block. A watched tree needs no check,
        unless one `expects_claim`: then this starts the sweep that `consult` would wait for.
        """
        if not self._checker.is_watching:
            with self._lock(), suppress(OSError):  # A build will say if the root is gone.
                if known := self._loaded():
                    self._checker.begin(known.manifest)
        elif expects_claim:
            with self._lock():  # What was reported is taken first, or the sweep would find it.
                if known := self._refreshed(hurried=True):
                    self._checker.begin_recheck(known.manifest)
        try:
            yield
        finally:
            self._checker.abandon()

    def watch(self) -> None:
        """Watches the tree from now on. Otherwise that starts once it has been asked repeatedly."""
        with self._lock():
            self._checker.is_long_lived = True
            self._refreshed(hurried=True)

    def close(self) -> None:
        """Lets go of the tree and its index, once background work has ended. It stays usable."""
        with self._lock():
            self._checker.close()
            self._checker, self._known = Checker(self.root), None
            self._source = "", None, Selection()
            compactor, self._compactor = self._compactor, None
        if compactor:
            compactor.join()

    def current(self, wait_for_build: bool = True) -> Index:
        """Returns the index of the tree as it is now.

        Raises `IndexNotReadyError` rather than wait.
        """
        with self._lock():
            return self._current(wait_for_build).index()

    def consult(
        self,
        work: Callable[[Index], T],
        wait_for_build: bool = True,
        makes_claim: Callable[[T], bool] = lambda _: False,
    ) -> T:
        """Runs `work(self.current())`, starting on the stored index while that is being swept.

        Watching misses a few kinds of write. So if the result `makes_claim` of all or none, a
        watched tree is swept too, and the work is done again if that finds a change.
        """
        if self._checker.is_watching or not (known := self._known):
            result = work(self.current(wait_for_build))
            is_stale = makes_claim(result) and self._may_have_missed()
            return work(self.current(wait_for_build)) if is_stale else result
        try:
            guess = known.index()
            result = work(guess)
        except DamagedCacheError:
            return work(self.current(wait_for_build))
        return result if (index := self.current(wait_for_build)) is guess else work(index)

    def _may_have_missed(self) -> bool:
        with self._lock():
            return self._known is not None and self._checker.may_have_missed(self._known.manifest)

    def rebuild(self) -> Index:
        with self._lock():
            return self._build(anew=True).index()

    def save(self) -> None:
        """Stores an index that is current and holds no word of any file that no longer counts.

        Raises `QcError` if it cannot be stored.
        """
        with self._lock():
            known = self._refreshed(hurried=False)
            if not known or self._write_error or any(len(layer.dead) for layer in known.layers):
                self._build(anew=True)
            else:
                with folders.FolderWriter(self.folder) as writer:
                    writer.remove(FILE_NAMES[len(known.layers) :])
                folders.evict()
            if error := self._write_error:
                raise QcError(
                    f"the index cannot be stored in {home()} ({error.strerror}), so every ask must "
                    "build it again; make that folder writable or free space, or set QC_HOME"
                )

    def coverage(self) -> Coverage:
        """Reports what `current` holds, and what it leaves out."""
        with self._lock():
            return self._current(wait_for_build=True).coverage()

    def _lock(self) -> threading.Lock:
        # One per process: a thread that holds it at a fork never releases the child's copy.
        return self._locks.setdefault(os.getpid(), threading.Lock())

    def _source_now(self) -> tuple[str, FileIdentity, Selection]:
        folder = self.folder
        return folder, file_identity(f"{folder}/{BASE}"), load_selection()

    def _loaded(self) -> Generation | None:
        """Gives the generation in hand, or the stored one if its base has been replaced."""
        folder, _, selection = source = self._source_now()
        if source != self._source or (self._known and self._known.is_overwritten()):
            self._known, self._source = Generation.load(self.root, selection, folder), source
            self._write_error, self._marked_at = None, 0.0
            self._checker.restart()
        if time.time() - self._marked_at > _MARK_USED_SECONDS:
            self._marked_at = time.time()
            folders.mark_used(folder)
        return self._known

    def _current(self, wait_for_build: bool) -> Generation:
        if known := self._refreshed(hurried=not wait_for_build):
            return known
        if not wait_for_build:
            raise IndexNotReadyError(f"{self.root} is not indexed yet; run `qc index` there")
        return self._build(anew=False)

    def _refreshed(self, *, hurried: bool) -> Generation | None:
        """Brings the stored index up to date, if that can be done without a whole build."""
        if not (known := self._loaded()):
            return None
        try:
            known.index()
            try:
                changed = self._checker.changed(known.manifest)
            except OSError:
                return None  # The root is gone or closed, which the build will put into words.
            if changed:
                return self._amended(known, changed, hurried)
        except DamagedCacheError as error:
            _log.debug("the index must be built again: %s", error)
            self._known = None
            return None
        _log.debug("the index of %s is fresh", self.root)
        return known

    def _amended(self, known: Generation, changed: list[bytes], hurried: bool) -> Generation | None:
        from qc.index import refresh

        checker = self._checker
        compacts = checker.is_long_lived and not self._write_error
        slack = refresh.SLACK if hurried or compacts else 1
        made = refresh.build_delta(known, changed, slack=slack, settle=not checker.is_watching)
        if not made:
            return None
        self._known = known = made[0]
        checker.follow(made[1])
        with folders.FolderWriter(self._source[0]) as writer:
            if not write_layer(writer, len(known.layers) - 1, known.layers[-1]):
                self._write_error = writer.error
        if compacts and refresh.is_overgrown(known):
            self._start_compacting()
        return known

    def _start_compacting(self) -> None:
        from qc.index.building import compact

        if not (self._compactor and self._compactor.is_alive()):
            folder, base, selection = self._source
            job = self.root, selection, folder, base
            self._compactor = threading.Thread(target=compact, args=job, daemon=True)
            self._compactor.start()

    def _build(self, *, anew: bool) -> Generation:
        from qc.index.building import build_generation
        from qc.index.walk import check_root

        check_root(self.root)
        with folders.BuildLock(self.folder) as lock:
            folder, _, selection = source = self._source_now()
            if not anew and source != self._source and (known := self._refreshed(hurried=False)):
                return known
            may_borrow = not anew and source[1] is None
            built, error = build_generation(self.root, selection, folder, may_borrow=may_borrow)
            self._source, self._write_error = (
                self._source_now()[:2] + source[2:],
                lock.error or error,
            )
            # Mapped from the disk, the index can be shared with other processes and paged out.
            stored = None if error else Generation.load(self.root, selection, folder)
            self._known = known = stored or built
            self._checker.restart()
        folders.evict()
        return known
