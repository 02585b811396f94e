"""Brings a manifest up to date, listing again only the folders that have changed."""

from __future__ import annotations

import os
from collections.abc import Callable

from qc.formats.tree import FILE, FOLDER, GONE, IGNORED, UNSETTLED, UNWATCHED, Entry
from qc.index.manifest import Manifest
from qc.index.snapshot import Snapshot
from qc.index.tree import await_next_tick
from qc.index.walk import Walker, stamp_file

_ABSENT = (GONE, UNWATCHED, 0)
_IGNORE_FILE = b".gitignore"


def list_tree(root: str) -> Manifest:
    return _settled(lambda: Walker(root).manifest())


def amend_manifest(root: str, manifest: Manifest, changed: list[bytes]) -> Manifest:
    """Updates a manifest for the `changed` paths that its sweep found."""
    return _settled(lambda: _Amender(root, manifest).apply(changed))


def _settled(look: Callable[[], Manifest]) -> Manifest:
    """Looks again if need be, after the clock's next tick.

    What was written this very instant would have to be read again at the next ask.
    """
    manifest = look()
    if manifest.is_settled():
        return manifest
    await_next_tick()
    return look()


def _is_folder(path: bytes) -> bool:
    return path[-1:] in (b"", b"/")


def _parent(path: bytes) -> bytes:
    return path[: path.rfind(b"/", 0, -1) + 1]


class _Amender:
    def __init__(self, root: str, manifest: Manifest) -> None:
        self._root, self._listing = root, manifest.listing
        self._amendments, self._extras = manifest.amendments.entries(), manifest.extras.entries()
        self._made_walker: Walker | None = None
        self._check_tracked = False

    @property
    def _walker(self) -> Walker:
        """Makes the walker on demand, since an edit in place needs no rules."""
        self._made_walker = self._made_walker or Walker(self._root)
        return self._made_walker

    def apply(self, changed: list[bytes]) -> Manifest:
        done: list[bytes] = []  # folders that have been listed again all the way down
        if outside := {path for path in changed if path.startswith(b"/")}:
            self._check_tracked = True
            if outside != {self._walker.git_index}:
                self._replace(b"", self._walker.list_folder(b"", descend=True).entries())
                done.append(b"")
        for path in sorted(set(changed) - outside):
            if path in self._extras:
                self._extras[path] = stamp_file(self._root, path)
            if not any(map(path.startswith, done)):
                done += self._revisit(path)
        if self._check_tracked:
            ignored = self._manifest().of_kind(IGNORED)
            watched = {path: entry for path, entry in self._extras.items() if path[:1] == b"/"}
            # Other files of git's keep the stamp under which the tree was listed.
            index = self._walker.git_index
            watched = (
                self._walker.watched
                if b"" in done
                else watched | {index: self._walker.watched[index]}
            )
            self._extras = watched | self._walker.tracked_among(ignored)
        return self._manifest()

    def _manifest(self) -> Manifest:
        return Manifest(self._listing, Snapshot.of(self._amendments), Snapshot.of(self._extras))

    def _get(self, path: bytes) -> Entry:
        return self._amendments.get(path) or self._listing.get(path) or _ABSENT

    def _revisit(self, path: bytes) -> list[bytes]:
        """Updates one changed path.

        Paths come in order, so the folders above this one are already up to date.
        """
        kind, stamp, _ = self._get(path)
        if stamp == UNWATCHED:
            return []
        if _is_folder(path):
            return self._relist(path)
        if os.path.basename(path) == _IGNORE_FILE:
            return self._relist_deeply(_parent(path))
        if kind == FILE:
            self._set(path, stamp_file(self._root, path), self._listing.get(path))
        return []

    def _relist(self, folder: bytes) -> list[bytes]:
        found = self._walker.list_folder(folder, descend=False).entries()
        rules = folder + _IGNORE_FILE
        same_rules = found.get(rules, _ABSENT) == self._get(rules)
        if not (same_rules and found[folder][0] == self._get(folder)[0] == FOLDER):
            return self._relist_deeply(folder)
        done = []
        for path in self._children(folder) - found.keys():
            self._replace(path, {})
        for path, entry in found.items():
            if path == folder or not _is_folder(path):
                self._set(path, entry, self._listing.get(path))
            elif entry[0] != FOLDER:
                self._replace(path, {path: entry})
            elif self._get(path)[1] == UNWATCHED:
                done += self._relist_deeply(path)
        return done

    def _relist_deeply(self, folder: bytes) -> list[bytes]:
        self._replace(folder, self._walker.list_folder(folder, descend=True).entries())
        return [folder]

    def _span(self, path: bytes) -> range:
        """Finds the listing's entries at and below `path`."""
        if not path:
            return range(len(self._listing))
        after = path[:-1] + b"0" if _is_folder(path) else path + b"\0"
        return range(self._listing.position(path), self._listing.position(after))

    def _children(self, folder: bytes) -> set[bytes]:
        children = {path for path in self._amendments if _parent(path) == folder}
        span = self._span(folder)
        number = span.start + 1
        while number < span.stop:
            children.add(path := self._listing.path(number))
            number = max(number + 1, self._span(path).stop if _is_folder(path) else 0)
        return children

    def _replace(self, top: bytes, found: dict[bytes, Entry]) -> None:
        """Makes `found` all that there is at and below `top`."""
        listed = {self._listing.path(n): self._listing.entry(n) for n in self._span(top)}
        amended = [p for p in self._amendments if p.startswith(top)] if _is_folder(top) else [top]
        for path in {*listed, *amended, *found}:
            self._set(path, found.get(path, _ABSENT), listed.get(path))

    def _set(self, path: bytes, entry: Entry, listed: Entry | None) -> None:
        listed = listed or _ABSENT
        before = self._amendments.pop(path, listed)
        self._check_tracked |= (before[0] == IGNORED) != (entry[0] == IGNORED)
        if entry != listed or entry[1] == UNSETTLED:
            self._amendments[path] = entry
