"""Updates a manifest, the stored listing of a tree, by listing only the folders that have changed.

A manifest's extras are the files outside the listing that matter too: git's config and index, and
the files that git tracks although they are ignored.
"""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cached_property

from qc.base.formats import tree as t
from qc.base.formats.rules import table_kind
from qc.base.formats.tree import FILE, FOLDER, UNSETTLED, UNWATCHED, Entry
from qc.index.manifest import ABSENT, Manifest
from qc.index.paths import ancestors, is_folder, parent
from qc.index.selection import Selection, marker_table
from qc.index.snapshot import Snapshot
from qc.index.tree import await_next_tick, stamp_file
from qc.index.walk import Walker

# The extras must be found again when an ignored path or a `.git` appears or disappears.
_BEARING_ON_EXTRAS = (t.IGNORED, t.VERSION_CONTROL)


def list_tree(root: str, selection: Selection) -> Manifest:
    return _settled(lambda: Walker(root, selection).manifest())


def amend_manifest(
    root: str,
    selection: Selection,
    manifest: Manifest,
    changed: list[bytes],
    *,
    settle: bool = True,
) -> Manifest:
    """Adds a layer to a manifest, for the `changed` paths that a check of it found.

    `settle` waits until the times of just-written files can be trusted. A caller that watches the
    tree hears of every later write, and need not wait.
    """

    def look() -> Manifest:
        return _Amender(root, selection, manifest).apply(changed)

    return _settled(look) if settle else look()


def _settled(look: Callable[[], Manifest]) -> Manifest:
    """Lists again after the file clock's next tick, if a file was written within the current one.

    Such a file could change without its times changing, so the next ask would re-read it.
    """
    manifest = look()
    if manifest.is_settled():
        return manifest
    await_next_tick()
    return look()


class _Amender:
    def __init__(self, root: str, selection: Selection, manifest: Manifest) -> None:
        self._root, self._selection, self._before = root, selection, manifest
        self._changes: dict[bytes, Entry] = {}
        self._done: set[bytes] = set()  # folders that have been listed again all the way down
        self._check_extras = False

    @cached_property
    def _walker(self) -> Walker:
        """Makes the walker on demand, since an edit in place needs no rules."""
        return Walker(self._root, self._selection)

    def apply(self, changed: list[bytes]) -> Manifest:
        outside = {path for path in changed if path.startswith(b"/")}
        inside = set(changed) - outside
        for path in sorted(inside):
            if self._done.isdisjoint((*ancestors(path), path)):
                self._revisit(path)
        extras = self._before.extras
        if outside or self._check_extras:
            extras = Snapshot.of(self._new_extras(outside))
        elif tracked := inside.intersection(extras.paths()):
            stamped = {path: stamp_file(self._root, path) for path in tracked}
            extras = Snapshot.of(extras.entries() | stamped)
        return self._manifest()._replace(extras=extras)

    def _new_extras(self, outside: set[bytes]) -> dict[bytes, Entry]:
        """Finds the extras anew, and lists the whole tree again if git's rules have changed."""
        before, extras = self._before.extras.entries(), self._walker.extras(self._manifest())
        indexes = self._walker.scopes.git_indexes()
        of_rules = {path for path in extras if path.startswith(b"/")} - indexes
        differ = any(before.get(path, extras[path]) != extras[path] for path in of_rules)
        if (differ or outside - indexes) and b"" not in self._done:
            self._relist_deeply(b"")
            return self._walker.extras(self._manifest())
        return extras

    def _manifest(self) -> Manifest:
        return Manifest((*self._before.layers, Snapshot.of(self._changes)), self._before.extras)

    def _revisit(self, path: bytes) -> None:
        """Updates one changed path.

        Paths come in order, so the folders above this one are already up to date.
        """
        before = self._before.get(path)
        kind, stamp, _ = self._changes.get(path, before)
        if stamp == UNWATCHED:
            return
        if is_folder(path):
            self._relist(path)
        elif os.path.basename(path) in t.IGNORE_FILES:
            self._relist_deeply(parent(path))
        elif kind == FILE:
            self._set(path, stamp_file(self._root, path), before)

    def _relist(self, folder: bytes) -> None:
        children, own = self._before.children(folder), self._before.get(folder)
        stamp = stamp_file(self._root, folder)[1]
        # Many editors save by renaming a new file over the old. That needs no rules either.
        if own[0] == FOLDER and _has_same_names(self._root, folder, children):
            self._set(folder, (FOLDER, stamp, 0), own)
            return
        found = self._walker.list_folder(folder, descend=False).entries()
        before = children | {folder: own}
        if not found[folder][0] == before[folder][0] == FOLDER or _rules_differ(
            folder, found, before
        ):
            self._relist_deeply(folder)
            return
        for path in before.keys() - found.keys():
            self._replace(path, {})
        for path, entry in found.items():
            if path == folder or not is_folder(path):
                self._set(path, entry, before.get(path, ABSENT))
            elif entry[0] != FOLDER:
                if entry != before.get(path) or entry[1] == UNSETTLED:
                    self._replace(path, {path: entry})
            elif before.get(path, ABSENT)[1] == UNWATCHED:
                self._relist_deeply(path)

    def _relist_deeply(self, folder: bytes) -> None:
        self._replace(folder, self._walker.list_folder(folder, descend=True).entries())

    def _replace(self, top: bytes, found: dict[bytes, Entry]) -> None:
        """Replaces every entry at and below `top` by those in `found`."""
        before = self._before.below(top)
        paths = {*before, *found}
        if is_folder(top):
            self._done.add(top)
            if not top or top in self._changes:
                paths.update(path for path in self._changes if path.startswith(top))
        for path in paths:
            self._set(path, found.get(path, ABSENT), before.get(path, ABSENT))

    def _set(self, path: bytes, entry: Entry, before: Entry) -> None:
        if entry[0] != before[0]:
            self._check_extras |= entry[0] in _BEARING_ON_EXTRAS or before[0] in _BEARING_ON_EXTRAS
        if entry != before or entry[1] == UNSETTLED:
            self._changes[path] = entry
        else:
            self._changes.pop(path, None)


def _has_same_names(root: str, folder: bytes, children: dict[bytes, Entry]) -> bool:
    """Says whether a folder holds just these entries, each surely of the same type as before."""
    try:
        with os.scandir(os.path.join(os.fsencode(root), folder)) as entries:
            now = {
                folder + it.name + b"/" * it.is_dir(follow_symlinks=False): _type_of(it)
                for it in entries
            }
    except OSError:
        return False
    # An ignore file with no stamp was a link or the like, which its kind need not show.
    if any(
        children.get(folder + name, (FILE, t.MISSING))[1] == UNWATCHED for name in t.IGNORE_FILES
    ):
        return False
    odd = t.SYMLINK, t.SPECIAL
    return now == {path: kind if kind in odd else FILE for path, (kind, _, _) in children.items()}


def _type_of(entry: os.DirEntry[bytes]) -> int:
    if entry.is_symlink():
        return t.SYMLINK
    return FILE if entry.is_file() or entry.is_dir() else t.SPECIAL


def _rules_differ(folder: bytes, found: dict[bytes, Entry], before: dict[bytes, Entry]) -> bool:
    """Says whether a folder's ignore files have changed, or a name that makes it skipped."""
    if any(found.get(folder + name) != before.get(folder + name) for name in t.IGNORE_FILES):
        return True
    names = (path[len(folder) :] for path in found.keys() ^ before.keys())
    return any(table_kind(marker_table(True), name) for name in names)
