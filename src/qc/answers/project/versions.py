"""Answers which version of a language, tool or dependency is used, and lists the dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.answers.citations import nowhere
from qc.answers.findings import Finding
from qc.answers.project import requirements as r
from qc.answers.project.manifests import VERSION, Fact, Manifest
from qc.answers.project.packages import Project, is_aside
from qc.answers.project.toolchains import ALIASES, LANGUAGES, declared_versions, versions_in_use
from qc.answers.question.names import fold
from qc.answers.relations import lines_of
from qc.answers.relations.sources import IN_TEXT
from qc.base.display import counted
from qc.base.english.lexicon import word_set
from qc.index.modules.files import folder_of, lies_in

_SURE, _LIKELY, _UNSURE = 0.97, 0.88, 0.5
_FRAMING = word_set(
    "minimum min minimal lowest oldest supported support target targeted pinned locked installed "
    "library lib package crate gem module dependency dependencies dep deps framework toolchain "
    "runtime sdk compiler release number latest app language standard"
)
_PINNED = word_set("pinned pin pins toolchain")
_DEVELOPMENT = word_set("dev development test testing devdependencies")
_LISTING = word_set(
    "libraries packages crates gems modules external third-party third party direct main "
    "production prod npm requirements list top"
)
_VERSION_FILES = re.compile(
    r"(?:.*/)?(?:VERSION(?:\.txt)?|_?_?(?:version|about)_?_?\.(?:py|rb|go)|__init__\.py)"
)
_VERSION_LINE = r"""(?i)\A(v?\d+\.\d\S*)\s*\Z|^\s*(?:const |var )?_*version_* *= *(["'(]v?\d.*)"""
_NAMES_SHOWN = 8


def _likeness(typed: str, name: str) -> int:
    """Rates a dependency's name: as typed, by its last part, or as one of a family."""
    parts = re.sub(r"/v\d+$", "", name.lower()).lstrip("@").split("/")
    wanted = {
        fold(typed),
        fold(re.sub(r"\.?js$", "", typed)),
        fold(f"{typed}js"),
        fold(f"{typed}css"),
    }
    if fold(name) in wanted:
        return 4
    if fold(parts[-1]) in wanted or fold("".join(parts[-2:])) in wanted:
        return 1 if parts[0] == "types" else 3
    if len(parts) == 2 and fold(parts[0]) in wanted:
        return 3 if parts[1] in ("core", "framework", "client", "sdk") else 2
    words = re.split(r"[-_./]", name.lower())
    return int(typed in words or f"-{typed}-" in f"-{'-'.join(words)}-")


def _stated(manifest: Manifest, dependency: r.Dependency) -> Fact:
    version = dependency.version or "at any version"
    return Fact(
        manifest.path, dependency.line, f"{dependency.name} {version} {dependency.use}".strip()
    )


def _inherited(project: Project, manifest: Manifest, dependency: r.Dependency) -> Fact:
    """Follows a version that a workspace or a parent gives to where that is written."""
    version = dependency.version
    if not version or version.startswith(("workspace:", "catalog:")):
        catalog = version if version.startswith("catalog:") and version != "catalog:" else ""
        for folder in project.around(folder_of(manifest.path)):
            for above in project.manifests(folder):
                for it in above.dependencies:
                    is_given = it.version and not it.version.startswith(("workspace:", "catalog:"))
                    if it.name == dependency.name and is_given and it.use.endswith(catalog):
                        return _stated(above, it)
    return _stated(manifest, dependency)


def _dependency(project: Project, typed: str, folder: str, is_named: bool) -> Finding | None:
    rated = [
        (likeness, manifest, it)
        for manifest in project.manifests()
        for it in manifest.dependencies
        if fold(typed)[:3] in fold(it.name) and (likeness := _likeness(typed, it.name))
    ]
    best = max((it[0] for it in rated), default=0)
    declared = {
        _stated(manifest, it): _inherited(project, manifest, it)
        for likeness, manifest, it in sorted(rated, key=lambda it: it[2].use != r.RUNTIME)
        if likeness == best
    }
    if not (ordered := project.nearest_first(declared, folder)):
        return None
    first, own = declared[ordered[0]], folder_of(ordered[0].path)
    is_own = own in project.around(folder)
    peers = [
        it
        for it in ordered
        if folder_of(it.path) == own or (not is_own and is_aside(it.path) <= is_aside(first.path))
    ]
    rivals = {
        declared[it].text.split()[1]: declared[it]
        for it in peers
        if best > 2 or it.text.split()[0] != first.text.split()[0]
    }
    rivals.pop(first.text.split()[1], None)
    majors = {
        "".join(re.findall(r"\d+", it.text.split(" ", 1)[1])[:1])
        for it in (first, *rivals.values())
    }
    confidence = (
        _UNSURE
        if len(majors - {""}) > 1 and (not is_own or best < 3)
        else _LIKELY
        if rivals or best < 3
        else _SURE
    )
    remark = "".join(f"; {project.stated(it)}" for it in list(rivals.values())[:3])
    if is_named and not (is_own or lies_in(own, folder)):
        confidence, remark = _UNSURE, f"; {folder} does not declare it"
    facts = [
        each
        for it in ordered
        if it in peers or not is_aside(it.path)
        for each in (declared[it], it)
    ]
    return project.finding(facts, confidence, remark)


def _tool(project: Project, tool: str, folder: str) -> Finding | None:
    facts = declared_versions(project, tool)
    if project.said & _PINNED:
        facts.sort(
            key=lambda it: bool(re.search(r"[<>^~]", it.text)) or it.path.endswith("Cargo.toml")
        )
    if not (facts := project.nearest_first(facts, folder)):
        return None
    facts = [it for it in facts if is_aside(it.path) <= is_aside(facts[0].path)]
    others = {it.text: it for it in reversed(facts) if it.text != facts[0].text}
    is_own = folder_of(facts[0].path) in project.around(folder)
    remark = "".join(f"; {project.stated(it)}" for it in list(reversed(others.values()))[:2])
    return project.finding(
        facts, _SURE if is_own else _UNSURE if len(others) > 1 else _LIKELY, remark
    )


def _in_use(project: Project, tool: str) -> Finding | None:
    facts = versions_in_use(project, tool)
    is_agreed = len({tuple(re.findall(r"\d+", it.text)[:1]) for it in facts}) == 1
    return project.finding(
        facts, 0.85 if is_agreed else _UNSURE, "; no manifest requires a version"
    )


def _written_versions(project: Project, folder: str) -> Iterator[Fact]:
    paths = [
        it for it in project.matching(_VERSION_FILES) if lies_in(it, folder) and not is_aside(it)
    ]
    depth = folder.count("/") + bool(folder) + 2
    for path in sorted(
        (it for it in paths if it.count("/") <= depth), key=lambda it: it.count("/")
    )[:12]:
        for line, found in project.document(path).search(_VERSION_LINE):
            yield Fact(path, line, (found[1] or found[2]).removesuffix(".freeze").strip("\"'"))


def _own_version(project: Project, folder: str) -> Finding | None:
    def of(place: str) -> list[Fact]:
        return [it.fields[VERSION] for it in project.manifests(place) if VERSION in it.fields]

    members = [it for it in project.folders() if it and project.is_own_name(it.rpartition("/")[2])]
    facts = of(folder) or list(_written_versions(project, folder))[:1]
    facts = facts or [it for place in project.around(folder) + members[:1] for it in of(place)][:1]
    is_placeholder = bool(facts) and facts[0].text.startswith("0.0.0")
    stated = [it._replace(text=f"version {it.text}") for it in facts]
    return project.finding(stated, _UNSURE if is_placeholder else 0.95)


def _not_used(project: Project, name: str) -> Finding | None:
    """Claims that something is no dependency only if no code, setting or manifest has its name."""
    sources, scope = project.inquiry.sources, project.inquiry.scope
    asks_whether = project.inquiry.said[:1] in [(it,) for it in ("do", "does", "is", "are", "did")]
    if not project.manifests() or any(
        not it.is_prose for it in sources.proposed(name, scope, IN_TEXT)
    ):
        return None
    found = lines_of(sources, name, scope)
    if found.sites:
        return None
    return nowhere(project.inquiry, found, 0.93 if asks_whether else 0.85, f"names {name}")


def _of(project: Project, words: Sequence[str], folder: str, is_named: bool) -> Finding | None:
    typed = "-".join(words)
    if "edition" in words:
        typed = "edition"
    name = ALIASES.get(typed, typed)
    if typed == "manager":
        tools = (_tool(project, it, folder) for it in ("pnpm", "yarn", "bun", "npm"))
        return next(filter(None, tools), None)
    found = _tool(project, name, folder)
    if name in LANGUAGES:
        return found or _in_use(project, name)
    return found or _dependency(project, name, folder, is_named) or _in_use(project, name)


def find_version(project: Project) -> Finding | None:
    words = [it for it in project.words if it not in _FRAMING]
    words = words or sorted(project.said & {"msrv", "edition"})
    home = project.home()
    if not words and project.said & {"language", "runtime", "toolchain", "compiler"}:
        return next(filter(None, (_tool(project, it, home) for it in LANGUAGES)), None)
    if not words or (
        len(words) == 1
        and words[0] not in LANGUAGES
        and project.is_own_name(words[0])
        and not _of(project, words, home, False)
    ):
        return _own_version(project, home)
    # One end of the topic may name a package, as in "react dashboard".
    for size in range(len(words) - 1, 0, -1):
        for name, place in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            meant = project.meant(place)
            if not project.unexplained(meant.words, frozenset()):
                whole = _dependency(project, "-".join(words), home, False)
                if found := (whole if whole and whole.confidence == _SURE else None) or _of(
                    project, name, meant.folder, meant.is_named
                ):
                    return found
    meant = project.meant(words)
    if meant.is_named and not meant.words and (own := _own_version(project, meant.folder)):
        return own if "-".join(words) not in LANGUAGES else _of(project, words, home, False) or own
    return _of(project, words, home, False) or (
        _not_used(project, words[0]) if len(words) == 1 else None
    )


def find_dependencies(project: Project) -> Finding | None:
    meant = project.meant([it for it in project.words if it not in _DEVELOPMENT])
    languages = {ALIASES.get(it, it) for it in meant.words}.intersection(LANGUAGES)
    if project.unexplained(
        meant.words, _FRAMING | _LISTING | _DEVELOPMENT | {*LANGUAGES, *ALIASES}
    ):
        return None
    is_for_development = bool(project.said & _DEVELOPMENT)

    def wanted(manifest: Manifest) -> list[r.Dependency]:
        direct = [it for it in manifest.dependencies if it.use != r.INDIRECT]
        chosen = [
            it for it in direct if (it.use not in (r.RUNTIME, r.SHARED)) == is_for_development
        ]
        return chosen or ([] if is_for_development else direct)

    manifests = [it for it in project.manifests() if lies_in(it.path, meant.folder) and wanted(it)]
    manifests = [
        it for it in manifests if folder_of(it.path) == meant.folder or not is_aside(it.path)
    ]
    if languages:
        own = {it.path for name in languages for it in declared_versions(project, name)}
        manifests = [it for it in manifests if it.path in own]
    if not manifests:
        return None
    first, *others = manifests
    needs = wanted(first)
    names = ", ".join(it.name for it in needs[:_NAMES_SHOWN]) + ", …" * (len(needs) > _NAMES_SHOWN)
    facts = [Fact(first.path, it.line, f"{len(needs)} declared: {names}") for it in needs]
    facts += [_stated(it, wanted(it)[0]) for it in others]
    remark = f"; more are in {counted(len(others), 'other manifest')}" if others else ""
    is_own = folder_of(first.path) == meant.folder or not others
    return project.finding(facts, 0.95 if is_own else 0.8, remark, is_list=True)
