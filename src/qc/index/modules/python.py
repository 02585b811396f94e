"""Resolves Python's imports, by the folders that a project would have on `sys.path`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence

from qc.index.modules.configuration import read_text, read_toml, strings, table, tables
from qc.index.modules.files import (
    cached,
    folder_of,
    folders_above,
    join,
    name_of,
    nearest,
    stem_of,
)
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.rules import Rules
from qc.index.symbols import Import

_SUFFIXES = (".py", ".pyi", ".pyx", ".pyw")
_ENDINGS = ("/__init__.py", "/__init__.pyi", *_SUFFIXES)
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg", "manage.py")
# An import statement, up to any of the names in it.
_NAMES = rb"import\b(?:[ \t]*+\((?:#[^\n]*+|[^)#]){0,9999}?|(?:\\\n|[^\n]){0,999}?)"


class Python(Rules):
    before = rb"(?:from\b[\w. \t\x80-\xff]{0,999}?|%b)" % _NAMES
    after = rb"(?!\w)"

    def module(self, importer: str, written: str) -> Module | None:
        written = "".join(written.split())
        dotted = written.lstrip(".")
        tail, top = dotted.replace(".", "/"), dotted.partition(".")[0]
        if dots := len(written) - len(dotted):
            place = join(folder_of(importer), *[".."] * (dots - 1), tail)
            return self._at(place) or self.found((), place)
        if written in sys.stdlib_module_names:
            return None
        roots = [root for root in self._roots(importer, top) if self._at(join(root, top))]
        found = [it for root in roots if (it := self._at(join(root, tail)))]
        # A module anywhere on the path comes before a folder with no `__init__.py`.
        if best := next((it for it in found if it.files and it.files != (importer,)), None):
            return best
        if top in sys.stdlib_module_names:
            return None
        if namespace := next((it for it in found if not it.files), None):
            return None if top in self._requirements(importer) else namespace
        package = next((root for root in roots if self._is_package(join(root, top))), None)
        return None if package is None else self.found((), join(package, tail))

    def child(self, module: Module, name: str) -> Module | None:
        return self._at(join(module.place, name)) if name.isidentifier() else None

    def possible(self, importer: str, written: str) -> Sequence[str]:
        """Code may add any folder to `sys.path`, and a script's own folder hides the library."""
        tail, top = written.replace(".", "/"), written.partition(".")[0]
        is_library = self.is_known_library(importer, written)
        found = []
        for ending in _ENDINGS if top else ():
            for path in self.files.ending_in(tail + ending):
                root = path.removesuffix(tail + ending).rstrip("/")
                is_near, is_package = root in ("", folder_of(importer)), self._is_package(root)
                if (is_near and not is_package) if is_library else (is_near or not is_package):
                    found.append(path)
        return found

    def is_known_library(self, importer: str, written: str) -> bool:
        top = written.partition(".")[0]
        return top in sys.stdlib_module_names or top in self._requirements(importer)

    def targets(self, importer: str, imported: Import) -> Targets:
        """`from package import module` loads the package's `__init__.py` too."""
        module = self.module(importer, imported.module)
        child = module and self.child(module, imported.name)
        if loaded := [path for it in (module, child) if it for path in it.files]:
            twins = (path.rpartition(".")[0] + suffix for path in loaded for suffix in _SUFFIXES)
            return {path: True for path in twins if path in self.files}
        written = (imported.module, f"{imported.module}.{imported.name}")
        return {path: False for it in written for path in self.possible(importer, it)}

    def clues(self, path: str) -> Iterator[Clue]:
        """From outside a package, its module can be reached only through the package's name."""
        place = path.rpartition(".")[0].removesuffix("__init__").rstrip("/") or path
        if stem_of(path) == "__init__":
            yield Clue("", rb"\bfrom[ \t]*+\.++[ \t\\\n]*+import\b", folder_of(path))
        clue, folder = self.clue(name_of(place)), folder_of(place)
        if folder and self._is_package(folder):
            package = re.escape(name_of(folder).encode(errors="replace"))
            member = clue.pattern.removeprefix(self.before)
            yield clue._replace(pattern=rb"%b[\s\\]*+(?:\.\s*+|%b)%b" % (package, _NAMES, member))
            yield clue._replace(folder=folder)
        else:
            yield clue

    def _at(self, place: str) -> Module | None:
        if path := self.files.first((place + ending).lstrip("/") for ending in _ENDINGS):
            return self.found([path], place)
        return self.found((), place) if place in self.files.folders_holding(*_SUFFIXES) else None

    def _is_package(self, folder: str) -> bool:
        return bool(self.files.first(join(folder, it) for it in ("__init__.py", "__init__.pyi")))

    def _roots(self, importer: str, top: str) -> Iterator[str]:
        """Yields the folders in which a top-level name is looked for, the likeliest first."""
        projects, is_required = self._projects(), top in self._requirements(importer)
        for folder in folders_above(importer):
            if folder in projects or not folder:
                yield from projects.get(folder) or ("", "src")
            elif not self._is_package(folder) and not is_required:
                yield from (folder, join(folder, "src"))
        # A package of another project in the tree may be installed.
        packages = [folder_of(folder_of(it)) for it in self.files.ending_in(f"{top}/__init__.py")]
        declared = [root for roots in projects.values() for root in roots]
        installed = [it for it in declared if it in packages or name_of(it) == "src"]
        yield from nearest(importer, (it for it in installed if self._at(join(it, top))))
        outermost = nearest(importer, (it for it in packages if not self._is_package(it)))
        if len(outermost) == 1 and not is_required:
            yield outermost[0]

    @cached
    def _projects(self) -> dict[str, list[str]]:
        """Maps each project's folder to the folders that hold its top-level modules."""
        folders = {folder_of(path) for name in _PROJECT_FILES for path in self.files.named(name)}
        return {
            folder: [join(folder, it) for it in (*self._configured(folder), "", "src")]
            for folder in sorted(folders)
            if not self._is_package(folder) or join(folder, "pyproject.toml") in self.files
        }

    def _configured(self, folder: str) -> Iterator[str]:
        if (path := join(folder, "pyproject.toml")) in self.files:
            tool = table(read_toml(self.tree, path), "tool")
            yield from strings(tool, "setuptools", "package-dir", "")
            yield from strings(tool, "setuptools", "packages", "find", "where")
            yield from strings(tool, "pytest", "ini_options", "pythonpath")
            yield from strings(tool, "pytest", "pythonpath")
            yield from strings(tool, "pyright", "extraPaths")
            yield from strings(tool, "maturin", "python-source")
            for package in tables(tool, "poetry", "packages"):
                yield from strings(package, "from")

    def _requirements(self, importer: str) -> set[str]:
        listings = self.files.above(importer, "pyproject.toml", "requirements.txt")
        return set().union(*map(self._required_by, listings))

    @cached
    def _required_by(self, path: str) -> set[str]:
        if path.endswith(".toml"):
            project = read_toml(self.tree, path)
            lines = strings(project, "project", "dependencies")
            lines += table(project, "tool", "poetry", "dependencies")
        else:
            lines = read_text(self.tree, path).splitlines()
        names = (re.match(r"[\w.-]*", line.strip()) for line in lines)
        return {name[0].lower().replace("-", "_") for name in names if name}
