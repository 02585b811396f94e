"""Resolves Swift's imports to the targets of a package, each a folder in Sources or Tests."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from qc.index.modules.files import cached, name_of, nearest
from qc.index.modules.records import Clue, Module
from qc.index.modules.rules import Rules


def _target_of(path: str) -> str:
    found = re.match(r"(?:.*/)?(?:Sources|Tests)/[^/]+(?=/)", path)
    return found[0] if found else ""


class Swift(Rules):
    before = rb"\bimport\s[^\n]{0,99}?"

    def module(self, importer: str, written: str) -> Module | None:
        named = (it for it in self._targets() if name_of(it) == written.partition(".")[0])
        return next((self.found(self._targets()[it]) for it in nearest(importer, named)), None)

    def own_package(self, path: str) -> Module | None:
        return self.found(self._targets().get(_target_of(path), ()))

    def clues(self, path: str) -> Iterator[Clue]:
        if target := _target_of(path):
            yield self.clue(name_of(target))

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        return self.top_names(path)

    @cached
    def _targets(self) -> dict[str, list[str]]:
        """Groups the files by target. Those of an Xcode project are all under ""."""
        targets: dict[str, list[str]] = {}
        for path in self.files.with_suffix(".swift"):
            targets.setdefault(_target_of(path), []).append(path)
        return targets
