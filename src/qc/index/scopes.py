"""Works out the rules that hold in each folder of a tree, and which folders are entered.

The walk passes its rules down from folder to folder, and stops wherever they might change: at a
nested repository, a folder of others' code, or a skipped folder that a setting reaches into.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from qc.base.files import read_regular
from qc.base.formats import tree as t
from qc.base.formats.exclusions import IGNORED_BY_DEFAULT, VENDOR_FOLDERS
from qc.base.formats.rules import IgnoreFile, Rules, Table, table_kind
from qc.base.formats.tree import Entry
from qc.base.home import home
from qc.base.project import checkout_root, git_folders, is_home
from qc.index.gitconfig import TrackedFiles, environment_mark, git_config
from qc.index.manifest import ABSENT
from qc.index.paths import ancestors, parent, path_after
from qc.index.selection import Selection, exclusion_table, forbidden_table, marker_table
from qc.index.tree import compile_patterns, stamp_file

_VENDOR_ENDINGS = tuple(f"/{name}/".encode() for name in VENDOR_FOLDERS)


class Checkout(NamedTuple):
    """Places a repository in the tree: a path is `prefix + path[len(top):]` to its git."""

    folder: str
    top: bytes
    prefix: bytes


class Scope(NamedTuple):
    """Holds what applies within a folder, before its own ignore files are added."""

    rules: Rules
    checkouts: tuple[Checkout, ...]  # outermost first
    in_vendor: bool = False
    is_passage: bool = False  # it is entered only for what a setting includes


def is_vendor_folder(path: bytes) -> bool:
    return (b"/" + path.lower()).endswith(_VENDOR_ENDINGS)


def _sparing(text: bytes, prefix: bytes) -> IgnoreFile:
    """Compiles an outer file without the lines that ignore the root: who names it wants it."""
    lines, patterns = text.split(b"\n"), compile_patterns(text)
    while (line := patterns.match(prefix)) >= 0:
        lines[line] = b""
        patterns = compile_patterns(b"\n".join(lines))
    return patterns, prefix, 0


class Scopes:
    """Gives each folder's scope, as the disk is now. Make a new one for each look at it."""

    def __init__(self, root: str, selection: Selection) -> None:
        self._root, self._selection = root, selection
        # The files outside the listing that bear on it, each stamped before it is read.
        self._watched: dict[bytes, dict[bytes, Entry]] = {}
        self._entered: dict[bytes, Scope | Entry] = {b"": self._root_scope()}
        self._inner_rules: dict[bytes, Rules] = {}

    def _absolute(self, path: bytes) -> str:
        return os.path.join(self._root, os.fsdecode(path))

    def _read_watched(self, top: bytes, path: bytes, *, follow: bool) -> bytes:
        self._watched[top][path] = stamp_file(self._root, path)
        return read_regular(os.fsdecode(path), t.MAX_IGNORE_BYTES, follow=follow)

    def _own_data(self) -> bytes | None:
        top, data = os.path.join(self._root, ""), os.path.realpath(home())
        data = os.path.join(data, "indexes") if data == self._root else data
        return os.fsencode(f"{data[len(top) :]}/") if data.startswith(top) else None

    def _forbidden(self, *, only_tracked: bool) -> Table:
        return forbidden_table(self._selection.exclude, self._own_data(), only_tracked)

    def _root_scope(self) -> Scope:
        folder = checkout_root(self._root) or self._root
        prefix = os.fsencode(os.path.join(self._root, "")[len(os.path.join(folder, "")) :])
        checkout = Checkout(folder, b"", prefix)
        # A repository at the home folder holds dotfiles, beside all that the user owns.
        forbidden = self._forbidden(only_tracked=is_home(folder))
        exclusions = exclusion_table(self._selection.include, True, None)
        rules = Rules(forbidden, exclusions, (), (), False, marker_table(False))
        rules = self._with_git_of(checkout, rules)
        plain, git = [], list(rules.git_ignores)
        for above in ancestors(prefix):
            outer, inside = os.path.join(os.fsencode(folder), above), prefix[len(above) :]
            text = self._read_watched(b"", outer + t.PLAIN_IGNORE, follow=False)
            plain.append(_sparing(text, inside))
            text = self._read_watched(b"", outer + t.GIT_IGNORE, follow=False)
            git.append(_sparing(*(x.lower() if rules.fold_case else x for x in (text, inside))))
        return Scope(
            rules._replace(plain_ignores=tuple(plain), git_ignores=tuple(git)), (checkout,)
        )

    def _with_git_of(self, checkout: Checkout, rules: Rules) -> Rules:
        """Replaces git's rules by those with which a repository starts."""
        config, top, index = git_config(checkout.folder), checkout.top, _git_index(checkout)
        self._watched[top] = config.sources | {index: stamp_file(self._root, index)}
        ignores: list[IgnoreFile] = [
            (compile_patterns("\n".join(IGNORED_BY_DEFAULT).encode()), b"", len(top))
        ]
        for path in config.ignore_files:
            given = self._read_watched(top, path, follow=True), checkout.prefix
            patterns, prefix, _ = _sparing(*(x.lower() if config.fold_case else x for x in given))
            ignores.append((patterns, prefix, len(top)))
        return rules._replace(git_ignores=tuple(ignores), fold_case=config.fold_case)

    def enter(self, folder: bytes) -> Scope | Entry:
        """Gives the folder's scope, or its entry if it is left out."""
        if folder not in self._entered:
            outer = self.enter(parent(folder))
            self._entered[folder] = (
                self._enter(folder, outer) if isinstance(outer, Scope) else ABSENT
            )
        return self._entered[folder]

    def _rules_within(self, folder: bytes, scope: Scope) -> Rules:
        if folder not in self._inner_rules:
            rules = scope.rules
            for name in t.IGNORE_FILES:
                path = self._absolute(folder + name)
                if text := read_regular(path, t.MAX_IGNORE_BYTES, follow=False):
                    rules = rules.adding(folder, name, text, compile_patterns)
            self._inner_rules[folder] = rules
        return self._inner_rules[folder]

    def _enter(self, folder: bytes, outer: Scope) -> Scope | Entry:
        selection, rules = self._selection, self._rules_within(parent(folder), outer)
        if kind := table_kind(rules.forbidden, folder.lower()):
            return kind, t.UNWATCHED, 0
        usual = exclusion_table(selection.include, True, None)
        in_vendor = outer.in_vendor or is_vendor_folder(folder)
        if is_vendor_folder(folder) and not outer.is_passage:
            rules = rules._replace(exclusions=exclusion_table(selection.include, False, None))
        is_passage = selection.leads_to_included(folder)
        if (kind := rules.verdict(folder)) and not is_passage:
            return kind, t.UNWATCHED, 0
        if len(folder) > t.MAX_PATH_BYTES or folder.count(b"/") > t.MAX_DEPTH:
            return t.TOO_DEEP, t.UNWATCHED, 0

        stamp = stamp_file(self._root, folder[:-1])[1]
        rules = rules._replace(exclusions=usual, markers=marker_table(in_vendor))
        marks = [table_kind(rules.markers, name) for name in _names(self._absolute(folder))]
        mark = next((mark for mark in marks if mark and mark != t.NESTED_REPOSITORY), 0)
        checkouts = outer.checkouts
        if nested := self._nested_checkout(folder):
            is_copy = self._is_further_worktree(nested, checkouts)
            mark = t.NESTED_REPOSITORY if is_copy else mark * in_vendor
            checkouts = (*checkouts, nested)
        kind = kind or mark * (not selection.includes(folder))
        if kind and not is_passage:
            return kind, stamp, 0
        if kind:
            rules = rules._replace(
                exclusions=exclusion_table(selection.include, True, (folder, kind))
            )
        rules = self._with_git_of(nested, rules) if nested else rules
        return Scope(rules, checkouts, in_vendor, bool(kind))

    def _nested_checkout(self, folder: bytes) -> Checkout | None:
        """Finds the repository at a folder. As for git, a `.git` with no `HEAD` makes none."""
        path = self._absolute(folder[:-1])
        if not os.path.lexists(f"{path}/.git"):
            return None
        own = git_folders(path)[0]
        entry = stamp_file(self._root, head := os.fsencode(f"{own}/HEAD"))
        if entry[1] != t.MISSING or _is_of_worktree(own):
            return Checkout(path, folder, b"")
        self._watched[folder] = {head: entry}  # It may be a clone that has only just begun.
        return None

    def _is_further_worktree(self, nested: Checkout, outer: Iterable[Checkout]) -> bool:
        """Says whether a checkout is a worktree of a repository that is listed anyway, or gone."""
        own, shared = git_folders(nested.folder)
        if own == shared:
            return _is_of_worktree(own) and not os.path.isdir(own)
        has_main_here = shared.startswith(f"{self._root}/") and shared.endswith("/.git")
        return has_main_here or any(git_folders(it.folder)[1] == shared for it in outer)

    def watched(self, tops: Iterable[bytes]) -> dict[bytes, Entry]:
        """Gives git's files that bear on the root, and on these folders, which hold a `.git`."""
        found = self._watched[b""] | {environment_mark(): (t.FILE, t.UNWATCHED, 0)}
        for top in tops:
            self.enter(top)
            found = self._watched.get(top, {}) | found
        return found

    def git_indexes(self) -> set[bytes]:
        scopes = [scope for scope in self._entered.values() if isinstance(scope, Scope)]
        return set(map(_git_index, {scope.checkouts[-1] for scope in scopes}))

    def tracked_among(self, ignored: Collection[bytes]) -> dict[bytes, Entry]:
        """Finds the files that git tracks although they, or their folders, are in `ignored`."""
        found: dict[bytes, Entry] = {}
        tracked: dict[Checkout, TrackedFiles] = {}
        for checkout, top in self._by_checkout(ignored):
            if checkout not in tracked:
                index = self._watched[checkout.top][_git_index(checkout)]
                if index[1] == t.MISSING:
                    continue
                tracked[checkout] = TrackedFiles(checkout.folder, index)
            first = checkout.prefix + top[len(checkout.top) :]
            names = tracked[checkout].between(first, path_after(first))
            paths = [checkout.top + name[len(checkout.prefix) :] for name in names]
            for path in self._allowed_but_for_git(top, paths) if paths else ():
                found[path] = stamp_file(self._root, path)
        return found

    def _by_checkout(self, paths: Iterable[bytes]) -> Iterable[tuple[Checkout, bytes]]:
        """Pairs paths with their repositories. Those that are nested must have been entered."""
        for path in paths:
            above = next(top for top in reversed(ancestors(path)) if top in self._watched)
            if isinstance(scope := self.enter(above), Scope):
                yield scope.checkouts[-1], path

    def _allowed_but_for_git(self, top: bytes, paths: list[bytes]) -> list[bytes]:
        """Applies the other rules to the files at or below an ignored path."""
        if not isinstance(scope := self.enter(parent(top)), Scope):
            return []
        rules = self._rules_within(parent(top), scope)._replace(
            forbidden=self._forbidden(only_tracked=False),
            git_ignores=(),
            exclusions=exclusion_table(self._selection.include, False, None),
        )
        marked = {parent(p) for p in paths if table_kind(marker_table(True), os.path.basename(p))}

        def is_closed(path: bytes) -> bool:
            is_copy = path in marked and any(map(is_vendor_folder, (*ancestors(path), path)))
            return is_copy or bool(rules.verdict(path))

        below = {path: (*ancestors(path)[top.count(b"/") :], path) for path in paths}
        closed = set(filter(is_closed, {step for steps in below.values() for step in steps}))
        return [path for path in paths if closed.isdisjoint(below[path])]


def _git_index(checkout: Checkout) -> bytes:
    return os.fsencode(os.path.join(git_folders(checkout.folder)[0], "index"))


def _is_of_worktree(git_folder: str) -> bool:
    return os.path.basename(os.path.dirname(git_folder)) == "worktrees"


def _names(folder: str) -> list[bytes]:
    try:
        with os.scandir(os.fsencode(folder)) as entries:
            return sorted(it.name + b"/" * it.is_dir(follow_symlinks=False) for it in entries)
    except OSError:
        return []
