"""Collects one project's habits: its commands by meaning, with the phrases that led to each."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from posixpath import normpath
from typing import Literal, NamedTuple

from qc.agents.records import Call, Pair
from qc.base.ops import READ
from qc.history.recipes.concepts import Concepts, concepts_of, core_of, vocabulary
from qc.history.recipes.cores import cores_of, working_steps
from qc.history.recipes.form import Recipe, as_recipe, as_written, must_recur
from qc.history.recipes.meaning import (
    Meaning,
    is_everything,
    joined,
    of_invocation,
    of_line,
    of_place,
)
from qc.history.recipes.tools import Invocation

# A prompt counts as naming a command only if it is short, and led to little else.
_NAMING_CONCEPTS = 10
# The number of a habit's later uses after which a spelling counts half as much.
_HALF_WEIGHT_USES = 20
# How much a use speaks for a spelling: a step as it ran, a shortened one, or the whole line.
_WEIGHTS = {"step": 1.0, "shortened": 0.05, "line": 0.01}


@dataclass(slots=True)
class Usage:
    uses: int = 0
    families: set[str] = field(default_factory=set)
    last_time: float = 0.0

    def note(self, pair: Pair) -> None:
        self.uses += 1
        self.families.add(pair.family)
        self.last_time = max(self.last_time, pair.time)


@dataclass(slots=True)
class Spelling:
    """Holds one way to write a habit.

    `exact` counts the runs of just this text. `whole` says that it was once a line of its own, but
    for the trimming of its output. `weight` stands as at the habit's use number `at`.
    """

    exact: Usage = field(default_factory=Usage)
    whole: bool = False
    weight: float = 0.0
    at: int = 0

    def weight_at(self, use: int) -> float:
        return float(self.weight * 0.5 ** ((use - self.at) / _HALF_WEIGHT_USES))


class Form(NamedTuple):
    """Holds a recipe that a call stands for. Those with the same `key` are one habit."""

    key: Hashable
    recipe: Recipe
    origin: Literal["step", "shortened", "line"]
    command: Invocation | None = None


@dataclass(eq=False, slots=True)
class Habit:
    """Holds the commands that mean the same, as `pytest -q` and `uv run pytest tests/` do.

    `command` is one of them, unless it is a whole line. `direct` counts the uses that were not
    shortened to it. `phrases` holds what it was called, and `called` counts their concepts.
    """

    meaning: Meaning
    command: Invocation | None
    folder: str
    writes: bool
    proposable: bool = True
    usage: Usage = field(default_factory=Usage)
    direct: int = 0
    last_step: int = 0
    spellings: dict[Recipe, Spelling] = field(default_factory=dict)
    phrases: Counter[Concepts] = field(default_factory=Counter)
    called: Counter[str] = field(default_factory=Counter)
    namings: int = 0

    @property
    def is_taught(self) -> bool:
        """Tells whether only its past says what it is for, and no table of tools."""
        command = self.command
        return not (command and command.tool.name and command.kind == command.tool.kind)

    def recipe_for(self, request: Concepts = frozenset()) -> Recipe:
        """Gives the spelling used most of late, of those with the flags that a request names."""
        meaning = self.meaning
        flags = request & (meaning.hints - vocabulary().light - meaning.named - meaning.also)

        def merit(recipe: Recipe) -> tuple[int, float]:
            named = len(flags & concepts_of(recipe.command)) if flags else 0
            return named, self.spellings[recipe].weight_at(self.usage.uses)

        return max(self.spellings, key=merit)

    def affinity(self, concept: str) -> float:
        """Scores from 0 to 1 how often a concept is used for the habit."""
        return float((self.called[concept] / self.namings) ** 0.5) if concept in self.called else 0


@lru_cache(maxsize=1 << 14)
def key_of(command: Invocation, folder: str) -> Hashable:
    """Writes are one habit only if they differ in nothing but their known noise."""
    folder = command.place(folder)
    if command.kind == "write":
        arguments = (it for it in command.arguments if it.role != "noise")
        return folder, command.task or command.head, command.launcher, *arguments
    program = command.head.split()[0].rpartition("/")[2] if "|" in command.tool.name else ""
    targets = (it.text for it in command.arguments if it.role == "target")
    paths = frozenset(normpath(it.removesuffix("...")) for it in targets if not is_everything(it))
    return folder, command.task or command.tool, program, paths, of_invocation(command).details


def forms_of(call: Call, pair: Pair) -> tuple[Form | None, list[Form]]:
    """Gives the form that a call's description is about, if any, and all its forms."""
    root = pair.root or pair.checkout
    cores = cores_of(call.command or "", call.folder, root, reads=call.effect == READ)
    forms = [
        Form(key_of(command, recipe.folder), recipe, "shortened" if short else "step", command)
        for recipe, command, short in cores
    ]
    whole = as_recipe(call, pair)
    working, complete = working_steps(call.command or "") if forms else ([], False)
    main = forms[0] if complete and len(working) == 1 else None
    # What a read is piped into may be its point, as in `ps aux | grep vite`.
    if main and main.command and main.command.kind == "read" and whole:
        main = main if all(it[0] in ("head", "tail") for it in working[0].filters) else None
    if whole and main and not cores[0].shortened:
        forms.append(main._replace(recipe=whole, origin="line"))
    elif whole:
        forms.append(main := Form(whole, whole, "line"))
    return main, forms


