"""Lists the commands that a package declares, that its documents show, and that its tools imply."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from qc.answers.project.documents import Document
from qc.answers.project.manifests import Fact
from qc.answers.project.packages import Project
from qc.history.recipes.tasks import Task, declared_tasks, tasks_in
from qc.index.modules.files import join, name_of, stem_of

_GUIDE = re.compile(
    r"(?i)(?:readme|contributing|development|developing|hacking|building|install|testing|agents"
    r"|claude)\.(?:md|rst|txt)"
)
_SCRIPT = re.compile(r"[\w-]+(?:\.sh)?")
_PROGRAMS = (
    "make|just|task|mise|npm|npx|pnpm|yarn|bun|bunx|deno|node|cargo|go|golangci-lint|uv|poetry|pip3?"
    "|pipx|python3?|pytest|tox|nox|hatch|ruff|mypy|pre-commit|bundle|rake|rspec|rails|rubocop|gem"
    "|mix|mvn|gradle|composer|php|dotnet|cmake|ctest|swift|zig|docker|docker-compose|brew|turbo"
    r"|(?:\./|bin/|scripts?/|vendor/bin/)[\w./-]+"
)
COMMAND = re.compile(rf"(?:cd \S+ && )?(?:\w+=\S+ )*(?:{_PROGRAMS})(?= |$).*")
# What each toolchain runs for a task when the project declares nothing.
_BUILT_IN = {
    "Cargo.toml": "test=cargo test,build=cargo build,lint=cargo clippy,"
    "format=cargo fmt,bench=cargo bench,doc=cargo doc",
    "src/main.rs": "start=cargo run",
    "go.mod": "test=go test ./...,build=go build ./...,format=go fmt ./...",
    "mix.exs": "test=mix test,build=mix compile,format=mix format,install=mix deps.get",
    "pom.xml": "test=mvn test,build=mvn package",
    "build.gradle": "test=gradle test,build=gradle build",
    "build.gradle.kts": "test=gradle test,build=gradle build",
    "Package.swift": "test=swift test,build=swift build",
    "CMakeLists.txt": "build=cmake -B build && cmake --build build",
    "Gemfile": "install=bundle install",
    "composer.json": "install=composer install",
}
_BY_TOOL = {"pytest": "test=pytest", "rspec": "test=bundle exec rspec", "ruff": "lint=ruff check"}
_DENIALS = ("does not", "doesn't", "will not", "won't")


class Runnable(NamedTuple):
    """`fact.text` is the command. `name` is a declared task's, and `about` what is said of it."""

    fact: Fact
    name: str = ""
    about: str = ""


def _rule_lines(document: Document) -> dict[str, int]:
    """Maps each word before the colon of a Makefile's or justfile's rule to its first line."""
    rules = reversed(list(document.search(r"^@?([^\s:][^:\n]*):(?!=)")))
    return {name: line for line, found in rules for name in found[1].split()}


def _located(project: Project, folder: str, task: Task) -> Runnable:
    path = join(folder, task.source)
    if path not in project.files:  # It is a script in a folder of tasks.
        script = join(path, task.name.replace(":", "/"))
        path = project.files.first((script, f"{script}/_default")) or script
        return Runnable(Fact(path, 1, task.recipe.command), task.name)
    document, name = project.document(path), re.escape(task.name)
    is_json = path.endswith((".json", ".jsonc"))
    if is_json or path.endswith((".toml", ".yml", ".yaml")):
        key = "scripts" if task.source in ("package.json", "composer.json") else "tasks"
        line = document.line_of(key, task.name)
    elif task.runner == "rake":
        rule = rf"(?i)^(?:task\W+{name}\b|(?=.*{name})\S+Task\.(?:new|create))"
        line = next((line for line, _ in document.search(rule)), 1)
    else:
        line = project.kept((_rule_lines, path), lambda: _rule_lines(document)).get(task.name, 1)
    about = task.body if is_json else task.description
    return Runnable(Fact(path, line, task.recipe.command), task.name, about)


def declared(project: Project, folder: str) -> list[Runnable]:
    def read() -> list[Runnable]:
        root = project.inquiry.sources.index.root
        top = declared_tasks(root)
        tasks = tasks_in(root, folder, top) if folder else top
        return [_located(project, folder, it) for it in tasks]

    return [it for it in project.kept((declared, folder), read) if project.admits(it.fact.path)]


def scripts(project: Project, folder: str) -> Iterator[Runnable]:
    for place in ("scripts", "script", "bin"):
        for path in project.matching(_SCRIPT, join(folder, place)):
            yield Runnable(Fact(path, 1, f"{place}/{name_of(path)}"), stem_of(path))


def _shown_in(path: str, text: str) -> list[Runnable]:
    return list(_commands_in(path, text))


def _commands_in(path: str, text: str) -> Iterator[Runnable]:
    heading, comment, is_fenced = "", "", False
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        bare = line.strip()
        if bare.startswith(("```", "~~~")):
            is_fenced, comment = not is_fenced, ""
        elif bare.startswith("#"):
            heading, comment = (heading, bare) if is_fenced else (bare, "")
        elif re.fullmatch(r"[-=~^]{3,}", bare) and not is_fenced:
            heading = lines[number - 2]
        elif is_fenced or line.startswith(("    ", "\t")) or bare.startswith("$ "):
            command, _, beside = bare.removeprefix("$ ").partition(" #")
            if COMMAND.fullmatch(command := command.strip()):
                yield Runnable(Fact(path, number, command), about=f"{heading}\n{comment} {beside}")
            comment = comment if bare else ""
        else:
            for command in filter(
                COMMAND.fullmatch, re.findall(r"`([^`]+ [^`]+|pytest|tox)`", line)
            ):
                if line.partition(f"`{command}` ")[2].startswith(_DENIALS):
                    continue
                yield Runnable(Fact(path, number, command), about=f"{heading}\n{line}")


def documented(project: Project, folder: str) -> Iterator[Runnable]:
    """Yields the commands in a package's guides, each with its heading and its comment."""
    paths = [
        it
        for place in ("", "docs", ".github")
        for it in project.matching(_GUIDE, join(folder, place))
    ]
    # Those written for people come before those written for agents.
    for path in sorted(paths, key=lambda it: (stem_of(it) in ("AGENTS", "CLAUDE"), it.count("/"))):
        yield from project.kept((documented, path), partial(_shown_in, path, project.text(path)))


def built_in(project: Project, folder: str) -> Iterator[Runnable]:
    listed = [(join(folder, name), 1, tasks) for name, tasks in _BUILT_IN.items()]
    for manifest in project.manifests(folder):
        tools = (it for it in manifest.dependencies if it.name in _BY_TOOL)
        listed += [(manifest.path, it.line, _BY_TOOL[it.name]) for it in tools]
    for path, line, tasks in listed:
        for name, _, command in (
            it.partition("=") for it in tasks.split(",") if project.admits(path)
        ):
            yield Runnable(Fact(path, line, command), name)
