"""Describes one file of a stored index: the base, or a delta on the layers below it.

Its sections are:

    identity   random bytes, then qc's version, the root and the settings that select files
    parent     the identity of the layer below; empty in the base
    skipped    the files that are left out for their content, each as "reason:path" and a NUL
    dead       u32 ids of the files, here or below, that this layer takes out of the index
    entries    the columns of its layer of the manifest
    extras     the columns of the manifest's extras, whole
    segments   as many as there are; a large tree is built in parts, which bounds the memory used
"""

from __future__ import annotations

import os
import struct
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from qc.base.errors import DamagedCacheError
from qc.base.formats.tree import COLUMN_COUNT
from qc.base.version import QC_VERSION
from qc.index.segment import Segment
from qc.index.selection import Selection
from qc.index.snapshot import Bytes, Snapshot

_RANDOM_BYTES = 16
_ENTRIES = 4
_EXTRAS = _ENTRIES + COLUMN_COUNT
_SEGMENTS = _EXTRAS + COLUMN_COUNT


def _owner(root: str, selection: Selection) -> bytes:
    return ascii((QC_VERSION, root, *selection)).encode()


def new_identity(root: str, selection: Selection) -> bytes:
    return os.urandom(_RANDOM_BYTES) + _owner(root, selection)


def pack_skipped(skipped: dict[bytes, str]) -> bytes:
    return b"".join(b"%s:%s\0" % (why.encode(), path) for path, why in skipped.items())


def pack_dead(files: Iterable[int]) -> bytes:
    ordered = sorted(files)
    return struct.pack(f"{len(ordered)}I", *ordered)


class Layer(NamedTuple):
    identity: bytes
    parent: bytes
    skipped: Bytes
    dead: Bytes
    entries: Snapshot
    extras: Snapshot
    segments: tuple[Segment, ...]

    @classmethod
    def from_sections(cls, sections: Sequence[Bytes]) -> Layer:
        if len(sections) < _SEGMENTS or len(sections[_ENTRIES - 1]) % 4:
            raise DamagedCacheError("the index lacks a section")
        identity, parent, skipped, dead = sections[:_ENTRIES]
        snapshots = Snapshot(sections[_ENTRIES:_EXTRAS]), Snapshot(sections[_EXTRAS:_SEGMENTS])
        segments = tuple(map(Segment, sections[_SEGMENTS:]))
        return cls(bytes(identity), bytes(parent), skipped, dead, *snapshots, segments)

    def sections(self) -> list[Bytes]:
        first = self.identity, self.parent, self.skipped, self.dead
        segments = (segment.data for segment in self.segments)
        return [*first, *self.entries.columns, *self.extras.columns, *segments]

    def belongs_to(self, root: str, selection: Selection) -> bool:
        return self.identity[_RANDOM_BYTES:] == _owner(root, selection)

    def dead_files(self) -> list[int]:
        return memoryview(self.dead).cast("I").tolist()

    def skipped_files(self) -> dict[bytes, str]:
        records = (record.partition(b":") for record in bytes(self.skipped).split(b"\0")[:-1])
        return {path: os.fsdecode(why) for why, _, path in records}

    @property
    def file_count(self) -> int:
        return sum(segment.file_count for segment in self.segments)

    @property
    def text_bytes(self) -> int:
        return sum(segment.text_bytes for segment in self.segments)
