"""What is known of a tree besides its content: the agent's work in it, and its commits."""

from __future__ import annotations

import os

from qc.base.errors import DamagedCacheError
from qc.base.frozen import Frozen
from qc.base.home import file_identity, home_path
from qc.base.project import checkout_root, folder_key, git_folders, project_root
from qc.leads.memory import Memory, memory_path

_MAX_OPEN_MEMORIES = 32
_REFERENCE_BYTES = 1024

_opened: dict[str, tuple[object, Memory]] = {}


class Memories(Frozen):
    """`Memories()` knows nothing. The memories' paths are the tree's, with `prefix` before them."""

    history: Memory | None = None
    commits: Memory | None = None
    prefix: bytes = b""

    @classmethod
    def load(cls, root: str) -> Memories:
        """The past of a real path as of now. It runs git only when HEAD has moved."""
        checkout = checkout_root(root)
        history = _open(memory_path(project_root(root)))
        if checkout is None:
            return cls(history)
        below = root[len(checkout) :].strip("/")
        return cls(history, _commits(checkout, root), os.fsencode(below and f"{below}/"))

    def discard(self) -> None:
        """Removes damaged files. The next `load` learns the commits again, and `mine` the rest."""
        for memory in filter(None, (self.history, self.commits)):
            try:
                os.unlink(memory.stored_at)
            except OSError:
                pass


def _open(path: str) -> Memory | None:
    identity, known = file_identity(path), _opened.get(path)
    if known and known[0] == identity:
        return known[1]
    try:
        memory = Memory.read(path)
    except (OSError, DamagedCacheError):
        _opened.pop(path, None)
        return None
    _remember(path, identity, memory)
    return memory


def _remember(path: str, identity: object, memory: Memory) -> None:
    if len(_opened) >= _MAX_OPEN_MEMORIES:
        _opened.clear()
    _opened[path] = identity, memory


def _first_bytes(path: str) -> bytes:
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY | os.O_NOFOLLOW)
    except (OSError, ValueError):
        return b""
    try:
        return os.pread(descriptor, _REFERENCE_BYTES, 0)
    except OSError:
        return b""
    finally:
        os.close(descriptor)


def _head_mark(checkout: str) -> bytes:
    """Bytes that change whenever HEAD does."""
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
    if (memory := _open(path)) and memory.source == mark:
        return memory
    from qc.leads.commits import learn_commits

    memory = learn_commits(checkout, source=mark)
    try:
        memory.write(path)
    except OSError:
        _remember(path, file_identity(path), memory)
    return memory
