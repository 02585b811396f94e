"""Declares what each language's rules answer, with the answers that suit most languages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from qc.index.modules.files import Files, stem_of
from qc.index.modules.records import Clue, Module, Targets
from qc.index.symbols import Import


class Rules:
    """Resolves the imports of one family of languages. `Resolver` describes the public methods.

    `before` and `after` are regular expressions for what must stand around a module's name in an
    import. They may match too much, but never too little.
    """

    before = b""
    after = b""

    def __init__(self, family: str, files: Files) -> None:
        self.family, self.files, self.tree = family, files, files.tree

    def module(self, importer: str, written: str) -> Module | None:
        return None

    def child(self, module: Module, name: str) -> Module | None:
        return None

    def own_package(self, path: str) -> Module | None:
        return None

    def possible(self, importer: str, written: str) -> Sequence[str]:
        return ()

    def targets(self, importer: str, imported: Import) -> Targets:
        if (module := self.module(importer, imported.module)) and module.files:
            return dict.fromkeys(module.files, True)
        return dict.fromkeys(self.possible(importer, imported.module), False)

    def clues(self, path: str) -> Iterable[Clue]:
        return [self.clue(stem_of(path))]

    def clue(self, word: str) -> Clue:
        return Clue(word, self.before + re.escape(word.encode(errors="replace")) + self.after)

    def found(self, files: Iterable[str], place: str = "", owner: str = "") -> Module:
        return Module(tuple(files), owner, f"{self.family}:{place}")
