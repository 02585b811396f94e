"""Decides which files of a tree are indexed, and records why each of the others is not."""

from __future__ import annotations

import errno
import os
from bisect import bisect_left
from collections.abc import Collection
from typing import TYPE_CHECKING

from qc import backends
from qc.base.errors import InputError
from qc.base.files import read_regular
from qc.base.home import home
from qc.base.project import checkout_root, git_folders, real_folder
from qc.formats.exclusions import EXCLUSIONS, IGNORED_BY_DEFAULT, MARKERS
from qc.formats.tree import (
    FILE,
    IGNORED,
    KINDS,
    MAX_FILE_BYTES,
    MAX_IGNORE_BYTES,
    Entry,
    settled_stamp,
    status_of,
)
from qc.index import gitfiles, tree
from qc.index.manifest import Manifest
from qc.index.snapshot import Snapshot

if TYPE_CHECKING:
    from qc._reference.tree.walker import IgnoreFile, Table


# Names listed, and bytes of the files kept. A folder outside git is more often a mistake.
CHECKOUT_LIMITS = (1_000_000, 2 << 30)
FOLDER_LIMITS = (250_000, 1 << 30)
# A home folder that is a checkout may be a container's project, but more often holds dotfiles.
HOME_LIMITS = (20_000, 128 << 20)

_SYSTEM_FOLDERS = ("/", "/home", "/Users")
_PRIVATE_FOLDERS = (".git", ".ssh", ".gnupg", ".aws", ".kube")


class TreeTooLargeError(InputError):
    def __init__(self, root: str, why: str) -> None:
        super().__init__(
            f"{root} {why}; name a project's folder, or list what is not source in a .gitignore"
        )


def _is_home(root: str) -> bool:
    return root == os.path.realpath(os.path.expanduser("~"))


def check_root(root: str) -> None:
    """Refuses, without listing it, a real path that cannot be a project."""
    real_folder(root)
    if not os.access(root, os.R_OK | os.X_OK):
        raise InputError(f"{root} cannot be read; check its permissions")
    at_home = _is_home(root) and checkout_root(root) != root
    if at_home:
        what = "your home folder"
    elif root in _SYSTEM_FOLDERS:
        what = "a system folder"
    elif os.path.basename(root) in _PRIVATE_FOLDERS:
        what = "a folder that may hold credentials"
    else:
        return
    raise InputError(f"{root} is {what}; name a project's folder instead")


def stamp_file(root: str, path: bytes) -> Entry:
    status = status_of(root, path)
    size = min(status.st_size, 2**32 - 1) if status else 0
    return FILE, settled_stamp(status, tree.unsettled_times()), size


def _table(patterns_by_reason: dict[str, list[str]]) -> tuple[Table, list[str]]:
    lines = [line for patterns in patterns_by_reason.values() for line in patterns]
    kinds = (bytes([KINDS.index(why)]) * len(found) for why, found in patterns_by_reason.items())
    return (tree.compile_patterns(os.fsencode("\n".join(lines))), b"".join(kinds)), lines


def _ancestors(path: bytes) -> list[bytes]:
    """Lists the folders above `path`, from the root down."""
    names = path.removesuffix(b"/").split(b"/")
    return [b"/".join([*names[:depth], b""]) for depth in range(len(names))] if path else []


