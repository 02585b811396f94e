"""Searches the project's files that an index leaves out, so that "nowhere" can be true.

The project's files are those that git tracks or would add. An index skips some: vendored,
generated, huge, secret or binary-looking ones. They are not watched for changes, so they are read
from disk when a claim needs them. What cannot be read, or is past the budget, is reported instead.
"""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from qc._ext.conversion import to_utf8
from qc.base.files import read_regular
from qc.base.formats.exclusions import EXCLUSIONS, VENDOR_FOLDERS
from qc.base.formats.tree import MISSING, UNSETTLED, settled_stamp
from qc.base.home import file_identity
from qc.base.project import checkout_root, git_folders
from qc.index.source import read_source
from qc.index.tree import stamp_file, unsettled_times

SPARSE, SUBMODULE, LINK = "sparse checkout", "submodule not checked out", "link out of the tree"
NOTEBOOK = ".ipynb"
_GIT_SECONDS = 10.0
# Git would add what these hold, so they count whether or not anything in them is tracked.
_NOT_LISTED = ("unreadable", "too deep")
_BINARY = frozenset(pattern.lstrip("*") for pattern in EXCLUSIONS["binary"])
# Of the names that the index takes for binary, these are also given to text.
_TEXT_TOO = (".pt", ".mo", ".doc")
_SNIFFED_BYTES = 8000
_VENDOR_FOLDERS = frozenset(VENDOR_FOLDERS)
_MOST_LISTED = 2000
_KEPT_BYTES = 4 << 20


class Gap(NamedTuple):
    """A path that the index skips, and why. A folder's path ends in a slash.

    `files` lists what can be searched there. If it is empty, nothing can, and any text may hide.
    """

    path: str
    why: str
    files: tuple[str, ...] = ()


class _Tracked(NamedTuple):
    """The sorted paths in git's index, and those of them that may be missing from the disk."""

    paths: list[str]
    sparse: list[str]
    submodules: list[str]

    def under(self, folder: str) -> list[str]:
        if not folder:
            return self.paths
        first, after = (bisect_left(self.paths, it) for it in (folder, f"{folder[:-1]}0"))
        return self.paths[first:after]

    def has(self, path: str) -> bool:
        at = bisect_left(self.paths, path)
        return self.paths[at : at + 1] == [path]


@lru_cache(maxsize=16)
def _ask_git(checkout: str, _index_stamp: object) -> _Tracked | None:
    from qc.safety.running.git import run_git

    commands: list[tuple[str, ...]] = [("ls-files", "-z", "-t")]
    if os.path.exists(f"{checkout}/.gitmodules"):
        commands.append(("ls-files", "-z", "--stage"))
    results = run_git(checkout, commands, _GIT_SECONDS)
    if any(result.returncode != 0 for result in results):
        return None
    tagged = os.fsdecode(results[0].stdout).split("\0")[:-1]
    submodules = re.findall(rb"\x00160000 [^\t]*\t([^\0]*)", b"\0" + results[-1].stdout)
    return _Tracked(
        sorted({row[2:] for row in tagged}),
        [row[2:] for row in tagged if row[0] == "S"],
        list(map(os.fsdecode, submodules)),
    )


def _tracked(checkout: str) -> _Tracked | None:
    """Lists what git tracks, or gives None if git cannot say."""
    index = os.path.join(git_folders(checkout)[0], "index")
    if (stamp := stamp_file(checkout, os.fsencode(index))[1]) == MISSING:
        return _Tracked([], [], []) if os.path.exists(f"{index[:-5]}HEAD") else None
    if not os.path.isfile(index):  # Git would wait on a FIFO.
        return None
    return _ask_git(checkout, object() if stamp == UNSETTLED else stamp)


