"""What is remembered of a project's files: episodes, each some words and the files they led to.

An episode is a prompt, a session or a commit, and those of one kind make a *view*. A memory is a
`qc.mapped` file of named tables. Section 0 has a line for each: its array type, then its name.
Terms and paths are known by their CRC-32, and folders count as paths that end in "/".

    source                      what it was made from, to tell when it is stale
    keys, path_offsets, paths   the paths' sorted keys, and the paths in that order
    term_keys                   the terms' sorted keys
    prior.NAME                  per path: a signal from 0 to 1 that needs no prompt
    count.NAME                  per term: a number of episodes
    VIEW.terms                  per term: a list of episodes; VIEW.terms.offsets delimits them
    VIEW.files, VIEW.uses       likewise each episode's files, and each file's episodes
    VIEW.brevity, .focus, .recency      per episode: weights for few words, few files, little age
"""

from __future__ import annotations

from array import array
from math import log
from zlib import crc32

from qc import mapped
from qc.errors import DamagedCacheError
from qc.home import home_path
from qc.kernels import sparse
from qc.project import folder_key

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    Vector = Sequence[float]

_KIND = "memory"
# Raise it also when the tokeniser changes.
_VERSION = 1
# What is known of a term or a file from one episode is mostly chance.
_TERM_SMOOTHING, _FILE_SMOOTHING = 2, 1


def memory_path(project: str) -> str:
    return home_path("memories", folder_key(project))


def keys_of(texts: Iterable[bytes], prefix: bytes = b"") -> array[int]:
    start = crc32(prefix)
    return array("I", [crc32(text, start) for text in texts])


def folder_of(path: bytes) -> bytes:
    return path[: path.rfind(b"/") + 1]


class Memory:
    """Immutable. A table that is missing or ill-sized raises `DamagedCacheError` when used."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._tables = tables

    @classmethod
    def read(cls, path: str) -> Memory:
        sections = mapped.read(path, _KIND, _VERSION)
        try:
            lines = str(sections[0], "ascii").split()
            pairs: Any = zip(lines, sections[1:], strict=True)
            return cls({line[1:]: section.cast(line[0]) for line, section in pairs})
        except (ValueError, TypeError, IndexError):
            raise DamagedCacheError("the file memory is damaged") from None

    def write(self, path: str) -> None:
        lines = [f"{memoryview(table).format}{name}" for name, table in self._tables.items()]
        sections = ["\n".join(lines).encode(), *self._tables.values()]
        mapped.write(path, _KIND, _VERSION, sections)

    def __getitem__(self, name: str) -> Any:
        try:
            return self._tables[name]
        except KeyError:
            raise DamagedCacheError(f"the file memory lacks its {name}") from None

    @property
    def source(self) -> bytes:
        return bytes(self["source"])

    def path(self, file: int) -> bytes:
        start, end = self["path_offsets"][file : file + 2]
        return bytes(self["paths"][start:end])

    def files(self, keys: Sequence[int]) -> Sequence[int]:
        return sparse.routines().locate(self["keys"], keys)  # type: ignore[no-any-return]

    def terms(self, keys: Sequence[int]) -> Sequence[int]:
        return sparse.routines().locate(self["term_keys"], keys)  # type: ignore[no-any-return]

    def size(self, view: str) -> int:
        return len(self[f"{view}.focus"])

    def lengths(self, lists: str, rows: Sequence[int]) -> list[int]:
        offsets = self[f"{lists}.offsets"]
        count = len(offsets) - 1
        return [offsets[row + 1] - offsets[row] if row < count else 0 for row in rows]

    def _spread(self, lists: str, rows: Sequence[int] | None, weights: Vector, width: int) -> Any:
        offsets, members = self[f"{lists}.offsets"], self[lists]
        return sparse.routines().spread(offsets, members, rows, weights, width)

    def _files_of(self, view: str, *weights: Vector) -> Any:
        episodes = sparse.routines().product(self[f"{view}.focus"], *weights)
        return self._spread(f"{view}.files", None, episodes, len(self["keys"]))

    def recall(
        self, view: str, terms: Sequence[int], weights: Vector
    ) -> tuple[Vector, Vector, Vector]:
        """Per file: its use by similar episodes, by those that are also recent, and term × file.

        Similarity is cubed, so that the nearest few decide. The term × file matrix is kept as its
        two factors, term × episode and episode × file, which are far smaller.
        """
        lists, size = f"{view}.terms", self.size(view)
        counts = self.lengths(lists, terms)
        rare = [w * log(1 + size / n) if n > 0 else 0 for w, n in zip(weights, counts, strict=True)]
        shares = [w and w / (n + _TERM_SMOOTHING) for w, n in zip(rare, counts, strict=True)]
        overlap = self._spread(lists, terms, array("d", rare), size)
        similarity = sparse.routines().product(overlap, self[f"{view}.brevity"])
        nearness = sparse.routines().product(similarity, similarity, similarity)
        return (
            self._files_of(view, nearness),
            self._files_of(view, nearness, self[f"{view}.recency"]),
            self._files_of(view, self._spread(lists, terms, array("d", shares), size)),
        )

    def used_with(self, view: str, files: Sequence[int], weights: Vector) -> Vector:
        """Per file: how much of the use of `files` it shared."""
        lists = f"{view}.uses"
        counts = self.lengths(lists, files)
        shares = [w / (max(n, 0) + _FILE_SMOOTHING) for w, n in zip(weights, counts, strict=True)]
        episodes = self._spread(lists, files, array("d", shares), self.size(view))
        return self._files_of(view, episodes)  # type: ignore[no-any-return]
