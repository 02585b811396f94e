"""Resolves Rust's paths along the tree of `mod` declarations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.index.modules.cargo import Cargo
from qc.index.modules.configuration import read_text
from qc.index.modules.files import Files, cached, folder_of, folders_above, join, name_of, stem_of
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import Import, Symbol

_PATH_ATTRIBUTE = re.compile(r'#\[(?:cfg_attr\([^\]]{0,200}?)?\s*+path\s*+=\s*+"([^"]++)"')
_KEYWORDS = ("crate", "$crate", "self", "super")


class Rust(Rules):
    """A module's place is the folder of its submodules. An inline one is an owner in its file."""

    before = rb"\b(?:use|mod|crate)\s[^;]{0,9999}?"

    def __init__(self, family: str, files: Files) -> None:
        super().__init__(family, files)
        self._cargo = Cargo(files)

    def as_from_top(self, importer: str, written: str, line: int) -> str:
        """A path within an inline module, such as `mod tests`, starts from that module."""
        inline = (it for it in self._declarations(importer) if not it.is_declaration)
        inner = max((it for it in inline if it.line <= line <= it.end), key=_depth, default=None)
        if not inner:
            return written
        owner, head = f"{inner.owner}.{inner.name}".lstrip("."), written.partition("::")[0]
        is_inside = any((it.owner, it.name) == (owner, head) for it in self._declarations(importer))
        if is_inside or head in ("self", "super"):
            return "::".join(("self", *owner.split("."), written))
        return written

    def module(self, importer: str, written: str) -> Module | None:
        module, rest = self._walk(importer, written)
        return self.found(()) if module and rest else module

    def child(self, module: Module, name: str) -> Module | None:
        if not module.files:
            return None
        path, found = module.files[0], list[Module]()
        for it in self._declarations(path):
            if (it.owner, it.name) == (module.owner, name):
                found += self._declared(module, it)
        # A macro may hide a declaration.
        found = found or self._in_folder(module.place, name)
        # Each platform may have its own file for one module.
        files = dict.fromkeys(
            path for it in found if it.owner == found[0].owner for path in it.files
        )
        return found[0]._replace(files=tuple(files)) if found else None

    def declarations(self, path: str) -> Sequence[Import]:
        declared = (it for it in self._declarations(path) if it.is_declaration)
        return [Import("self", it.name, "", it.line) for it in declared]

    def targets(self, importer: str, imported: Import) -> Targets:
        """A path loads the last module in it, and not those on the way."""
        written = "::".join(filter(None, (imported.module, imported.name)))
        module, _ = self._walk(importer, self.as_from_top(importer, written, imported.line))
        return dict.fromkeys(module.files if module else (), True)

    def clues(self, path: str) -> Iterator[Clue]:
        declared = self._declarer(path)
        module = (declared and self.child(*declared)) or self._of_file(path)
        yield Clue("", self.before + rb"\bsuper\b", module.place)
        if declared:
            yield self.clue(declared[1])
        elif self._cargo.is_root(path):
            yield Clue("", self.before + rb"\bcrate\b", folder_of(self._cargo.manifest(path)))
            yield from map(self.clue, self._cargo.names(path))
        else:
            yield self.clue(name_of(module.place))

    def _of_file(self, path: str) -> Module:
        owns_folder = name_of(path) == "mod.rs" or self._cargo.is_root(path)
        return self.found([path], folder_of(path) if owns_folder else path.removesuffix(".rs"))

    @cached
    def _declarations(self, path: str) -> list[Symbol]:
        if not re.search(rb"\bmod\s", self.tree.text(path)):
            return []
        return [it for it in self.tree.outline(path).symbols if it.kind == "module"]

    def _in_folder(self, folder: str, name: str) -> list[Module]:
        place = join(folder, name.removeprefix("r#"))
        path = self.files.first((f"{place}.rs", f"{place}/mod.rs"))
        return [self.found([path], place)] if path else []

    @cached
    def _declared(self, parent: Module, symbol: Symbol) -> list[Module]:
        path = parent.files[0]
        lines = read_text(self.tree, path).split("\n")[symbol.start - 1 : symbol.line]
        moved = _PATH_ATTRIBUTE.findall("\n".join(lines))
        base = parent.place if parent.owner else folder_of(path)
        if not symbol.is_declaration:
            place = join(base, moved[0]) if moved else join(parent.place, symbol.name)
            return [self.found([path], place, f"{parent.owner}.{symbol.name}".lstrip("."))]
        files = [it for it in (join(base, it) for it in moved) if it in self.files]
        # A file that is loaded by `#[path]` has its submodules beside it.
        return (
            [self.found([it], folder_of(it)) for it in files]
            or self._in_folder(parent.place, symbol.name)
            or self._in_folder(base, symbol.name)
        )

    def _inline(self, path: str, owner: str) -> Module | None:
        module: Module | None = self._of_file(path)
        for name in filter(None, owner.split(".")):
            module = module and self.child(module, name)
        return module

    @cached
    def _moving_modules(self) -> list[str]:
        paths = self.files.with_suffix(".rs")
        return [it for it in paths if _PATH_ATTRIBUTE.search(read_text(self.tree, it))]

    def _possible_parents(self, path: str) -> Iterator[str]:
        for folder in folders_above(path):
            usual = (f"{folder}.rs", *(join(folder, it) for it in ("mod.rs", "lib.rs", "main.rs")))
            yield from filter(self.files.__contains__, usual)
        yield from self._moving_modules()
        for folder in (folder_of(path), folder_of(folder_of(path))):
            yield from (it for it in self.files.inside(folder) if it.endswith(".rs"))

    @cached
    def _declarer(self, path: str) -> tuple[Module, str] | None:
        """Finds the module that declares a file, and the name that it gives to it."""
        if self._cargo.is_root(path) and stem_of(path) in ("lib", "main"):
            return None
        for other in (it for it in self._possible_parents(path) if it != path):
            for symbol in self._declarations(other):
                parent = self._inline(other, symbol.owner) if symbol.is_declaration else None
                if parent and any(path in it.files for it in self._declared(parent, symbol)):
                    return parent, symbol.name
        return None

    def _parent(self, module: Module) -> Module | None:
        path = module.files[0]
        if module.owner:
            return self._inline(path, module.owner.rpartition(".")[0])
        if declared := self._declarer(path):
            return declared[0]
        others = (it for it in self._possible_parents(path) if it != path)
        usual = (it for it in map(self._of_file, others) if it.place == folder_of(module.place))
        return None if self._cargo.is_root(path) else next(usual, None)

    @cached
    def _root(self, path: str) -> Module:
        module, seen = self._of_file(path), set[Module]()
        while module not in seen and (parent := self._parent(module)):
            seen.add(module)
            module = parent
        if self._cargo.is_root(module.files[0]):
            return module
        return self._of_file(next(self.files.above(path, "lib.rs", "main.rs"), module.files[0]))

    def _start(self, importer: str, name: str) -> Module | None:
        """Resolves the first name of a path."""
        own = self._of_file(importer)
        if name in _KEYWORDS:
            return (
                own
                if name == "self"
                else self._parent(own)
                if name == "super"
                else self._root(importer)
            )
        if any(it.name == name and not it.owner for it in self._declarations(importer)):
            return self.child(own, name)
        if root := self._cargo.crate(self._cargo.manifest(importer), name):
            return self._of_file(root)
        if self._cargo.has_root_relative_paths(importer) and name not in ("std", "core", "alloc"):
            return self.child(self._root(importer), name)
        return None

    @cached
    def _walk(self, importer: str, written: str) -> tuple[Module | None, list[str]]:
        """Follows a path as far as it names modules. Gives the last one, and the names left."""
        names = re.findall(r"[^\s:.]+", written) or [""]
        if not self._start(importer, names[0]):
            # The first name may be a module that another `use` brought in.
            for it in self.tree.outline(importer).imports:
                full = re.findall(r"[^\s:]+", f"{it.module}::{it.name}")
                if full and (it.alias or full[-1]) == names[0]:
                    names[:1] = full
                    break
        module = self._start(importer, names.pop(0))
        while module and names:
            name = names[0]
            step = self._parent(module) if name == "super" else self.child(module, name)
            if not step and name != "self":
                break
            module, names = step or module, names[1:]
        return module, names


def _depth(symbol: Symbol) -> int:
    return len(symbol.owner)
