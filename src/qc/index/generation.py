"""Describes one state of a tree's index, and the two files that hold it.

    base   identity, segment, files skipped by content, the listing's columns, the extras' columns
    delta  the base's identity, segment, files skipped by content, the amendments' columns,
           the extras' columns, u32 ids of the base's files that no longer count

The identity is random bytes, then qc's version and the root. A delta holds all that differs from
its base, so losing one loses nothing: the sweep finds those changes again.
"""

from __future__ import annotations

import logging
import os
from collections.abc import Sequence
from typing import NamedTuple

from qc.base.errors import DamagedCacheError
from qc.base.version import QC_VERSION
from qc.formats import mapped
from qc.formats.tree import COLUMN_COUNT
from qc.index.manifest import Manifest
from qc.index.segment import Segment
from qc.index.snapshot import Bytes, Snapshot
from qc.index.view import Index

_log = logging.getLogger(__name__)


# Raise it when a layout changes, and also when the same files would give another segment.
VERSION = 4
BASE, DELTA = "base", "delta"
_RANDOM_BYTES = 16
_IDENTITY, _SEGMENT, _SKIPPED, _ENTRIES = range(4)
_EXTRAS = _ENTRIES + COLUMN_COUNT
_DEAD = _EXTRAS + COLUMN_COUNT


class Coverage(NamedTuple):
    files: int
    bytes: int
    skipped: dict[str, str]  # why, by path; a folder ends in a slash and stands for all it holds


def _owner(root: str) -> bytes:
    return os.fsencode(f"{QC_VERSION} {root}")


def new_identity(root: str) -> bytes:
    return os.urandom(_RANDOM_BYTES) + _owner(root)


def sections(
    identity: Bytes, segment: Bytes, skipped: dict[bytes, str], entries: Snapshot, extras: Snapshot
) -> list[Bytes]:
    reasons = b"".join(b"%s:%s\0" % (why.encode(), path) for path, why in skipped.items())
    return [identity, segment, reasons, *entries.columns, *extras.columns]


class Generation:
    def __init__(self, root: str, base: Sequence[Bytes], delta: Sequence[Bytes] = ()) -> None:
        if len(base) != _DEAD or bytes(base[_IDENTITY][_RANDOM_BYTES:]) != _owner(root):
            raise DamagedCacheError("the index is of another tree, or another version of qc")
        self.identity = base[_IDENTITY]
        if len(delta) != _DEAD + 1 or delta[_IDENTITY] != self.identity or len(delta[_DEAD]) % 4:
            delta = ()
        self.root, self.base, self._delta = root, base, delta
        self.base_extras = Snapshot(base[_EXTRAS:_DEAD])
        self.manifest = Manifest(
            Snapshot(base[_ENTRIES:_EXTRAS]),
            Snapshot(delta[_ENTRIES:_EXTRAS]) if delta else Snapshot.of({}),
            Snapshot(delta[_EXTRAS:_DEAD]) if delta else self.base_extras,
        )
        self._index: Index | None = None

    @classmethod
    def load(cls, root: str, folder: str) -> Generation | None:
        def read(name: str) -> list[memoryview]:
            try:
                return mapped.read(os.path.join(folder, name), name, VERSION)
            except (OSError, DamagedCacheError) as error:
                _log.debug("no usable %s: %s", name, error)
                return []

        try:
            return cls(root, read(BASE), read(DELTA))
        except DamagedCacheError as error:
            _log.debug("nothing stored can be used: %s", error)
            return None

    @property
    def base_segment(self) -> Bytes:
        return self.base[_SEGMENT]

    def index(self) -> Index:
        if self._index is None:
            delta = self._delta
            edits = Segment(delta[_SEGMENT]) if delta and len(delta[_SEGMENT]) else None
            dead = memoryview(delta[_DEAD]).cast("I").tolist() if delta else []
            self._index = Index(self.root, Segment(self.base_segment), edits, dead)
        return self._index

    def coverage(self) -> Coverage:
        allowed, skipped = self.manifest.files(), self.manifest.skipped()
        indexed = set(map(os.fsencode, self.index().paths()))
        for part in filter(None, (self.base, self._delta)):
            for record in bytes(part[_SKIPPED]).split(b"\0")[:-1]:
                why, _, path = record.partition(b":")
                if path in allowed and path not in indexed:
                    skipped[path] = os.fsdecode(why)
        size = sum(allowed.get(path, 0) for path in indexed)
        return Coverage(len(indexed), size, {os.fsdecode(p): skipped[p] for p in sorted(skipped)})
