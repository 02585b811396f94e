"""Chooses how a tree is checked for changes.

A short-lived process sweeps: it stats every file. One that keeps asking watches the tree instead,
which costs more to start and almost nothing for each ask.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from qc.index.gitconfig import environment_mark
from qc.index.manifest import Manifest
from qc.index.snapshot import Snapshot

if TYPE_CHECKING:
    from qc.index.watcher import Watcher

_log = logging.getLogger(__name__)

# A process that still asks after so many checks or seconds counts as long-lived.
CHECKS_BEFORE_WATCHING = 8
SECONDS_BEFORE_WATCHING = 2.0
RETRY_SECONDS = 300.0


class Checker:
    """Finds the paths of a manifest that have changed. Its caller holds a lock."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._watcher: Watcher | None = None
        # By thread: another's sweep may have begun before an edit that this one must see.
        self._begun: dict[int, tuple[Manifest, Callable[[], list[bytes]]]] = {}
        self._rechecks: dict[int, Callable[[], bool]] = {}
        self._checks, self._first_check_at, self._retry_at = 0, 0.0, 0.0
        self._environment = b""  # git's environment when the manifest was listed
        self.is_long_lived = False

    @property
    def is_watching(self) -> bool:
        return self._watcher is not None

    def begin(self, manifest: Manifest) -> None:
        """Starts a sweep for this thread's next `changed`, to run while it does other work.

        If it finds nothing, that stands until `abandon`: a brief consults the index several times.
        """
        if not self._watcher:
            self._begun[threading.get_ident()] = manifest, manifest.sweep(self._root)

    def abandon(self) -> None:
        """Drops this thread's sweeps. This needs no lock."""
        self._rechecks.pop(threading.get_ident(), None)
        self._begun.pop(threading.get_ident(), None)

    def changed(self, manifest: Manifest) -> list[bytes]:
        self._count_check()
        if (changed := self._watched(manifest)) is None:
            changed = self._swept(manifest)
        # Another environment can give git other settings, and so ignore other files.
        if (mark := environment_mark()) != self._environment:
            self._environment = mark if manifest.extras.get(mark) else b""
            changed += [] if self._environment else [mark]
        return changed

    def begin_recheck(self, manifest: Manifest) -> None:
        """Starts the sweep for this thread's next `may_have_missed`."""
        if self._watcher:
            self._rechecks[threading.get_ident()] = self._watcher.begin_sweep(manifest)

    def may_have_missed(self, manifest: Manifest) -> bool:
        """Says whether a sweep finds a change that watching has not."""
        if begun := self._rechecks.pop(threading.get_ident(), None):
            return begun()
        return self._watcher is not None and self._watcher.begin_sweep(manifest)()

    def follow(self, changes: Snapshot) -> None:
        """Records that the manifest now holds all the changes that were found."""
        if self._watcher:
            self._watcher.follow(changes)

    def restart(self) -> None:
        """Records that the manifest has been replaced by another."""
        self._environment = b""
        if self._watcher:
            self._watcher.restart()

    def close(self) -> None:
        watcher, self._watcher, self._begun = self._watcher, None, {}
        if watcher:
            watcher.close()

    def _swept(self, manifest: Manifest) -> list[bytes]:
        begun = self._begun.pop(thread := threading.get_ident(), None)
        if not begun or begun[0] is not manifest:
            return manifest.sweep(self._root)()
        if not (changed := begun[1]()):
            self._begun[thread] = manifest, list
        return changed

    def _count_check(self) -> None:
        if not self.is_long_lived:
            self._checks += 1
            self._first_check_at = self._first_check_at or time.monotonic()
            is_late = time.monotonic() - self._first_check_at > SECONDS_BEFORE_WATCHING
            self.is_long_lived = is_late or self._checks > CHECKS_BEFORE_WATCHING

    def _watched(self, manifest: Manifest) -> list[bytes] | None:
        # After a fork the queue is shared, and what the child read the parent would miss.
        if self._watcher and self._watcher.process != os.getpid():
            self.close()
        try:
            if not self._watcher and self.is_long_lived and time.monotonic() >= self._retry_at:
                from qc.index.watcher import Watcher

                self._watcher = Watcher(self._root)
                _log.debug("watching %s", self._root)
            return self._watcher.changed(manifest) if self._watcher else None
        except (OSError, ImportError) as error:
            _log.debug("%s is swept, as it cannot be watched: %s", self._root, error)
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self.close()
            return None
        except BaseException:
            self.close()  # It was interrupted, and may have dropped events.
            raise
