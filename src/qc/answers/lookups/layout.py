"""Reads from a path where a file stands in its repository: its module, package and folders."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from qc.base.english.lexicon import word_set

# Code that is kept for old callers, or for systems that qc's user is not on.
_SIDELINES = word_set(
    "v1 old legacy deprecated compat obsolete archive archived backport backports lab experimental "
    "win win32 windows aix sunos solaris os390 zos hurd haiku qnx cygwin"
)
_VENDORS = word_set("vendor vendored _vendor third_party third-party thirdparty 3rdparty")
_SATELLITES = word_set("contrib extra extras addons playground sandbox")
_TEST_AFFIXES = word_set("test tests spec unittest")
# A file of one of these names is its folder's module.
_ENTRIES = word_set("index mod init")
_SOURCE_ROOTS = word_set("src lib source sources include lua")
_WORKSPACES = word_set("packages crates modules apps libs src sources")
_DECLARATIONS = (".d.ts", ".d.cts", ".d.mts", ".pyi", ".rbi", ".rbs")
_TO_BLANKS = str.maketrans("/_-.", "    ")


class Layout(NamedTuple):
    """A path, parsed and in lower case.

    `core` is the same for a module, its header, its tests and its docs. `package` is the folder
    that is built as one unit, and is empty for the repository's own.
    """

    name: str
    core: str
    extension: str
    folder: str
    package: str
    depth: int
    sidelines: frozenset[str]
    vendors: frozenset[str]
    is_private: bool
    is_declaration: bool


def _core(name: str, folders: list[str]) -> str:
    stem = name.lstrip(".").partition(".")[0].removesuffix("Tests").removesuffix("Test")
    words = stem.lower().translate(_TO_BLANKS).split()
    if folders and _ENTRIES.issuperset(words):
        words = folders[-1].translate(_TO_BLANKS).split()
    return "".join([word for word in words if word not in _TEST_AFFIXES])


def _package(folders: list[str]) -> str:
    """Takes the folders above the sources' root, or else the first that is a project's."""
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
        _core(path.rpartition("/")[2], folders),
        name.rpartition(".")[2],
        lower.rpartition("/")[0],
        _package(folders),
        len(folders),
        _SIDELINES.intersection(lower.translate(_TO_BLANKS).split()),
        _VENDORS.intersection(folders),
        is_private="/_" in lower.replace("/__", ""),
        is_declaration=name.endswith(_DECLARATIONS),
    )


def is_satellite(package: str, rivals: Set[str], asked: Set[str]) -> bool:
    """Says whether a package is an add-on to a rival, as `web-extra` is to `web` or `web-core`.

    It is none to someone who `asked` with a word that sets it apart.
    """
    words = package.translate(_TO_BLANKS).split()
    if not words or words[-1] in ("core", *asked):
        return False
    if not _SATELLITES.isdisjoint(words):
        return any(rival != package for rival in rivals)
    mains = (rival.removesuffix("-core").removesuffix("_core") for rival in rivals if rival)
    return any(
        package.startswith(main) and package[len(main) :][:1] in ("-", "_", ".")
        for main in mains
        if not package.startswith(f"{main}-core")
    )
