"""Declares the options of an ask, which are the same in the library, the CLI and MCP."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from qc.base.errors import InputError
from qc.index.place import Place

MAX_INTENT_CHARACTERS = 1_000_000


class Options(NamedTuple):
    """Says which files to search, and how much to give.

    `code` adds each hit's source, and `all` lifts the limits on files and lines. `paths` are globs.
    No reason names, and no verified line comes from, a path that `allow` refuses. `place` is
    where the asker is: typed paths are tried from there first, and the files near it win ties.
    A reason quotes no text from outside the folder `shown`.
    """

    code: bool = False
    all: bool = False
    paths: tuple[str, ...] = ()
    no_tests: bool = False
    allow: Callable[[str], bool] | None = None
    place: Place = Place("")
    shown: str = ""


NO_OPTIONS = Options()


def read_globs(
    given: str | Iterable[str] | None, place: Place = NO_OPTIONS.place
) -> tuple[str, ...]:
    """Checks one glob or several, and spells each from the tree's root."""
    if given is None:
        return ()
    globs = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for glob in globs:
        if not isinstance(glob, str) or not glob.strip("! ") or "\n" in glob or "\0" in glob:
            raise InputError(f"a path must be a glob such as 'src/api' or '*.go', not {glob!r}")
    if place.folder or any(glob.lstrip("!").startswith("/") for glob in globs):
        from qc.answers.converge.typed_paths import glob_from_root

        globs = [glob_from_root(glob, place) for glob in globs]
    cleaned = (f"/{it[2:]}" if it.startswith("./") else it.replace("!./", "!/") for it in globs)
    return tuple("*" if glob in (".", "/") else glob for glob in cleaned)
