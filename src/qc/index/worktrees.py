"""Starts a worktree's index from that of another worktree of the same repository.

The other's segments are copied, and reused for each file whose digest is the same here. So the
files are read, but not indexed again.
"""

from __future__ import annotations

import os

from qc.base.formats.tree import FILE, UNSETTLED
from qc.base.project import checkout_root, git_folders
from qc.index.folders import list_indexes
from qc.index.generation import BASE, read_layer
from qc.index.layer import Layer, new_identity, pack_dead, pack_skipped
from qc.index.manifest import Manifest
from qc.index.refresh import SLACK, Extent, is_too_much
from qc.index.segment import digest_files
from qc.index.selection import Selection
from qc.index.snapshot import Snapshot


def _place(root: str) -> tuple[str, str] | None:
    """Gives the git folder that a tree's worktrees share, and the tree's place in its checkout."""
    checkout = checkout_root(root)
    return (git_folders(checkout)[1], os.path.relpath(root, checkout)) if checkout else None


def _sibling_base(root: str, selection: Selection) -> Layer | None:
    place = _place(root)
    if place is None or not os.path.isdir(os.path.join(place[0], "worktrees")):
        return None
    for index in list_indexes():
        if index.root not in ("", root) and _place(index.root) == place:
            layer = read_layer(os.path.join(index.folder, BASE))
            if layer and layer.belongs_to(index.root, selection):
                return layer
    return None


def _marked_as_changed(snapshot: Snapshot, paths: dict[bytes, int]) -> Snapshot:
    """Marks files as changed, so that the next check puts them in a delta."""
    found = {
        path: size for path, size in paths.items() if (it := snapshot.get(path)) and it[0] == FILE
    }
    marked = {snapshot.position(p): Snapshot.of({p: (FILE, UNSETTLED, found[p])}) for p in found}
    return snapshot.replacing(marked) if marked else snapshot


def borrow_base(root: str, selection: Selection, manifest: Manifest) -> Layer | None:
    """Builds a base from another worktree's, or gives None if too many files differ."""
    if not (other := _sibling_base(root, selection)):
        return None
    sizes = manifest.files()
    missing, skipped = digest_files(root, list(sizes), selection.included_among(sizes))
    dead = []
    files = ((segment, file) for segment in other.segments for file in range(segment.file_count))
    for number, (segment, file) in enumerate(files):
        if missing.get(path := segment.path(file)) == segment.digest(file):
            del missing[path]
        else:
            dead.append(number)
    to_read = {path: sizes[path] for path in missing}
    extent = Extent(len(dead) + len(to_read), len(to_read), sum(to_read.values()))
    if is_too_much(other, [extent], SLACK // 2):
        return None
    listing, extras = (
        _marked_as_changed(part, to_read) for part in (manifest.layers[0], manifest.extras)
    )
    identity = new_identity(root, selection)
    return Layer(
        identity, b"", pack_skipped(skipped), pack_dead(dead), listing, extras, other.segments
    )
