"""Declares what a resolver reads, and what it returns. Paths start at the tree's root."""

from collections.abc import Collection, Hashable
from typing import Any, NamedTuple, Protocol

from qc.index.symbols import Outline

# The files that an import may load, each with whether it certainly does.
Targets = dict[str, bool]


class Tree(Protocol):
    """Gives the files of a project as of one moment. A file that is not there is empty."""

    @property
    def cache(self) -> dict[Hashable, Any]:
        """Holds what resolvers have worked out, for as long as no file changes."""

    def paths(self) -> Collection[str]: ...

    def text(self, path: str) -> bytes: ...

    def outline(self, path: str) -> Outline: ...


class Module(NamedTuple):
    """Describes a module of the project.

    `files` is one file, or all of a package's. It is empty if the module is plainly the project's
    own but has no indexed file, as with a namespace package. `owner` is the `Symbol.owner` of its
    members in those files. `name` is the language and the place in which `child` looks.
    """

    files: tuple[str, ...]
    owner: str = ""
    name: str = ""

    @property
    def place(self) -> str:
        return self.name.partition(":")[2]


class Clue(NamedTuple):
    """Describes files that may import a given one, so that no others need be parsed.

    They have `word`, unless that is "". They lie below `folder`, and their text matches the regular
    expression `pattern`.
    """

    word: str
    pattern: bytes = b""
    folder: str = ""
