"""Decides which paths of a checkout a brief may name, and whose lines it may show."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import chain

from qc.briefs.git.reading import Reading
from qc.safety.secrets.paths import why_excluded

_PATH_LIKE = re.compile(r"[\w.~@+-]*[./][\w./~@+-]*\w")


class Screen:
    """Judges paths, relative to the checkout. A file is held to the rules of each name that the
    reading shows it under, so a rename lets nothing through.
    """

    def __init__(
        self, root: str, checkout: str, reading: Reading, allowed: Callable[[str], bool]
    ) -> None:
        self._checkout, self._allowed = checkout, cache(allowed)
        self.prefix = os.path.join(os.path.realpath(root), "").removeprefix(f"{checkout}/")
        self.is_informed = reading.ignored is not None and reading.filtered is not None
        self._ignored, self.filtered = set(reading.ignored or ()), set(reading.filtered or ())
        self._other_names: dict[str, set[str]] = {}
        entries = reading.status.entries if reading.status else ()
        renames = [(it.source, it.path) for it in entries if it.source]
        renames += [(it.source, it.path) for it in chain(*reading.diffs.values()) if it.source]
        for source, path in renames:
            names = {*self._names(source), *self._names(path)}
            self._other_names.update(dict.fromkeys(names, names))

    def _names(self, path: str) -> Iterator[str]:
        yield from sorted(self._other_names.get(path, (path,)))

    def _is_allowed(self, path: str) -> bool:
        if path.endswith("/"):  # A rule may deny what is in a folder without matching the folder.
            path += "*"
        inside = path.startswith(self.prefix)
        return self._allowed(path[len(self.prefix) :] if inside else f"{self._checkout}/{path}")

    def may_name(self, path: str) -> bool:
        return all(map(self._is_allowed, self._names(path)))

    def why_withheld(self, path: str) -> str:
        """Gives the reason why a file's lines are not shown, or "" if they may be."""
        for name in self._names(path):
            if why := why_excluded(name):
                return why
            if name in self._ignored:
                return "ignored"
            if name in self.filtered:  # Its working copy may be the plain text of a secret.
                return "filtered"
            if not name.startswith(self.prefix):
                return "outside this folder"
        return "" if self.is_informed else "unchecked"

    def without_denied(self, text: str) -> str:
        """Replaces the denied paths that a commit's subject mentions."""
        return _PATH_LIKE.sub(lambda it: it[0] if self._is_allowed(it[0]) else "[path]", text)
