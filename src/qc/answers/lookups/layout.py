"""Works out from a path alone which module and package a file belongs to, and how central it is."""

from functools import lru_cache
from typing import NamedTuple

from qc.base.conventions import DECLARATION_FILES, OLD, OTHER_SYSTEMS, VENDORED
from qc.base.english.lexicon import word_set

_PERIPHERAL = OLD | OTHER_SYSTEMS
_TEST_AFFIXES = word_set("test tests spec unittest")
# A file with one of these names stands for its folder: fees/mod.rs is the module `fees`.
_ENTRIES = word_set("index mod init")
_SOURCE_ROOTS = word_set("src lib source sources include lua")
_WORKSPACES = word_set("packages crates modules apps libs src sources")
_TO_BLANKS = str.maketrans("/_-.", "    ")


class Layout(NamedTuple):
    """A path, parsed and in lower case.

    `module` is the file's name without separators or test affixes, so a source file shares it with
    its header, its tests and its docs. `package` is the folder that is built as one unit, and is
    empty if that is the whole repository. `peripheral_words` mark old code or another system's.
    """

    name: str
    module: str
    extension: str
    folder: str
    package: str
    depth: int
    peripheral_words: frozenset[str]
    vendor_folders: frozenset[str]
    is_private: bool
    is_declaration: bool


def path_words(path: str) -> list[str]:
    return path.translate(_TO_BLANKS).split()


def _module(name: str, folders: list[str]) -> str:
    stem = name.lstrip(".").partition(".")[0].removesuffix("Tests").removesuffix("Test")
    words = path_words(stem.lower())
    if folders and _ENTRIES.issuperset(words):
        words = path_words(folders[-1])
    return "".join([word for word in words if word not in _TEST_AFFIXES])


def _package(folders: list[str]) -> str:
    """Returns the path above `src` or the like, or else the top folder, or `packages/NAME`."""
    if len(folders) > 1 and folders[0] in _WORKSPACES and "." in folders[1]:
        return "/".join(folders[:2])  # .NET keeps its projects below `src`.
    for depth, folder in enumerate(folders):
        if folder in _SOURCE_ROOTS:
            return "/".join(folders[:depth])
    return "/".join(folders[: 2 if folders and folders[0] in _WORKSPACES else 1])


@lru_cache(maxsize=1 << 14)
def layout_of(path: str) -> Layout:
    lower = path.lower()
    *folders, name = lower.split("/")
    return Layout(
        name,
        _module(path.rpartition("/")[2], folders),
        name.rpartition(".")[2],
        lower.rpartition("/")[0],
        _package(folders),
        len(folders),
        _PERIPHERAL.intersection(path_words(lower)),
        VENDORED.intersection(folders),
        is_private="/_" in lower.replace("/__", ""),
        is_declaration=name.endswith(DECLARATION_FILES),
    )
