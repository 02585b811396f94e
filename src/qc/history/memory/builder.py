"""Writes a `Memory`. It avoids NumPy, since `qc ask` builds the memory of commits on demand."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, chain
from math import sqrt
from typing import Any
from zlib import crc32

from qc.history.memory.episodes import MAX_TEXT_BYTES, SESSIONS, Memory, folder_of, term_keys
from qc.kernels.floats import packed

Paths = Collection[bytes]
# The hashes of an episode's terms, and its files.
Episode = tuple[Collection[int], Paths]

_RECENCY_HALF_LIFE = 30
_FEW_TERMS = 30
_DAY_SECONDS = 86400


class TermKeys(dict[bytes, tuple[int, ...]]):
    """Tokenises each distinct word once."""

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        keys = self[word] = tuple(term_keys(word))
        return keys

    def of(self, text: bytes) -> set[int]:
        return set(chain.from_iterable(map(self.__getitem__, text[:MAX_TEXT_BYTES].split())))


def fading(count: int, half_life: float) -> list[float]:
    """Gives exponentially decaying weights for `count` items, oldest first. The newest has 1."""
    return [0.5 ** (age / half_life) for age in range(count - 1, -1, -1)]


def fading_by_day(times: Sequence[float]) -> list[float]:
    """Gives weights that decay with age. Age counts from the newest time, not the clock."""
    newest = max(times, default=0)
    return [0.5 ** ((newest - time) / _DAY_SECONDS) for time in times]


def use_of(uses: Sequence[Paths], weights: Iterable[float]) -> dict[bytes, float]:
    """Sums each file's weighted uses. A use counts for less if it came with many other files."""
    totals: dict[bytes, float] = {}
    for files, weight in zip(uses, weights, strict=True):
        share = weight / sqrt(len(files) or 1)
        for file in files:
            totals[file] = totals.get(file, 0) + share
    return totals


def _by_folder(use: Mapping[bytes, float]) -> dict[bytes, float]:
    totals: dict[bytes, float] = {}
    for file, amount in use.items():
        totals[folder_of(file)] = totals.get(folder_of(file), 0) + amount
    return totals


def _lists(name: str, lists: Collection[Collection[int]]) -> dict[str, Any]:
    return {
        name: packed("I", [*chain.from_iterable(lists)]),
        f"{name}.offsets": packed("I", [*accumulate(map(len, lists), initial=0)]),
    }


def _inverted(lists: Iterable[Iterable[int]], keys: Iterable[int]) -> Collection[list[int]]:
    postings: dict[int, list[int]] = {key: [] for key in keys}
    for number, members in enumerate(lists):
        for member in members:
            postings[member].append(number)
    return postings.values()


def _episode_tables(
    episodes: Sequence[Episode], known_terms: Sequence[int], ids: Mapping[bytes, int]
) -> dict[str, Any]:
    terms = [own for own, _ in episodes]
    files = [sorted(map(ids.__getitem__, paths)) for _, paths in episodes]
    return {
        **_lists("terms", _inverted(terms, known_terms)),
        **_lists("files", files),
        **_lists("uses", _inverted(files, range(len(ids)))),
        "size": packed("d", [*map(len, terms)]),
        "brevity": packed("d", [1 / (len(own) + _FEW_TERMS) for own in terms]),
        "focus": packed("d", [1 / sqrt(len(used) or 1) for used in files]),
        "recency": packed("d", fading(len(episodes), _RECENCY_HALF_LIFE)),
    }


def build_memory(
    source: bytes,
    episodes: Sequence[Episode],
    priors: Mapping[str, Mapping[bytes, float]],
    sessions: Sequence[Episode] = (),
) -> Memory:
    """Builds a memory from `episodes`, oldest first. "recent" also gives folders a prior.

    Each of `sessions` joins some of the episodes.
    """
    priors = {**priors, "folder": _by_folder(priors["recent"])}
    paths = sorted(sorted(set().union(*priors.values(), *(f for _, f in episodes))), key=crc32)
    ids = {path: number for number, path in enumerate(paths)}
    known_terms = sorted(set().union(*(terms for terms, _ in episodes)))
    by_session = _episode_tables(sessions, known_terms, ids) if sessions else {}
    tables: dict[str, Any] = {
        "source": source,
        "keys": packed("I", [*map(crc32, paths)]),
        "offsets": packed("I", [*accumulate(map(len, paths), initial=0)]),
        "paths": b"".join(paths),
        "term_keys": packed("I", known_terms),
        **_episode_tables(episodes, known_terms, ids),
        **{SESSIONS + name: table for name, table in by_session.items()},
    }
    for name, prior in priors.items():
        top = max(prior.values(), default=0) or 1
        tables[f"{name}.prior"] = packed("d", [prior.get(path, 0) / top for path in paths])
    return Memory(tables)
