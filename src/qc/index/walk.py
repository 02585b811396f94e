"""Decides which files of a tree are indexed, and records why each of the others is not."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator

from qc._ext import backends
from qc.base.errors import InputError, TreeTooLargeError
from qc.base.formats import tree as t
from qc.base.project import checkout_root, is_home, real_folder
from qc.index import tree
from qc.index.manifest import Manifest
from qc.index.paths import is_folder, parent
from qc.index.scopes import Scope, Scopes, is_vendor_folder
from qc.index.selection import Selection, load_selection
from qc.index.snapshot import Snapshot

# Names listed, and bytes of the files kept. A folder outside git is more often a mistake.
CHECKOUT_LIMITS = (1_000_000, 2 << 30)
FOLDER_LIMITS = (250_000, 1 << 30)

_SYSTEM_FOLDERS = ("/", "/home", "/Users")
_PRIVATE_FOLDERS = (".git", ".ssh", ".gnupg", ".aws", ".kube")
_SKIPPED_BY_RULE = (
    *(t.IGNORED, t.EXCLUDED, t.NESTED_REPOSITORY, t.VENDORED),
    *map(t.KINDS.index, ("generated", "binary")),
)


def check_root(root: str) -> None:
    """Refuses, without listing it, a real path that cannot be a project."""
    real_folder(root)
    if not os.access(root, os.R_OK | os.X_OK):
        raise InputError(f"{root} cannot be read; check its permissions")
    at_home = is_home(root) and checkout_root(root) != root
    if at_home:
        what = "your home folder"
    elif root in _SYSTEM_FOLDERS:
        what = "a system folder"
    elif os.path.basename(root) in _PRIVATE_FOLDERS:
        what = "a folder that may hold credentials"
    else:
        return
    raise InputError(f"{root} is {what}; name a project's folder instead")


class Walker:
    """Lists a tree under its rules as they stand now. Make a new one for each look at the disk."""

    def __init__(self, root: str, selection: Selection | None = None) -> None:
        self.root = root = os.path.realpath(root)
        check_root(root)
        limits = CHECKOUT_LIMITS if checkout_root(root) else FOLDER_LIMITS
        self._max_entries, self._max_bytes = limits
        self._selection = load_selection() if selection is None else selection
        self.scopes = Scopes(root, self._selection)

    def list_folder(self, folder: bytes, *, descend: bool) -> Snapshot:
        """Lists a folder and what it holds. Unless it descends, subfolders come with no stamp."""
        return self._list(folder, descend, self._max_entries)

    def _list(self, folder: bytes, descend: bool, most: int) -> Snapshot:
        if not isinstance(scope := self.scopes.enter(folder), Scope):
            return Snapshot.of({folder: scope})
        listing = self._walk(folder, scope, descend, most)
        most, parts = most - len(listing), {}
        for number in self._stops(listing):
            path = listing.path(number)
            if descend or not isinstance(self.scopes.enter(path), Scope):
                parts[number] = self._list(path, descend, max(most, 0))
                most -= len(parts[number])
            else:
                parts[number] = Snapshot.of({path: (t.FOLDER, t.UNWATCHED, 0)})
        return listing.replacing(parts) if parts else listing

    def _walk(self, folder: bytes, scope: Scope, descend: bool, most: int) -> Snapshot:
        root_fd = os.open(self.root, os.O_RDONLY | os.O_DIRECTORY)
        try:
            unsettled = tree.unsettled_times()
            return Snapshot(
                backends.tree.walk(root_fd, folder, scope.rules, descend, unsettled, most)
            )
        except OSError as error:
            if error.errno != errno.E2BIG:
                raise
            why = f"holds more than {self._max_entries:,} files and folders"
            raise TreeTooLargeError(self.root, why) from None
        finally:
            os.close(root_fd)

    def _stops(self, listing: Snapshot) -> Iterator[int]:
        """Finds the skipped folders that may be entered after all, under other rules."""
        for kind in _SKIPPED_BY_RULE:
            for number in listing.positions_of_kind(kind):
                if is_folder(path := listing.path(number)) and (
                    listing.stamps[number] != t.UNWATCHED  # for a marker that it holds
                    or is_vendor_folder(path)
                    or self._selection.leads_to_included(path)
                ):
                    yield number

    def extras(self, manifest: Manifest) -> dict[bytes, t.Entry]:
        """Finds what else bears on a listing: git's files, and the ignored files that it tracks."""
        watched = self.scopes.watched(map(parent, sorted(manifest.of_kind(t.VERSION_CONTROL))))
        return watched | self.scopes.tracked_among(manifest.of_kind(t.IGNORED))

    def manifest(self) -> Manifest:
        """Lists the whole tree."""
        listing = self.list_folder(b"", descend=True)
        if sum(size for size in listing.sizes if size <= t.MAX_FILE_BYTES) > self._max_bytes:
            raise TreeTooLargeError(self.root, f"holds more than {self._max_bytes >> 20:,} MiB")
        manifest = Manifest((listing,), Snapshot.of({}))
        return manifest._replace(extras=Snapshot.of(self.extras(manifest)))
