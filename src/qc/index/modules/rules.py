"""Declares what each language's rules answer, with the answers that suit most languages."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from qc.index.modules.files import Files, cached, stem_of
from qc.index.modules.records import Clue, Module, Targets
from qc.index.symbols import Import, Reference


class Rules:
    """Resolves the imports of one family of languages. `Resolver` describes the public methods.

    `before` and `after` are regular expressions for what must stand around a module's name in an
    import. They may match too much, but never too little.
    """

    before = b""
    after = b""

    def __init__(self, family: str, files: Files) -> None:
        self.family, self.files, self.tree = family, files, files.tree

    def as_from_top(self, importer: str, written: str, line: int) -> str:
        """Rewrites a name on some line as it would be written at the top of its file."""
        return written

    def module(self, importer: str, written: str) -> Module | None:
        return None

    def child(self, module: Module, name: str) -> Module | None:
        return None

    def own_package(self, path: str) -> Module | None:
        return None

    def possible(self, importer: str, written: str) -> Sequence[str]:
        return ()

    def is_known_library(self, importer: str, written: str) -> bool:
        return True

    def declarations(self, path: str) -> Sequence[Import]:
        return ()

    def names_seen_unimported(self, path: str) -> Iterable[str]:
        return ()

    def refers_to(self, path: str, user: str, reference: Reference) -> bool | None:
        package, symbols = (
            self.own_package(user),
            self.tree.outline(path).definitions(reference.name),
        )
        is_plain = not reference.qualifier and any(not it.owner for it in symbols)
        return path in package.files if package and is_plain else None

    def targets(self, importer: str, imported: Import) -> Targets:
        if (module := self.module(importer, imported.module)) and module.files:
            return dict.fromkeys(module.files, True)
        return dict.fromkeys(self.possible(importer, imported.module), False)

    def skim(self, text: bytes) -> Iterable[str] | None:
        return None

    def clues(self, path: str) -> Iterable[Clue]:
        return [self.clue(stem_of(path))]

    @cached
    def top_names(self, path: str) -> list[str]:
        """Lists what a file defines outside its own types, extensions of other types included."""
        symbols = self.tree.outline(path).symbols
        own = {it.name for it in symbols}
        outer = (it for it in symbols if it.owner.partition(".")[0] not in own and not it.is_local)
        return sorted({it.name for it in outer})

    def clue(self, word: str) -> Clue:
        return Clue(word, self.before + re.escape(word.encode(errors="replace")) + self.after)

    def found(self, files: Iterable[str], place: str = "", owner: str = "") -> Module:
        return Module(tuple(files), owner, f"{self.family}:{place}")