class Walker:
    """Lists a tree under its rules as they stand now. Make a new one for each look at the disk."""

    def __init__(self, root: str) -> None:
        self.root = root = os.path.realpath(root)
        check_root(root)
        checkout = checkout_root(root)
        limits = CHECKOUT_LIMITS if checkout else FOLDER_LIMITS
        self._max_entries, self._max_bytes = HOME_LIMITS if _is_home(root) else limits
        self._checkout = checkout = checkout or root
        self._prefix = os.fsencode(os.path.join(root, "")[len(os.path.join(checkout, "")) :])
        own, shared = git_folders(checkout)
        self.git_index = os.fsencode(os.path.join(own, "index"))
        # The files outside the listing that bear on it, each stamped before it is read.
        self.watched = {self.git_index: stamp_file(root, self.git_index)}
        self._settings, config_files = gitfiles.read_config(shared)
        for path in config_files:
            self._watch(path)
        own_data = {"qc's own data": self._own_data_patterns()}
        self._exclusions, self._exclusion_lines = _table(EXCLUSIONS | own_data)
        self._markers = _table(MARKERS)[0]
        self._outer_ignores = self._read_outer_ignores(shared)

    def _watch(self, path: str) -> str:
        name = os.fsencode(os.path.join(self._checkout, path))
        self.watched[name] = stamp_file(self.root, name)
        return os.fsdecode(name)

    def _own_data_patterns(self) -> list[str]:
        top, data = os.path.join(self.root, ""), os.path.realpath(home())
        data = os.path.join(data, "indexes") if data == self.root else data
        if not data.startswith(top):
            return []
        inside = os.fsdecode(os.fsencode(data[len(top) :]).lower())
        escaped = "".join(f"\\{c}" if c in "*?[\\" else c for c in inside).replace("\n", "?")
        return [f"/{escaped}/"]

    def _read_outer_ignores(self, git_folder: str) -> list[IgnoreFile]:
        default = os.path.join(gitfiles.user_folder(), "ignore")
        user = os.path.expanduser(self._settings.get("core.excludesfile", default))
        texts = [
            (read_regular(self._watch(path), MAX_IGNORE_BYTES), self._prefix)
            for path in (user, os.path.join(git_folder, "info", "exclude"))
            if path
        ]
        for folder in _ancestors(self._prefix):
            path = self._watch(os.fsdecode(folder + b".gitignore"))
            texts.append(
                (read_regular(path, MAX_IGNORE_BYTES, follow=False), self._prefix[len(folder) :])
            )
        ignores = [(tree.compile_patterns("\n".join(IGNORED_BY_DEFAULT).encode()), b"", 0)]
        for text, prefix in texts:
            patterns = tree.compile_patterns(text)
            # Whoever names a folder wants its files: a file that ignores the root has no say.
            line = patterns.match(prefix)
            if line < 0 or text.split(b"\n")[line].startswith(b"!"):
                ignores.append((patterns, prefix, 0))
        return ignores

    def list_folder(self, folder: bytes, *, descend: bool) -> Snapshot:
        ignores = list(self._outer_ignores)
        for above in _ancestors(folder):
            path = os.path.join(self.root, os.fsdecode(above), ".gitignore")
            if text := read_regular(path, MAX_IGNORE_BYTES, follow=False):
                ignores.append((tree.compile_patterns(text), b"", len(above)))
        rules = self._exclusions, self._markers, ignores
        root_fd = os.open(self.root, os.O_RDONLY | os.O_DIRECTORY)
        try:
            unsettled, most = tree.unsettled_times(), self._max_entries
            return Snapshot(backends.tree.walk(root_fd, folder, *rules, descend, unsettled, most))
        except OSError as error:
            if error.errno != errno.E2BIG:
                raise
            why = f"holds more than {self._max_entries:,} files and folders"
            raise TreeTooLargeError(self.root, why) from None
        finally:
            os.close(root_fd)

    def tracked_among(self, ignored: Collection[bytes]) -> dict[bytes, Entry]:
        """Finds the files that git tracks although they, or their folders, are in `ignored`."""
        if not ignored:
            return {}
        sha256 = self._settings.get("extensions.objectformat") == "sha256"
        tracked = gitfiles.tracked_files(os.fsdecode(self.git_index), 32 if sha256 else 20)
        found = {}
        for top in ignored:
            first = self._prefix + top
            after = first[:-1] + b"0" if top.endswith(b"/") else first + b"\0"
            for name in tracked[bisect_left(tracked, first) : bisect_left(tracked, after)]:
                path = name[len(self._prefix) :]
                if not any(map(self._is_excluded, (*_ancestors(path), path))):
                    found[path] = stamp_file(self.root, path)
        return found

    def _is_excluded(self, path: bytes) -> bool:
        line = self._exclusions[0].match(path.lower())
        return line >= 0 and not self._exclusion_lines[line].startswith("!")

    def manifest(self) -> Manifest:
        """Lists the whole tree."""
        listing = self.list_folder(b"", descend=True)
        if sum(size for size in listing.sizes if size <= MAX_FILE_BYTES) > self._max_bytes:
            raise TreeTooLargeError(self.root, f"holds more than {self._max_bytes >> 20:,} MiB")
        ignored = listing.sizes_of_kind(IGNORED)
        return Manifest(
            listing, Snapshot.of({}), Snapshot.of(self.watched | self.tracked_among(ignored))
        )
