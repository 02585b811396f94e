"""Says what a command is for, in the concepts that a request for it would use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from qc.history.recipes.concepts import Concepts, concepts_in_order, concepts_of, listed, vocabulary
from qc.history.recipes.cores import working_steps
from qc.history.recipes.tasks import Task
from qc.history.recipes.tools import Argument, Invocation, invocation_of

# How much it counts against a command that a request leaves out one of its details.
_MAJOR, _MINOR, _SLIGHT = 1.0, 0.5, 0.25
_EVERYTHING = re.compile(r"(?:\./)?(?:\.|\.\.\.|tests?|specs?|src)?/?(?:\.\.\.)?")
_SUFFIX = re.compile(r"(?:\.(?:test|spec))?\.[a-z]{1,6}$")
_UNTELLING = "test index src origin"
_GROUPS = "apps packages internal pkg cmd lib crates"
_SETTING = re.compile(r"\b\w+=\S*")
# What may be said of a task that is named by a noun, as `swagger` or `studio` are.
_ANY_TASK = "generate update refresh start"
_SELECTED = re.compile(r"(?:--filter|-F)[ =](\S+)")
_LOOKS_AT_FILES = re.compile(r"(?:cat|grep|rg|sed|ls|find|nl|wc|head|tail) ")
_TRIMMERS = ("head", "tail", "cat")


class Detail(NamedTuple):
    """Holds something that sets a command apart. A request names it by any of the `concepts`."""

    concepts: Concepts
    weight: float


class Meaning(NamedTuple):
    """A request for the command names what it `does` and its `details`, and may say `also`.

    `hints` are words that merely occur in it, or in the task that it runs.
    """

    does: Concepts = frozenset()
    details: frozenset[Detail] = frozenset()
    also: Concepts = frozenset()
    hints: Concepts = frozenset()

    @property
    def named(self) -> Concepts:
        return self.does.union(*(it.concepts for it in self.details))


_NOTHING = Meaning()


def joined(meanings: Iterable[Meaning]) -> Meaning:
    return Meaning._make(
        first.union(*rest) for first, *rest in zip(_NOTHING, *meanings, strict=True)
    )


@lru_cache(maxsize=1 << 14)
def _word_detail(concept: str, weight: float) -> Detail:
    return Detail(frozenset({concept}), weight)


def _any_of(concepts: Concepts, weight: float = _MAJOR) -> Meaning:
    return Meaning(details=frozenset({Detail(concepts, weight)}))


def _each_of(concepts: Concepts, weight: float, hints: Concepts = frozenset()) -> Meaning:
    """Shares a weight among the words of a name. Each counts for at least half."""
    share = weight / min(len(concepts) or 1, 2)
    return Meaning(details=frozenset(_word_detail(it, share) for it in concepts), hints=hints)


@lru_cache(maxsize=1 << 13)
def of_place(path: str) -> Meaning:
    """Describes a target, a folder or a package by the last part of its path."""
    path = path.strip("'\"")
    if is_everything(path):
        return Meaning()
    parts = [concepts_of(_SUFFIX.sub("", it)) - listed(_UNTELLING) for it in path.split("/")]
    *above, name = [it for it in parts if it] or [frozenset({path})]
    if above and name <= vocabulary().light:  # as in `@api/app`
        return _any_of(name | above[-1])._replace(hints=concepts_of(path))
    parent = above[-1] - listed(_GROUPS) if above else frozenset()
    return joined(
        (_each_of(name, _MAJOR, concepts_of(path)), *[_any_of(parent, _SLIGHT)] * bool(parent))
    )


def is_everything(target: str) -> bool:
    return _EVERYTHING.fullmatch(target) is not None


@lru_cache(maxsize=1 << 13)
def _of_argument(argument: Argument) -> Meaning:
    words = concepts_of(argument.text)
    if argument.role == "target":
        return of_place(argument.text)
    if argument.role == "noise":
        return Meaning(hints=words)
    if argument.said:
        weight = _MINOR if argument.said.startswith("~") else _MAJOR
        return _any_of(listed(argument.said), weight)._replace(
            also=listed(argument.said), hints=words
        )
    if argument.text in ("--help", "--version"):
        return _any_of(words, 2 * _MAJOR)
    value = re.split("[ =]", argument.text, maxsplit=1)[-1]
    name = concepts_of(value) - listed(_UNTELLING) or frozenset({argument.text})
    weight = _MINOR if argument.role == "unknown" and value == argument.text else _MAJOR
    return _each_of(name, weight, words)


def _of_arguments(command: Invocation) -> Iterator[Meaning]:
    """Each word of a known write matters. A check that needs a target hardly differs by it."""
    for argument in command.arguments:
        meaning = _of_argument(argument)
        if command.kind == "write" and command.is_known and not argument.said:
            yield _weighted(meaning, _MAJOR)
        elif command.kind == "check" and command.tool.whole is None and argument.role == "target":
            yield _weighted(meaning, _SLIGHT)
        else:
            yield meaning


def _weighted(meaning: Meaning, weight: float) -> Meaning:
    return meaning._replace(details=frozenset(it._replace(weight=weight) for it in meaning.details))


def _of_task_name(name: str) -> Iterator[Meaning]:
    """`lint` is only a group in `lint:licenses`, and `db` goes without saying in `db:migrate`."""
    parts, purposes = concepts_in_order(name), vocabulary().purposes
    implied = frozenset().union(*(purposes[it].also for it in parts if it in purposes))
    if not implied:
        is_noun = len(parts) == 1 and parts[0] not in vocabulary().decisive
        verbs = listed(_ANY_TASK) if is_noun else frozenset()
        yield Meaning(does=frozenset(parts), also=verbs)
    for part in parts:
        minor = part in vocabulary().light or (part == parts[0] and len(parts) > 1)
        weight = _SLIGHT if part in implied else _MINOR if minor else _MAJOR
        if purpose := purposes.get(part):
            yield _any_of(purpose.does, weight)._replace(does=purpose.does, also=purpose.also)
        else:
            yield _any_of(frozenset({part}), weight)._replace(does=frozenset({part} - {parts[0]}))


def _of_head(command: Invocation) -> Iterator[Meaning]:
    tool, words = command.tool, concepts_of(command.head)
    if command.task:
        yield from _of_task_name(command.task.name)
        yield of_place(command.task.package)
    elif tool.name:
        # Its own name asks for a tool such as `mypy`, but `git` asks for no command of git's.
        does = listed(tool.does) | (
            words if command.head.replace("-", "").isalnum() else frozenset()
        )
        yield _any_of(does)._replace(does=does, also=listed(tool.also))
        if tool.needs:
            yield _any_of(listed(tool.needs))
    else:
        operands = [it.text for it in command.arguments if it.role == "target"]
        yield Meaning(does=concepts_of(" ".join((command.head, *operands[:2]))))
        name = concepts_of(_SUFFIX.sub("", command.head.rpartition("/")[2]))
        yield _each_of(name, _MINOR if operands else _MAJOR)
    yield Meaning(also=words, hints=concepts_of(command.launcher))
    weight = _MINOR if command.kind == "write" else _SLIGHT
    yield from (_any_of(frozenset({it}), weight) for it in _SETTING.findall(command.launcher))
    yield from map(of_place, _SELECTED.findall(command.launcher))


@lru_cache(maxsize=1 << 14)
def of_invocation(command: Invocation) -> Meaning:
    return joined((*_of_head(command), *_of_arguments(command)))


def of_line(command: str) -> Meaning:
    """Describes a whole line, in which each step and each filter is a detail."""
    steps, complete = ([], False) if _LOOKS_AT_FILES.match(command) else working_steps(command)
    if not complete:
        words = concepts_of(command)
        return _each_of(words, _MAJOR)._replace(does=words)
    meanings = []
    for step in steps:
        meanings.append(of_invocation(invocation_of(step.words)))
        filters = (" ".join(it) for it in step.filters if it[0] not in _TRIMMERS)
        meanings += (_any_of(concepts_of(it)) for it in filters)
    return joined(meanings)


def with_declaration(meaning: Meaning, task: Task, called: Iterable[Task]) -> Meaning:
    """Adds what a task's manifest says: its description, and the tools and tasks that it runs.

    A task whose name tells little, such as `check`, is for whatever its only tool is for.
    """
    commands = (invocation_of(it.words) for it in working_steps(task.body)[0])
    inner = [
        of_invocation(it) for it in commands if it.tool.name or (it.task and not it.task.package)
    ]
    tools = joined(inner)
    said = concepts_of(task.description) | (tools.does | tools.also) - vocabulary().decisive
    hints = concepts_of(f"{task.body} {task.package}").union(
        *(concepts_of(it.body) for it in called)
    )
    fuller = meaning._replace(also=meaning.also | said, hints=meaning.hints | hints)
    if len(inner) != 1:
        return fuller
    name = concepts_of(task.name)
    vague = len(name) == 1 and not name & vocabulary().purposes.keys()
    # "Run eslint" asks for the task `lint` as well as "lint" does.
    alike = {it for it in meaning.details if it.concepts & (name if vague else tools.does)}
    gained = tools.does
    if not alike and (gained := tools.named & listed("watch")):  # as in `dev: rollup --watch`
        alike = {it for it in meaning.details if it.concepts & name}
    widened = {it._replace(concepts=it.concepts | gained) for it in alike}
    does = meaning.does | gained if alike else meaning.does
    return fuller._replace(does=does, details=meaning.details - alike | widened)
