"""Lists what the customary names of folders and files say about the code in them.

The index's exclusions and the rankers all read this one table, so that they agree.
"""

from collections.abc import Iterable

# Folders that hold copies of other projects. The index leaves out the first group by name. Some
# projects keep code of their own in the second, so the index looks inside. All of them rank low.
ALWAYS_VENDORED = ("vendored", "_vendor", "_vendored")
OFTEN_VENDORED = ("vendor", "third_party", "third-party", "thirdparty", "3rdparty")
VENDORED = frozenset((*ALWAYS_VENDORED, *OFTEN_VENDORED, "deps"))
# Code that is kept for old callers, or is not yet supported.
OLD = frozenset((
    "v1", "old", "legacy", "deprecated", "compat", "obsolete", "archive", "archived", "backport",
    "backports", "lab", "experimental",
))  # fmt: skip
# Code for systems that qc does not run on, and so that its user is unlikely to be working on.
WINDOWS = frozenset(("win", "win32", "windows"))
OTHER_SYSTEMS = WINDOWS | {
    "aix", "sunos", "solaris", "os390", "zos", "hurd", "haiku", "qnx", "cygwin",
}  # fmt: skip
# Optional code beside the main package.
ADD_ONS = frozenset(("contrib", "extra", "extras", "addons", "playground", "sandbox"))
# Files that declare the types of code that is written elsewhere.
DECLARATION_FILES = (".d.ts", ".d.cts", ".d.mts", ".pyi", ".pxd", ".rbi", ".rbs")


def is_satellite(folder: str, rivals: Iterable[str]) -> bool:
    """Says whether a folder's name makes it secondary to one of the `rivals`, also folders.

    `web-extra` is secondary to `web` and to `web-core`, and `v3` is to `v4`. Two paths are
    compared at the first name in which they differ.
    """
    for rival in rivals:
        pairs = zip(folder.split("/"), rival.split("/"), strict=False)
        mine, theirs = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
        are_versions = mine[:1] == theirs[:1] == "v" and (mine[1:] + theirs[1:]).isdecimal()
        if are_versions and (len(mine), mine) < (len(theirs), theirs):
            return True
        main = theirs.removesuffix("-core").removesuffix("_core")
        is_named_after = bool(main) and mine.startswith((f"{main}-", f"{main}_", f"{main}."))
        if is_named_after and not mine.endswith("core"):
            return True
    return False
