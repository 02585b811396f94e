"""Finds where a program or a library begins: in what its manifest names, or by convention."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import prod
from posixpath import splitext
from typing import NamedTuple

from qc.answers.findings import Finding
from qc.answers.project.manifests import Fact, Manifest
from qc.answers.project.packages import Project, is_aside, stem
from qc.answers.relations.sources import terms_of
from qc.base.english.lexicon import word_set
from qc.base.formats.segment import NAME
from qc.index.modules.files import folder_of, join, lies_in, name_of

_FRAMING = word_set(
    "main entry entrypoint entrypoints point points entry-point function file start starts begin "
    "begins execution startup package crate"
)
# Any program may be called by one of these.
_PROGRAM = word_set(
    "cli binary program app application executable command tool server service backend"
)
_LIBRARY = word_set("library lib module")
_MAIN = re.compile(
    r"^(?:func main\(\)|(?:pub )?(?:async )?fn main\(|(?:int|fun) main\(|if __name__ ==)"
    r"|^[ \t]*(?:public )?static (?:async )?[\w<>]+ [mM]ain\(",
    re.MULTILINE,
)
_BUILT = re.compile(r"^(?:\./)?(?:(?:dist|build|lib|out|esm|cjs)/)+")
_SCRIPTS = (".ts", ".tsx", ".mts", ".js", ".jsx", ".mjs")
# A weight, whether it is a program, and a path in a package. NAME stands for the package's.
_CONVENTIONS = (
    (0.8, True, r"(?:src/)?(?:[\w-]+/)?main\.(?:[jt]sx?|py|dart|swift|zig)"),
    (0.8, True, r"(?:src/)?\w+/__main__\.py"),
    (0.7, True, r"(?:src/)?(?:server|app|cli)\.(?:[jt]s|py|rb)"),
    (0.7, True, r"manage\.py|config\.ru|exe/[\w-]+|Program\.cs"),
    (0.6, True, r"(?:src/)?index\.[jt]sx?|public/index\.php"),
    (0.45, False, r"src/lib\.rs|lib/NAME\.(?:rb|ex)|(?:src/)?NAME/__init__\.py|NAME\.go"),
)
_SIDE_FOLDERS = word_set("tools scripts hack internal xtask fuzz ci contrib")
_MOST_FILES = 60


class _Entry(NamedTuple):
    """`facts` has the code first, then the manifest's line that names it."""

    facts: tuple[Fact, ...]
    weight: float
    is_program: bool
    name: str = ""


def _at(project: Project, path: str, function: str = "") -> Fact:
    text = project.text(path)
    named = re.search(rf"^(?:async )?def {re.escape(function)}\b", text, re.MULTILINE)
    found = (named if function else None) or _MAIN.search(text)
    return Fact(path, text.count("\n", 0, found.start()) + 1 if found else 1, "the entry point")


def _source_of(project: Project, folder: str, target: str) -> Fact | None:
    """Finds the source of a built file, or the function of a `module:function`."""
    module, colon, function = target.partition(":")
    if colon:
        base = module.replace(".", "/")
        paths = [f"{top}{base}{end}" for top in ("", "src/") for end in (".py", "/__init__.py")]
    else:
        base = re.sub(r"\.[cm]?js$", "", _BUILT.sub("", target))
        paths = [f"{top}{base}{end}" for top in ("src/", "") for end in _SCRIPTS] + [target]
    path = project.files.first(join(folder, it) for it in paths)
    if not path and not colon:  # A bundler may have taken it from any folder of the source.
        ends = (project.files.ending_in(f"{base}{end}") for end in _SCRIPTS)
        below = [it for each in ends for it in each if lies_in(it, join(folder, "src"))]
        path = below[0] if len(below) == 1 else None
    return _at(project, path, function) if path and project.admits(path) else None


def _declared(project: Project, manifest: Manifest) -> Iterator[_Entry]:
    for entries, is_program in ((manifest.programs, True), (manifest.libraries, False)):
        for place, (name, fact) in enumerate(entries.items()):
            source = _source_of(project, folder_of(manifest.path), fact.text)
            stated = fact._replace(text=f"the entry point is built as {fact.text}")
            weight = (1.2 if is_program else 0.75) * (1 if source else 0.55) * (0.7 if place else 1)
            yield _Entry((source, stated) if source else (stated,), weight, is_program, name)


