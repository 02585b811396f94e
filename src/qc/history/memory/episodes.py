"""Remembers a project's files by episodes, each some words and the files that they led to.

An episode is a prompt or a commit. A memory is a mapped file of named tables, whose names
section 0 lists. Terms and paths are known by their CRC-32, and folders are paths that end in "/".

    source                  bytes: what it was made from, to tell when it is stale
    keys, offsets, paths    u32, u32, bytes: the paths' sorted keys, and the paths in that order
    term_keys               u32: the terms' sorted keys
    NAME.prior              f64 per path: a signal from 0 to 1 that needs no prompt
    terms, terms.offsets    u32: each term's episodes, and where each of those lists starts
    files, uses             likewise each episode's files, and each file's episodes
    size                    f64 per episode: its number of terms
    brevity, focus, recency f64 per episode: weights for few terms, for few files and for little age
    sessions.NAME           `terms` and all below it again, with each whole session as one episode
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from math import log
from typing import Any
from zlib import crc32

from qc._ext import backends
from qc.base.errors import DamagedCacheError
from qc.base.formats import mapped
from qc.base.home import home_path
from qc.base.project import folder_key
from qc.index.tokeniser import tokenise
from qc.kernels.floats import packed

Vector = Sequence[float]

KIND = "memory"
# Raise it also when the tokeniser changes.
VERSION = 4
SESSIONS = "sessions."
_TYPES = {"source": "B", "paths": "B"} | dict.fromkeys(
    ("prior", "size", "brevity", "focus", "recency"), "d"
)
MAX_TEXT_BYTES = 2000
NEIGHBOURS = 20
# Added to counts, since a term or a file that was seen once says little.
_TERM_SMOOTHING, _FILE_SMOOTHING = 2, 1


def memory_path(project: str) -> str:
    return home_path("memories", folder_key(project))


def path_bytes(path: str) -> bytes:
    """Encodes a path. One from a log may hold surrogates that no file's name does."""
    try:
        return os.fsencode(path)
    except UnicodeEncodeError:
        return path.encode(errors="replace")


def keys_of(texts: Iterable[bytes], prefix: bytes = b"") -> Sequence[int]:
    start = crc32(prefix)
    keys: Sequence[int] = packed("I", [crc32(text, start) for text in texts])
    return keys


def term_keys(text: bytes) -> set[int]:
    return {crc32(term) for _, _, terms in tokenise(text[:MAX_TEXT_BYTES]) for term in terms}


def folder_of(path: bytes) -> bytes:
    return path[: path.rfind(b"/") + 1]


