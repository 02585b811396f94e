"""Holds all that qc knows of a tree's names: one whole listing, and what has changed since."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from qc.formats.tree import FILE, FOLDER, GONE, KINDS, MISSING, UNSETTLED
from qc.index.snapshot import Snapshot


class Manifest(NamedTuple):
    listing: Snapshot
    # The entries that differ from the listing's. Those that it should not have are `GONE`.
    amendments: Snapshot
    # Git's files that bear on the tree, by absolute path, and ignored files that git tracks.
    extras: Snapshot

    def sweep(self, root: str) -> Callable[[], list[bytes]]:
        """Starts to check the disk. Call the result to finish: the paths that have changed."""
        listed = self.listing.sweep(root)

        def finish() -> list[bytes]:
            changed = self.amendments.sweep(root)() + self.extras.sweep(root)()
            amended = set(self.amendments.paths())
            return changed + [path for path in listed() if path not in amended]

        return finish

    def is_settled(self) -> bool:
        return not any(UNSETTLED in part.stamps for part in self._asdict().values())

    def of_kind(self, kind: int) -> dict[bytes, int]:
        """Returns the listed paths that are now of this kind, with their sizes."""
        found = self.listing.sizes_of_kind(kind)
        for path in self.amendments.paths():
            found.pop(path, None)
        return found | self.amendments.sizes_of_kind(kind)

    def files(self) -> dict[bytes, int]:
        """Returns the paths that their names allow, with their sizes."""
        extras = self.extras.entries().items()
        return self.of_kind(FILE) | {
            path: size for path, (_, stamp, size) in extras if path[:1] != b"/" and stamp != MISSING
        }

    def skipped(self) -> dict[bytes, str]:
        """Says why each other entry is left out. A folder stands for all that it holds."""
        entries, files = self.listing.entries() | self.amendments.entries(), self.files()
        return {
            path: KINDS[kind]
            for path, (kind, _, _) in entries.items()
            if FOLDER < kind < len(KINDS) and kind != GONE and path not in files
        }
