"""Finds the lines that may use a file with no import of it, so that it is not called unused."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence

from qc.answers.relations.imports import candidates, imports_of, resolver_of
from qc.answers.relations.records import UNCERTAIN, Site
from qc.answers.relations.scope import Scope
from qc.answers.relations.sources import Scan, SourceFile, Sources
from qc.index.modules import Clue
from qc.index.modules.files import folder_of, folders_above, join, lies_in, name_of, stem_of
from qc.index.symbols import language_of

_NEAR_BYTES = 300
_PATH_BYTES = b"".join(re.findall(rb"[\w./@~$\x80-\xff-]", bytes(range(256))))
_COMMENT = re.compile(rb"\s*+(?://|/\*|\* |# |--+ )")
_LOADING = re.compile(rb"import|require|load|include|glob|\bsource\b|\bfor \w+ in\b")
_LOADER = re.compile(rb"""\b(?:import_module|__import__|require[\w.]*+|load)[ (]++["'`]$""")
# Where a string goes on with something computed: `*`, `${x}`, `{x}`, `%s`, or `" + x`.
_COMPUTED = r"""[\w-]{0,40}+(?:\*|[$#]?\{|\$\w|%s|["'`][ ]*+[+.][ ])"""
_FOLDERS_OF_A_GLOB = 3


def unimported_uses(
    sources: Sources, paths: Sequence[str], scope: Scope, scan: Scan
) -> Iterator[Site]:
    """Finds uses of the files' names, in languages that need no import for them."""
    resolver = resolver_of(sources)
    for path in paths:
        family = resolver.family(path)
        for name in resolver.names_seen_unimported(path):
            files = (it for it in sources.proposed(name, scope) if it.path not in paths)
            if family == "go":  # Other packages have to import it.
                files = (it for it in files if folder_of(it.path) == folder_of(path))
            for file in scan.having(
                name, (it for it in files if resolver.family(it.path) == family)
            ):
                yield from _uses(sources, file, name, path)


def _uses(sources: Sources, file: SourceFile, name: str, path: str) -> Iterator[Site]:
    outline = file.outline
    is_imported = any(name == (it.alias or it.name) for it in outline.imports)
    is_hidden = is_imported or any(not it.owner for it in outline.definitions(name))
    for it in outline.references(name):
        if it.role in ("mention", "import") or (is_hidden and not it.qualifier):
            continue
        if (is_its := resolver_of(sources).refers_to(path, file.path, it)) is not False:
            sureness, symbol = 1.0 if is_its else UNCERTAIN, outline.enclosing(it.line)
            yield Site(file, it.line, name, it.role, symbol, file.prior * sureness, sureness)


def other_loads(sources: Sources, paths: Sequence[str], scope: Scope, scan: Scan) -> Iterator[Site]:
    """Finds a file's path in strings, markup and configuration, and globs that take it in."""
    for path in paths:
        clues = list(_clues(path))
        files = candidates(sources, (("", it) for it in clues), scope)
        others = (it for it in files if _may_load(it) and it.path not in paths)
        for file in others:
            for line in _loading_lines(sources, file, clues, path):
                if sources.allow(file.path):
                    weight = file.prior * UNCERTAIN
                    yield Site(file, line, stem_of(path), "use", None, weight, UNCERTAIN)
                else:
                    scan.withheld = True
        if name_of(path) == "__init__.py":  # It runs when any module of its package is imported.
            package = set(resolver_of(sources).files.below(folder_of(path)))
            for it in imports_of(sources, package, Scan(sources), scope):
                yield Site(it.file, it.imported.line, "", "import", None, UNCERTAIN, UNCERTAIN)


def _may_load(file: SourceFile) -> bool:
    return not file.is_prose or file.path.endswith(".mdx")


def _stands_for_its_folder(path: str) -> bool:
    return stem_of(path) in ("index", "__init__") and "/" in path


def _clues(path: str) -> Iterator[Clue]:
    """Describes a path or a dotted name that has the file's name, or stops short at a wildcard."""

    def clue(word: str, pattern: str, folder: str = "") -> Clue:
        return Clue(word, pattern.replace("WORD", re.escape(word)).encode(errors="replace"), folder)

    stem = stem_of(path)
    other = name_of(folder_of(path)) if _stands_for_its_folder(path) else stem.lstrip("_")
    for word in filter(None, dict.fromkeys((stem, other))):
        yield clue(word, r"WORD(?![\w-])[\w.]*+")
    for folder in [it for it in folders_above(path) if it][:_FOLDERS_OF_A_GLOB]:
        yield clue(name_of(folder), rf"WORD[/.](?P<computed>{_COMPUTED})")
    yield clue("", rf"""(?<=["'`])\./(?P<computed>{_COMPUTED})""", folder_of(folder_of(path)))


def _loading_lines(
    sources: Sources, file: SourceFile, clues: Sequence[Clue], path: str
) -> Iterator[int]:
    text = file.text
    for found in (it for clue in clues for it in re.finditer(clue.pattern, text)):
        before = text[max(found.start() - _NEAR_BYTES, 0) : found.start()].rpartition(b"\n")[2]
        lead = before.rstrip(_PATH_BYTES)
        end = found.start("computed") if found.lastgroup else found.end()
        written = (before[len(lead) :] + text[found.start() : end]).decode(errors="replace")
        is_quoted = lead.endswith((b'"', b"'", b"`"))
        if _COMMENT.match(lead) or not (is_quoted or "/" in written or _has_bare_paths(file)):
            continue
        if found.lastgroup:
            whole = lead + text[end : end + _NEAR_BYTES].partition(b"\n")[0]
            is_meant = bool(_LOADING.search(whole)) and _is_above(file, written, path)
        else:
            is_meant = _is_named(sources, file, written, path, bool(_LOADER.search(lead)))
        if is_meant:
            line = text.count(b"\n", 0, found.start()) + 1
            # An import that could be resolved has been judged already.
            if found.lastgroup or all(it.line != line for it in file.outline.imports):
                yield line


def _has_bare_paths(file: SourceFile) -> bool:
    return not file.is_code or language_of(file.path, file.text).name in ("", "shell")


def _tail(written: str) -> str:
    """Removes the start of a path that is relative, or an alias or a variable."""
    return re.sub(r"^(?:\.{0,2}/|[@~$][\w-]*/)+", "", written)


def _is_above(file: SourceFile, written: str, path: str) -> bool:
    """Says whether the fixed part of a computed path or module names a folder of the file."""
    if written.startswith(("./", "../")) and lies_in(path, join(folder_of(file.path), written)):
        return True
    tail = _tail(written if "/" in written else written.replace(".", "/"))
    return bool(tail) and f"/{tail}" in f"/{path}"


def _is_named(sources: Sources, file: SourceFile, written: str, path: str, is_loaded: bool) -> bool:
    """A file may be named by its folder, without its suffix, or by that of its compiled form."""
    written, stem = written.rstrip("."), posixpath.splitext(path)[0]
    places = {path, stem, f"{stem}.js", join(folder_of(stem), name_of(stem).lstrip("_"))}
    if _stands_for_its_folder(path):
        places.add(folder_of(path))
    beside = join(folder_of(file.path), written)
    if written.startswith(("./", "../")) and beside in places:
        return True
    if beside != path and beside in resolver_of(sources).files:
        return False
    tail, own_name = _tail(written), name_of(path).removeprefix("__init__")
    tails = [tail] if is_loaded or "/" in tail or tail == own_name else []
    if "/" not in written:
        # A dotted name in Python may go on to a member, as "shop.views.index" does.
        parts = written.lstrip(".").split(".")
        least = 2 if path.endswith(".py") else max(len(parts), 2)
        tails += ["/".join(parts[:size]) for size in range(least, len(parts) + 1)]
        tails += parts if is_loaded and written == f".{name_of(stem)}" else ()
    return any(f"/{place}".endswith(f"/{it}") for place in places for it in tails)
