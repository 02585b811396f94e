"""Joins a project's habits to what its checkout holds today: tasks, folders and targets."""

from __future__ import annotations

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from qc.history.recipes.book import Habit, RecipeBook, Spelling
from qc.history.recipes.concepts import listed
from qc.history.recipes.cores import working_steps
from qc.history.recipes.meaning import Meaning, joined, of_invocation, of_place, with_declaration
from qc.history.recipes.tasks import Task, all_tasks
from qc.history.recipes.tools import NODE, Invocation, TaskCall, invocation_of

_PLAIN_PATH = re.compile(r"[\w.@-]+(?:/[\w.@-]*)+")
_PLAIN_PACKAGE = re.compile(r"[\w@/-]+")
_SERVING = "serve watch"


def _habit_of(task: Task) -> Habit:
    command = invocation_of(tuple(task.recipe.command.split()))
    meaning = joined((of_invocation(command), of_place(task.folder)))
    writes = command.kind == "write"
    return Habit(meaning, command, task.folder, writes, spellings={task.recipe: Spelling()})


def _selects(call: TaskCall, folder: str, task: Task) -> bool:
    if call.runner != (NODE if task.source == "package.json" else task.runner):
        return False
    if not call.package:
        return folder == task.folder
    names = (task.package, task.package.rpartition("/")[2])
    return (
        call.package in names
        or posixpath.normpath(f"{folder or '.'}/{call.package}") == task.folder
    )


def _limits(command: Invocation) -> bool:
    """Tells whether a run's arguments or variables may be what made it safe."""
    return bool(command.arguments) or "=" in command.launcher


def _may_run_plainly(plain: Habit, runs: list[Invocation]) -> bool:
    """A task that writes, and was always given a target or `--dry-run`, is not offered without."""
    serves = not plain.meaning.does.isdisjoint(listed(_SERVING))
    return not (plain.writes and runs and all(map(_limits, runs))) or serves


class Checkout:
    """Holds a checkout, with the book of its project."""

    def __init__(self, path: str, book: RecipeBook) -> None:
        self.path, self.book = path, book

    @cached_property
    def _tasks(self) -> dict[str, list[Task]]:
        by_name = defaultdict(list)
        for task in all_tasks(self.path):
            by_name[task.name].append(task)
        return by_name

    def _called_by(self, task: Task) -> Iterator[Task]:
        for step in working_steps(task.body)[0]:
            if call := invocation_of(step.words).task:
                yield from (
                    it for it in self._tasks.get(call.name, ()) if _selects(call, task.folder, it)
                )

    @cached_property
    def declared(self) -> dict[Habit, Task]:
        """Gives the habits that run a declared task. A task that was never run plainly gets one."""
        found = {}
        for task in chain.from_iterable(self._tasks.values()):
            habits = [
                it
                for it in self.book.tasks.get(task.name, ())
                if it.command and it.command.task and _selects(it.command.task, it.folder, task)
            ]
            runs = [it.command for it in habits if it.command]
            if all(it.text != it.head for it in runs):
                plain = _habit_of(task)
                habits += [plain] * _may_run_plainly(plain, runs)
            found.update(dict.fromkeys(habits, task))
        return found

    @cached_property
    def meanings(self) -> dict[str, dict[Habit, Meaning]]:
        """Lists the declared habits that each concept may ask for, with their fuller meanings."""
        index: defaultdict[str, dict[Habit, Meaning]] = defaultdict(dict)
        for habit, task in self.declared.items():
            meaning = with_declaration(habit.meaning, task, self._called_by(task))
            for concept in meaning.named | meaning.also | meaning.hints:
                index[concept][habit] = meaning
        return index

    def has_folder(self, folder: str) -> bool:
        """A link that leads out of the checkout is not its folder."""
        top, path = os.path.realpath(self.path), os.path.realpath(os.path.join(self.path, folder))
        return os.path.isdir(path) and os.path.commonpath((top, path)) == top

    def can_run(self, habit: Habit) -> bool:
        """Tells whether a habit's folder, script and targets are still there."""
        if not self.has_folder(habit.folder):
            return False
        if not (command := habit.command):
            return True
        if habit not in self.declared and self._lacks_script(command, habit.folder):
            return False
        return not self._lacks_target(command, habit.folder)

    def _lacks_script(self, command: Invocation, folder: str) -> bool:
        if not (call := command.task) or call.runner != NODE:
            return False
        folders = {it.folder for it in self.declared.values() if it.source == "package.json"}
        if call.package:
            return bool(folders - {""} and _PLAIN_PACKAGE.fullmatch(call.package))
        # Another name may be an installed program's, and `-r` runs the packages' scripts.
        return ":" in call.name and folder in folders and " -" not in command.head

    def _lacks_target(self, command: Invocation, folder: str) -> bool:
        """A path has gone if it is missing from a top folder that is there."""
        if command.kind != "check" or "filter" in command.text:
            return False
        here = os.path.join(self.path, folder)
        targets = (it.text.removesuffix("...") for it in command.arguments if it.role == "target")
        return any(
            os.path.isdir(f"{here}/{path.partition('/')[0]}")
            and not os.path.exists(f"{here}/{path}")
            for path in map(posixpath.normpath, filter(_PLAIN_PATH.fullmatch, targets))
        )
