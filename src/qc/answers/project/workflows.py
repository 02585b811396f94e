"""Finds a project's CI, and the job or step that does something."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from qc.answers.citations import nowhere
from qc.answers.findings import Finding
from qc.answers.project.manifests import Fact
from qc.answers.project.packages import Project, stem
from qc.answers.relations.claims import listed, subfolder_caveat
from qc.answers.relations.records import Found
from qc.base.english.lexicon import word_set
from qc.index.modules.files import name_of, stem_of
from qc.index.tokeniser import tokenise

_SERVICES = {
    r"\.github/workflows/[^/]+\.ya?ml": "GitHub Actions",
    r"\.(?:gitea|forgejo)/workflows/[^/]+\.ya?ml": "Actions",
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
    r"(?i)(?:.*[/._-])?(?:ci|pipelines?|buildspec|builds|semaphore)(?:[/._-].*)?|\.github/(?:w.*)?"
)
_FRAMING = word_set(
    "ci cd ci/cd github gitlab gh action actions workflow workflows pipeline pipelines job jobs "
    "config configuration configured file files run runs running continuous integration setup set "
    "step yaml yml defined system"
)
_MAIN_NAMES = ("ci", "test", "tests", "main", "build", "check", "checks")
_TOOLS = {
    "test": "pytest vitest jest rspec nextest phpunit",
    "lint": "clippy eslint ruff rubocop golangci biome",
    "release": "publish goreleaser",
    "format": "fmt prettier rustfmt",
}
_ACTS = re.compile(r"\s*(?:- )?(?:run|name|uses):|  [\w-]+:$")
_PREPARES = re.compile(r"""install|cache|\badd |^\s*(?:if|needs|components|path|- ['"])""")
_STEP = re.compile(r"\s*(?:- )?(?:run|script): *(.*)")


def _terms(text: str) -> set[bytes]:
    words = tokenise(text.replace("-", "_").encode(errors="replace"))
    return {term for _, _, terms in words for term in terms}


@cache
def _tools() -> dict[bytes, set[bytes]]:
    return {stem(task): _terms(tools) for task, tools in _TOOLS.items()}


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


def _terms_by_line(text: str) -> list[set[bytes]]:
    return [set() if it.lstrip()[:1] == "#" else _terms(it) for it in text.split("\n")]


def _worth(words: list[str], terms: set[bytes]) -> list[float]:
    """Rates each word as it stands among some terms: itself, or by a tool that does it."""
    return [
        1.0 if stem(it) in terms else 0.7 * bool(_tools().get(stem(it), set()) & terms)
        for it in words
    ]


def _doing(project: Project, path: str, words: list[str]) -> tuple[float, Fact] | None:
    """Rates a workflow that has every word, and gives the line that says most."""
    text, in_name = project.text(path), _terms(stem_of(path))
    terms = project.kept((_terms_by_line, path), lambda: _terms_by_line(text))
    if not all(_worth(words, in_name.union(*terms))):
        return None
    rated = [
        (worth * (0.3 if _PREPARES.search(line) else 1 if _ACTS.match(line) else 0.8), number, line)
        for number, line in enumerate(text.split("\n"), 1)
        if (worth := sum(_worth(words, terms[number - 1])))
    ]
    best, number, line = max(rated, key=lambda it: it[0], default=(0.0, 1, name_of(path)))
    return (best + sum(_worth(words, in_name))) / len(words), Fact(path, number, line.strip(" -"))


def _no_ci(project: Project) -> Finding | None:
    sources = project.inquiry.sources
    paths = (*project.files.all(), *(it.path for it in sources.gaps().all))
    is_hinted = any(WORKFLOW.fullmatch(it) or _MAY_BE_CI.fullmatch(it) for it in paths)
    if is_hinted or subfolder_caveat(sources.index.root):
        return None
    return nowhere(project.inquiry, Found(), 0.9, "configures a CI service that qc knows")


def find_ci(project: Project) -> Finding | None:
    if not (paths := _main_first(project)):
        return _no_ci(project)
    # The split may have left a task or its tool to the action.
    tasks = set(_tools()).union(*_tools().values())
    strays = (it for it in project.inquiry.said if stem(it) in tasks)
    if not (words := project.unexplained((*project.words, *strays), _FRAMING)):
        service = next(name for it, name in _SERVICES.items() if re.fullmatch(it, paths[0]))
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
