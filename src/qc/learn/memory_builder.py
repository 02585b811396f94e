"""Lays out a `Memory`. Standard library only, since `ask` builds the one of commits itself."""

from __future__ import annotations

from array import array
from itertools import accumulate, chain
from math import sqrt
from zlib import crc32

from qc.kernels.indexing import tokenise
from qc.learn.memory import Memory, folder_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence
    from typing import Any

    Paths = Collection[bytes]
    # The keys of its terms, and its files.
    Episode = tuple[Collection[int], Paths]

# BM25's constants, for terms that count once.
_SATURATION, _LENGTH_EFFECT = 1.2, 0.75


class TermKeys(dict[bytes, tuple[int, ...]]):
    """Tokenises each distinct word once."""

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        keys = self[word] = tuple([crc32(t) for _, _, terms in tokenise(word) for t in terms])
        return keys

    def of(self, text: bytes) -> set[int]:
        return set(chain.from_iterable(map(self.__getitem__, text.split())))


def fading(count: int, half_life: float) -> list[float]:
    """A weight for each of `count` things, oldest first; the newest has 1."""
    return [0.5 ** (age / half_life) for age in range(count - 1, -1, -1)]


def use_of(uses: Sequence[Paths], weights: Iterable[float]) -> dict[bytes, float]:
    """Each file's weighted uses. One among many files counts for less."""
    totals: dict[bytes, float] = {}
    for files, weight in zip(uses, weights, strict=True):
        share = weight / sqrt(len(files) or 1)
        for file in files:
            totals[file] = totals.get(file, 0) + share
    return totals


def by_folder(use: Mapping[bytes, float]) -> dict[bytes, float]:
    totals: dict[bytes, float] = {}
    for file, amount in use.items():
        totals[folder_of(file)] = totals.get(folder_of(file), 0) + amount
    return totals


def _lists(name: str, lists: Collection[Collection[int]]) -> dict[str, Any]:
    return {
        name: array("I", list(chain.from_iterable(lists))),
        f"{name}.offsets": array("I", accumulate(map(len, lists), initial=0)),
    }


def _inverted(lists: Iterable[Iterable[int]], keys: Iterable[int]) -> Collection[list[int]]:
    holders: dict[int, list[int]] = {key: [] for key in keys}
    for number, members in enumerate(lists):
        for member in members:
            holders[member].append(number)
    return holders.values()


def build_memory(
    source: bytes,
    views: Mapping[str, tuple[Sequence[Episode], float]],
    priors: Mapping[str, Mapping[bytes, float]],
    counts: Mapping[str, Mapping[int, int]] | None = None,
) -> Memory:
    """A view is its episodes, oldest first, and the number of them in which recency halves."""
    episodes = [episode for own, _ in views.values() for episode in own]
    paths = sorted(sorted(set().union(*priors.values(), *(f for _, f in episodes))), key=crc32)
    ids = {path: number for number, path in enumerate(paths)}
    term_keys = sorted(set().union(*(terms for terms, _ in episodes)))
    tables: dict[str, Any] = {
        "source": source,
        "keys": array("I", map(crc32, paths)),
        "path_offsets": array("I", accumulate(map(len, paths), initial=0)),
        "paths": b"".join(paths),
        "term_keys": array("I", term_keys),
    }
    for name, prior in priors.items():
        top = max(prior.values(), default=0) or 1
        tables[f"prior.{name}"] = array("d", [prior.get(path, 0) / top for path in paths])
    for name, count in (counts or {}).items():
        tables[f"count.{name}"] = array("I", [count.get(key, 0) for key in term_keys])
    for name, (own, half_life) in views.items():
        files = [sorted(ids[path] for path in used) for _, used in own]
        mean = sum(len(terms) for terms, _ in own) / (len(own) or 1) or 1
        lengths = (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * len(terms) / mean for terms, _ in own)
        tables |= _lists(f"{name}.terms", _inverted((terms for terms, _ in own), term_keys))
        tables |= _lists(f"{name}.files", files)
        tables |= _lists(f"{name}.uses", _inverted(files, range(len(paths))))
        tables[f"{name}.brevity"] = array("d", [1 / (1 + _SATURATION * n) for n in lengths])
        tables[f"{name}.focus"] = array("d", [1 / sqrt(len(used) or 1) for used in files])
        tables[f"{name}.recency"] = array("d", fading(len(own), half_life))
    return Memory(tables)
