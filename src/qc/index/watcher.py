"""Finds a tree's changed files by checking only the paths that inotify has named.

An event only marks a path as a suspect, and a stat of it decides. A folder is always watched before
its files are checked, so no write can fall between the two.

Inotify reports no write through a hard link in another folder or through a memory mapping, and no
mount. So files that have a second link, or that once changed without an event, are checked at every
ask. A sweep finds the rest: at each ask in a small tree, before a claim of all or none in a large
one, and now and then in the background.
"""

from __future__ import annotations

import errno
import logging
import os
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from qc._ext import backends
from qc.base.errors import DamagedCacheError
from qc.base.formats.tree import LINKED, UNWATCHED, is_linked, status_of
from qc.index import inotify
from qc.index.manifest import Manifest
from qc.index.paths import ancestors, is_folder
from qc.index.snapshot import Snapshot

_log = logging.getLogger(__name__)

SWEEP_SECONDS = 60.0
# A sweep of so few entries takes a small part of an ask.
SMALL_TREE_ENTRIES = 256
# A sweep checks about so many entries in the time that one suspect takes.
_ENTRIES_PER_SUSPECT = 8
_FEW_SUSPECTS = 64


def _sweep_into(found: deque[bytes], manifest: Manifest, root: str) -> None:
    with suppress(OSError, DamagedCacheError):
        found.extend(manifest.sweep(root)())


def _linked_files(root: str, layer: Snapshot) -> list[bytes]:
    paths, starts, stamps = layer.columns[:3]
    verdicts = backends.tree.Sweep(os.fsencode(root), paths, starts, stamps, 0).verdicts()
    return [layer.path(number) for number, verdict in enumerate(verdicts) if verdict == LINKED]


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
        self._polled: set[bytes] = set()  # files that may change without an event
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
        unreported = self._take_swept() - self._suspects
        if self._to_watch:
            self._watch_anew(manifest)
        suspects = self._suspects | self._polled | unreported
        entries = sum(map(len, manifest.layers))
        most = max(_FEW_SUSPECTS, entries // _ENTRIES_PER_SUSPECT)
        for path in self._suspects if len(suspects) <= most else ():
            self._poll_if_linked(path)
        if self._suspects_all or entries <= SMALL_TREE_ENTRIES or len(suspects) > most:
            self._swept_at = time.monotonic()
            changed = manifest.sweep(self._root)()
        else:
            changed = manifest.changed_among(self._root, suspects)
            self._sweep_now_and_then(manifest)
        self._polled |= unreported.intersection(changed)
        self._suspects, self._suspects_all = set(changed), False
        return changed

    def begin_sweep(self, manifest: Manifest) -> Callable[[], bool]:
        """Starts a sweep, which stops if the result is dropped.

        Calling that finishes it, and says whether it found a change. The next `changed` gives it.
        """
        sweep: Callable[[], list[bytes]] = list
        if sum(map(len, manifest.layers)) > SMALL_TREE_ENTRIES:
            with suppress(OSError, DamagedCacheError):
                sweep = manifest.sweep(self._root)

        def finish() -> bool:
            self._swept_at = time.monotonic()
            with suppress(OSError, DamagedCacheError):
                self._swept.extend(sweep())
            return bool(self._swept)

        return finish

    def follow(self, changes: Snapshot) -> None:
        """Records that the manifest now holds these changes, and watches new folders."""
        self._suspects.clear()
        for path, (_, stamp, _) in changes.entries().items():
            if stamp == UNWATCHED:
                self._unwatch(path)
                self._polled.discard(path)
            elif not is_folder(path):
                self._poll_if_linked(path)
            elif path not in self._watches:
                self._to_watch.add(path)

    def restart(self) -> None:
        """Has the next check watch and stat everything again, as for a new manifest."""
        self._to_watch.add(b"")

    def close(self) -> None:
        self._events.close()
        if self._sweeper and self.process == os.getpid():
            self._sweeper.join()

    def _poll_if_linked(self, path: bytes) -> None:
        if path not in self._polled and is_linked(status_of(self._root, path)):
            self._polled.add(path)
            self._suspects_all = True  # Its other name gets no event, and may be in the tree too.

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

    def _take_swept(self) -> set[bytes]:
        """Gives the paths that the background sweep has found changed."""
        found = set()
        while self._swept:
            found.add(path := self._swept.pop())
            if watch_before := self._watches.get(path):  # Something may be mounted over it.
                self._watch(path)
                if self._watches.get(path) != watch_before:
                    self._to_watch.add(path)
        return found

    def _watch_anew(self, manifest: Manifest) -> None:
        tops, self._to_watch = self._to_watch, set()
        for top in sorted(top for top in tops if tops.isdisjoint(ancestors(top))):
            folders = manifest.stamped_folders(top)
            if top:
                self._suspects.update(manifest.below(top))
            else:
                self._suspects_all = True
                for layer in manifest.layers:
                    self._polled.update(_linked_files(self._root, layer))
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
