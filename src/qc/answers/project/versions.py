"""Answers which version of a language, tool or dependency is used, and lists the dependencies."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from qc.answers.findings import Finding
from qc.answers.project import requirements as r
from qc.answers.project.manifests import VERSION, Fact, Manifest
from qc.answers.project.packages import Meant, Project, is_aside
from qc.answers.project.toolchains import ALIASES, LANGUAGES, declared_versions, versions_in_use
from qc.answers.question.names import fold
from qc.answers.question.topic import Topic
from qc.answers.relations.sources import IN_TEXT
from qc.base.display import counted
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.index.modules.files import folder_of, lies_in
from qc.planning.actions import VALUE

_SURE, _LIKELY, _UNSURE = 0.97, 0.88, 0.5
_FRAMING = word_set(
    "minimum min minimal lowest oldest supported support target targeted pinned locked installed "
    "library lib package crate gem module dependency dependencies dep deps framework toolchain "
    "runtime sdk compiler release number latest app language standard"
)
_ASKING = FUNCTION_WORDS | _FRAMING | word_set("version use uses using need needs require requires")
_PINNED = word_set("pinned pin pins toolchain")
_REQUIRED = word_set("minimum min oldest lowest support supports supported required requires")
_NO_PACKAGE = word_set("next new last")  # as in "the next version"
_RESOLVED = word_set("installed locked resolved")
_RANGE = re.compile(r"[<>^~*]|at any version")
_YES_OR_NO = word_set("do does is are did")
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
_AS_TYPED, _BY_LAST_PART, _OF_FAMILY, _BY_WORD = 4, 3, 2, 1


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
        return _AS_TYPED
    if fold(parts[-1]) in wanted or fold("".join(parts[-2:])) in wanted:
        return _BY_WORD if parts[0] == "types" else _BY_LAST_PART
    if len(parts) == 2 and fold(parts[0]) in wanted:
        return _BY_LAST_PART if parts[1] in ("core", "framework", "client", "sdk") else _OF_FAMILY
    return _BY_WORD if f"-{typed}-" in re.sub(r"[@_./]", "-", f"-{name.lower()}-") else 0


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


def _declarations(project: Project, typed: str) -> tuple[dict[Fact, Fact], int]:
    """Maps the lines that best name another's package to those that give its version.

    Also gives the likeness of their name.
    """
    manifests = project.manifests()
    own, start = {it.name for it in manifests if not is_aside(it.path)}, fold(typed)[:3]
    rated = [
        (likeness, manifest, it)
        for manifest in manifests
        for it in manifest.dependencies
        if start in fold(it.name) and (likeness := _likeness(typed, it.name))
    ]
    best = max((likeness for likeness, _, _ in rated), default=0)
    declared = {
        _stated(manifest, it): _inherited(project, manifest, it)
        for likeness, manifest, it in sorted(rated, key=lambda it: it[2].use != r.RUNTIME)
        if likeness == best and it.name not in own
    }
    return declared, best


def _asks_whether(project: Project) -> bool:
    return not _YES_OR_NO.isdisjoint(project.inquiry.said[:1])


def _major(fact: Fact) -> str:
    found = re.search(r" \D*((?:0\.)?\d+)", fact.text)
    return found[1] if found else ""


def _dependency(project: Project, typed: str, meant: Meant) -> Finding | None:
    declared, likeness = _declarations(project, typed)
    is_exact = likeness >= _BY_LAST_PART
    if not (lines := project.nearest_first(declared, meant.folder)):
        return None
    lines = [it for it in lines if is_aside(it.path) <= is_aside(lines[0].path)]
    first, folder = declared[lines[0]], folder_of(lines[0].path)
    # Where the package that was meant declares it, what the others declare is no rival.
    is_own = folder in project.around(meant.folder)
    peers = [declared[it] for it in lines if not is_own or folder_of(it.path) == folder]
    rivals = {it.text.split()[1]: it for it in reversed(peers)}
    del rivals[first.text.split()[1]]
    remark = "".join(f"; {project.stated(it)}" for it in list(rivals.values())[:3])
    is_split = len({_major(it) for it in peers} - {""}) > 1 and not (is_own and is_exact)
    confidence = _UNSURE if is_split else _LIKELY if rivals or not is_exact else _SURE
    if likeness == _BY_WORD and _asks_whether(project):
        confidence = _UNSURE  # "Do we use tabs" is not about react-tabs.
    if project.said & _RESOLVED and _RANGE.search(first.text.partition(" ")[2]):
        confidence, remark = _UNSURE, f"{remark}; that is a range, and qc reads no lock file"
    if meant.is_named and not (is_own or lies_in(folder, meant.folder)):
        confidence, remark = _UNSURE, f"; {meant.folder} does not declare it"
    return project.finding(
        [each for it in lines for each in (declared[it], it)], confidence, remark
    )


def _tool(project: Project, tool: str, folder: str) -> Finding | None:
    facts = declared_versions(project, tool)
    if project.said & _PINNED:
        facts.sort(
            key=lambda it: bool(re.search(r"[<>^~]", it.text)) or it.path.endswith("Cargo.toml")
        )
    elif project.said & _REQUIRED:
        facts.sort(key=lambda it: it.path.endswith(".nvmrc"))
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
    """Claims that something is no dependency only if no file has its name, in any case."""
    from qc.answers.mentions import find_mentions

    sources, scope = project.inquiry.sources, project.inquiry.scope
    if name in _NO_PACKAGE and not _asks_whether(project):
        return None
    if not project.manifests() or any(
        not it.is_prose for it in sources.proposed(name, scope, IN_TEXT)
    ):
        return None
    found = find_mentions(project.inquiry._replace(topic=Topic(name), said=()))
    if not found or found.hits:
        return None
    return found._replace(
        confidence=min(found.confidence, 0.93 if _asks_whether(project) else 0.85)
    )


def _first_tool(project: Project, tools: Sequence[str], folder: str) -> Finding | None:
    return next(filter(None, (_tool(project, it, folder) for it in tools)), None)


def _of(project: Project, words: Sequence[str], meant: Meant) -> Finding | None:
    """Finds the version of a language, a tool or another's package."""
    typed = "edition" if "edition" in words else "-".join(words)
    if typed == "manager":
        return _first_tool(project, ("pnpm", "yarn", "bun", "npm"), meant.folder)
    name = ALIASES.get(typed, typed)
    found = _tool(project, name, meant.folder)
    if not found and name not in LANGUAGES:
        found = _dependency(project, name, meant)
    return found or _in_use(project, name)


