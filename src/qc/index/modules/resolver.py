"""Hands each question about an import to the rules of its language."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from importlib import import_module

from qc.index.modules.files import Files, cached, name_of
from qc.index.modules.records import Clue, Module, Targets, Tree
from qc.index.modules.rules import Rules
from qc.index.symbols import Import, Reference, language_of

# Each row has the languages that import each other's files, of which the first names the family.
_FAMILIES = {
    "python": "python:Python",
    "javascript typescript tsx vue svelte astro": "javascript:JavaScript",
    "go": "go:Go",
    "rust": "rust:Rust",
    "java kotlin scala": "jvm:Jvm",
    "csharp": "csharp:CSharp",
    "php": "php:Php",
    "c cpp objective-c": "c:C",
    "protobuf": "c:C",
    "ruby": "ruby:Ruby",
    "swift": "swift:Swift",
    "dart": "dart:Dart",
    "elixir": "elixir:Elixir",
    "lua": "lua:Lua",
    "haskell": "haskell:Haskell",
    "clojure": "haskell:Haskell",
    "zig": "zig:Zig",
    "css": "sass:Sass",
    "shell": "scripts:Scripts",
    "powershell": "scripts:Scripts",
    "r": "scripts:Scripts",
    "terraform": "terraform:Terraform",
}
_FAMILY_OF = {language: row.split()[0] for row in _FAMILIES for language in row.split()}
_RULES = {row.split()[0]: rules for row, rules in _FAMILIES.items()}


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
            module, _, name = _RULES[family].partition(":")
            rules = getattr(import_module(f"qc.index.modules.{module}"), name)
            self._rules[family] = rules(family, self.files)
        return self._rules[family]

    def module(self, importer: str, written: str, line: int = 0) -> Module | None:
        """Resolves an `Import.module`, or a qualified name in code. None means a library's.

        The `line` matters within Rust's inline modules, and after Elixir's aliases.
        """
        if line:
            written = self._rules_of(self.family(importer)).as_from_top(importer, written, line)
        return self._module(importer, written)

    @cached
    def _module(self, importer: str, written: str) -> Module | None:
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

    def is_known_library(self, importer: str, written: str) -> bool:
        """Says whether a module that leads to no file is surely not the tree's by another name."""
        return self._rules_of(self.family(importer)).is_known_library(importer, written)

    def declarations(self, path: str) -> Sequence[Import]:
        """Lists what loads other files but is no import in the outline, such as `mod fees;`."""
        return self._rules_of(self.family(path)).declarations(path)

    @cached
    def names_seen_unimported(self, path: str) -> list[str]:
        """Lists the names by which other files can use this one with no import."""
        return sorted(set(self._rules_of(self.family(path)).names_seen_unimported(path)))

    def refers_to(self, path: str, user: str, reference: Reference) -> bool | None:
        """Says whether such a name in the file `user` is this file's. None if it cannot tell."""
        return self._rules_of(self.family(path)).refers_to(path, user, reference)

    @cached
    def targets(self, importer: str, imported: Import) -> Targets:
        """Finds the files that one import loads. What those re-export is not followed."""
        return self._rules_of(self.family(importer)).targets(importer, imported)

    def may_import(self, importer: str, text: bytes, paths: Collection[str]) -> bool:
        """Rules out a file without parsing it, in languages whose imports are easy to spot."""
        modules = self._rules_of(self.family(importer)).skim(text)
        if modules is None:
            return True
        imports = (Import(it, "", "", 0) for it in modules)
        return any(path in paths for it in imports for path in self.targets(importer, it))

    @cached
    def clues(self, path: str) -> list[tuple[str, Clue]]:
        """Says how to find all the files that may import this one, and of which family each is."""
        # JavaScript's bundlers load any kind of file.
        families = dict.fromkeys(filter(None, (self.family(path), "javascript")))
        return [(it, clue) for it in families for clue in self._rules_of(it).clues(path)]
