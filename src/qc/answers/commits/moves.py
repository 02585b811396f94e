"""Follows a file or a folder back through its renames, to the commit that added it.

`git log --follow` would take a copy for a rename, knows no folders, and stops at a merge that
brought the file in under a new name.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from posixpath import basename, splitext
from typing import NamedTuple

from qc.answers.commits.checkout import Checkout, lacks_object, output_of
from qc.answers.commits.log import FILES, Change, Entry, literal, log_command, parse_log
from qc.answers.commits.rounds import Search

MAX_MOVES = 20
# More paths than this are not listed in a command. Git then compares all that the commit has.
_MAX_PATHSPECS = 400


class Arrival(NamedTuple):
    """The commit that first put something at `path`. If it was moved, `parent` has it at `source`.

    `again` is the latest commit that put it there, if that is another.
    """

    entry: Entry
    path: str
    source: str = ""
    parent: str = ""
    again: Entry | None = None


def is_under(folder: str, path: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _moved_folder(folder: str, own: Sequence[Change], others: Sequence[Change]) -> str:
    """Finds the folder that has most of this one's files, by their paths within it."""
    tails = {it.path[len(folder) :] for it in own}
    folders = Counter(
        it.path[:at]
        for it in others
        for at, sign in enumerate(it.path)
        if sign == "/" and it.path[at:] in tails
    )
    return next((name for name, count in folders.most_common(1) if 2 * count > len(tails)), "")


def other_name(
    checkout: Checkout, entry: Entry, path: str, *, is_gone: bool = False
) -> Search[tuple[str, str]]:
    """Finds the name that a commit moved a path from, and the parent that has it.

    If the path `is_gone` after the commit, finds the name that it was moved to.
    """
    if not entry.parents:
        return "", ""
    show = ("-1", "-m", *FILES, entry.hash)
    # Each parent has its own list, unless the merge left that parent's tree as it was.
    listed = yield from checkout.log(*show)
    for at, (side, parent) in enumerate(zip(listed, entry.parents, strict=False)):
        added = [it for it in side.changes if not it.old]
        deleted = [it for it in side.changes if not it.new]
        near, far = (deleted, added) if is_gone else (added, deleted)
        own = [it for it in near if is_under(path, it.path)]
        if not own or not far:
            continue
        if own[0].path != path:
            name = _moved_folder(path, own, far)
        else:
            name = yield from _moved_file(show, at, own[0], far)
        if name:
            return name, parent
    return "", ""


def _moved_file(show: Sequence[str], side: int, own: Change, far: Sequence[Change]) -> Search[str]:
    namesakes = [it for it in far if basename(it.path) == basename(own.path)]
    same = [it for it in (*namesakes, *far) if (it.old or it.new) == (own.old or own.new)]
    # Every empty file has the same blob, which says nothing of where one came from.
    if same and not (own.old or own.new).startswith(("e69de29bb2", "473a0f4c3b")):
        return max(same, key=lambda it: _shared_names(it.path, own.path)).path
    if len(far) > _MAX_PATHSPECS:
        far = [it for it in far if splitext(it.path)[1] == splitext(own.path)[1]]
    paths = [literal(it.path) for it in (own, *far)] if len(far) <= _MAX_PATHSPECS else []
    (result,) = yield [
        log_command("--find-renames", "-l5000", "--full-history", *show, paths=paths)
    ]
    if not (lacks_object(result) and len(namesakes) == 1):
        for entry in parse_log(output_of(result))[side:]:
            for change in entry.changes:
                if change.source and own.path in (change.path, change.source):
                    return change.source if change.path == own.path else change.path
    # A file that keeps its name may be rewritten past git's recognition as it moves.
    return namesakes[0].path if len(namesakes) == 1 and _is_telling(own.path) else ""


def _shared_names(one: str, other: str) -> int:
    return len(set(one.split("/")) & set(other.split("/")))


def _is_telling(path: str) -> bool:
    """Says whether a file's name is its own, and not one that any folder may have."""
    stem = basename(path).partition(".")[0].lower()
    return stem not in ("", "__init__", "index", "main", "mod", "lib", "page", "route", "readme")


def arrival(checkout: Checkout, path: str, revision: str) -> Search[Arrival | None]:
    # With -c a merge is listed if it has a file that none of its parents has.
    options = ("--date-order", "-c", *FILES, "--diff-filter=A", revision)
    entries = yield from checkout.log(*options, paths=[literal(path)])
    if not (adding := [it for it in entries if any(not change.old for change in it.changes)]):
        return None
    first, latest = adding[-1], adding[0]
    is_again = latest is not first and latest.changes[0].path == path
    source, parent = yield from other_name(checkout, first, path)
    return Arrival(first, path, source, parent, latest if is_again else None)


def lineage(checkout: Checkout, path: str, revision: str = "HEAD") -> Search[list[Arrival]]:
    """Lists a path's arrivals, latest first. If the last has a source, the trail was lost."""
    arrivals: list[Arrival] = []
    while len(arrivals) < MAX_MOVES and (step := (yield from arrival(checkout, path, revision))):
        arrivals.append(step)
        if not step.source:
            break
        path, revision = step.source, step.parent
    return arrivals
