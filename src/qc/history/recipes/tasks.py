"""Reads the tasks that a project declares, and finds those that an intent means.

The files are only read: asking make or just for a list could run the project's code.
"""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from qc.base.files import read_regular
from qc.history.recipes.form import Recipe
from qc.history.recipes.phrases import LIGHT_TERMS, terms_of

_MAX_FILE_BYTES = 1 << 20
_LEAST_FIT = 0.5
# If the request has one of these words, the task must too: `server` is not "stop the server".
_REVERSING = "not dont stop kill down delete remove drop undo revert uninstall disable skip cancel"
_NAME = re.compile(r"[A-Za-z0-9][\w:.-]*", re.ASCII)
_COMMENT_ABOVE = r"^(?:#+ *(?P<above>.*)\n)?"
_MAKE_RULE = re.compile(
    rf"{_COMMENT_ABOVE}(?:\.PHONY.*\n)?(?P<names>[\w -]+)::?(?![:=])(?:.*## *(?P<beside>.*))?",
    re.MULTILINE,
)
_MAKE_DEFINITION = re.compile(r"^define .*?^endef", re.MULTILINE | re.DOTALL)
# Only recipes whose parameters all have defaults, or may be left out.
_JUST_RECIPE = re.compile(
    rf"""{_COMMENT_ABOVE}(?P<attributes>(?:\[.*\]\n)*)@?(?P<name>[\w-]+)"""
    r"""(?: +(?:\*\$?\w+|[+*]?\$?\w+=(?:"[^"\n]*"|'[^'\n]*'|\w+)))* *:(?!=)""",
    re.MULTILINE,
)
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")


class Task(NamedTuple):
    """Holds a declared task: the program that runs it, its name, and what is said of it."""

    runner: str
    name: str
    description: str = ""
    source: str = ""

    @property
    def recipe(self) -> Recipe:
        return Recipe(f"{self.runner} {self.name}", "")


def _make_targets(text: str, checkout: str) -> Iterator[Task]:
    for rule in _MAKE_RULE.finditer(_MAKE_DEFINITION.sub("", text)):
        for name in rule["names"].split():
            yield Task("make", name, rule["beside"] or rule["above"] or "")


def _just_recipes(text: str, checkout: str) -> Iterator[Task]:
    for recipe in _JUST_RECIPE.finditer(text):
        if "private" not in recipe["attributes"]:
            yield Task("just", recipe["name"], recipe["above"] or "")


def _package_scripts(text: str, checkout: str) -> Iterator[Task]:
    match package := json.loads(text):
        case {"scripts": dict(scripts)}:
            managers = [str(package.get("packageManager")).partition("@")[0]]
            managers += [it for n, it in _LOCK_FILES.items() if os.path.exists(f"{checkout}/{n}")]
            manager = next((it for it in managers if it in ("npm", *_LOCK_FILES.values())), "npm")
            for name in scripts:
                if re.sub(r"^(?:pre|post)", "", name) not in scripts.keys() - {name}:
                    yield Task(f"{manager} run", name)


def _mise_tasks(text: str, checkout: str) -> Iterator[Task]:
    match tomllib.loads(text):
        case {"tasks": dict(tasks)}:
            for name, task in tasks.items():
                fields = task if isinstance(task, dict) else {}
                if not fields.get("hide"):
                    yield Task("mise run", name, str(fields.get("description", "")))


def _mise_scripts(checkout: str) -> Iterator[Task]:
    for folder in _MISE_FOLDERS:
        for parent, _, names in os.walk(top := f"{checkout}/{folder}"):
            for path in sorted(f"{parent}/{name}" for name in names):
                name = os.path.relpath(path, top).removesuffix("/_default").replace("/", ":")
                if os.access(path, os.X_OK):
                    yield Task("mise run", name, source=folder)


# Of each group of names, a runner takes the first that exists.
_READERS: dict[tuple[str, ...], Callable[[str, str], Iterator[Task]]] = {
    ("GNUmakefile", "makefile", "Makefile"): _make_targets,
    ("justfile", "Justfile", ".justfile"): _just_recipes,
    ("package.json",): _package_scripts,
    ("mise.toml", ".mise.toml", "mise/config.toml", ".config/mise.toml"): _mise_tasks,
}


def declared_tasks(checkout: str) -> list[Task]:
    """Lists the tasks at the top of a checkout. A file that does not parse declares none."""
    tasks = list[Task]()
    for names, read in _READERS.items():
        if source := next((name for name in names if os.path.isfile(f"{checkout}/{name}")), None):
            text = read_regular(f"{checkout}/{source}", _MAX_FILE_BYTES).decode(
                "utf-8-sig", "replace"
            )
            with suppress(ValueError, RecursionError):
                found = read(text.replace("\r\n", "\n"), checkout)
                tasks += [task._replace(source=source) for task in found]
    tasks += _mise_scripts(checkout)
    return list({task.recipe: task for task in tasks if _NAME.fullmatch(task.name)}.values())


def _fit(task: Task, intent: str) -> float:
    """Scores how much of the request the task covers, and of the task's name the request does."""
    if intent.strip() == task.recipe.command:
        return 1.0
    name, said = terms_of(task.name), terms_of(f"{task.description} {task.runner}")
    wanted = terms_of(intent) - (LIGHT_TERMS - name)
    if not (name and wanted & (name | terms_of(task.description))):
        return 0.0
    if (wanted - name - said) & terms_of(_REVERSING):
        return 0.0
    return len(wanted & (name | said)) / len(wanted) * (1 + len(wanted & name) / len(name)) / 2


def fitting_tasks(checkout: str, intent: str) -> list[tuple[Task, float]]:
    """Gives the tasks that fit an intent, each with a fit from 0 to 1, the best first."""
    fits = [(task, _fit(task, intent)) for task in declared_tasks(checkout)]
    return sorted((each for each in fits if each[1] >= _LEAST_FIT), key=lambda each: -each[1])
