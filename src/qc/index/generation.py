"""Holds one state of a tree's index: a base layer from a whole build, and deltas for later changes.

Each delta names the layer below it, and holds all that differs from that. A lost delta does no
harm, since the next check of the tree finds those changes again.
"""

from __future__ import annotations

import logging
import os
from functools import partial
from typing import NamedTuple

from qc.base.errors import DamagedCacheError
from qc.base.formats import mapped
from qc.base.home import file_identity
from qc.index.folders import FolderWriter
from qc.index.layer import Layer
from qc.index.manifest import Manifest
from qc.index.selection import Selection
from qc.index.view import Index

_log = logging.getLogger(__name__)


# Raise it when a layout changes, and also when the same files would give another segment.
VERSION = 8
BASE = "base"
FILE_NAMES = (BASE, "delta", *(f"delta{number}" for number in range(2, 9)))
_KIND = "index"
# A smaller delta is checksummed at every load, so that writing it need not wait for the disk.
_SEALED_DELTA_BYTES = 2 << 20

FileIdentity = tuple[int, int, int] | None


class Coverage(NamedTuple):
    files: int
    bytes: int
    skipped: dict[str, str]  # why, by path; a folder ends in a slash and stands for all it holds


def read_layer(path: str) -> Layer | None:
    try:
        return Layer.from_sections(mapped.read(path, _KIND, VERSION))
    except (OSError, DamagedCacheError) as error:
        _log.debug("no usable %s: %s", os.path.basename(path), error)
        return None


def write_layer(writer: FolderWriter, depth: int, layer: Layer) -> bool:
    """Stores a layer, and removes the deltas that depended on the one that it replaces."""
    seal = mapped.new_seal() if not depth or layer.text_bytes > _SEALED_DELTA_BYTES else 0
    # An old delta goes first too: on ext4, to rename over a file is to flush the new one.
    writer.remove(FILE_NAMES[max(depth, 1) :])
    if writer.write(FILE_NAMES[depth], mapped.pack(_KIND, VERSION, layer.sections(), seal), seal):
        return True
    _log.debug("the %s serves from memory: %s", FILE_NAMES[depth], writer.error)
    return False


class Generation:
    """Holds the layers. `mapped_files` has the identity of each layer's file when it was mapped."""

    def __init__(
        self,
        root: str,
        selection: Selection,
        layers: tuple[Layer, ...],
        mapped_files: tuple[tuple[str, FileIdentity], ...] = (),
    ) -> None:
        self.root, self.selection, self.layers = root, selection, layers
        self.mapped_files = mapped_files
        self.manifest = Manifest(tuple(layer.entries for layer in layers), layers[-1].extras)
        self._index: Index | None = None

    @classmethod
    def load(cls, root: str, selection: Selection, folder: str) -> Generation | None:
        layers: list[Layer] = []
        files = []
        for name in FILE_NAMES:
            identity = file_identity(path := os.path.join(folder, name))
            layer = read_layer(path) if identity or not layers else None
            if not layer or layer.parent != (layers[-1].identity if layers else b""):
                break
            if not layer.belongs_to(root, selection):
                _log.debug("the %s is of another tree, version of qc or choice of files", name)
                break
            layers.append(layer)
            files.append((path, identity))
        return cls(root, selection, tuple(layers), tuple(files)) if layers else None

    def is_overwritten(self) -> bool:
        """Says whether a mapped file was written in place. Reading a truncated one would crash."""
        for path, before in self.mapped_files[1:]:
            now = file_identity(path)
            if now and before and now != before and now[0] == before[0]:
                return True
        return False

    def stacked(self, depth: int, layer: Layer) -> Generation:
        """Makes a generation of the first `depth` layers, with `layer` on top."""
        layers = (*self.layers[:depth], layer)
        return Generation(self.root, self.selection, layers, self.mapped_files[:depth])

    def index(self) -> Index:
        if self._index is None:
            segments = [segment for layer in self.layers for segment in layer.segments]
            dead = [file for layer in self.layers for file in layer.dead_files()]
            skipped = partial(_skipped, self.manifest, self.layers)
            self._index = Index(self.root, *segments, dead=dead, list_skipped=skipped)
        return self._index

    def coverage(self) -> Coverage:
        index, sizes = self.index(), self.manifest.files()
        size = sum(sizes.get(index.raw_path(file), 0) for file in index.files())
        return Coverage(index.file_count, size, dict(index.skipped()))


def _skipped(manifest: Manifest, layers: tuple[Layer, ...], index: Index) -> dict[str, str]:
    skipped = manifest.skipped()
    for layer in layers:
        for path, why in layer.skipped_files().items():
            if manifest.file_size(path) is not None and index.find(path) is None:
                skipped[path] = why
    return {os.fsdecode(path): skipped[path] for path in sorted(skipped)}
