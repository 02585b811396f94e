"""Resolves PHP's `use` by the namespaces that files declare, and its `require` by path."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.index.modules.configuration import read_json, read_text, strings, table
from qc.index.modules.files import Files, cached, folder_of, join, name_of, stem_of
from qc.index.modules.namespaces import Namespaces
from qc.index.modules.records import Clue, Module, Targets
from qc.index.modules.scripts import Scripts
from qc.index.symbols import Import

_NAMESPACE = re.compile(r"(?:^|<\?php|;)[ \t]*+namespace\s++([\w\\]++)\s*+[;{]", re.MULTILINE)


def _is_path(written: str) -> bool:
    return bool(re.search(r"/|\.(?:php|phtml|inc)\b", written))


class Php(Namespaces):
    suffixes = (".php", ".phtml")
    before = rb"\buse\s[^;]{0,9999}?"

    def __init__(self, family: str, files: Files) -> None:
        super().__init__(family, files)
        self._includes = Scripts(family, files)

    def declared(self, path: str) -> Iterator[str]:
        return (it.replace("\\", ".") for it in _NAMESPACE.findall(read_text(self.tree, path)))

    def module(self, importer: str, written: str) -> Module | None:
        if _is_path(written):
            return self._includes.module(importer, written)
        return super().module(importer, written)

    def possible(self, importer: str, written: str) -> Sequence[str]:
        return self._includes.possible(importer, written) if _is_path(written) else ()

    def targets(self, importer: str, imported: Import) -> Targets:
        if _is_path(imported.module):
            return self._includes.targets(importer, imported)
        return super().targets(importer, imported)

    def choose(self, importer: str, paths: list[str]) -> list[str]:
        """Of several files with one class, Composer loads the one at its PSR-4 path."""
        loaded = [it for it in paths if len(paths) > 1 and self._is_autoloaded(it)]
        return super().choose(importer, loaded or paths)

    def clues(self, path: str) -> Iterator[Clue]:
        yield from super().clues(path)
        yield self._includes.clue(name_of(path))

    def _is_autoloaded(self, path: str) -> bool:
        name = f"{self.packages_of(path)[0]}.{stem_of(path)}".replace(".", "/")
        return any(
            name.startswith(prefix) and join(folder, f"{name.removeprefix(prefix)}.php") == path
            for composer in self.files.above(path, "composer.json")
            for prefix, folder in self._psr4(composer)
        )

    @cached
    def _psr4(self, composer: str) -> list[tuple[str, str]]:
        config = read_json(self.tree, composer)
        return [
            (prefix.replace("\\", "/"), join(folder_of(composer), folder))
            for section in ("autoload", "autoload-dev")
            for prefix, folders in table(config, section, "psr-4").items()
            for folder in strings(folders)
        ]
