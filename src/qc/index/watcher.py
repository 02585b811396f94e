"""Finds a tree's changed files by checking only the paths that inotify has named.

An event only marks a path as a suspect, and a stat of it decides. A folder is always watched before
its files are checked, so no write can fall between the two.
"""

from __future__ import annotations

import errno
import logging
import os
import threading
import time
from collections import deque
from contextlib import suppress

from qc.base.errors import DamagedCacheError
from qc.base.formats.tree import UNWATCHED
from qc.index import inotify
from qc.index.manifest import Manifest
from qc.index.paths import ancestors, is_folder
from qc.index.snapshot import Snapshot

_log = logging.getLogger(__name__)

# Inotify sees no write through a hard link elsewhere or a mapping that stays open, and no mount.
SWEEP_SECONDS = 60.0
# A sweep checks about so many entries in the time that one suspect takes.
_ENTRIES_PER_SUSPECT = 8
_FEW_SUSPECTS = 64


def _sweep_into(found: deque[bytes], manifest: Manifest, root: str) -> None:
    with suppress(OSError, DamagedCacheError):
        found.extend(manifest.sweep(root)())


class Watcher:
    """Follows one tree for one process, under its caller's lock.

    It raises `OSError` when it cannot go on, and the caller then sweeps.
    """

    def __init__(self, root: str) -> None:
        self._root, self._events = root, inotify.Inotify()
        self.process = os.getpid()
        # Editors and other tools need watches too.
        self._most_watches = inotify.watch_limit() // 2
        self._watches: dict[bytes, int] = {}
        self._folders: dict[int, bytes] = {}
        self._root_identity: tuple[int, int] | None = None
        self._to_watch = {b""}  # folders to be watched anew, with all below them
        self._suspects: set[bytes] = set()
        self._suspects_all = False
        self._swept_at = time.monotonic()
        self._swept: deque[bytes] = deque()
        self._sweeper: threading.Thread | None = None

    def changed(self, manifest: Manifest) -> list[bytes]:
        """Gives the paths that have changed. They stay suspect until `follow` is called."""
        status = os.stat(self._root)
        if (identity := (status.st_dev, status.st_ino)) != self._root_identity:
            self._root_identity = identity
            self.restart()
        self._take_events()
        if self._to_watch:
            self._watch_anew(manifest)
        most = max(_FEW_SUSPECTS, len(manifest.layers[0]) // _ENTRIES_PER_SUSPECT)
        if self._suspects_all or len(self._suspects) > most:
            self._swept_at = time.monotonic()
            changed = manifest.sweep(self._root)()
        else:
            changed = manifest.changed_among(self._root, self._suspects)
            self._sweep_now_and_then(manifest)
        self._suspects, self._suspects_all = set(changed), False
        return changed

    def follow(self, changes: Snapshot) -> None:
        """Records that the manifest now holds these changes, and watches new folders."""
        self._suspects.clear()
        for path, (_, stamp, _) in changes.entries().items():
            if stamp == UNWATCHED:
                self._unwatch(path)
            elif is_folder(path) and path not in self._watches:
                self._to_watch.add(path)

    def restart(self) -> None:
        """Has the next check watch and stat everything again, as for a new manifest."""
        self._to_watch.add(b"")

    def close(self) -> None:
        self._events.close()
        if self._sweeper and self.process == os.getpid():
            self._sweeper.join()

    def _take_events(self) -> None:
        for watch, mask, name in self._events.drain():
            if mask & inotify.OVERFLOW:
                _log.debug("events were lost, so %s is swept", self._root)
                self.restart()
            elif (folder := self._folders.get(watch)) is None:
                continue
            elif not name:
                self._to_watch.add(folder)
            else:
                if mask & inotify.IS_FOLDER:
                    self._to_watch.add(folder + name + b"/")
                else:
                    self._suspects.add(folder + name)
                if mask & inotify.NAME_EVENTS:
                    self._suspects.add(folder)
        while self._swept:
            self._suspects.add(path := self._swept.pop())
            if watch_before := self._watches.get(path):  # Something may be mounted over it.
                self._watch(path)
                if self._watches.get(path) != watch_before:
                    self._to_watch.add(path)

    def _watch_anew(self, manifest: Manifest) -> None:
        tops, self._to_watch = self._to_watch, set()
        for top in sorted(top for top in tops if tops.isdisjoint(ancestors(top))):
            folders = manifest.stamped_folders(top)
            if top:
                self._suspects.update(manifest.below(top))
            else:
                self._suspects_all = True
                for folder in self._watches.keys() - folders:
                    self._unwatch(folder)
            if len(self._watches) + len(set(folders) - self._watches.keys()) > self._most_watches:
                raise OSError(errno.ENOSPC, "it would take more than half of the user's watches")
            for folder in folders:
                self._watch(folder)

    def _watch(self, folder: bytes) -> None:
        watch = self._events.add(os.fsencode(self._root) + (b"/" + folder)[:-1])
        if watch != self._watches.get(folder):
            self._unwatch(folder)
        if watch is None:
            return
        # A watch is on a folder and not on its path. It may have moved, or have two names.
        if (other := self._folders.get(watch, folder)) != folder:
            del self._watches[other]
            self._to_watch.add(other)
        self._watches[folder], self._folders[watch] = watch, folder

    def _unwatch(self, folder: bytes) -> None:
        if (watch := self._watches.pop(folder, None)) is not None:
            del self._folders[watch]
            self._events.remove(watch)

    def _sweep_now_and_then(self, manifest: Manifest) -> None:
        """Sweeps on a thread that ends by itself. What it finds is suspect at a later check."""
        if time.monotonic() - self._swept_at < SWEEP_SECONDS:
            return
        if not (self._sweeper and self._sweeper.is_alive()):
            self._swept_at, job = time.monotonic(), (self._swept, manifest, self._root)
            self._sweeper = threading.Thread(target=_sweep_into, args=job, daemon=True)
            self._sweeper.start()
