"""Collects one project's recipes, with the descriptions and prompts that led to each."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from qc.agents.records import Call, Pair
from qc.base.ops import EDIT, READ
from qc.history.recipes.form import Recipe, as_recipe, must_recur
from qc.history.recipes.phrases import Phrases, Terms, terms_of

# A prompt counts as describing a command only if it is short, and led to little else.
_NAMING_TERMS = 10
_NAMING_FOCUS = 0.5


@dataclass(eq=False, slots=True)
class RecipeStats:
    """Holds a recipe's statistics.

    `terms` come from its command, folder and op. `namings` is how many prompts and tool-call
    descriptions have described it, and `called` counts their terms.
    """

    recipe: Recipe
    op: str
    reads: bool
    terms: Terms
    proposable: bool
    called: Counter[bytes] = field(default_factory=Counter)
    namings: int = 0
    families: set[str] = field(default_factory=set)
    uses: int = 0
    last_time: float = 0.0
    last_step: int = 0

    def affinity(self, term: bytes) -> float:
        """Scores from 0 to 1 how often this term is used for the recipe."""
        if term in self.terms:
            return 1.0
        return (self.called[term] / self.namings) ** 0.5 if term in self.called else 0.0


class Use(NamedTuple):
    """Records the recipes that followed a phrase. There are none if the command was a one-off.

    `step` is the prompt's position in the history. `focus` is 1 over the number of distinct things
    that were done for it.
    """

    entries: tuple[RecipeStats, ...]
    step: int
    family: str
    focus: float = 1.0


def commands_of(pair: Pair) -> list[tuple[Call, Recipe | None]]:
    calls = (*pair.calls, *pair.delegated)
    return [(call, as_recipe(call, pair)) for call in calls if call.command]


def serves_prompt(call: Call, wrote: bool) -> bool:
    """Tells whether a command is what the prompt asked for.

    The `git status` before a commit is a look around, and not what "commit" asks for.
    """
    return call.effect != READ or not wrote


class RecipeBook:
    """Accumulates a project's pairs, in time order. `habits` indexes repeated recipes by term."""

    def __init__(self) -> None:
        self.entries: dict[Recipe, RecipeStats] = {}
        self.descriptions: Phrases[Use] = Phrases()
        self.prompts: Phrases[Use] = Phrases()
        self.commands: Phrases[RecipeStats] = Phrases()
        self.habits: defaultdict[bytes, dict[RecipeStats, None]] = defaultdict(dict)
        self.steps = 0

    def learn(self, pair: Pair) -> None:
        self.steps += 1
        wrote = pair.wrote
        served: dict[RecipeStats, None] = {}
        for call, recipe in commands_of(pair):
            if not call.succeeded:
                continue
            entries = (self._note_use(recipe, call, pair),) if recipe else ()
            if call.description:
                terms = terms_of(call.description)
                self.descriptions.add(terms, Use(entries, self.steps, pair.family))
                self._note_naming(entries, terms)
            if entries and serves_prompt(call, wrote):
                served[entries[0]] = None
        if terms := terms_of(pair.intent):
            work = {c.command or c for c in pair.calls if serves_prompt(c, wrote)}
            use = Use(tuple(served), self.steps, pair.family, 1 / max(len(work), len(served), 1))
            self.prompts.add(terms, use)
            little_else = use.focus == 1 or (use.focus >= _NAMING_FOCUS and EDIT not in pair.ops)
            if little_else and len(terms) <= _NAMING_TERMS:
                self._note_naming(use.entries, terms)

    def _note_use(self, recipe: Recipe, call: Call, pair: Pair) -> RecipeStats:
        entry = self.entries.get(recipe)
        if entry is None:
            terms = terms_of(f"{recipe.command} {recipe.folder} {call.op.partition('-')[0]}")
            proposable = not must_recur(recipe, call.op)
            entry = RecipeStats(recipe, call.op, call.effect == READ, terms, proposable)
            self.entries[recipe] = entry
            self.commands.add(terms, entry)
        elif entry.last_step != self.steps:
            entry.proposable = True
        entry.uses += 1
        entry.families.add(pair.family)
        entry.last_time, entry.last_step = max(entry.last_time, pair.time), self.steps
        if entry.uses == 2:
            for term in (*entry.terms, *entry.called):
                self.habits[term][entry] = None
        return entry

    def _note_naming(self, entries: tuple[RecipeStats, ...], terms: Terms) -> None:
        for entry in entries:
            entry.called.update(terms)
            entry.namings += 1
            for term in terms if entry.uses > 1 else ():
                self.habits[term][entry] = None