def _in_named_package(project: Project, words: Sequence[str]) -> Finding | None:
    """Reads one end of the topic as a package, as in "react dashboard"."""
    for size in range(len(words) - 1, 0, -1):
        for name, place in ((words[:size], words[size:]), (words[-size:], words[:-size])):
            meant = project.meant(place)
            if not project.unexplained(meant.words) and (found := _of(project, name, meant)):
                return found
    return None


def _in_code(project: Project, words: Sequence[str]) -> Finding | None:
    """Finds a version that is a constant, such as that of a schema or a protocol."""
    from qc.answers.values import find_value
    from qc.answers.values.wanted import words_of

    if not words_of(" ".join(words)):  # Any version would do for "the next version".
        return None
    topic = Topic(" ".join((*words, "version")))
    found = find_value(project.inquiry._replace(action=VALUE, topic=topic, said=()))
    line = found.hits[0].text.lower() if found and found.confidence >= _LIKELY else ""
    is_sure = "version" in line and any(fold(it) in fold(line) for it in words)
    return found._replace(confidence=_LIKELY) if found and is_sure else None


def find_version(project: Project) -> Finding | None:
    words = [it for it in project.words if it not in _FRAMING]
    words = words or sorted(project.said & {"msrv", "edition"})
    # The split may have left the package to the action, as in "which X does globset use".
    named = project.meant([it for it in project.inquiry.said if it not in _ASKING])
    home = named if named.is_named else project.meant(())
    if not words and project.said & {"language", "runtime", "toolchain", "compiler"}:
        return _first_tool(project, LANGUAGES, home.folder)
    if words and (found := _of(project, words, home) or _in_named_package(project, words)):
        return found
    meant = project.meant(words)
    if any(ALIASES.get(it, it) in LANGUAGES for it in words):
        return None
    if not project.unexplained(meant.words):
        is_asked = "version" in project.said or not _asks_whether(project)
        folder = meant.folder if meant.is_named else home.folder
        return _own_version(project, folder) if is_asked else None
    return _in_code(project, words) or (_not_used(project, words[0]) if len(words) == 1 else None)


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
