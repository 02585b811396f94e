"""Answers for a dependency, from the lines of manifests that name it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from posixpath import basename

from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout, kind_of
from qc.answers.commits.log import PATCHES, Change, Entry, glob_escaped, regex_escaped
from qc.answers.commits.needles import Needle
from qc.answers.commits.rounds import Search
from qc.answers.commits.texts import of_text
from qc.answers.findings import Finding
from qc.answers.relations.claims import WITHHELD
from qc.answers.relations.prior import prior
from qc.index.kinds import SOURCE
from qc.planning import actions as a

_PYTHON = (
    r"""(?:^\s*|["'])NAME(?:\[[^\]]*\])?\s*(?:[<>~!;@]|=(?:=|\s*["'{])|["']\s*[,\]]|["']?\s*$)"""
)
_JSON = r'^\s*"(?:@?[\w.-]+/)?NAME"\s*:\s*"(?:[\^~<>=*]|v?\d|latest|dev-|\w+:)'
_RUBY = r"""^\s*(?:gem|\w+\.add_\w*dependency)[ (]+["']NAME["']"""
_CARGO = r"""^NAME(?:\.workspace)?\s*=\s*(?:["'][\^~=<>*\d]|\{|true)|dependencies\.NAME\]"""
_JVM = r"""["':]NAME["':]|<artifactId>NAME<"""
# How each kind of manifest writes a dependency's line.
_LINES = {
    "package.json": _JSON,
    "composer.json": _JSON,
    "go.mod": r"^(?:require)?\s+(?:\S+/)?(?:go-)?NAME(?:[.-]go)?(?:[/.]v\d+)? v\d\S*\s*$",
    "Cargo.toml": _CARGO,
    "pyproject.toml": _PYTHON,
    "setup.py": _PYTHON,
    "setup.cfg": _PYTHON,
    "Pipfile": _PYTHON,
    "*requirements*": _PYTHON,
    "Gemfile": _RUBY,
    "*.gemspec": _RUBY,
    "mix.exs": r"\{:NAME,",
    "pom.xml": _JVM,
    "build.gradle*": _JVM,
    "libs.versions.toml": _JVM,
    "build.sbt": _JVM,
    "*.csproj": r'Include="NAME"',
    "Package.swift": r'\.package\(.*/NAME(?:\.git)?"',
    "pubspec.yaml": r"^  NAME:",
    "*.cabal": r"^\s*(?:build-depends:|,)?\s*NAME\s*(?:[<>=^,]|$)",
}
_NAME = re.compile(r"@?[^\W_][\w./-]*")
_NO_DEPENDENCY = re.compile(r"\s*(?:#|name\s*=)")


def may_be_dependency(text: str) -> bool:
    return bool(_NAME.fullmatch(text))


_MANIFEST = re.compile(
    "|".join(f"({re.escape(glob).replace(re.escape('*'), '.*')})" for glob in _LINES)
)


@lru_cache(maxsize=1 << 16)
def _form_of(path: str) -> str:
    """Gives the form of a manifest's lines, or "" for any other file."""
    folder, _, name = path.rpartition("/")
    match = _MANIFEST.fullmatch(basename(folder) if folder.endswith("requirements") else name)
    if not match or ("requirements" in match[0] and not name.endswith((".txt", ".in"))):
        return ""
    return list(_LINES.values())[(match.lastindex or 1) - 1]


def _manifests(checkout: Checkout) -> list[str]:
    """Lists pathspecs for just the languages that the tree has, since each one slows git."""
    forms = set(map(_form_of, checkout.sources.paths()))
    globs = (glob.lstrip("*") for glob, form in _LINES.items() if form in forms)
    return [f"{glob_escaped(checkout.prefix)}*{glob}" for glob in globs]


