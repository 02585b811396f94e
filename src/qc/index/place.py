"""Chooses the tree to search for someone who works in a folder and has named no other."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import NamedTuple, TypeVar

from qc.base.errors import TreeTooLargeError
from qc.base.formats.tree import IGNORED
from qc.base.project import checkout_around, real_folder
from qc.index.folders import mark_too_large, was_too_large

T = TypeVar("T")


class Place(NamedTuple):
    """A tree's real path, and a folder in it: relative, and "" for the root itself."""

    root: str
    folder: str = ""

    @classmethod
    def around(cls, folder: str | os.PathLike[str]) -> Place:
        """Climbs to the top of the folder's repository.

        A folder that the repository's index leaves out, as when git ignores it, is a tree of its
        own. Otherwise none of the files at hand could be found. So is any folder of a repository
        that has proved too large.
        """
        here = real_folder(folder)
        top = checkout_around(here) or here
        if top == here or not os.access(top, os.R_OK | os.X_OK) or was_too_large(top):
            return cls(here)
        return cls(here) if _why_left_out(top, here) else cls(top, os.path.relpath(here, top))

    def or_narrowed(self, work: Callable[[Place], T]) -> T:
        """Does `work` in this place, or in the folder alone if the whole tree proves too large."""
        try:
            return work(self)
        except TreeTooLargeError:
            mark_too_large(self.root)
            if not self.folder:
                raise
        return work(Place(self.here))

    @property
    def here(self) -> str:
        return os.path.join(self.root, self.folder) if self.folder else self.root


def folder_in(root: str, folder: str) -> str:
    """Gives a real path relative to the root, or "" unless it lies below the root."""
    return folder[len(root) + 1 :] if folder.startswith(f"{root}/") else ""


def _why_left_out(checkout: str, folder: str) -> int:
    """Gives the kind of the outermost skipped folder on the way to `folder`, or else 0."""
    from qc.index.paths import ancestors
    from qc.index.scopes import Scope, Scopes
    from qc.index.selection import load_selection

    scopes, path = Scopes(checkout, load_selection()), os.fsencode(folder_in(checkout, folder))
    steps = map(scopes.enter, (*ancestors(path), path + b"/"))
    return next((step[0] for step in steps if not isinstance(step, Scope)), 0)


def is_ignored(checkout: str, folder: str) -> bool:
    return _why_left_out(checkout, folder) == IGNORED