class Memory:
    """Scores files by past episodes.

    It is immutable. A table that is missing or ill-sized raises `DamagedCacheError` when used.
    """

    def __init__(self, tables: Mapping[str, Any], stored_at: str = "") -> None:
        self._tables, self.stored_at = tables, stored_at

    @classmethod
    def read(cls, path: str) -> Memory:
        sections = mapped.read(path, KIND, VERSION)
        try:
            tables: Any = zip(str(sections[0], "ascii").split(), sections[1:], strict=True)
            typed = {n: data.cast(_TYPES.get(n.rpartition(".")[2], "I")) for n, data in tables}
        except (ValueError, TypeError, IndexError):
            raise DamagedCacheError("the file memory is damaged") from None
        return cls(typed, path)

    def write(self, path: str) -> None:
        names = "\n".join(self._tables).encode()
        mapped.write(path, KIND, VERSION, [names, *self._tables.values()])

    def _table(self, name: str, length: int | None = None) -> Any:
        table = self._tables.get(name)
        if table is None or length not in (None, len(table)):
            raise DamagedCacheError(f"the file memory's {name} is damaged")
        return table

    @property
    def source(self) -> bytes:
        return bytes(self._tables.get("source", b""))

    def paths(self, files: Iterable[int]) -> list[bytes]:
        offsets, paths = self._table("offsets", len(self._table("keys")) + 1), self._table("paths")
        return [bytes(paths[offsets[file] : offsets[file + 1]]) for file in files]

    def files(self, paths: Iterable[bytes], prefix: bytes = b"") -> Sequence[int]:
        return backends.sparse.locate(self._table("keys"), keys_of(paths, prefix))

    def prior(self, name: str) -> Vector:
        prior: Vector = self._table(f"{name}.prior", len(self._table("keys")))
        return prior

    @property
    def episodes(self) -> int:
        return len(self._table("size"))

    @property
    def sessions(self) -> Memory:
        """Gives the same memory with whole sessions for episodes."""
        own = {n.removeprefix(SESSIONS): t for n, t in self._tables.items() if SESSIONS in n}
        return Memory({**self._tables, **own})

    def _terms(self, keys: Iterable[int]) -> Sequence[int]:
        return backends.sparse.locate(self._table("term_keys"), packed("I", [*keys]))

    def _lengths(self, lists: str, rows: Sequence[int]) -> list[int]:
        offsets = self._table(f"{lists}.offsets")
        count = len(offsets) - 1
        return [max(offsets[row + 1] - offsets[row], 0) if row < count else 0 for row in rows]

    def _spread(self, lists: str, rows: Sequence[int] | None, weights: Vector, width: int) -> Any:
        offsets, members = self._table(f"{lists}.offsets"), self._table(lists)
        return backends.sparse.spread(offsets, members, rows, weights, width)

    def _files_of(self, *weights: Vector) -> Vector:
        """Sums for each file, over the episodes that used it, the product of their weights."""
        episodes = backends.sparse.product(self._table("focus", self.episodes), *weights)
        files: Vector = self._spread("files", None, episodes, len(self._table("keys")))
        return files

    def by_similarity(self, keys: set[int]) -> tuple[float, Vector, Vector]:
        """Scores files by the episodes whose words are most like these, by Jaccard similarity.

        Returns the best similarity, the scores, and the scores weighted by recency. Similarities
        are cubed, so that the nearest few episodes decide.
        """
        count, ones = self.episodes, packed("d", [1] * len(keys))
        overlaps = self._spread("terms", self._terms(keys), ones, count)
        similar = backends.sparse.jaccard(overlaps, self._table("size"), len(keys))
        near, nearest = memoryview(bytearray(8 * count)).cast("d"), 0.0
        for episode in reversed(backends.sparse.best(similar, NEIGHBOURS)):
            nearest = min(similar[episode], 1)
            near[episode] = nearest**3
        return nearest, self._files_of(near), self._files_of(near, self._table("recency", count))

    def by_terms(self, keys: Sequence[int], weights: Vector) -> Vector:
        """Scores files by how often past episodes with these terms used them.

        The term × file matrix is stored as its far smaller factors, term × episode and episode ×
        file.
        """
        episodes, terms = self.episodes, self._terms(keys)
        shares = [
            weight * log(1 + episodes / count) / (count + _TERM_SMOOTHING) if count else 0
            for weight, count in zip(weights, self._lengths("terms", terms), strict=True)
        ]
        return self._files_of(self._spread("terms", terms, packed("d", shares), episodes))

    def used_with(self, weights: Mapping[bytes, float], prefix: bytes = b"") -> Vector:
        """Scores files by how often they were used in the same episode as these weighted paths."""
        files = self.files(weights, prefix)
        counts = zip(weights.values(), self._lengths("uses", files), strict=True)
        shares = packed("d", [weight / (count + _FILE_SMOOTHING) for weight, count in counts])
        return self._files_of(self._spread("uses", files, shares, self.episodes))

    def _by_overlap(self, lists: str, rows: Sequence[int], weights: Vector, norm: str) -> Vector:
        """Scores files by recent episodes' squared overlaps, so that much in common counts most."""
        overlaps = self._spread(lists, rows, packed("d", weights), count := self.episodes)
        norms = self._table(norm, count), self._table("recency", count)
        return self._files_of(overlaps, overlaps, *norms)

    def sharing_terms(self, keys: Iterable[int]) -> Vector:
        """Scores files by the episodes that have many of these terms, and the rarer ones."""
        terms, episodes = self._terms(keys), self.episodes
        rarities = [log(1 + episodes / (count or 1)) for count in self._lengths("terms", terms)]
        return self._by_overlap("terms", terms, rarities, "brevity")

    def sharing_files(self, paths: Sequence[bytes], prefix: bytes = b"") -> Vector:
        """Scores files by the episodes that used many of these paths."""
        return self._by_overlap("uses", self.files(paths, prefix), [1] * len(paths), "focus")
