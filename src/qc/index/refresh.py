"""Makes the layers of an index: a whole base, or a delta for what has changed.

A new delta takes in the deltas below it only while they are small, or no larger than twice itself.
So deltas stay few, and an edit costs the same however much has changed before it.
"""

from __future__ import annotations

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from qc.base.formats.segment import MAX_SEGMENTS
from qc.base.formats.tree import MAX_FILE_BYTES, UNSETTLED, Entry
from qc.index.freshness import amend_manifest
from qc.index.generation import FILE_NAMES, Generation
from qc.index.layer import Layer, new_identity, pack_dead, pack_skipped
from qc.index.manifest import Manifest
from qc.index.segment import Segment, build_segment
from qc.index.selection import Selection
from qc.index.snapshot import Snapshot

_log = logging.getLogger(__name__)


# Deltas may grow to a share of the base, or to a size that is cheap anyway. The bytes of a few
# large files never count, or each save would rebuild.
DELTA_SHARE = 16
CHEAP_DELTA_ENTRIES = 128
CHEAP_DELTA_BYTES = 1 << 20
FEW_FILES = 8
# How much further they may grow for a caller who cannot wait for a new base, or need not.
SLACK = 8
# The work of making a delta again, as bytes of text, that is not worth a layer of its own.
TRIFLING_BYTES = 32 << 10
_BYTES_PER_ENTRY = 512
# Building takes about as much memory as the text that goes into one segment.
SEGMENT_BYTES = 128 << 20
_MOST_PARTS = MAX_SEGMENTS - len(FILE_NAMES)


def _parts(sizes: dict[bytes, int]) -> list[list[bytes]]:
    """Divides the files, in order, into runs that get shorter as the finished ones fill memory."""
    left = _bytes_to_read(sizes.values())
    room = SEGMENT_BYTES if left <= SEGMENT_BYTES else 0
    parts: list[list[bytes]] = [[]]
    for path in sorted(sizes):
        if room <= 0 and len(parts) <= _MOST_PARTS:
            room = min(max(left // 3, SEGMENT_BYTES // 4), SEGMENT_BYTES)
            parts.append([])
        parts[-1].append(path)
        size = sizes[path] * (sizes[path] <= MAX_FILE_BYTES)
        room, left = room - size, left - size
    return parts


def _bytes_to_read(sizes: Iterable[int]) -> int:
    return sum(size for size in sizes if size <= MAX_FILE_BYTES)


def _segments(
    root: str, selection: Selection, parts: Iterable[list[bytes]]
) -> tuple[tuple[Segment, ...], bytes]:
    segments, skipped = [], dict[bytes, str]()
    for paths in filter(None, parts):
        data, reasons = build_segment(root, paths, selection.included_among(paths))
        segments.append(Segment(data))
        skipped |= reasons
    return tuple(segments), pack_skipped(skipped)


def build_base(root: str, selection: Selection, manifest: Manifest) -> Layer:
    segments, skipped = _segments(root, selection, _parts(manifest.files()))
    identity = new_identity(root, selection)
    return Layer(identity, b"", skipped, b"", manifest.layers[0], manifest.extras, segments)


class Extent(NamedTuple):
    """Measures a delta."""

    entries: int
    files: int
    text_bytes: int


def is_too_much(base: Layer, deltas: Iterable[Extent], slack: int) -> bool:
    """Says whether deltas of this size would be better replaced by a new base."""
    entries, files, text_bytes = map(sum, zip((0, 0, 0), *deltas, strict=True))
    if entries > slack * max(CHEAP_DELTA_ENTRIES, len(base.entries) // DELTA_SHARE):
        return True
    most_bytes = slack * max(CHEAP_DELTA_BYTES, base.text_bytes // DELTA_SHARE)
    return files > FEW_FILES and text_bytes > most_bytes


def _extent(delta: Layer) -> Extent:
    return Extent(len(delta.entries), delta.file_count, delta.text_bytes)


def is_overgrown(known: Generation) -> bool:
    return is_too_much(known.layers[0], map(_extent, known.layers[1:]), slack=1)


def build_delta(
    known: Generation, changed: list[bytes], *, slack: int, settle: bool
) -> tuple[Generation, Snapshot] | None:
    """Makes the next generation, and gives the entries that have changed.

    It gives None if so much has changed that it is time for a new base.
    """
    root, selection = known.root, known.selection
    manifest = amend_manifest(root, selection, known.manifest, changed, settle=settle)
    depth, changes = _depth_for(known, manifest.layers[-1]), manifest.layers[-1]
    below = Manifest(manifest.layers[:depth], known.layers[depth - 1].extras)
    entries = _merged(manifest.layers[depth:], below)
    touched = {*entries, *_differing_tracked(below, manifest)}
    sizes = {path: size for path in touched if (size := manifest.file_size(path)) is not None}
    extent = Extent(len(touched), len(sizes), _bytes_to_read(sizes.values()))
    if is_too_much(known.layers[0], [extent, *map(_extent, known.layers[1:depth])], slack):
        _log.debug("%d changed paths are too much for a delta", len(touched))
        return None
    segments, skipped = _segments(root, selection, [sorted(sizes)])
    layer = Layer(
        new_identity(root, selection),
        known.layers[depth - 1].identity,
        skipped,
        pack_dead(_copies(known.layers[:depth], touched)),
        Snapshot.of(entries),
        manifest.extras,
        segments,
    )
    _log.debug("made a delta of %d files for %s", len(sizes), root)
    return known.stacked(depth, layer), changes


def _weight(entries: Snapshot) -> int:
    return _bytes_to_read(entries.sizes) + _BYTES_PER_ENTRY * len(entries)


def _depth_for(known: Generation, changes: Snapshot) -> int:
    """Counts the layers that stay as they are."""
    depth, weight = len(known.layers), _weight(changes)
    while depth > 1:
        top = known.layers[depth - 1]
        its_weight = top.text_bytes + _BYTES_PER_ENTRY * len(top.entries)
        if its_weight > max(TRIFLING_BYTES, 2 * weight) and depth < len(FILE_NAMES):
            break
        depth, weight = depth - 1, weight + its_weight
    return depth


def _merged(layers: tuple[Snapshot, ...], below: Manifest) -> dict[bytes, Entry]:
    entries: dict[bytes, Entry] = {}
    for layer in layers:
        entries |= layer.entries()
    if len(layers) == 1:
        return entries
    return {
        p: entry for p, entry in entries.items() if entry[1] == UNSETTLED or entry != below.get(p)
    }


def _differing_tracked(before: Manifest, after: Manifest) -> set[bytes]:
    tracked = after.tracked()
    unsettled = {path for path, (_, stamp, _) in tracked.items() if stamp == UNSETTLED}
    return unsettled | {path for path, _ in before.tracked().items() ^ tracked.items()}


def _copies(layers: tuple[Layer, ...], paths: set[bytes]) -> Iterator[int]:
    """Finds the ids of these files in every segment."""
    first = 0
    for segment in (segment for layer in layers for segment in layer.segments):
        yield from (first + file for file in map(segment.find, paths) if file is not None)
        first += segment.file_count
