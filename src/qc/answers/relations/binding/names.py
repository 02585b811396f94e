"""Finds what a name means at the top of a file: a definition there, an import, or a neighbour's."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal
from weakref import proxy

from qc.answers.relations.binding.components import component_of, paths_behind
from qc.answers.relations.binding.library import may_be_a_librarys, may_be_built_in
from qc.answers.relations.binding.meanings import Definition, Library, Meaning, Variable, rules_for
from qc.answers.relations.binding.rules import rules_of
from qc.answers.relations.imports import resolver_of
from qc.answers.relations.qualifiers import split_path
from qc.answers.relations.scope import EVERYWHERE
from qc.answers.relations.sources import IN_CODE, NAMING, SourceFile, Sources, file_at
from qc.index.modules import Module
from qc.index.symbols import CALLABLE_KINDS, TYPE_KINDS, Import, Symbol, language_of
from qc.index.symbols.bindings import DEFAULT, Form

# A name may be both a type and a value, or both a field and a method.
Wanted = Literal["type", "call", "value"]

_VALUE_KINDS = ("variable", "constant", "field")
# Past this many files, a name is too common for its definitions to tell anything.
_MOST_DEFINING_FILES = 40
_FEW_FILES = 8
_MOST_HOPS = 12


def best_of(symbols: Iterable[Symbol], wanted: Wanted) -> Symbol | None:
    """Picks among one owner's symbols of one name: the wanted kind, and a body over a prototype."""

    def rank(symbol: Symbol) -> tuple[bool, bool]:
        if wanted == "type":
            return symbol.kind not in TYPE_KINDS, symbol.is_declaration
        is_unfit = symbol.kind in ("interface", "type") or (
            symbol.kind in (CALLABLE_KINDS if wanted == "value" else _VALUE_KINDS)
        )
        return is_unfit, symbol.is_declaration

    return min(symbols, key=rank, default=None)


