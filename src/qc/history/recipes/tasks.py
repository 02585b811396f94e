"""Reads the tasks that a project declares.

The files are only read: asking make or just for a list could run the project's code.
"""

from __future__ import annotations

import json
import os
import posixpath
import re
import tomllib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from qc.base.files import read_regular
from qc.history.recipes.form import Recipe
from qc.index.modules.configuration import Table, parse_json, parse_yaml, string, strings, table

_MAX_FILE_BYTES = 1 << 20
_MAX_DEPTH, _MAX_FOLDERS = 2, 2000
_NO_PACKAGES = (
    "node_modules",
    "vendor",
    "third_party",
    "target",
    "dist",
    "build",
    "venv",
    "testdata",
)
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
_RAKE_TASK = re.compile(
    r"""^(?:task[ (]+[:'"]?|\S+Task\.(?:new|create)[ (]*:?)(?!do\b)(\w*)""", re.MULTILINE
)
_TASKFILES = tuple(
    f"{name}{dist}.{ending}"
    for dist in ("", ".dist")
    for ending in ("yml", "yaml")
    for name in ("Taskfile", "taskfile")
)
_INDENTED = re.compile(r".*((?:\n[ \t].*)*)")
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_MISE_FOLDERS = ("mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks")


class Task(NamedTuple):
    """Holds a declared task: the program that runs it, its name, and what is said of it.

    `body` is what it runs, `folder` where it is declared, and `package` the name of that package.
    """

    runner: str
    name: str
    description: str = ""
    source: str = ""
    body: str = ""
    folder: str = ""
    package: str = ""

    @property
    def recipe(self) -> Recipe:
        return Recipe(f"{self.runner} {self.name}", self.folder)


_Reader = Callable[[str, str], Iterator[Task]]


def _body_after(head: re.Match[str]) -> str:
    """Gives the indented lines below a rule, without make's marks and messages."""
    found = _INDENTED.match(head.string, head.end())
    lines = (line.strip().lstrip("@-") for line in (found[1] if found else "").split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith(("#", "$(info")))


def _make_targets(text: str, checkout: str) -> Iterator[Task]:
    for rule in _MAKE_RULE.finditer(_MAKE_DEFINITION.sub("", text)):
        for name in rule["names"].split():
            yield Task("make", name, rule["beside"] or rule["above"] or "", body=_body_after(rule))


def _just_recipes(text: str, checkout: str) -> Iterator[Task]:
    for recipe in _JUST_RECIPE.finditer(text):
        if "private" not in recipe["attributes"]:
            yield Task("just", recipe["name"], recipe["above"] or "", body=_body_after(recipe))


def _package_scripts(text: str, checkout: str) -> Iterator[Task]:
    match package := json.loads(text):
        case {"scripts": dict(scripts)}:
            managers = [str(package.get("packageManager")).partition("@")[0]]
            managers += [it for n, it in _LOCK_FILES.items() if os.path.exists(f"{checkout}/{n}")]
            manager = next((it for it in managers if it in ("npm", *_LOCK_FILES.values())), "npm")
            called = str(package.get("name", ""))
            for name, body in scripts.items():
                if re.sub(r"^(?:pre|post)", "", name) not in scripts.keys() - {name}:
                    yield Task(f"{manager} run", name, body=str(body), package=called)


def _mise_tasks(text: str, checkout: str) -> Iterator[Task]:
    match tomllib.loads(text):
        case {"tasks": dict(tasks)}:
            for name, task in tasks.items():
                fields = task if isinstance(task, dict) else {"run": task}
                run = fields.get("run", "")
                body = "\n".join(map(str, run)) if isinstance(run, list) else str(run)
                if not fields.get("hide"):
                    yield Task("mise run", name, str(fields.get("description", "")), body=body)


def _listed_tasks(runner: str, key: str, parse: Callable[[str], Table]) -> _Reader:
    def read(text: str, checkout: str) -> Iterator[Task]:
        for name, fields in table(parse(text), key).items():
            if string(fields, "internal") != "true":
                body = "\n".join(strings(fields) or strings(fields, "cmds"))
                yield Task(runner, name, string(fields, "desc"), body=body)

    return read


def _rake_tasks(text: str, checkout: str) -> Iterator[Task]:
    for task in _RAKE_TASK.finditer(text):
        default = "spec" if "RSpec" in task[0] else "test" if "Test" in task[0] else ""
        yield Task("rake", task[1] or default)


def _mise_scripts(checkout: str) -> Iterator[Task]:
    for folder in _MISE_FOLDERS:
        for parent, _, names in os.walk(top := f"{checkout}/{folder}"):
            for path in sorted(f"{parent}/{name}" for name in names):
                name = os.path.relpath(path, top).removesuffix("/_default").replace("/", ":")
                if os.access(path, os.X_OK):
                    yield Task("mise run", name, source=folder)


# Of each group of names, a runner takes the first that exists.
_READERS: dict[tuple[str, ...], _Reader] = {
    ("GNUmakefile", "makefile", "Makefile"): _make_targets,
    ("justfile", "Justfile", ".justfile"): _just_recipes,
    ("package.json",): _package_scripts,
    ("mise.toml", ".mise.toml", "mise/config.toml", ".config/mise.toml"): _mise_tasks,
    _TASKFILES: _listed_tasks("task", "tasks", parse_yaml),
    ("composer.json",): _listed_tasks("composer", "scripts", parse_json),
    ("deno.json", "deno.jsonc"): _listed_tasks("deno task", "tasks", parse_json),
    ("Rakefile",): _rake_tasks,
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


def _inner_folders(checkout: str) -> Iterator[str]:
    """Yields the folders that may be packages, nearest first. No link is followed."""
    folders = deque([""])
    for _ in range(_MAX_FOLDERS):
        if not folders:
            return
        folder = folders.popleft()
        yield from [folder] * bool(folder)
        if folder.count("/") + bool(folder) < _MAX_DEPTH:
            with suppress(OSError), os.scandir(f"{checkout}/{folder}") as entries:
                names = sorted(it.name for it in entries if it.is_dir(follow_symlinks=False))
                names = [it for it in names if _NAME.fullmatch(it) and it not in _NO_PACKAGES]
                folders += (posixpath.join(folder, name) for name in names)


def tasks_in(checkout: str, folder: str, top: Sequence[Task]) -> list[Task]:
    """Lists a folder's tasks. A workspace's package manager is named at its top, as in `top`."""
    manager = next((it.runner for it in top if it.source == "package.json"), "npm run")
    return [
        task._replace(folder=folder, runner=manager if task.runner == "npm run" else task.runner)
        for task in declared_tasks(f"{checkout}/{folder}")
    ]


def all_tasks(checkout: str) -> list[Task]:
    """Lists the tasks of a checkout and of its packages."""
    top = declared_tasks(checkout)
    return top + [
        it for folder in _inner_folders(checkout) for it in tasks_in(checkout, folder, top)
    ]
