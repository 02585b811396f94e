"""Makes the next generation of an index: a new delta if it would be small, else a new base."""

from __future__ import annotations

import logging
import os
import struct

from qc.base.home import publish
from qc.formats import mapped
from qc.formats.tree import FILE, MAX_FILE_BYTES, MISSING, UNSETTLED
from qc.index import generation
from qc.index.freshness import amend_manifest, list_tree
from qc.index.generation import Generation
from qc.index.manifest import Manifest
from qc.index.segment import Segment, build_segment
from qc.index.snapshot import Bytes

_log = logging.getLogger(__name__)


# Each edit re-reads the whole delta, so it may grow only to a share of the base, or to a size that
# is cheap anyway. The bytes of a few large files never count, or each save would rebuild.
DELTA_SHARE = 16
CHEAP_DELTA_ENTRIES = 128
CHEAP_DELTA_BYTES = 1 << 20
FEW_FILES = 8
# How much further it may grow for a caller who cannot wait for a new base.
HURRIED_SLACK = 8


def build_base(root: str, folder: str) -> Generation:
    manifest = list_tree(root)
    segment, skipped = build_segment(root, sorted(manifest.files()))
    identity = generation.new_identity(root)
    base = generation.sections(identity, segment, skipped, manifest.listing, manifest.extras)
    _log.debug("built the index of %s: %d bytes", root, len(segment))
    _store(folder, generation.BASE, base)
    return Generation(root, base)


def build_delta(
    known: Generation, changed: list[bytes], folder: str, *, hurried: bool
) -> Generation | None:
    """Makes a new delta, or gives None if so much has changed that it is time for a new base."""
    root, base = known.root, Segment(known.base_segment)
    manifest = amend_manifest(root, known.manifest, changed)
    touched, sizes = _differences(known, manifest)
    slack = HURRIED_SLACK if hurried else 1
    if len(touched) > slack * max(CHEAP_DELTA_ENTRIES, len(manifest.listing) // DELTA_SHARE):
        _log.debug("%d changed paths are too many for a delta", len(touched))
        return None
    to_read = sum(size for size in sizes.values() if size <= MAX_FILE_BYTES)
    most = slack * max(CHEAP_DELTA_BYTES, base.text_bytes // DELTA_SHARE)
    if len(sizes) > FEW_FILES and to_read > most:
        _log.debug("%d changed bytes are too many for a delta", to_read)
        return None
    segment, skipped = build_segment(root, sorted(sizes)) if sizes else (b"", {})
    dead = sorted(number for number in map(base.find, touched) if number is not None)
    delta = generation.sections(
        known.identity, segment, skipped, manifest.amendments, manifest.extras
    )
    delta.append(struct.pack(f"{len(dead)}I", *dead))
    _log.debug("made a delta of %d files for %s", len(sizes), root)
    _store(folder, generation.DELTA, delta)
    return Generation(root, known.base, delta)


def _differences(known: Generation, manifest: Manifest) -> tuple[set[bytes], dict[bytes, int]]:
    """Finds the paths for which the base no longer holds, and the sizes of those to be read."""
    amendments = manifest.amendments.entries()
    before, extras = known.base_extras.entries(), manifest.extras.entries()
    unsettled = (path for path, (_, stamp, _) in extras.items() if stamp == UNSETTLED)
    touched = {*amendments, *unsettled, *(path for path, _ in before.items() ^ extras.items())}
    touched = {path for path in touched if not path.startswith(b"/")}
    sizes = {}
    for path in touched:
        entry = extras.get(path) or amendments.get(path)
        if entry and entry[0] == FILE and not (entry[1] == MISSING and path in extras):
            sizes[path] = entry[2]
    return touched, sizes


def _store(folder: str, name: str, sections: list[Bytes]) -> None:
    path = os.path.join(folder, name)
    try:
        if name == generation.BASE:
            mapped.write(path, name, generation.VERSION, sections)
        else:
            # Unsealed, it is checksummed at every load, so it need not wait for the disk.
            publish(path, mapped.pack(name, generation.VERSION, sections), durable=False)
    except OSError as error:
        _log.debug("the %s serves from memory, as it cannot be stored: %s", name, error)
