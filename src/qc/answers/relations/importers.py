"""Finds the lines that import a file, a folder, a module or a name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from qc.answers.question.names import Name
from qc.answers.relations.imports import files_typed, imports_of, resolver_of
from qc.answers.relations.loads import other_loads, unimported_uses
from qc.answers.relations.qualifiers import split_path
from qc.answers.relations.records import UNCERTAIN, Found, Site
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import MAX_PARSED_FILES, Scan, SourceFile, Sources
from qc.answers.retrieve.named import relative_to_root
from qc.base.display import counted
from qc.index.modules.files import folder_of, join, name_of, stem_of
from qc.index.symbols import Import, language_of

# The weights of an import of something below the module, and of a declaration such as `mod a;`.
_SUBMODULE = _DECLARATION = 0.5


def _files_loosely_typed(sources: Sources, typed: str) -> list[str]:
    """Lists the files of a typed folder or module, wherever it lies, or of a name in any case."""
    files = resolver_of(sources).files
    tail = typed if "/" in typed else "/".join(split_path(typed))
    folders = (it for it in files.folders_holding("") if f"/{it}".endswith(f"/{tail}"))
    inside = [path for folder in sorted(folders) for path in _package(sources, folder)]
    named = (file.path for it in (typed, tail) for file in sources.named(it))
    ending = tuple(f"/{it}".lower() for it in (typed, tail))
    return inside + [
        path
        for path in dict.fromkeys(named)
        if any(f"/{it}".lower().endswith(ending) for it in (path, posixpath.splitext(path)[0]))
    ]


def _go_package(sources: Sources, folder: str) -> list[str]:
    inside = resolver_of(sources).files.inside(folder)
    return [it for it in inside if it.endswith(".go") and not it.endswith("_test.go")]


def _package(sources: Sources, folder: str) -> list[str]:
    """Lists the code in a folder. Go's subfolders are packages of their own."""
    resolver = resolver_of(sources)
    # `api.rs` or `api.ts` may stand for the folder `api` beside it.
    beside = (
        it for it in resolver.files.inside(folder_of(folder)) if stem_of(it) == name_of(folder)
    )
    code = (it for it in (*beside, *resolver.files.below(folder)) if resolver.family(it))
    return _go_package(sources, folder) or list(code)


def _names_in(module: str) -> list[str]:
    """Splits a module or a path into names, without a file's suffix."""
    stem, suffix = posixpath.splitext(module)
    is_file = suffix and language_of(module).name and (suffix == ".h" or "/" in module)
    return split_path((stem if is_file else module).lstrip("@~"))


def _weight(file: SourceFile, imported: Import, wanted: Sequence[str]) -> float:
    """Compares an import with a typed module or name, by how they are spelled."""

    def ends_alike(names: Sequence[str]) -> bool:
        return list(names[-len(wanted) :]) == list(wanted)

    written, folder = imported.module, folder_of(file.path)
    dots = len(written) - len(written.lstrip("."))
    if dots and file.outline.language == "python":
        module = split_path(join(folder, *[".."] * (dots - 1))) + split_path(written)
    else:
        module = _names_in(join(folder, written) if dots else written)
    if ends_alike(module) or ends_alike([*module, imported.name]):
        return 1.0
    if imported.name == "default" and [imported.alias] == wanted:
        return 1.0
    has_submodules = not dots and file.outline.language != "go"
    is_above = any(ends_alike(module[:end]) for end in range(1, len(module)))
    return _SUBMODULE if has_submodules and is_above else 0.0


def _spelled_alike(sources: Sources, typed: str, scope: Scope, scan: Scan) -> Iterator[Site]:
    wanted, resolver = _names_in(typed), resolver_of(sources)
    # Only its own language imports a file, though the tree may lack it.
    family = resolver.family(typed) if wanted != split_path(typed.lstrip("@~")) else ""
    for word in wanted[-1:]:
        files = sources.proposed(word, scope) if any(scope) else scan.proposed(word)
        files = [it for it in files if not family or resolver.family(it.path) == family]
        for file in scan.having(word, (it for it in files if not it.is_prose)):
            for imported in file.outline.imports:
                if weight := float(imported.module == typed) or _weight(file, imported, wanted):
                    yield Site(file, imported.line, word, "import", None, weight * file.prior)