def _conventional(project: Project, folder: str) -> Iterator[_Entry]:
    names = [it.name.rpartition("/")[2] for it in project.manifests(folder)]
    names.append(name_of(folder or project.inquiry.sources.index.root))
    name = "|".join(re.escape(it).replace(r"\-", "[-_/]") for it in names if it)
    start = re.escape(f"{folder}/" if folder else "")
    for weight, is_program, pattern in _CONVENTIONS:
        whole = re.compile(f"(?i){start}(?:{pattern.replace('NAME', f'(?:{name})')})")
        yield from (
            _Entry((_at(project, it),), weight, is_program) for it in project.matching(whole)
        )


def _mains(project: Project) -> Iterator[_Entry]:
    sources = project.inquiry.sources
    for file in sources.proposed("main", project.inquiry.scope, 1 << NAME)[:_MOST_FILES]:
        is_compiled = file.is_code and not file.path.endswith((".py", "build.rs", *_SCRIPTS))
        text = project.text(file.path) if is_compiled and file.prior > 0.1 else ""
        if _MAIN.search(text) and "//go:build ignore" not in text:
            yield _Entry((_at(project, file.path),), 1.0, True)


def _entries(project: Project, folder: str) -> list[_Entry]:
    folders = [it for it in project.folders() if lies_in(it, folder) and not is_aside(f"{it}/")]
    entries = [it for it in _mains(project) if lies_in(it.facts[0].path, folder)]
    for each in list(dict.fromkeys([folder, *folders]))[: _MOST_FILES // 2]:
        found = [it for manifest in project.manifests(each) for it in _declared(project, manifest)]
        found += _conventional(project, each)
        entries += [it._replace(weight=it.weight * (1 if each == folder else 0.7)) for it in found]
    return entries


def _score(project: Project, entry: _Entry, folder: str, words: list[str]) -> float:
    """Rates an entry whose path or name has every word. Any program is "the CLI" or "the app"."""
    path = entry.facts[0].path.removeprefix(folder).lstrip("/")
    names = [*filter(None, (*splitext(path)[0].split("/"), entry.name))]
    terms = {it for name in names for it in (stem(name), *terms_of(name))}
    if any(stem(it) not in terms and not (it in _PROGRAM and entry.is_program) for it in words):
        return 0.0
    factors = (
        (entry.is_program and any(map(project.is_own_name, names[-2:])), 1.6),
        (entry.is_program and project.said & _LIBRARY, 0.2),
        (is_aside(path) or _SIDE_FOLDERS.intersection(names), 0.3),
        *((stem(it) in terms, 3.0) for it in words),
    )
    return entry.weight * 0.95 ** path.count("/") * prod(it for applies, it in factors if applies)


def find_entry(project: Project) -> Finding | None:
    meant = project.meant([it for it in project.words if it not in _FRAMING])
    words = project.unexplained(meant.words, _LIBRARY)
    by_path: dict[str, tuple[float, _Entry]] = {}
    for entry in _entries(project, meant.folder):
        score, path = _score(project, entry, meant.folder, words), entry.facts[0].path
        if score > by_path.get(path, (0.0,))[0]:
            by_path[path] = score, entry
    if not (ranked := sorted(by_path.values(), key=lambda it: -it[0])):
        return None
    top = ranked[0][0]
    rivals = [it.facts[0] for score, it in ranked[1:] if score > 0.8 * top]
    facts = [fact for score, it in ranked if score > 0.5 * top for fact in it.facts]
    remark = "".join(f"; or {project.file(it.path)}" for it in rivals[:3])
    # Where all of them were asked for, more than one is no doubt.
    is_plural = bool(project.said & {"points", "entrypoints", "binaries"})
    return project.finding(facts, 0.55 if (rivals and not is_plural) or top < 0.3 else 0.93, remark)