class Gaps:
    """The gaps of one state of a tree. `skipped` is as `Index.skipped` gives it.

    A skipped folder may hold a file that `is_indexed`: one that git tracks although it is ignored.
    """

    def __init__(
        self, root: str, skipped: Mapping[str, str], is_indexed: Callable[[str], bool]
    ) -> None:
        self._root, self._skipped, self._is_indexed = root, skipped, is_indexed
        self._texts: dict[str, tuple[object, bytes | str]] = {}
        self._kept_bytes = 0

    @cached_property
    def all(self) -> list[Gap]:
        """Lists the gaps, those with fewest files first."""
        checkouts = self._checkouts()
        gaps = [gap for top in checkouts for gap in self._not_on_disk(top, *checkouts[top])]
        for path, why in self._skipped.items():
            top = max((it for it in checkouts if path.startswith(it)), key=len)
            prefix, tracked = checkouts[top]
            if path.endswith("/"):
                gaps += self._folder(path, why, prefix + path[len(top) :], tracked)
            else:
                gaps += self._file(path, why, prefix + path[len(top) :], tracked)
        return sorted(gaps, key=lambda gap: (len(gap.files), gap.path))

    def paths(self) -> list[str] | None:
        """Lists what the index skips, ignored files too, or None if a folder cannot be listed."""
        gaps = [*filter(None, (it if it.files else self.listed(it) for it in self.all))]
        if any(gap.path.endswith("/") and not gap.files for gap in gaps):
            return None
        return [*self._skipped, *(path for gap in gaps for path in gap.files or (gap.path,))]

    def _checkouts(self) -> dict[str, tuple[str, _Tracked | None]]:
        """Maps each repository's folder in the tree to its own name for that folder, and its files.

        A tree in which git tracks nothing, such as an ignored folder, counts as outside git.
        """
        checkout = checkout_root(self._root)
        prefix = os.path.join(self._root, "").removeprefix(os.path.join(checkout or "", ""))
        tracked = _tracked(checkout) if checkout else None
        found = {"": (prefix, tracked if tracked and tracked.under(prefix) else None)}
        for path in self._skipped:
            if path.endswith(("/.git", "/.git/")):
                top = path.rpartition(".git")[0]
                if nested := _tracked(os.path.join(self._root, top[:-1])):
                    found[top] = "", nested
        return found

    def _not_on_disk(self, top: str, prefix: str, tracked: _Tracked | None) -> Iterator[Gap]:
        if not tracked:
            return
        missing: dict[str, None] = {}
        for name in tracked.sparse:
            path = top + name[len(prefix) :]
            counts = name.startswith(prefix) and _may_be_text(self._root, path)
            if counts and (outermost := self._outermost_missing(path, missing)):
                missing[outermost] = None
        yield from (Gap(path, SPARSE) for path in missing)
        for name in tracked.submodules:
            path = f"{top}{name[len(prefix) :]}/"
            if name.startswith(prefix) and not os.path.lexists(f"{self._root}/{path}.git"):
                yield Gap(path, SUBMODULE)

    def _outermost_missing(self, path: str, known: Mapping[str, None]) -> str:
        end = 0
        while end < len(path):
            end = path.find("/", end) + 1 or len(path)
            if path[:end] in known or not os.path.lexists(f"{self._root}/{path[:end]}"):
                return path[:end]
        return ""

    def _folder(self, path: str, why: str, name: str, tracked: _Tracked | None) -> Iterator[Gap]:
        if why in ("version control", "nested repository", "qc's own data"):
            return
        if why in _NOT_LISTED:
            yield Gap(path, why)
        elif tracked is None:
            is_cache = why == "generated" and not path.endswith("__generated__/")
            yield from [Gap(path, why)] * (why != "ignored" and not is_cache)
        else:
            files = [path + it[len(name) :] for it in tracked.under(name)]
            for submodule in tracked.submodules:
                if f"{submodule}/".startswith(name):
                    files += self._submodule_files(path + f"{submodule}/"[len(name) :])
            if why == "ignored":
                files = [it for it in files if not (it in self._skipped or self._is_indexed(it))]
            if files := [it for it in files if _may_be_text(self._root, it)]:
                yield Gap(path, why, tuple(files))

    def _submodule_files(self, folder: str) -> list[str]:
        tracked = _tracked(os.path.join(self._root, folder[:-1]))
        if not tracked:
            return []
        inner = (self._submodule_files(f"{folder}{it}/") for it in tracked.submodules)
        return [*(folder + it for it in tracked.paths), *(it for files in inner for it in files)]

    def _file(self, path: str, why: str, name: str, tracked: _Tracked | None) -> Iterator[Gap]:
        if why in ("version control", "special"):
            return
        # These are told by name before the ignore files are asked, so git may well ignore them.
        if why in ("ignored", "backup", "excluded") and not (tracked and tracked.has(name)):
            return
        if _may_be_text(self._root, path):
            yield Gap(path, why, (path,))

    def untracked_folders(self) -> list[Gap]:
        """Lists the folders of dependencies and of ignored output, which no claim covers."""
        covered = {gap.path for gap in self.all}
        return [
            Gap(path, why)
            for wanted in ("vendored", "ignored")
            for path, why in self._skipped.items()
            if why == wanted and path.endswith("/") and path not in covered
        ]

    def listed(self, gap: Gap) -> Gap | None:
        """Lists a skipped folder outside git from the disk, and gives None if it holds no text.

        One that is large, or that a package manager filled, stays unlisted.
        """
        is_copy = not _VENDOR_FOLDERS.isdisjoint(gap.path.lower().split("/"))
        if gap.why not in ("excluded", "generated") and not (gap.why == "vendored" and is_copy):
            return gap
        files, errors = list[str](), list[OSError]()
        for folder, inner, names in os.walk(f"{self._root}/{gap.path[:-1]}", onerror=errors.append):
            links = [it for it in inner if os.path.islink(f"{folder}/{it}")]
            files += [f"{folder[len(self._root) + 1 :]}/{it}" for it in (*names, *links)]
            if len(files) > _MOST_LISTED:
                return gap
        texts = tuple(it for it in sorted(files) if _may_be_text(self._root, it))
        return gap if errors else gap._replace(files=texts) if texts else None

    def read(self, files: Sequence[str], most_bytes: int) -> Iterator[bytes | str] | None:
        """Yields each file's text as it is now, or why it cannot be read. A missing one is empty.

        It gives None if together they are too large, or lie in a folder that is closed.
        """
        try:
            now, states = unsettled_times(), list(map(self._state, files))
        except OSError:
            return None
        if sum([status.st_size for status in states if status]) > most_bytes:
            return None
        return (
            self._text(path, it, now) if it else b"" for path, it in zip(files, states, strict=True)
        )

    def _state(self, path: str) -> os.stat_result | None:
        try:
            return os.lstat(f"{self._root}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            return None

    def _text(self, path: str, status: os.stat_result, now: tuple[int, int]) -> bytes | str:
        stamp = status.st_ctime_ns, status.st_mtime_ns, status.st_size, status.st_ino
        if (known := self._texts.get(path)) and known[0] == stamp:
            return known[1]
        text, kept = self._read(path, status.st_size), self._kept_bytes + status.st_size
        if kept < _KEPT_BYTES and settled_stamp(status, now) != UNSETTLED:
            self._texts[path], self._kept_bytes = (stamp, text), kept
        return text

    def _read(self, path: str, size: int) -> bytes | str:
        text = read_source(self._root, os.fsencode(path), included=True)
        whole = os.path.join(self._root, path)
        if isinstance(text, bytes) and not path.endswith(NOTEBOOK):
            return text
        if text != "unreadable":
            raw = read_regular(whole, size, follow=False)
            is_plain = text == "binary" or (raw.isascii() and b"\0" not in raw)
            return raw if is_plain else to_utf8(raw) or raw
        if os.path.islink(whole):  # What a link leads to inside the tree is searched there.
            target = os.path.realpath(whole)
            leaves = os.path.exists(target) and not f"{target}/".startswith(f"{self._root}/")
            return LINK if leaves else b""
        return "unreadable" if os.path.isfile(whole) else b""


def _may_be_text(root: str, path: str) -> bool:
    """Rules out an image or an archive by its name, as the index does."""
    ending = f".{path.rpartition('.')[2].lower()}"
    if ending not in _TEXT_TOO:
        return ending not in _BINARY
    return _starts_as_text(whole := os.path.join(root, path), file_identity(whole))


@lru_cache(maxsize=1 << 13)
def _starts_as_text(path: str, _identity: object) -> bool:
    return b"\0" not in read_regular(path, _SNIFFED_BYTES, follow=False)