def shell_calls(pair: Pair) -> Iterator[Call]:
    return (call for call in (*pair.calls, *pair.delegated) if call.command)


def serves_prompt(call: Call, wrote: bool) -> bool:
    """Tells whether a command is what the prompt asked for.

    The `git status` before a commit is a look around, and not what "commit" asks for.
    """
    return call.effect != READ or not wrote


class RecipeBook:
    """Accumulates a project's pairs, in time order.

    `index` lists the habits that each concept may ask for, and `tasks` those that run a task of
    each name. `by_command` gives a text's habit in each folder. `said` counts every phrase,
    whatever followed it.
    """

    def __init__(self) -> None:
        self.habits: dict[Hashable, Habit] = {}
        self.index: defaultdict[str, dict[Habit, None]] = defaultdict(dict)
        self.tasks: defaultdict[str, list[Habit]] = defaultdict(list)
        self.by_command: defaultdict[str, dict[Recipe, Habit]] = defaultdict(dict)
        self.said: Counter[Concepts] = Counter()
        self.steps = 0

    def learn(self, pair: Pair) -> None:
        self.steps += 1
        wrote = pair.wrote
        served: dict[Habit, None] = {}
        for call in shell_calls(pair):
            if not call.succeeded:
                continue
            main, forms = forms_of(call, pair)
            self._note_uses(forms, call, pair)
            named = [self.habits[main.key]] if main else []
            if call.description:
                self._note_phrase(concepts_of(call.description), named)
            if serves_prompt(call, wrote):
                served.update(dict.fromkeys(named))
        if 0 < len(phrase := concepts_of(pair.intent)) <= _NAMING_CONCEPTS:
            work = {c.command or c for c in pair.calls if serves_prompt(c, wrote)}
            little_else = max(len(work), len(served)) == 1
            self._note_phrase(phrase, list(served) if little_else else [])

    def _note_uses(self, forms: list[Form], call: Call, pair: Pair) -> None:
        used: dict[Habit, bool] = {}
        for form in forms:
            habit = self.habits.get(form.key) or self._add(form, call)
            used[habit] = used.get(habit, False) or form.origin != "shortened"
            spelling = habit.spellings.get(form.recipe)
            if spelling is None:
                spelling = habit.spellings[form.recipe] = Spelling()
                self.by_command[form.recipe.command][form.recipe] = habit
                if form.command:
                    hints = habit.meaning.hints | of_invocation(form.command).hints
                    habit.meaning = habit.meaning._replace(hints=hints)
            spelling.weight = spelling.weight_at(habit.usage.uses) + _WEIGHTS[form.origin]
            spelling.at = habit.usage.uses
            if form.origin == "line":
                spelling.whole = True
                if form.recipe.command == as_written(call.command or ""):
                    spelling.exact.note(pair)
        for habit, direct in used.items():
            habit.proposable |= habit.last_step not in (0, self.steps)
            habit.usage.note(pair)
            habit.direct += direct
            habit.last_step = self.steps

    def _add(self, form: Form, call: Call) -> Habit:
        command, recipe = form.command, form.recipe
        own = of_invocation(command) if command else of_line(recipe.command)
        writes = command.kind == "write" if command else call.effect != READ
        place = command.place(recipe.folder) if command else recipe.folder
        habit = Habit(joined((own, of_place(place))), command, place, writes)
        habit.proposable = bool(command and command.is_known) or not must_recur(recipe, call.op)
        self.habits[form.key] = habit
        for concept in habit.meaning.named:
            self.index[concept][habit] = None
        if command and command.task:
            self.tasks[command.task.name].append(habit)
        return habit

    def _note_phrase(self, phrase: Concepts, habits: list[Habit]) -> None:
        self.said[core := core_of(phrase)] += 1
        for habit in habits:
            habit.phrases[core] += 1
            habit.called.update(phrase)
            habit.namings += 1
            for concept in phrase:
                self.index[concept][habit] = None
