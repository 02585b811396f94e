"""Links files by the names that one defines and another calls or imports.

The index knows where each name is defined and used, so no file is parsed. A name counts for less
the more files use it, which leaves little weight to those that a binder would have to tell apart.
"""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from qc.base.formats import segment as f
from qc.index.kinds import TEST
from qc.index.tokeniser import tokenise
from qc.index.view import Index

_MAX_BYTES_READ = 100_000
_SHORTEST_NAME = 4
_MOST_DEFINERS = 8
# However many names two files share, they are linked no more than by this many of their own.
_STRONGEST = 2.0
_DEFINING, _USING = 1 << f.NAME, 1 << f.IMPORT | 1 << f.CODE | 1 << f.CALL
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))
_SEEDS_KEPT = 32


class Links(NamedTuple):
    """Weighs the files that some seeds use, and those that use the seeds."""

    used: defaultdict[int, float]
    users: defaultdict[int, float]


@lru_cache(maxsize=_SEEDS_KEPT)
def _names_in(text: bytes) -> list[bytes]:
    """Lists the terms of a text's names. A plain word in lower case is mostly prose or a local."""
    words = set(text.translate(_ONLY_WORDS).split())
    names = [w for w in words if len(w) >= _SHORTEST_NAME and not (w.islower() and w.isalpha())]
    return sorted({terms[-1] for _, _, terms in tokenise(b" ".join(names)) if terms})


class _Seed:
    """Holds the names in a file that a few files define, and what each has been found to link."""

    def __init__(self, index: Index, file: int) -> None:
        names = _names_in((index.text(file) or b"")[:_MAX_BYTES_READ])
        every = ((name, index.searcher.files_with(name, _DEFINING)) for name in names)
        self._file, self._defined = file, [it for it in every if 0 < len(it[1]) <= _MOST_DEFINERS]
        self._linked: dict[bytes, tuple[float, Sequence[int]]] = {}

    def links(self, index: Index, among: set[int]) -> Links:
        links = Links(defaultdict(float), defaultdict(float))
        for name, definers in self._defined:
            if among.isdisjoint(definers):
                continue
            is_own = self._file in definers
            if name not in self._linked:
                users = index.searcher.files_with(name, _USING)
                weight = 1 / max(len(users), 2) / len(definers)
                self._linked[name] = weight, array("I", users) if is_own else definers
            (weight, linked), weights = self._linked[name], links.users if is_own else links.used
            for file in among.intersection(linked):
                weights[file] += weight
        return links


# An index is replaced when any file changes, so nothing that is kept with it can be stale.
_seeds: WeakKeyDictionary[Index, dict[int, _Seed]] = WeakKeyDictionary()


def _links_of(index: Index, file: int, among: set[int]) -> Links:
    kept = _seeds.setdefault(index, {})
    if not (seed := kept.get(file)):
        if len(kept) >= _SEEDS_KEPT:
            kept.clear()
        seed = kept[file] = _Seed(index, file)
    return seed.links(index, among)


def linked_files(index: Index, seeds: Mapping[int, float], among: set[int]) -> Links:
    """Sums the links between weighted `seeds`, which are read, and the files `among`."""
    total = Links(defaultdict(float), defaultdict(float))
    for seed, weight in seeds.items():
        if index.kind(seed) <= TEST:
            for sums, own in zip(total, _links_of(index, seed, among | {seed}), strict=True):
                for file in own.keys() - {seed}:
                    sums[file] += weight * min(own[file], _STRONGEST)
    return total
