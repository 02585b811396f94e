"""Reads and writes the container of every index and model file: numbered sections, memory-mapped.

Integers are little-endian.

    header    magic "qc" + kind (8 bytes), u32 version, u32 section count, u64 seal
    table     per section: u64 offset, u64 length
    sections  each starts at a multiple of 16
    trailer   u32 CRC-32 of all that precedes it, magic again

Checking a large file at every start would cost more than the query. So the writer backdates the
file's mtime to the seal: while the two agree nothing has written to it since, and the checksum
is skipped. Readers must still bounds-check whatever they take from a section.
"""

from __future__ import annotations

import mmap
import os
import time
import zlib
from collections.abc import Sequence
from struct import Struct

from qc.base.errors import DamagedCacheError
from qc.base.files import open_regular
from qc.base.home import publish

Bytes = bytes | bytearray | memoryview

_HEADER = Struct("<8sIIQ")
_ENTRY = Struct("<QQ")
_TRAILER = Struct("<I8s")
_ALIGNMENT = 16
_ALWAYS_CHECKED_BYTES = 1 << 16
# Coarse file systems round times to two seconds; a later write must not land on the seal.
_SEAL_AGE_SECONDS = 4


def _magic(kind: str) -> bytes:
    return f"qc{kind}".encode("ascii").ljust(8)[:8]


def pack(kind: str, version: int, sections: Sequence[Bytes], seal: int = 0) -> list[Bytes]:
    """Returns the file's bytes, in pieces. Only the first six letters of `kind` are kept."""
    table: list[Bytes] = []
    body: list[Bytes] = []
    position = _HEADER.size + _ENTRY.size * len(sections)
    for section in sections:
        padding, length = -position % _ALIGNMENT, memoryview(section).nbytes
        table.append(_ENTRY.pack(position + padding, length))
        body += [bytes(padding), section]
        position += padding + length
    pieces = [_HEADER.pack(_magic(kind), version, len(sections), seal), *table, *body]
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)
    return [*pieces, _TRAILER.pack(checksum, _magic(kind))]


def unpack(data: memoryview, kind: str, version: int, mtime: float = -1) -> list[memoryview]:
    end = len(data) - _TRAILER.size
    if end < _HEADER.size:
        raise DamagedCacheError(f"the {kind} file is cut short")
    magic, found_version, count, seal = _HEADER.unpack_from(data)
    checksum, closing_magic = _TRAILER.unpack_from(data, end)
    if not magic == closing_magic == _magic(kind) or _HEADER.size + count * _ENTRY.size > end:
        raise DamagedCacheError(f"not a whole {kind} file")
    if found_version != version:
        raise DamagedCacheError(f"the {kind} file is of version {found_version}, not {version}")
    untouched = mtime == seal and end > _ALWAYS_CHECKED_BYTES
    if not untouched and zlib.crc32(data[:end]) != checksum:
        raise DamagedCacheError(f"the {kind} file fails its checksum")
    entries = list(_ENTRY.iter_unpack(data[_HEADER.size : _HEADER.size + count * _ENTRY.size]))
    if any(offset % _ALIGNMENT or offset + length > end for offset, length in entries):
        raise DamagedCacheError(f"a section of the {kind} file lies outside it")
    return [data[offset : offset + length] for offset, length in entries]


def new_seal() -> int:
    """Gives the seal for a file that is about to be written, whose mtime it must become."""
    return (int(time.time()) - _SEAL_AGE_SECONDS) & ~1


def write(
    path: str, kind: str, version: int, sections: Sequence[Bytes], *, sealed: bool = True
) -> None:
    """Publishes a file by rename.

    Without a seal the bytes are reproducible, as shipped weights must be.
    """
    seal = new_seal() if sealed else 0
    publish(path, pack(kind, version, sections, seal), mtime=seal or None)


def read(path: str, kind: str, version: int) -> list[memoryview]:
    """Maps a file's sections.

    It raises `OSError` if that cannot be opened, else `DamagedCacheError`.
    """
    with open_regular(path) as file:
        status = os.fstat(file.fileno())
        if not status.st_size:
            raise DamagedCacheError(f"the {kind} file is empty")
        data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    return unpack(data, kind, version, status.st_mtime or -1)
