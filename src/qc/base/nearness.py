"""Relates a tree's paths to the folder where the asker is. Both are from the root, which is ""."""

from __future__ import annotations

# A folder further away counts as much against a file as one more level of depth does from the root.
_PER_STEP = 0.93
_OUTSIDE = 0.8


def is_within(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")


def path_from(folder: str, path: str) -> str:
    """Spells a path as someone in `folder` would, such as `../web/pay.py`."""
    ups = 0
    while not is_within(folder, path):
        folder, ups = folder.rpartition("/")[0], ups + 1
    return "../" * ups + (path[len(folder) + 1 :] if folder else path) or "./"


def nearness(path: str, folder: str) -> float:
    """Gives a factor for a file's weight, small enough to settle little more than ties.

    Rankers favour files near the root. This makes them favour those near `folder` instead.
    """
    if not folder:
        return 1.0
    extra_steps = path_from(folder, path).count("/") - path.count("/")
    return _PER_STEP**extra_steps * (1.0 if is_within(folder, path) else _OUTSIDE)
