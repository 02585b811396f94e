"""Reads a simple command: the tool or task that it runs, and what each of its arguments is."""

from __future__ import annotations

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from qc.base.ops import READ
from qc.history.recipes.concepts import concepts_of, listed
from qc.history.recipes.steps import Words
from qc.safety.shell import classify

Kind = Literal["read", "check", "write"]
Role = Literal["noise", "pick", "variant", "target", "unknown"]

NODE = "node"

# Stands for a space within a word, so that a space always ends one.
_INNER_SPACE = "\0"
_LAUNCHERS = re.compile(
    r"""(?:(?:env|time|nice|rtk|corepack|g?timeout\ \d\w*|\w+=\S*
      | (?:uv|poetry|pipenv|pdm|hatch)\ run(?:\ --(?:frozen|locked|no-sync|quiet))*
      | (?:npx|bunx|pnpx|uvx)(?:\ (?:-y|--yes|--bun))*
      | (?:pnpm(?:\ (?:--filter|-F)[\ =]\S+)?|npm|yarn|bundle|mise)\ (?:exec|dlx)(?:\ --)?
      | (?:pnpm|yarn)(?=\ (?:vitest|jest|playwright|tsc|turbo)(?!\S))
      | \S*python[\d.]*\ -m)\ )*""",
    re.VERBOSE,
)
_PROGRAM = re.compile(r"(?:\S*/\.?bin/)?([\w.-]+)(?:@\S+)?(?!\S)")
_TASK = re.compile(
    r"""(?:(?P<node>npm|pnpm|yarn|bun)
          (?:\ (?:-r|--recursive|-s|--silent
            | (?:--filter|-F|-C|--dir|--prefix|--cwd|-w|(?:--)?workspace)[\ =](?P<package>\S+)))*
          (?:\ run|(?!\ (?:add|remove|rm|update|up|upgrade|why|list|ls|install|i|link|pack|init|x
            | config|publish|version|view|whoami|login|store|dedupe|create|uninstall)(?!\S)))
        | (?P<other>make|just|task|rake|mise\ run|deno\ task|turbo|composer|poe
            | mvn|gradle|\./(?:mvn|gradle)w)(?:\ run)?(?:\ -j\d*|\ -s)*
    )\ (?P<name>\w[\w:-]*)(?!\S)""",
    re.VERBOSE,
)
_FIXES = re.compile(r"--?(?:fix|write|apply|unsafe|(?:snapshot-)?update)\S*|-[uw]|fix")
_CHECKING = "test e2e coverage build lint typecheck tsc check vet verify validate"
_WRITING = """fix write update format deploy publish release push clean install generate migrate
    reset upload sync seed delete production live"""
# The arguments of a task that tests are read as this tool's.
_TEST_RUNNER = "jest|mocha"
_PATH = re.compile(r"[^=]*[/.][^=]*")
_PACKAGE_BY_NAME = re.compile(r"""(?: --filter| -F|\bworkspace)[ =]["']?[@\w]""")


@dataclass(frozen=True, eq=False)
class Tool:
    """Holds a table of `tools.toml`, which explains the fields."""

    name: str = ""
    does: str = ""
    also: str = ""
    needs: str = ""
    kind: Kind = "write"
    noise: str = "(?!)"
    picks: str = "(?!)"
    variants: Mapping[str, str] = field(default_factory=dict)
    whole: str | None = None

    @cached_property
    def _argument(self) -> re.Pattern[str]:
        variants = [f"(?P<variant{at}>{it})" for at, it in enumerate(self.variants)]
        known = "|".join((f"(?P<noise>{self.noise})", f"(?P<pick>{self.picks})", *variants))
        return re.compile(rf"(?:{known}|(?P<unknown>-\S*)|(?P<target>\S+))(?!\S)")

    def arguments(self, text: str) -> Iterator[Argument]:
        for found in self._argument.finditer(text):
            role, written = found.lastgroup or "", found[0].replace(_INNER_SPACE, " ")
            if role.startswith("variant"):
                said = list(self.variants.values())[int(role.removeprefix("variant"))]
                yield Argument("variant", written, said)
            else:
                yield Argument(role, written)  # type: ignore[arg-type]  # The groups are the roles.


