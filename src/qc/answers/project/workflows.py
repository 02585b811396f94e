"""Finds a project's CI, and the job or step that does something."""

from __future__ import annotations

import re
from collections.abc import Iterator

from qc.answers.citations import nowhere
from qc.answers.findings import Finding
from qc.answers.project.manifests import Fact
from qc.answers.project.packages import Project, stem
from qc.answers.relations import Found
from qc.answers.relations.claims import listed
from qc.base.english.lexicon import word_set
from qc.index.modules.files import name_of, stem_of
from qc.index.tokeniser import tokenise

_SERVICES = {
    r"\.(?:github|gitea|forgejo)/workflows/[^/]+\.ya?ml": "Actions",
    r"\.gitlab-ci\.yml": "GitLab CI",
    r"\.circleci/config\.yml": "CircleCI",
    r"(?:.*/)?Jenkinsfile": "Jenkins",
    r"\.?azure-pipelines(?:/.*)?\.ya?ml": "Azure Pipelines",
    r"\.buildkite/.*\.ya?ml": "Buildkite",
    r"\.travis\.yml": "Travis CI",
    r"bitbucket-pipelines\.yml": "Bitbucket Pipelines",
    r"\.(?:drone|woodpecker|cirrus)(?:/.*)?\.ya?ml|\.?appveyor\.yml|cloudbuild\.ya?ml": "CI",
}
WORKFLOW = re.compile("|".join(_SERVICES))
_MAY_BE_CI = re.compile(
    r"(?i)(?:.*[/._-])?(?:ci|pipelines?|buildspec|builds|semaphore)(?:[/._-].*)?"
)
_FRAMING = word_set(
    "ci cd ci/cd github gitlab gh action actions workflow workflows pipeline pipelines job jobs "
    "config configuration configured file files run runs running continuous integration setup set "
    "step yaml yml defined system"
)
_MAIN_NAMES = ("ci", "test", "tests", "main", "build", "check", "checks")
_ALIKE = (
    "test pytest vitest jest rspec nextest phpunit",
    "lint clippy eslint ruff rubocop golangci biome",
    "release publish goreleaser",
    "format fmt prettier rustfmt",
)
_STEP = re.compile(r"\s*(?:- )?(?:run|script): *(.*)")


def _terms(text: str) -> set[bytes]:
    return {term for _, _, terms in tokenise(text.encode()) for term in terms}


def _main_first(project: Project) -> list[str]:
    def order(path: str) -> tuple[int, bool]:
        name = stem_of(path).lower()
        place = _MAIN_NAMES.index(name) if name in _MAIN_NAMES else len(_MAIN_NAMES)
        return place, "test" not in project.text(path)

    return sorted(project.matching(WORKFLOW), key=order)


def commands_in_ci(project: Project) -> Iterator[Fact]:
    """Yields each line that a workflow gives to a shell."""
    for path in _main_first(project):
        indent = None
        for line, text in enumerate(project.text(path).split("\n"), 1):
            if step := _STEP.match(text):
                is_block = step[1][:1] in ("", "|", ">")
                indent = text.index(step[0].lstrip(" -")) if is_block else None
                yield from () if is_block else [Fact(path, line, step[1])]
            elif indent is not None and not text[: indent + 1].strip():
                yield Fact(path, line, text.strip().removeprefix("- "))
            else:
                indent = None


def _doing(project: Project, path: str, words: list[str]) -> tuple[float, Fact] | None:
    """Rates a workflow that has every word, and gives the line that says most."""
    wanted = [
        (
            stem(word),
            {
                it
                for group in _ALIKE
                if stem(word) == stem(group.split()[0])
                for it in _terms(group)
            },
        )
        for word in words
    ]
    text = project.text(path)
    lines = project.kept(
        (_doing, path),
        lambda: [
            set()
            if it.lstrip()[:1] == "#"
            else _terms(it.replace("-", " ") + " " + it.replace("-", "_"))
            for it in text.split("\n")
        ],
    )
    in_name = _terms(stem_of(path).replace("-", " "))
    everywhere = in_name.union(*lines)
    if not all(own in everywhere or alike & everywhere for own, alike in wanted):
        return None
    texts = text.split("\n")

    def worth(number: int) -> float:
        found = sum(
            1 if own in lines[number] else 0.7 * bool(alike & lines[number])
            for own, alike in wanted
        )
        is_aside = found and re.search(
            r"install|cache|^\s*(?:if|needs|components|path|- ['\"]).*", texts[number]
        )
        is_action = found and re.match(r"\s*(?:- )?(?:run|name|uses):|  [\w-]+:$", texts[number])
        return found * (0.3 if is_aside else 1 if is_action else 0.8)

    best = max(range(len(lines)), key=worth)
    named = sum(own in in_name or bool(alike & in_name) for own, alike in wanted)
    return (worth(best) + named) / len(words), Fact(path, best + 1, texts[best].strip(" -"))


def _no_ci(project: Project) -> Finding | None:
    sources = project.inquiry.sources
    paths = (*project.files.all(), *(it.path for it in sources.gaps().all))
    if any(
        WORKFLOW.fullmatch(it)
        or _MAY_BE_CI.fullmatch(it)
        or it.startswith(".github/w")
        or it == ".github/"
        for it in paths
    ):
        return None
    return nowhere(project.inquiry, Found(), 0.9, "configures a CI service that qc knows")


def find_ci(project: Project) -> Finding | None:
    if not (paths := _main_first(project)):
        return _no_ci(project)
    if not (words := project.unexplained(project.words, _FRAMING)):
        service = next(name for it, name in _SERVICES.items() if re.fullmatch(it, paths[0]))
        service = (
            f"{paths[0].split('/')[0][1:].title().replace('hub', 'Hub')} Actions"
            if service == "Actions"
            else service
        )
        text = f"{service}: {listed([name_of(it) for it in paths])}"
        return project.finding([Fact(it, 1, text) for it in paths], 0.96)
    rated = sorted(
        filter(None, (_doing(project, it, words) for it in paths)), key=lambda it: -it[0]
    )
    if not rated:
        return None
    top = rated[0][0]
    ties = sum(score > 0.9 * top for score, _ in rated)
    confidence = 0.5 if top < 0.5 or ties > 3 else 0.94 if ties == 1 else 0.8
    return project.finding([fact for score, fact in rated if score >= 0.6 * top], confidence)
