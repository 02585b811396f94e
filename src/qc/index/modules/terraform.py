"""Resolves the `source` of a Terraform module to the files of its folder."""

from __future__ import annotations

from collections.abc import Iterator

from qc.index.modules.files import folder_of, join, name_of
from qc.index.modules.records import Clue, Module
from qc.index.modules.rules import Rules


class Terraform(Rules):
    def module(self, importer: str, written: str) -> Module | None:
        return self._in(join(folder_of(importer), written)) if written.startswith(".") else None

    def own_package(self, path: str) -> Module | None:
        return self._in(folder_of(path))

    def clues(self, path: str) -> Iterator[Clue]:
        yield self.clue(name_of(folder_of(path)))
        yield Clue("", rb'"[./]++"', folder_of(path))

    def _in(self, folder: str) -> Module:
        return self.found(it for it in self.files.inside(folder) if it.endswith(".tf"))
