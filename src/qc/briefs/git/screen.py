"""Decides which paths of a checkout a brief may name, and whose lines it may show."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import cache
from itertools import chain

from qc.briefs.git.changes import Change
from qc.briefs.git.hunks import MAX_PATCH_BYTES, version
from qc.briefs.git.reading import Reading
from qc.safety.secrets.paths import why_excluded
from qc.safety.secrets.subjects import without_paths

UNCHECKED = "unchecked"


class Screen:
    """Judges paths, which are relative to the checkout's top.

    A renamed file must pass under both its names, so that a rename lets nothing through. Lines are
    shown only for files under `root`, whose path from the top is `prefix`.
    """

    def __init__(
        self, root: str, checkout: str, reading: Reading, allowed: Callable[[str], bool]
    ) -> None:
        self._checkout, self._allowed = os.path.join(checkout, ""), cache(allowed)
        self._root = os.path.join(os.path.realpath(root), "")
        self.prefix = self._root.removeprefix(self._checkout)
        self._is_ignored, self.filtered = reading.is_ignored, set(reading.filtered or ())
        self._knows_filtered = reading.filtered is not None
        entries = reading.status.entries if reading.status else []
        self._changed = {it.path for it in entries} | {it.source for it in entries}
        renames = [(it.source, it.path) for it in entries if it.source]
        for change in chain(*reading.diffs.values()):
            self._changed |= {change.path, change.source}
            renames += [(change.source, change.path)] if change.source else []
        self._other_names: dict[str, set[str]] = {}
        for source, path in renames:
            names = {*self.names(source), *self.names(path)}
            self._other_names.update(dict.fromkeys(names, names))

    def names(self, path: str) -> list[str]:
        """Lists a file's names, before and after each rename that git reported."""
        return sorted(self._other_names.get(path, (path,)))

    def _is_allowed(self, path: str) -> bool:
        if path.endswith("/"):  # A rule may deny what is in a folder without matching the folder.
            path += "*"
        whole = os.path.normpath(os.path.join(self._checkout, path))
        return self._allowed(whole.removeprefix(self._root))

    def may_name(self, path: str) -> bool:
        return all(map(self._is_allowed, self.names(path)))

    def why_withheld(self, change: Change) -> str:
        """Gives the reason why a file's lines are not shown, or "" if they may be."""
        for name in self.names(change.path):
            if why := why_excluded(name):
                return why
            if self._is_ignored.get(name):
                return "ignored"
            if name in self.filtered:  # Its working copy may be the plain text of a secret.
                return "filtered"
            if not name.startswith(self.prefix):
                return "outside this folder"
        patch = change.patch or b""
        if len(patch) > MAX_PATCH_BYTES:
            return "too large to check for secrets"
        if b"\0" in patch:  # An attribute can make git print UTF-16, which no mask can read.
            return "binary"
        if change.is_link:  # Its one line is a path.
            targets = (os.fsdecode(version(patch, sign)) for sign in (b"-", b"+"))
            folder = os.path.dirname(change.path)
            if not all(self._is_allowed(os.path.join(folder, it)) for it in targets if it):
                return "a link"
        is_checked = all(name in self._is_ignored for name in self.names(change.path))
        return "" if is_checked and self._knows_filtered else UNCHECKED

    def _is_denied_path(self, text: str, is_one_word: bool) -> bool:
        """Says whether text is a denied path, from the checkout's top or from this folder.

        A rule such as `*.pem` also matches "Renew site.pem". So the text must look like a path,
        or else be one that exists or has changed.
        """
        looks_like_path = is_one_word and ("/" in text or "." in text)
        return any(
            not self._is_allowed(path)
            and (looks_like_path or path in self._changed or os.path.lexists(self._checkout + path))
            for path in {text, os.path.join(self.prefix, text)}
        )

    def without_denied(self, subject: str) -> str:
        """Replaces the denied paths that a commit's subject mentions."""
        return without_paths(subject, self._is_denied_path)
