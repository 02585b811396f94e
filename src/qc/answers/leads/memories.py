"""Loads a tree's two file memories: one from the agent's past sessions, one from git's commits."""

from __future__ import annotations

import contextlib
import os
from typing import NamedTuple

from qc.base.files import read_regular
from qc.base.home import file_identity, home_path
from qc.base.project import checkout_root, folder_key, git_folders, project_root
from qc.history.memory.episodes import Memory, memory_path
from qc.kernels.models import cache

_REFERENCE_BYTES = 1024


class Memories(NamedTuple):
    """Holds the two memories, either of which may be absent.

    Put `prefix` before a path in the tree to get its path in the memories.
    """

    history: Memory | None = None
    commits: Memory | None = None
    prefix: bytes = b""

    @classmethod
    def load(cls, root: str) -> Memories:
        """Loads the memories of a folder, given its real path. Git runs only if HEAD has moved."""
        checkout = checkout_root(root)
        history = cache.load(memory_path(project_root(root)), Memory.read)
        if checkout is None:
            return cls(history)
        below = root[len(checkout) :].strip("/")
        return cls(history, _commits(checkout, root), os.fsencode(below and f"{below}/"))

    def discard(self) -> None:
        """Deletes damaged memories. `load` rebuilds that of commits, and `mine` the other."""
        for memory in filter(None, (self.history, self.commits)):
            with contextlib.suppress(OSError):
                os.unlink(memory.stored_at)


def _first_bytes(path: str) -> bytes:
    return read_regular(path, _REFERENCE_BYTES, follow=False)


def _head_mark(checkout: str) -> bytes:
    """Returns bytes that change whenever HEAD does."""
    own, shared = git_folders(checkout)
    head = _first_bytes(os.path.join(own, "HEAD")).strip()
    if head and not head.startswith(b"ref:"):
        return head
    branch = os.fsdecode(head.removeprefix(b"ref:").strip())
    if ".." not in branch and (commit := _first_bytes(f"{shared}/{branch}")):
        return commit
    stores = (
        f"{shared}/packed-refs",
        f"{shared}/reftable/tables.list",
        f"{own}/reftable/tables.list",
    )
    return head + ascii([*map(file_identity, stores)]).encode()


def _commits(checkout: str, root: str) -> Memory:
    # Beside the tree's index, so that they are evicted and forgotten together.
    path, mark = home_path("indexes", folder_key(root), "commits"), _head_mark(checkout)
    if (memory := cache.load(path, Memory.read)) and memory.source == mark:
        return memory
    from qc.answers.leads.commits import learn_commits

    memory = learn_commits(checkout, source=mark)
    try:
        os.stat(os.path.dirname(path))  # An index that was forgotten must not get its folder back.
        memory.write(path)
    except OSError:
        cache.keep(path, Memory.read, memory, file_identity(path))
    return memory
