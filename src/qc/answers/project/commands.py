"""Answers how a task is run: by a declared task, a guide, CI, or the toolchain's own command."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from qc.answers.findings import Finding
from qc.answers.project import tasks
from qc.answers.project.manifests import Fact
from qc.answers.project.packages import Meant, Project, is_aside, stem
from qc.answers.project.tasks import Runnable
from qc.answers.project.workflows import commands_in_ci
from qc.base.english.lexicon import word_set

# The first word of each group is a task, and the others are ways to say or to run it.
_TASKS = """
test spec pytest rspec vitest jest nextest phpunit ctest tox|build compile bundle package
lint linter clippy eslint rubocop golangci|format fmt formatter prettier gofmt
start dev serve launch develop development spin boot|install setup bootstrap deps sync
typecheck tsc mypy types pyright|doc documentation|bench benchmark|coverage cov cover
migrate migration|release publish|e2e playwright|generate gen codegen regenerate|db database
"""
# One who asks for a tool by name is not answered with another tool's task.
_TOOLS = (
    "pytest rspec vitest jest nextest phpunit ctest tox clippy eslint rubocop golangci prettier "
    "gofmt tsc mypy pyright playwright"
)
_FILLER = word_set(
    "run running execute command commands script task target suite locally local source scratch "
    "machine environment mode way kick set app application program binary cli tool library package "
    "everything full entire get going work working"
)
# These may be said of a task without making it another one.
_OPTIONAL = {
    "start": "server",
    "install": "dependencies packages dev",
    "test": "unit",
    "format": "files",
    "migrate": "db",
}
_USUAL = "all run check ci"
_DECLARED, _DOCUMENTED, _IN_CI, _SCRIPT, _BUILT_IN = 1.0, 0.8, 0.77, 0.75, 0.6
_SURE, _LIKELY, _LEAST = 0.85, 0.51, 0.3
_MOST_SHOWN = 6
_MOST_PACKAGES = 40


@lru_cache(maxsize=1)
def _groups() -> dict[bytes, bytes]:
    groups = [group.split() for group in re.split(r"[|\n]", _TASKS.strip())]
    return {stem(word): stem(group[0]) for group in groups for word in group}


@lru_cache(maxsize=1 << 12)
def _stems(text: str) -> frozenset[bytes]:
    text = re.sub(r"(?i)\btype[ -]?check\w*|check[:-]types", "typecheck", text)
    return frozenset(
        filter(None, map(stem, re.findall(r"[^\W_]+", re.sub(r"(?i)end.to.end", "e2e", text))))
    )


def _meanings(text: str) -> frozenset[bytes]:
    return frozenset(_groups().get(it, it) for it in _stems(text))


class _Request:
    """Is the task that is asked for: what it `needs` to mean, and what it may."""

    def __init__(self, words: Sequence[str]) -> None:
        text = " ".join(words)
        self._typed, meanings = _stems(text), _meanings(text)
        optional = _meanings(
            " ".join(it for task, it in _OPTIONAL.items() if stem(task) in meanings)
        )
        self._tools = self._typed & _stems(_TOOLS)
        self.needs, self._may = meanings - optional or meanings, meanings | _meanings(_USUAL)

    def fit_of_task(self, runnable: Runnable) -> float:
        own = _meanings(runnable.name)
        if not (own & self.needs and self.needs <= own | _meanings(runnable.about)):
            return 0.0
        if not self._tools <= _stems(f"{runnable.name} {runnable.about} {runnable.fact.text}"):
            return 0.0
        as_typed = (
            1.0
            if _stems(runnable.name) <= self._typed
            else 0.97
            if runnable.name == "dev"
            else 0.93
        )
        has_all = 1.0 if self._typed <= _stems(runnable.name) else 0.99
        return as_typed * has_all * 0.5 ** len(own - self._may) * 0.8 ** len(self.needs - own)

    def fit_of_command(self, runnable: Runnable) -> float:
        """A command fits by its own words, and less well by what its guide says of it."""
        heading, _, comment = runnable.about.partition("\n")
        command = re.sub(r"^bundle exec |\w+=\S+ ", "", runnable.fact.text)
        words = [it for it in command.split() if not it.startswith("-")]
        own, said = _meanings(" ".join(words[:4])), _meanings(f"{heading} {comment}")
        installs = stem("install") in _stems(command) or "add" in words
        if not self.needs <= own | said or (installs and stem("install") not in self.needs):
            return 0.0
        if not self._tools <= _stems(f"{command} {comment}"):
            return 0.0
        tasks_named = own.intersection(_groups().values()) - self._may
        fit = (
            1.0
            if self.needs <= own
            else 0.7
            if self.needs & own or self.needs <= _meanings(comment)
            else 0.55
        )
        fit *= 1.0 if self.needs & _meanings(heading) else 0.92
        extra = sum(
            not _meanings(it) <= self._may | {b"run"}
            for it in words[1:]
            if not it.endswith((".", ".txt"))
        )
        # With a package's name, it installs that package and not what this one needs.
        per_word = 0.6 if installs and self._typed - _stems("install") else 0.9
        return float(fit * 0.6 ** len(tasks_named) * per_word**extra * 0.98 ** len(command.split()))


def _rated(project: Project, request: _Request, folder: str) -> Iterator[tuple[float, Fact]]:
    for weight, found in (
        (_DECLARED, tasks.declared(project, folder)),
        (_SCRIPT, tasks.scripts(project, folder)),
        (_BUILT_IN, tasks.built_in(project, folder)),
    ):
        yield from ((weight * request.fit_of_task(it), it.fact) for it in found)
    yield from (
        (_DOCUMENTED * request.fit_of_command(it), it.fact)
        for it in tasks.documented(project, folder)
    )
    is_done_in_ci = request.needs.isdisjoint(_stems("install start"))
    for fact in commands_in_ci(project) if is_done_in_ci and not folder else ():
        if tasks.COMMAND.fullmatch(fact.text):
            yield _IN_CI * request.fit_of_command(Runnable(fact)), fact


def _ranked(project: Project, words: Sequence[str], folder: str) -> list[tuple[float, Fact]]:
    rated = _rated(project, _Request(words), folder)
    return sorted((it for it in rated if it[0] >= _LEAST), key=lambda it: -it[0])


def _is_task(word: str) -> bool:
    return stem(word) in _groups() and word not in _FILLER


def _task_words(project: Project) -> list[str]:
    """Gives the words that say what to run. "How do I run this" has none, and asks to start it."""
    words = [it for it in project.words if it not in _FILLER]
    words = [it for it in words if _is_task(it) or not project.is_own_name(it)]
    if project.said >= {"set", "up"}:
        words.append("install")
    if not any(map(_is_task, words)):  # The split may have left the verb to the action.
        words += filter(_is_task, project.inquiry.said)
    return words if set(words) - {"server"} else ["start", *words]


def _readings(project: Project, words: list[str]) -> Iterator[Meant]:
    """Yields where to look and for what: here, in a package that a word names, then above."""
    home = project.home()
    yield Meant(home, tuple(words))
    named = project.meant([it for it in words if not _is_task(it)])
    if named.is_named:
        rest = [it for it in words if _is_task(it) or it in named.words]
        yield Meant(named.folder, tuple(rest or ["start"]), True)
    yield from (Meant(it, tuple(words)) for it in project.around(home)[1:])


def _in_one_package(project: Project, words: list[str]) -> Iterator[Meant]:
    """Yields the package that declares the task, if just one does."""
    request = _Request(words)
    folders = [
        folder
        for folder in project.folders()[:_MOST_PACKAGES]
        if not is_aside(f"{folder}/")
        and any(request.fit_of_task(it) > _SURE for it in tasks.declared(project, folder))
    ]
    yield from (Meant(it, tuple(words)) for it in folders if len(folders) == 1)


def find_command(project: Project) -> Finding | None:
    words = _task_words(project)
    if not all(map(stem, words)):
        return None
    for readings in (_readings, _in_one_package):
        each = ((_ranked(project, it.words, it.folder), it) for it in readings(project, words))
        if found := [it for it in each if it[0]]:
            break
    else:
        return None
    # Of the readings that are sure, the first is the nearest to the asker.
    ranked, meant = max(found, key=lambda it: min(it[0][0][0], _SURE))
    top, best = ranked[0]
    place = f" from {meant.folder}/" if meant.folder else ""
    facts = [best._replace(text=f"run `{best.text}`{place}")]
    facts += [fact for score, fact in ranked[1:_MOST_SHOWN] if score >= 0.6 * top]
    return project.finding(facts, 0.96 if top >= _SURE else 0.9 if top >= _LIKELY else 0.55)