def _resolved(sources: Sources, paths: Sequence[str], scope: Scope, scan: Scan) -> Iterator[Site]:
    for file, imported, target, is_certain in imports_of(sources, set(paths), scan, scope):
        weight = file.prior * (1.0 if imported in file.outline.imports else _DECLARATION)
        sureness = 1.0 if is_certain else UNCERTAIN
        yield Site(
            file, imported.line, stem_of(target), "import", None, weight * sureness, sureness
        )


def _until(sites: Iterable[Site], enough: int | None, scan: Scan) -> list[Site]:
    """Collects sites, and stops the scan when enough files have a certain one."""
    found, paths = [], set[str]()
    for site in sites:
        found.append(site)
        if site.is_certain:
            paths.add(site.path)
        if enough and len(paths) >= enough:
            scan.stop()
    return found


def _namesakes(paths: Sequence[str]) -> str:
    return f"{counted(len(paths), 'file')} have that name" if len(paths) > 1 else ""


def importers(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds the imports of `a/b.py`, of a folder, of a module such as `a.b`, or of a symbol.

    If a file has none, the lines that may load it in some other way are given, as uncertain.
    """
    typed, scan = name.typed or str(name), Scan(sources, most)
    folder = join(sources.folder, typed)
    if folder not in resolver_of(sources).files.folders_holding(""):
        folder = relative_to_root(sources.index.root, typed).strip("/")
    paths = files_typed(sources, typed)
    note = _namesakes(paths)
    if not paths and folder:
        paths = _package(sources, folder) if "/" in typed else _go_package(sources, folder)
    sites = _until(_resolved(sources, paths, scope, scan), enough, scan)
    # `chart.js` and `redis` may be libraries, though a file or a folder has the same name.
    if not paths or "/" not in typed:
        spelled = _spelled_alike(sources, typed if paths else str(name), scope, scan)
        exact = (it for it in spelled if not paths or _is_written(sources, it, typed))
        sites += _until(exact, enough, scan)
    if not sites and not paths and (paths := _files_loosely_typed(sources, folder)):
        sites = _until(_resolved(sources, paths, scope, scan), enough, scan)
    if not sites and scan.complete:
        sites = [
            *unimported_uses(sources, paths, scope, scan),
            *other_loads(sources, paths, scope, scan),
        ]
        sites = [it._replace(sureness=UNCERTAIN) for it in sites]
        note = "no import names it, but these lines may load or use it" if sites else note
    return Found.of(sites, scan, note)


def _is_written(sources: Sources, site: Site, typed: str) -> bool:
    """Says whether a line imports a library of just that name, or something within it."""
    resolver = resolver_of(sources)
    return any(
        (it.module == typed or split_path(it.module)[:1] == [typed])
        and not resolver.targets(site.path, it)
        for it in site.file.outline.imports
        if it.line == site.line
    )


def file_users(
    sources: Sources,
    name: Name,
    scope: Scope = EVERYWHERE,
    *,
    enough: int | None = None,
    most: int | None = MAX_PARSED_FILES,
) -> Found:
    """Finds what uses a file: its imports, its names where they need none, and its path."""
    paths, scan = files_typed(sources, name.typed or str(name)), Scan(sources, most)
    sites = _until(_resolved(sources, paths, scope, scan), enough, scan)
    importing = {site.path for site in sites}
    for search in (unimported_uses, other_loads):
        others = (it for it in search(sources, paths, scope, scan) if it.path not in importing)
        sites += _until(others, enough, scan)
    return Found.of(sites, scan, _namesakes(paths))
