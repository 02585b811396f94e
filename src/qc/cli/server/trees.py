"""Keeps the repositories that were used last, and prepares them while the server is idle."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from qc.answers.repository import Repository
from qc.base.errors import QcError
from qc.base.project import real_folder
from qc.cli.server.outlining import Outliner
from qc.index.folders import list_indexes

MAX_TREES = 8
UNUSED_SECONDS = 900
# A tree that stays in use is outlined again this often, for the files that have changed.
OUTLINE_SECONDS = 600


@dataclass
class _Tree:
    repository: Repository
    used_at: float = 0.0
    outlined_at: float = -OUTLINE_SECONDS
    is_tried: bool = False
    is_warm: bool = False


class Trees:
    """Holds up to `MAX_TREES` repositories. `warm` readies one for the calls that may come.

    None of them builds a whole index, which would hold up other callers and swell this process.
    """

    def __init__(self, warm: Callable[[Repository], None]) -> None:
        self._warm, self._outliner = warm, Outliner()
        self._kept: dict[str, _Tree] = {}  # by root, the latest used last
        self._has_guessed = False

    def roots(self) -> list[str]:
        return list(reversed(self._kept))

    def open(self, folder: str | os.PathLike[str]) -> Repository:
        root = real_folder(folder)
        tree = self._kept.pop(root, None) or _Tree(Repository(root, wait_for_build=False))
        tree.used_at, tree.is_tried = time.monotonic(), tree.is_warm
        self._kept[root], self._has_guessed = tree, True
        if len(self._kept) > MAX_TREES:
            del self._kept[next(iter(self._kept))]
        return tree.repository

    def use_idle_moment(self) -> None:
        for root, tree in list(self._kept.items()):
            if time.monotonic() - tree.used_at > UNUSED_SECONDS or not os.path.isdir(root):
                del self._kept[root]
        with suppress(QcError, OSError):
            if not self._has_guessed and (stored := list_indexes()):
                # The call that started this server ran without it, so find its tree by the last
                # index used.
                self._has_guessed = True
                self.open(stored[0].root)
            self._warm_one()
            self._outline()

    def _warm_one(self) -> None:
        if tree := next((it for it in self._kept.values() if not it.is_tried), None):
            tree.is_tried = True
            self._warm(tree.repository)
            tree.is_warm = True

    def _outline(self) -> None:
        due = (
            root
            for root, tree in reversed(self._kept.items())
            if tree.is_warm and tree.used_at - tree.outlined_at > OUTLINE_SECONDS
        )
        if begun := self._outliner.take_turn(due):
            self._kept[begun].outlined_at = time.monotonic()

    def close(self) -> None:
        self._outliner.stop()
