"""Reads what the files in `.git` tell at once, so that no command has to wait for another."""

from __future__ import annotations

import os
from collections.abc import Iterable

from qc.base.files import open_regular, read_regular
from qc.base.project import git_folders

_MAX_PACKED_BYTES = 32 << 20
_MAX_REF_BYTES = 4096
_INDEX_TAIL_BYTES = 256
_SPARSE_EXTENSION = b"sdir\0\0\0\0"
_REMOTES, _HEADS = "refs/remotes/", "refs/heads/"
_USUAL_BASES = [
    place + name
    for place in (f"{_REMOTES}origin/", _HEADS)
    for name in ("main", "master", "trunk", "develop")
]
_OPERATIONS = {
    "rebase-apply/applying": "git am",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
    "BISECT_LOG": "bisect",
}


def _has_reftable(shared: str) -> bool:
    """Says whether the refs are in a format that only git reads."""
    return os.path.isdir(f"{shared}/reftable")


def _target(path: str) -> str:
    """Gives the ref that a symbolic ref points at, or "" if the file is no such thing."""
    text = os.fsdecode(read_regular(path, _MAX_REF_BYTES)).strip()
    return text.removeprefix("ref: ") if text.startswith("ref: ") and "\0" not in text else ""


def _first_existing(shared: str, refs: Iterable[str]) -> str | None:
    packed = None
    for ref in refs:
        if os.path.isfile(f"{shared}/{ref}"):
            return ref
        packed = packed or read_regular(f"{shared}/packed-refs", _MAX_PACKED_BYTES)
        if os.fsencode(f" {ref}\n") in packed:
            return ref
    return None


def base_branch(checkout: str) -> str | None:
    """Finds the full name of the branch that work is merged into: origin's default, if known."""
    shared, default = git_folders(checkout)[1], f"{_REMOTES}origin/HEAD"
    if _has_reftable(shared):
        return default
    target = _target(f"{shared}/{default}")
    named = [target] if target.startswith(_REMOTES) else []
    return _first_existing(shared, (*named, *_USUAL_BASES))


def is_unborn(checkout: str) -> bool:
    """Says whether the current branch is known to have no commit yet."""
    own, shared = git_folders(checkout)
    branch = _target(f"{own}/HEAD")
    return bool(branch) and not _has_reftable(shared) and not _first_existing(shared, [branch])


def short_name(ref: str) -> str:
    return ref.removeprefix(_REMOTES).removeprefix(_HEADS)


def operation_in_progress(checkout: str) -> str | None:
    own = git_folders(checkout)[0]
    return next((it for file, it in _OPERATIONS.items() if os.path.exists(f"{own}/{file}")), None)


def is_index_safe_to_read(checkout: str) -> bool:
    """Says whether git can read the index without writing.

    It touches the shared part of a split index, and the trees behind a sparse one.
    """
    own = git_folders(checkout)[0]
    try:
        if any(name.startswith("sharedindex.") for name in os.listdir(own)):
            return False
        with open_regular(f"{own}/index") as index:
            index.seek(max(os.fstat(index.fileno()).st_size - _INDEX_TAIL_BYTES, 0))
            return _SPARSE_EXTENSION not in index.read()
    except OSError as error:
        return isinstance(error, FileNotFoundError)