class Names:
    """Resolves the top-level names of a tree's files, for one question."""

    def __init__(self, sources: Sources) -> None:
        self.sources: Sources = proxy(sources)
        self._resolver = resolver_of(sources)
        self._by_owner: dict[tuple[str, str], dict[str, list[Symbol]]] = {}
        self._owners: dict[str, set[str]] = {}
        self._named: dict[tuple[str, str], list[Definition] | None] = {}
        self._visible: dict[tuple[str, str, Wanted, int], Meaning] = {}
        self._exported: dict[tuple[Module, str, Wanted], Meaning] = {}
        self._imports: dict[str, dict[str, list[Import]]] = {}
        self._hops = 0

    def _file(self, path: str) -> SourceFile | None:
        return file_at(self.sources, path) if self.sources.allow(path) else None

    def owned(self, file: SourceFile, owner: str, name: str) -> Sequence[Symbol]:
        """Lists a file's symbols of one owner and name."""
        if (file.path, name) not in self._by_owner:
            table = self._by_owner[file.path, name] = {}
            for it in file.outline.definitions(name):
                table.setdefault(it.owner, []).append(it)
        return self._by_owner[file.path, name].get(owner, ())

    def has_members(self, definition: Definition) -> bool:
        file = definition.file
        if file.path not in self._owners:
            self._owners[file.path] = {it.owner for it in file.outline.symbols}
        return definition.full_name in self._owners[file.path]

    def symbols_on(self, file: SourceFile, name: str, line: int) -> Sequence[Symbol]:
        symbols = file.outline.definitions(name)
        first = bisect_left(symbols, line, key=lambda it: it.line)
        return symbols[first : bisect_right(symbols, line, first, key=lambda it: it.line)]

    def defined(self, file: SourceFile, owner: str, name: str, wanted: Wanted) -> Definition | None:
        """Finds what the file itself defines under an owner, which is "" at its top."""
        fitting = (
            it
            for it in self.owned(file, owner, name)
            # Rust's `mod name;` only points to a file.
            if not it.is_local and not (it.kind == "module" and it.is_declaration)
        )
        return Definition(file, symbol) if (symbol := best_of(fitting, wanted)) else None

    def everywhere(self, name: str, family: str) -> list[Definition] | None:
        """Lists a name's definitions in a family of languages, or None if there are too many."""
        if (name, family) not in self._named:
            # The index only guesses which lines define, so all of a rare name's files are read.
            is_rare = len(self.sources.numbers_with(name, IN_CODE)) <= _FEW_FILES
            proposed = self.sources.proposed(name, EVERYWHERE, IN_CODE if is_rare else NAMING)
            files = [it for it in proposed if rules_of(language_of(it.path).name).family == family]
            if len(files) > _FEW_FILES:  # Most of these only define a name with the same stem.
                raw = name.encode(errors="replace")
                files = [
                    it
                    for it in files
                    if it.index.definitions_named(it.number, raw) or name in it.path
                ]
            allowed = [it for it in files if self.sources.allow(it.path)]
            found = None
            if len(allowed) == len(files) <= _MOST_DEFINING_FILES:
                each = (
                    Definition(it, s)
                    for it in files
                    if it.has(name)
                    for s in it.outline.definitions(name)
                )
                found = [it for it in each if not it.symbol.is_local]
            self._named[name, family] = found
        return self._named[name, family]

    def _local_name(self, file: SourceFile, imported: Import) -> str:
        """Gives the name that an import binds, or "*" if it brings in all of a module's."""
        language = file.outline.language
        if imported.alias or imported.name:
            return "*" if imported.alias == "." else imported.alias or imported.name
        if rules_of(language).imports_all or self._opens(file, imported):
            return "*"
        parts = split_path(imported.module) or [""]
        if language != "go":
            return parts[0 if language == "python" else -1]
        module = self._resolver.module(file.path, imported.module)
        if first := module and module.files and self._file(module.files[0]):
            return first.outline.package.removesuffix("_test")
        last = re.sub(r"[./]v\d+$", "", imported.module).rpartition("/")[2]
        return last.removesuffix("-go").removesuffix(".go").rpartition("-")[2]

    @staticmethod
    def _opens(file: SourceFile, imported: Import) -> bool:
        is_elixir = file.outline.language == "elixir"
        return is_elixir and file.line(imported.line).lstrip().startswith((b"import", b"use"))

    def imports(self, file: SourceFile, local_name: str) -> list[Import]:
        if file.path not in self._imports:
            table = self._imports[file.path] = {}
            for it in file.outline.imports:
                table.setdefault(self._local_name(file, it), []).append(it)
        return self._imports[file.path].get(local_name, [])

    def imported(self, file: SourceFile, imported: Import, wanted: Wanted = "value") -> Meaning:
        """Follows an import, through any re-exports."""
        written, name = imported.module, imported.name.strip("*")
        if not written and rules_for(file).family == "javascript":  # export { name as alias }
            own = [it for it in self.imports(file, name) if it.module]
            return self.defined(file, "", name, wanted) or (
                self.imported(file, own[0], wanted) if own else None
            )
        # No file is named by C++'s `using a::Name`, or by a mere renaming such as `using B = A`.
        family = rules_for(file).family
        is_by_name = family == "c" or (family in ("csharp", "php") and not written)
        if (
            name
            and is_by_name
            and (found := self.declared_as(file, (*split_path(written), name), wanted))
        ):
            return found
        if not written:
            written, name = name, ""
        elif file.outline.language == "python" and not name and not imported.alias:
            written = written.partition(".")[0]
        if (module := self._resolver.module(file.path, written, imported.line)) is not None:
            return self.exported(module, name, wanted) if name else module
        if name and (module := self.module(file, (written, name), imported.line)) is not None:
            return module
        if self._resolver.possible(file.path, written):
            return None
        path = (*split_path(written), *filter(None, [name if name != DEFAULT else ""]))
        is_known = self._resolver.is_known_library(file.path, written)
        return Library(path, imported=len(path), is_presumed=not is_known)

    def module(self, file: SourceFile, path: Sequence[str], line: int) -> Module | None:
        """Resolves a module that the code spells out in full."""
        return self._resolver.module(
            file.path, file.outline.separators[0].decode().join(path), line
        )

    def exported(self, module: Module, name: str, wanted: Wanted) -> Meaning:
        """Finds a module's member. A circle of re-exports gives None."""
        key = module, name, wanted
        if key not in self._exported and self._hops < _MOST_HOPS:
            self._exported[key] = None
            self._hops += 1
            self._exported[key] = self._search(module, name, wanted)
            self._hops -= 1
        return self._exported.get(key)

    def _files_with(self, module: Module, name: str) -> list[SourceFile]:
        """Lists the files of a package that may define a name, the likeliest first."""
        if len(module.files) == 1:
            return [file for path in module.files if (file := self._file(path))]
        paths, allow = set(module.files), self.sources.allow
        named = [it for it in module.files if it.rpartition("/")[2].partition(".")[0] == name]
        files = [file for path in named if (file := self._file(path))]
        if not any(it.outline.definitions(name) for it in files):
            proposed = self.sources.proposed(name, EVERYWHERE)
            files = [it for it in proposed if it.path in paths and allow(it.path)]
            raw = name.encode(errors="replace")
            files.sort(key=lambda it: not it.index.definitions_named(it.number, raw))
        return files

    def _search(self, module: Module, name: str, wanted: Wanted) -> Meaning:
        files = self._files_with(module, name)
        for file in files:
            if name == DEFAULT and rules_for(file).modules_are_values:
                return self._default(file, module, wanted)
            if file.has(name) and (found := self.defined(file, module.owner, name, wanted)):
                renames = (it for it in self.imports(file, name) if it.alias and not it.module)
                renamed = next((it for it in renames if it.name != name), None)
                return self.imported(file, renamed, wanted) if renamed else found
        # In these an import is also an export. A package of many files has no such thing.
        for file in files if len(module.files) == 1 else ():
            if rules_for(file).family in ("python", "javascript", "rust", "dart", "haskell"):
                for it in self.imports(file, name):
                    if found_there := self.imported(file, it, wanted):
                        return found_there
                if found_there := self._from_wildcards(file, name, wanted):
                    return found_there
        return self._resolver.child(module, name)

    def _default(self, file: SourceFile, module: Module, wanted: Wanted) -> Meaning:
        if component := component_of(file):
            return component
        for it in self.imports(file, DEFAULT):
            return self.imported(file, it, wanted)
        exports = tuple(file.outline.bindings.named(DEFAULT, Form.DEFAULT_EXPORT))
        return Variable(file, DEFAULT, exports) if exports else module

    def _from_wildcards(self, file: SourceFile, name: str, wanted: Wanted) -> Meaning:
        for it in self.imports(file, "*"):
            module = self._resolver.module(file.path, it.module or it.name, it.line)
            if module is not None and (found := self.exported(module, name, wanted)):
                return found
        return None

    def visible(self, file: SourceFile, name: str, at: int, wanted: Wanted) -> Meaning:
        """Resolves a name that no function or type around the offset binds."""
        imports = self.imports(file, name)
        if rules_for(file).family == "javascript":  # `export { a as name }` binds nothing here.
            imports = [it for it in imports if it.module or not it.alias]
        if len(imports) > 1:
            # Each function may import its own.
            line = file.line_at(at)
            imports = [it for it in imports if it.line <= line][::-1] or imports
        # In Rust a path may start with `crate`, `super` or a child module, with no import.
        is_path = not imports and file.outline.language == "rust" and name.islower()
        is_path = is_path and file.text.startswith(b"::", at + len(name))
        if is_path and (module := self.module(file, (name,), file.line_at(at))) is not None:
            return module
        key = file.path, name, wanted, imports[0].line if imports else 0
        if key not in self._visible:
            self._visible[key] = self._at_the_top(file, name, imports, wanted)
        return self._visible[key]

    def _at_the_top(
        self, file: SourceFile, name: str, imports: list[Import], wanted: Wanted
    ) -> Meaning:
        own, rules = self.defined(file, "", name, wanted), rules_for(file)
        # A variable beside an import only stands in for it when that fails.
        if own and not (imports and own.symbol.kind in _VALUE_KINDS):
            return own
        if imports:
            return self._best_import(file, imports, wanted)
        if file.outline.language == "vue" and (method := self.behind(file, name)):
            return method
        package = self._resolver.own_package(file.path)
        if package and (found := self.exported(package, name, wanted)):
            return found
        if rules.family != "javascript" and (found := self._from_wildcards(file, name, wanted)):
            return found
        return self._unimported(file, name, wanted)

    def _best_import(self, file: SourceFile, imports: list[Import], wanted: Wanted) -> Meaning:
        """Follows the first import, or a fallback beside it that leads into the tree."""
        if len(imports) == 1:
            return self.imported(file, imports[0], wanted)
        enclosing = file.outline.enclosing
        beside = (it for it in imports if enclosing(it.line) == enclosing(imports[0].line))
        found = [self.imported(file, it, wanted) for it in beside]
        return next((it for it in found if not isinstance(it, Library)), found[0])

    def behind(self, template: SourceFile, name: str) -> Definition | None:
        """Finds the method of a template's own component that a bare name in it means."""
        for file in filter(None, map(self._file, paths_behind(template.path))):
            if methods := [it for it in file.outline.definitions(name) if it.kind == "method"]:
                return Definition(file, methods[0]) if len(methods) == 1 else None
        return None

    def _unimported(self, file: SourceFile, name: str, wanted: Wanted) -> Meaning:
        """Takes the tree's one definition of the name, unless it may as well be a built-in."""
        rules = rules_for(file)
        is_script = rules.family == "javascript" and not file.outline.imports
        may_be_ours = rules.shared_names or rules.hidden_receivers or is_script
        if name.startswith("$") and rules.family == "rust":
            return None  # A macro's parameter.
        is_common = (
            may_be_built_in(name, rules.family) if wanted == "call" else may_be_a_librarys(name)
        )
        if is_common and not may_be_ours:
            return Library((name,))
        if (found := self.everywhere(name, rules.family)) is None:
            return None
        reachable = [it for it in found if not it.symbol.owner or rules.hidden_receivers]
        if rules.family == "c":  # Any namespace may be in use, but another file's static is not.
            reachable = [
                it for it in found if it.symbol.kind not in ("method", "field", "constructor")
            ]
            reachable = [it for it in reachable if it.key[0] == "c" or ".h" in it.file.path]
        if not reachable:
            # The index's guesses may have missed a definition of a name that is the tree's own.
            if rules.hidden_receivers and wanted == "value" and not name[0].isupper():
                return None  # It may be a block's own variable, as `it` is, or a hidden member.
            is_package = rules.family == "go" and wanted == "value"
            return Library((name,)) if is_common or is_package or name[0].isupper() else None
        first = best_of((it.symbol for it in reachable), wanted)
        if len({it.key for it in reachable}) > 1 or (first and first.owner and rules.family != "c"):
            return None
        is_doubtful = is_common and not rules.shared_names
        return None if is_doubtful else next(it for it in reachable if it.symbol is first)

    def qualified(self, file: SourceFile, path: Sequence[str], at: int, wanted: Wanted) -> Meaning:
        """Resolves a name that is written with its namespace or package, which needs no import."""
        *qualifier, name = path
        if rules_for(file).family in ("python", "javascript"):
            return None
        if (module := self.module(file, qualifier, file.line_at(at))) is not None and (
            found := self.exported(module, name, wanted)
        ):
            return found
        return self.declared_as(file, path, wanted)

    def declared_as(
        self, file: SourceFile, path: Sequence[str], wanted: Wanted
    ) -> Definition | None:
        """Finds the tree's one definition whose full name ends in the path."""
        *qualifier, name = path
        ending = "".join(f".{it}" for it in qualifier)
        fitting = [
            it
            for it in self.everywhere(name, rules_for(file).family) or ()
            if f".{it.file.outline.package}.{it.symbol.owner}".rstrip(".").endswith(ending)
        ]
        best = best_of((it.symbol for it in fitting), wanted)
        is_one = len({it.key for it in fitting}) == 1
        return next(it for it in fitting if it.symbol is best) if is_one else None