class _Dependency:
    def __init__(self, name: str) -> None:
        self.parts = re.split(r"[-_]", name)
        self._name = "[-_]".join(map(re.escape, self.parts))

    def lines_in(self, path: str, text: str) -> list[str]:
        if not (form := _form_of(path)):
            return []
        pattern = re.compile(form.replace("NAME", self._name), re.IGNORECASE)
        lines = (it for it in text.split("\n") if self.parts[0].lower() in it.lower())
        return [it for it in lines if pattern.search(it) and not _NO_DEPENDENCY.match(it)]

    def count(self, changes: Sequence[Change], sign: bytes) -> int:
        return sum(len(self.lines_in(it.path, it.lines(sign))) for it in changes)

    def gain(self, entry: Entry) -> int:
        return self.count(entry.changes, b"+") - self.count(entry.changes, b"-")


def _is_minor(path: str) -> bool:
    """Says whether a manifest is that of an example, a test or the docs."""
    beside = path.removesuffix(basename(path)) + "_.c"
    return kind_of(beside) != SOURCE or prior(beside, SOURCE) < 0.2


def of_dependency(checkout: Checkout, name: str, action: str) -> Search[Finding | None]:
    """Gives None if no manifest has had it."""
    dependency, sources, scope = _Dependency(name), checkout.sources, checkout.inquiry.scope
    search = ("--regexp-ignore-case", f"-G{'[-_]'.join(map(regex_escaped, dependency.parts))}")
    if not (may_be_dependency(name) and (globs := _manifests(checkout))):
        return None
    options = ("--no-merges", "--date-order", "--full-history", *PATCHES, *search, "HEAD")
    entries = []
    for entry in (yield from checkout.log(*options, paths=globs)):
        changes = [it for it in entry.changes if checkout.admits(it.path)]
        changes = [
            it for it in changes if dependency.count([it], b"+") + dependency.count([it], b"-")
        ]
        if not all(checkout.may_name(it.path) for it in changes):
            return v.unsure(WITHHELD)
        entries += [entry._replace(changes=tuple(changes))] if changes else []
    if not entries:
        return None
    main = [
        entry._replace(changes=changed)
        for entry in entries
        if (changed := tuple(it for it in entry.changes if not _is_minor(it.path)))
    ]
    entries = main or entries
    having = [
        checkout.prefix + file.path
        for file in (sources.all_that_may_hold(name, scope) if action == a.REMOVED else ())
        if _form_of(file.path) and sources.allow(file.path) and not (main and _is_minor(file.path))
        if dependency.lines_in(file.path, file.text.decode(errors="replace"))
    ]
    adding = [it for it in entries[::-1] if dependency.gain(it) > 0]
    removing = [it for it in entries if dependency.gain(it) < 0]
    if action == a.REMOVED and having:
        reason = f"{name} is still a dependency, in {v.shown(checkout, having[0])}"
        return v.none_such(
            v.file_hits(checkout, having), v.UNSURE if removing else v.CHECKED, reason
        )
    chosen, verb = {
        a.ADDED: (adding[:1], "became a dependency"),
        a.REMOVED: (removing[:1], "was dropped"),
    }.get(action, (entries[: v.how_many(checkout)], "was last changed in a manifest"))
    if not chosen:
        return None
    paths = [it.path for it in chosen[0].changes]
    # A new manifest, or Go's tidying, may only restate what the code has imported for long.
    is_tidied = any("// indirect" in it.lines(b"-") for it in chosen[0].changes)
    is_new = is_tidied or not any(it.old for it in chosen[0].changes)
    is_new = is_new and action == a.ADDED and bool(chosen[0].parents)
    imported = (yield from of_text(checkout, Needle.of_import(name), action)) if is_new else None
    if imported and imported.commits and imported.commits[0].date[:10] < chosen[0].date[:10]:
        reason = f"{imported.reason}, in an import; a manifest followed in {v.described(chosen[0])}"
        return imported._replace(confidence=min(imported.confidence, v.LIKELY), reason=reason)
    command = ("log", *["--reverse"] * (action == a.ADDED), *search, "--", f"*{basename(paths[0])}")
    return v.found(
        checkout,
        chosen,
        v.file_hits(checkout, paths),
        v.CHECKED,
        f"{name} {verb} in {v.described(chosen[0])}",
        command,
        is_earliest=action == a.ADDED,
    )
