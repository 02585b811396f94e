"""Finds the lines that import a module, a file or a name."""

from __future__ import annotations

import os
from collections.abc import Sequence

from qc.answers.question.names import Name
from qc.answers.relations.qualifiers import module_of, split_path
from qc.answers.relations.records import Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources
from qc.index.symbols import Import, language_of

_SUBMODULE = 0.5
# The languages of a family import each other's files.
_FAMILIES = (
    ("c", "cpp", "objective-c"),
    ("javascript", "typescript", "tsx", "vue", "svelte"),
    ("java", "kotlin", "scala"),
)


def _family(language: str) -> str:
    return next((family[0] for family in _FAMILIES if language in family), language)


def _parts(typed: str) -> list[str]:
    """Splits a module or a file's path into names, without the file's ending."""
    is_file = bool(language_of(typed, b"").name) and "." in typed.rpartition("/")[2]
    return split_path("/".join(module_of(typed)) if is_file else typed.lstrip("@~"))


def _resolved(file: SourceFile, module: str) -> list[str]:
    """Splits an imported module into names, from the tree's root if it is relative."""
    folder = os.path.dirname(file.path)
    if module.startswith(("./", "../")) or (
        module in (".", "..") and file.outline.language != "python"
    ):
        return _parts(os.path.normpath(os.path.join(folder, module)))
    if dots := len(module) - len(module.lstrip(".")):
        above = os.path.normpath(os.path.join(folder, *[".."] * (dots - 1)))
        return split_path(f"{above}/{module}")
    is_path = "/" in module or _family(file.outline.language) in ("c", "shell")
    return [it for it in (_parts(module) if is_path else split_path(module)) if it != "crate"]


def _ends_alike(wanted: Sequence[str], names: Sequence[str], is_path: bool) -> bool:
    """A path starts at the root, so it may be longer than the module that stands for it."""
    size = min(len(wanted), len(names)) if is_path else len(wanted)
    return size > 0 and list(wanted[-size:]) == list(names[-size:])


def _weight(file: SourceFile, imported: Import, wanted: Sequence[str], is_path: bool) -> float:
    module = _resolved(file, imported.module)
    if _ends_alike(wanted, module, is_path) or _ends_alike(
        wanted, [*module, imported.name], is_path
    ):
        return 1.0
    if imported.name == "default" and [imported.alias] == wanted:
        return 1.0
    is_above = any(_ends_alike(wanted, module[:end], False) for end in range(1, len(module)))
    return _SUBMODULE if is_above and not imported.module.startswith(".") else 0.0


def importers(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds the imports of `a.b`, of `a/b.py` or of a symbol, and of what lies below a module."""
    typed, scan, sites = str(name), Scan(sources, most), list[Site]()
    wanted = split_path(typed) if name.qualifier else _parts(typed)
    if not wanted:
        return Found()
    word, is_path = wanted[-1], wanted != split_path(typed) or "/" in typed
    files = [
        file
        for file in (sources.proposed(word, scope) if any(scope) else scan.proposed(word))
        if not file.is_prose
    ]
    if is_path and (language := language_of(typed).name):
        files = [it for it in files if _family(language_of(it.path).name) == _family(language)]
    for file in scan.having(word, files):
        for imported in file.outline.imports:
            if weight := _weight(file, imported, wanted, is_path):
                sites.append(Site(file, imported.line, word, "import", None, weight * file.prior))
        if enough and len({site.path for site in sites}) >= enough:
            scan.stop()
    return Found.of(sites, scan)
