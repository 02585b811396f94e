"""Finds the files that may hold a name by a real command, for the searches of `relations`."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from unicodedata import normalize

from qc.answers.converge.options import Options
from qc.answers.converge.templates import Command, needle
from qc.answers.question.names import fold
from qc.answers.relations.sources import SourceFile, Sources, names_part
from qc.answers.unix.workspace import Workspace
from qc.fanout import Result
from qc.index.gaps import Gaps
from qc.index.segment import Segment, build_segment
from qc.index.view import Index


class UnixSources(Sources):
    """Indexes, in memory, the files in which a search finds each word. `ran` lists the searches."""

    def __init__(
        self,
        workspace: Workspace,
        run: Callable[[Sequence[Command]], list[Result]],
        options: Options,
    ) -> None:
        self._skipped = dict(workspace.skipped)
        empty = self._index_of(workspace.root, ())
        super().__init__(empty, options.allow, store=False, folder=options.place.folder)
        self._workspace, self._run = workspace, run
        self._indexes: dict[str, Index] = {}
        self.ran: list[Command] = []

    def _index_of(self, root: str, paths: Iterable[str]) -> Index:
        """Indexes some files, and notes those that prove generated, secret or binary."""
        segment, skipped = build_segment(root, sorted(map(os.fsencode, paths)))
        self._skipped |= {os.fsdecode(path): why for path, why in skipped.items()}
        return Index(root, Segment(segment))

    def index_for(self, word: str) -> Index:
        if word not in self._indexes:
            workspace, paths = self._workspace, self._workspace.files.keys()
            # A file may hold an accent in another encoding or form, so only ASCII is sought.
            plain = max(re.split(r"[^\0-\x7f]", normalize("NFC", word)), key=len)
            snake = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", plain)
            if needle(plain):
                self.ran.append(workspace.templates.count([plain, fold(plain), snake]))
                paths = workspace.counts_in(self._run(self.ran[-1:])[0].stdout).keys()
            self._indexes[word] = self._index_of(workspace.root, paths)
        return self._indexes[word]

    def paths(self) -> list[str]:
        return list(self._workspace.files)

    def has_path(self, word: str) -> bool:
        return any(names_part(word, path) for path in self._workspace.files)

    def named(self, typed: str) -> list[SourceFile]:
        index = self._index_of(self._workspace.root, self._workspace.files_meant_by(typed))
        return [self.file(index, number) for number in index.files()]

    def gaps(self) -> Gaps:
        return Gaps(self._workspace.root, self._skipped, self._workspace.files.__contains__)
