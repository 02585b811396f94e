"""Says which checkout and project a recorded folder belongs to, though it may be moved or gone."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from qc.base.project import checkout_root, project_root

Moves = Sequence[tuple[str, str]]

_WORKTREE_HOMES = ("/.claude/worktrees/", "/.worktrees/")


class Place(NamedTuple):
    """Holds the columns of `places`."""

    folder: str
    start: str
    location: str
    root: str
    checkout: str
    repository: str
    project: str


def _is_within(path: str, top: str) -> bool:
    return f"{path}/".startswith(f"{top.rstrip('/')}/")


def _below(pattern: str, folder: str) -> str | None:
    """Returns what is left of `folder` after its first ancestor that matches.

    `*` spans folders too.
    """
    first, *pieces = pattern.rstrip("/").split("*")
    if not pieces:
        return folder[len(first) :] if _is_within(folder, first) else None
    if not folder.startswith(first):
        return None
    position = len(first)
    for piece in pieces[:-1]:
        if (position := folder.find(piece, position)) < 0:
            return None
        position += len(piece)
    if not pieces[-1]:
        return ""
    position = f"{folder}/".find(f"{pieces[-1]}/", position)
    return folder[position + len(pieces[-1]) :] if position >= 0 else None


def moved(folder: str, moves: Moves) -> str:
    for old, new in moves:
        # A move of a folder to itself is how an earlier one is taken back.
        if old != new and (rest := _below(old, folder)) is not None:
            folder = new.rstrip("/") + rest or "/"
    return folder


def _worktree(folder: str, start: str) -> tuple[str, str] | None:
    """Returns the repository and the worktree, if the path alone shows that it is in one."""
    for marker in _WORKTREE_HOMES:
        repository, found, inside = folder.partition(marker)
        if found and repository:
            # A worktree is often named after its branch, slashes included.
            if start.startswith(repository + marker) and _is_within(folder, start):
                return repository, start
            return repository, repository + marker + inside.partition("/")[0]
    return None


def _likely_checkout(folder: str, start: str) -> str:
    if worktree := _worktree(folder, start):
        return worktree[1]
    return start if start.strip("/") and _is_within(folder, start) else folder


def _after_moves(folder: str, start: str, moves: Moves) -> tuple[str, str]:
    """Says where the folder and its likely checkout are now."""
    top = _likely_checkout(folder, start)
    if (new_top := moved(top, moves)) != top:
        return new_top + folder[len(top) :], new_top
    location = moved(folder, moves)
    return location, top if location == folder else location


def _identify(location: str, top: str) -> tuple[str, str]:
    """Finds the checkout and the repository, from the disk where it can still tell."""
    checkout = checkout_root(location)
    worktree = _worktree(location, top)
    if worktree and (checkout is None or _is_within(os.path.realpath(worktree[0]), checkout)):
        return os.path.realpath(worktree[1]), project_root(worktree[0])
    checkout = checkout or os.path.realpath(top)
    return checkout, project_root(checkout)


def locate(folder: str, start: str, moves: Moves, known: Place | None = None) -> Place:
    """Finds a folder's place.

    A place that is `known` keeps its identity unless a move concerns it.
    """
    location, top = _after_moves(folder, start, moves)
    if known and known.location == location:
        root, checkout, repository = known.root, known.checkout, known.repository
    elif os.path.isabs(location):
        checkout, repository = _identify(location, top)
        below = os.path.realpath(location)[len(checkout) :]
        root = folder.removesuffix(below)
    else:
        root = checkout = top
        repository = (_worktree(location, top) or (top,))[0]
    # A worktree outside its repository follows when the repository moves.
    new_home = moved(repository, moves) if location == folder else repository
    project = repository if new_home == repository else project_root(new_home)
    return Place(folder, start, location, root, checkout, repository, project)


@lru_cache(maxsize=4096)
def relative(path: str, root: str) -> str:
    """Returns `path` from the top of its checkout, a worktree in it included; as it is when
    outside.
    """
    if path == root:
        return ""
    if not root or not path.startswith(root) or path[len(root)] != "/":
        return path
    inside = path[len(root) :]
    if inside.startswith(_WORKTREE_HOMES):
        return inside.partition("worktrees/")[2].partition("/")[2]
    return inside[1:]
