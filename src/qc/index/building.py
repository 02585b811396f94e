"""Builds and stores a tree's full index, under a lock that is shared with other processes."""

from __future__ import annotations

import logging

from qc.base.errors import DamagedCacheError, QcError
from qc.base.home import file_identity
from qc.index import folders, refresh
from qc.index.freshness import list_tree
from qc.index.generation import BASE, FileIdentity, Generation, write_layer
from qc.index.selection import Selection
from qc.index.worktrees import borrow_base

_log = logging.getLogger(__name__)


def build_generation(
    root: str, selection: Selection, folder: str, *, may_borrow: bool
) -> tuple[Generation, OSError | None]:
    """Builds a whole index, and says why it could not be stored. The caller holds the lock."""
    with folders.FolderWriter(folder) as writer:
        writer.prepare(root)
        manifest = list_tree(root, selection)
        known = None
        if may_borrow and (borrowed := borrow_base(root, selection, manifest)):
            known = _completed(Generation(root, selection, (borrowed,)))
        if known:
            _log.debug("took the index of %s from another worktree", root)
        else:
            known = Generation(root, selection, (refresh.build_base(root, selection, manifest),))
            _log.debug("built the index of %s: %d files", root, known.layers[0].file_count)
        all(write_layer(writer, depth, layer) for depth, layer in enumerate(known.layers))
        writer.note_outcome()
        return known, writer.error


def _completed(known: Generation) -> Generation | None:
    """Indexes the files that are missing from a base copied from another worktree."""
    try:
        known.index()
        if not (changed := known.manifest.sweep(known.root)()):
            return known
        made = refresh.build_delta(known, changed, slack=refresh.SLACK, settle=True)
    except DamagedCacheError:
        return None
    return made[0] if made else None


def compact(root: str, selection: Selection, folder: str, base: FileIdentity) -> None:
    """Merges a stored base and its deltas into a new base, for later readers.

    It runs in a background thread. It does nothing if that base has since been replaced or deleted,
    or if the new one cannot be stored.
    """
    if file_identity(f"{folder}/{BASE}") != base or folders.storage_problem(root):
        return
    try:
        with folders.BuildLock(folder, 0) as lock:
            if lock.held and file_identity(f"{folder}/{BASE}") == base:
                build_generation(root, selection, folder, may_borrow=False)
    except (OSError, QcError) as error:
        _log.debug("the index of %s could not be compacted: %s", root, error)
