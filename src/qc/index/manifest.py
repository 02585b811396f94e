"""Holds the listing of a tree's paths: one full snapshot, and the changes since."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from qc.base.formats import tree as t
from qc.base.formats.tree import FILE, FOLDER, GONE, KINDS, MISSING, UNSETTLED, UNWATCHED, Entry
from qc.index.paths import is_folder
from qc.index.snapshot import Snapshot

ABSENT = (GONE, UNWATCHED, 0)


def _present(parts: Iterable[dict[bytes, Entry]]) -> dict[bytes, Entry]:
    found: dict[bytes, Entry] = {}
    for part in parts:
        found |= part
    return {path: entry for path, entry in found.items() if entry[0] != GONE}


class Manifest(NamedTuple):
    # A full listing, then lists of changes. The latest entry for a path wins, and `GONE` deletes
    # it.
    layers: tuple[Snapshot, ...]
    # Git's own files that affect the listing, by absolute path, and ignored files that git tracks.
    extras: Snapshot

    def get(self, path: bytes) -> Entry:
        for layer in reversed(self.layers):
            if entry := layer.get(path):
                return entry
        return ABSENT

    def below(self, top: bytes) -> dict[bytes, Entry]:
        """Returns the entries at and below a path."""
        return _present(layer.entries(layer.span(top)) for layer in self.layers)

    def children(self, folder: bytes) -> dict[bytes, Entry]:
        return _present(layer.children(folder) for layer in self.layers)

    def file_size(self, path: bytes) -> int | None:
        """Gives the size of a file that is one of `files`."""
        kind, _, size = self.get(path)
        if kind == FILE:
            return size
        tracked = self.extras.get(path)
        return tracked[2] if tracked and tracked[1] != MISSING else None

    def stamped_folders(self, top: bytes) -> list[bytes]:
        """Lists, in order, the folders at and below `top` in which a change of names matters."""
        stamps: dict[bytes, int] = {}
        for layer in self.layers:
            span = layer.span(top)
            rows = zip(layer.paths(span), layer.stamps[span.start : span.stop], strict=True)
            stamps.update(row for row in rows if is_folder(row[0]))
        return sorted(path for path, stamp in stamps.items() if stamp != UNWATCHED)

    def sweep(self, root: str) -> Callable[[], list[bytes]]:
        """Starts to check the disk. Call the result to finish: the paths that have changed."""
        listed = self.layers[0].sweep(root)

        def finish() -> list[bytes]:
            changed, amended = self.extras.sweep(root)(), set[bytes]()
            for layer in reversed(self.layers[1:]):
                changed += [path for path in layer.sweep(root)() if path not in amended]
                amended.update(layer.paths())
            return changed + [path for path in listed() if path not in amended]

        return finish

    def changed_among(self, root: str, paths: Iterable[bytes]) -> list[bytes]:
        """Checks only these listed paths, and the extras."""
        changed = self.extras.sweep(root)()
        for path in paths:
            if (stamp := self.get(path)[1]) != UNWATCHED:
                status = t.status_of(root, path)
                if stamp != (t.stamp_of(status) if status else MISSING):
                    changed.append(path)
        return changed

    def is_settled(self) -> bool:
        """Says whether every stamp in the latest layer and the extras can be trusted."""
        return not any(UNSETTLED in part.stamps for part in (self.layers[-1], self.extras))

    def of_kind(self, kind: int) -> dict[bytes, int]:
        """Returns the listed paths that are now of this kind, with their sizes."""
        found = self.layers[0].sizes_of_kind(kind)
        for layer in self.layers[1:]:
            for path in found.keys() & layer.paths():
                del found[path]
            found |= layer.sizes_of_kind(kind)
        return found

    def tracked(self) -> dict[bytes, Entry]:
        """Returns the ignored files that git tracks, those that are missing too."""
        return {path: entry for path, entry in self.extras.entries().items() if path[:1] != b"/"}

    def files(self) -> dict[bytes, int]:
        """Returns the files that no rule about names excludes, with their sizes."""
        tracked = self.tracked().items()
        found = self.of_kind(FILE)
        found.update((path, size) for path, (_, stamp, size) in tracked if stamp != MISSING)
        return found

    def skipped(self) -> dict[bytes, str]:
        """Says why each other entry is left out. A folder stands for all that it holds."""
        tracked = self.tracked()
        return {
            path: KINDS[kind]
            for kind in range(FOLDER + 1, len(KINDS))
            for path in (self.of_kind(kind) if kind != GONE else ())
            if path not in tracked
        }
