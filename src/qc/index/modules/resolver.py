"""Hands each question about an import to the rules of its language."""

from __future__ import annotations

from collections.abc import Sequence
from importlib import import_module

from qc.index.modules.files import Files, cached, name_of
from qc.index.modules.records import Clue, Module, Targets, Tree
from qc.index.modules.rules import Rules
from qc.index.symbols import Import, language_of

# Each family's class, in the module of that name, and the languages that import each other's files.
_FAMILIES = {
    "python": ("Python", "python"),
    "javascript": ("JavaScript", "javascript typescript tsx vue svelte"),
    "go": ("Go", "go"),
    "jvm": ("Jvm", "java kotlin scala"),
}
_FAMILY_OF = {language: family for family, (_, it) in _FAMILIES.items() for language in it.split()}


class Resolver:
    """Says which files of a tree an import stands for."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.files = tree, Files(tree)
        self._rules = {"": Rules("", self.files)}

    @cached
    def family(self, path: str) -> str:
        """Names the rules that a file's imports follow, or gives "" if there are none."""
        is_script = "." not in name_of(path)
        language = language_of(path, self.tree.text(path) if is_script else b"")
        return _FAMILY_OF.get(language.name, "")

    def _rules_of(self, family: str) -> Rules:
        if family not in self._rules:
            rules = getattr(import_module(f"qc.index.modules.{family}"), _FAMILIES[family][0])
            self._rules[family] = rules(family, self.files)
        return self._rules[family]

    @cached
    def module(self, importer: str, written: str) -> Module | None:
        """Resolves an `Import.module`, or a qualified name in code. None means a library's."""
        return self._rules_of(self.family(importer)).module(importer, written) if written else None

    @cached
    def child(self, module: Module, name: str) -> Module | None:
        """Finds a submodule or a subpackage, or a type where that can be imported from."""
        return self._rules_of(module.name.partition(":")[0]).child(module, name)

    @cached
    def own_package(self, path: str) -> Module | None:
        """Finds the files whose top-level names this one sees with no import, itself included."""
        return self._rules_of(self.family(path)).own_package(path)

    @cached
    def possible(self, importer: str, written: str) -> Sequence[str]:
        """Lists the files that a module may be, for when `module` finds none for certain."""
        return self._rules_of(self.family(importer)).possible(importer, written) if written else ()

    def targets(self, importer: str, imported: Import) -> Targets:
        """Finds the files that one import loads. What those re-export is not followed."""
        return self._rules_of(self.family(importer)).targets(importer, imported)

    @cached
    def clues(self, path: str) -> dict[str, list[Clue]]:
        """Says, for each family that can import a file, how to find all of its files that may."""
        own = self.family(path)
        # Bundlers load any kind of file.
        families = dict.fromkeys(filter(None, (own, "javascript")))
        return {it: list(dict.fromkeys(self._rules_of(it).clues(path))) for it in families}
