"""Reads what the files in `.git` tell at once, so that no command has to wait for another."""

from __future__ import annotations

import os

from qc.base.files import read_regular
from qc.base.project import git_folders

_MAX_PACKED_BYTES = 32 << 20
_MAX_REF_BYTES = 4096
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


def base_branch(checkout: str) -> str | None:
    """Finds the full name of the branch that work is merged into: origin's default, if known."""
    shared, default = git_folders(checkout)[1], f"{_REMOTES}origin/HEAD"
    if os.path.isdir(f"{shared}/reftable"):  # Only git can read its refs.
        return default
    pointer = os.fsdecode(read_regular(f"{shared}/{default}", _MAX_REF_BYTES)).strip()
    named = [pointer.removeprefix("ref: ")] if pointer.startswith(f"ref: {_REMOTES}") else []
    packed = read_regular(f"{shared}/packed-refs", _MAX_PACKED_BYTES)
    for ref in (*named, *_USUAL_BASES):
        if ref.isprintable() and (
            os.path.isfile(f"{shared}/{ref}") or os.fsencode(f" {ref}\n") in packed
        ):
            return ref
    return None


def short_name(ref: str) -> str:
    return ref.removeprefix(_REMOTES).removeprefix(_HEADS)


def operation_in_progress(checkout: str) -> str | None:
    own = git_folders(checkout)[0]
    return next((it for file, it in _OPERATIONS.items() if os.path.exists(f"{own}/{file}")), None)


def has_split_index(checkout: str) -> bool:
    """Says whether the index may be split. Git touches the shared part whenever it reads one."""
    try:
        return any(name.startswith("sharedindex.") for name in os.listdir(git_folders(checkout)[0]))
    except OSError:
        return False
