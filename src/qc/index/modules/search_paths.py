"""Resolves imports that name a file, which a tool looks for along a search path."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from qc.index.modules.files import cached, folder_of, join, lies_in, name_of, nearest
from qc.index.modules.records import Module, Targets
from qc.index.modules.rules import Rules


def one_of(paths: Sequence[str]) -> Targets:
    return dict.fromkeys(paths, len(paths) == 1)


def literal_end(written: str) -> str:
    """Gives what follows the last variable of a computed path: `lib/a.sh` of `$DIR/lib/a.sh`."""
    end = re.split(r"""\$\w+|[(){}]|__DIR__""", written.replace("\\", "/").rstrip(")"))[-1]
    return re.sub(r"""^\s*\.?\s*["']|["']""", "", end).lstrip("/")


class SearchPaths(Rules):
    """Guesses the search path, which is set outside the code.

    It has the folders that hold the importer, and those with a name in `roots`. A folder inside
    one of `sealed` is never on it: `lib/app/json.rb` is not what `require "json"` loads.
    """

    roots: tuple[str, ...] = ()
    sealed: tuple[str, ...] = ()

    def find(self, importer: str, written: str) -> Targets:
        raise NotImplementedError

    def module(self, importer: str, written: str) -> Module | None:
        if certain := [path for path, is_sure in self._found(importer, written).items() if is_sure]:
            return self.found(certain)
        return self.found(()) if written.startswith(("./", "../")) else None

    def possible(self, importer: str, written: str) -> Sequence[str]:
        return list(self._found(importer, written))

    def beside(self, importer: str, tails: Iterable[str]) -> Targets:
        path = self.files.first(join(folder_of(importer), tail) for tail in tails)
        return {path: True} if path and path != importer else {}

    def search(self, importer: str, tails: Iterable[str]) -> Targets:
        """Finds the files that end in one of the tails. In one folder, an earlier tail holds."""
        by_root: dict[str, str] = {}
        for tail in (re.sub(r"^(?:\.\./)+", "", join(it)) for it in tails):
            for path in self.files.ending_in(tail):
                root = path.removesuffix(tail).rstrip("/")
                is_sealed = not set(self.sealed).isdisjoint(root.split("/")[:-1])
                if path != importer and (name_of(root) in self.roots or not is_sealed):
                    by_root.setdefault(root, path)
        likely = [it for it in by_root if name_of(it) in self.roots or lies_in(importer, it)]
        if likely:
            return one_of([by_root[root] for root in nearest(importer, likely)])
        return dict.fromkeys(by_root.values(), False)

    @cached
    def _found(self, importer: str, written: str) -> Targets:
        return self.find(importer, written)