class Argument(NamedTuple):
    """Holds an operand, or a flag with its value. `said` are a variant's words, if it has any."""

    role: Role
    text: str
    said: str = ""


class TaskCall(NamedTuple):
    """Names a task. npm and its kin are the one runner `NODE`, and may select a `package`."""

    runner: str
    name: str
    package: str = ""


class Invocation(NamedTuple):
    """Holds a simple command. `launcher` is what precedes its `head`, such as `CI=1 uv run`."""

    launcher: str
    head: str
    arguments: tuple[Argument, ...]
    tool: Tool
    kind: Kind
    task: TaskCall | None = None

    @property
    def text(self) -> str:
        return " ".join((self.launcher + self.head, *(it.text for it in self.arguments)))

    @property
    def is_known(self) -> bool:
        return bool(self.tool.name or self.task)

    def place(self, folder: str) -> str:
        """Gives the folder that sets it apart. A package's name means the same from anywhere."""
        return "" if folder and _PACKAGE_BY_NAME.search(self.launcher + self.head) else folder


_UNKNOWN = Tool()
_ANY_TASK = Tool(noise="--")


@cache
def _tools() -> dict[str, list[tuple[str, Tool]]]:
    """Lists each program's tools, each with the pattern for what follows the program."""
    tables = tomllib.loads(files(__package__).joinpath("tools.toml").read_text("utf-8"))
    by_name: dict[str, Tool] = {}
    by_program = defaultdict(list)
    for name, fields in tables.items():
        tool = by_name[name] = replace(
            by_name[fields.pop("like")] if "like" in fields else _UNKNOWN, name=name, **fields
        )
        programs = re.split(r"[ (]", name)[0]
        for program in programs.split("|"):
            by_program[program].append((rf"(?:{name.removeprefix(programs)})(?!\S)", tool))
    return dict(by_program)


@cache
def _test_task() -> Tool:
    (tool,) = (it for _, it in _tools()["jest"] if it.name == _TEST_RUNNER)
    return replace(tool, name="", does="", also="")


def program_names() -> list[str]:
    return list(_tools())


def _recognise(text: str) -> tuple[int, Tool, TaskCall | None]:
    """Gives the end of a command's head, and what that names."""
    if program := _PROGRAM.match(text):
        for pattern, tool in _tools().get(program[1], ()):
            if rest := re.match(pattern, text[program.end() :]):
                return program.end() + rest.end(), tool, None
    if task := _TASK.match(text):
        package = (task["package"] or "").strip("'\"")
        call = TaskCall(task["other"] or NODE, task["name"], package)
        tests = "test" in concepts_of(call.name) and _is_check(call)
        return task.end(), _test_task() if tests else _ANY_TASK, call
    if text == "make":
        return len(text), _ANY_TASK, TaskCall(text, "build")
    return len(text.partition(" ")[0]), _UNKNOWN, None


def _is_check(task: TaskCall) -> bool:
    parts = concepts_of(task.name)
    return bool(parts & listed(_CHECKING)) and not parts & listed(_WRITING)


@lru_cache(maxsize=1 << 14)
def invocation_of(words: Words) -> Invocation:
    line = " ".join(word.replace(" ", _INNER_SPACE) for word in words)
    start = found.end() if (found := _LAUNCHERS.match(line)) else 0
    end, tool, task = _recognise(line[start:])
    launcher, head = (it.replace(_INNER_SPACE, " ") for it in (line[:start], line[start:][:end]))
    arguments = tuple(tool.arguments(line[start + end :]))
    kind = tool.kind
    if task:
        # Any other operand may be a second task, as in `make test deploy`.
        paths = all(_PATH.fullmatch(it.text) for it in arguments if it.role == "target")
        kind = "check" if _is_check(task) and paths else "write"
    if kind == "check" and any(_FIXES.fullmatch(it.text) for it in arguments):
        kind = "write"
    if kind == "read" and head.startswith("git "):
        plain = " ".join((head, *(it.text for it in arguments)))
        kind = "read" if classify(plain).effect == READ else "write"
    return Invocation(launcher, head, arguments, tool, kind, task)
