"""Finds which of a project's commands a request such as "run the tests" means, for `qc do`.

A recipe is a command and the folder that it runs in (`form`). `cores` cuts past lines down to what
recurs, and a `RecipeBook` counts those as habits. `checkout` adds the declared `tasks`. Commands
get a `meaning` in the same `concepts` as a `request`, `evidence` turns the comparison into
features, and `propose` ranks. Nothing here runs a command.

The book is built from the history on demand, so it costs mining nothing and forgets at once.
"""

from __future__ import annotations

import posixpath
import re
from array import array
from functools import cache
from math import prod
from typing import NamedTuple

from qc.base.errors import InputError
from qc.base.nearness import is_within
from qc.history.recipes.book import Habit, RecipeBook, Usage
from qc.history.recipes.checkout import Checkout
from qc.history.recipes.concepts import concepts_of, vocabulary
from qc.history.recipes.evidence import FEATURES, gather
from qc.history.recipes.form import Recipe, checked
from qc.history.recipes.steps import is_one_step
from qc.history.recipes.tools import program_names
from qc.history.store.reading import History
from qc.kernels.models.network import Network, shipped_networks, sigmoid
from qc.planning.spelling import Vocabulary

WEIGHTS_FILE, NETWORK_NAME = "recipes.qcn", "recipes"
# Only a project's latest pairs are read, which bounds the wait.
MAX_PAIRS = 5000
# The lowest confidence at which a recipe is proposed, and at which a read-only one runs unasked.
PLAUSIBLE = 0.5
SURE = 0.6
_SUREST = 0.99
# From this count-based confidence on, a phrase has settled on a command.
_SETTLED = 0.75
_CLAUSE_END = re.compile(r"(?:\s*(?:[,+]|&&?|\band\b|\bthen\b))+\s*", re.IGNORECASE)
_MAX_CLAUSES = 4
_PLAIN_WORD = re.compile(r"(?<!\S)[a-z]{4,}(?![^\s,?!])")
_REASON = re.compile(
    r" (?:before (?:i|we|\w+ing)|so (?:i|we|that)|because|in case"
    r"|to (?:see|make sure|be|check|confirm)|and (?:see|tell|show me|make sure|let me))\b",
    re.IGNORECASE,
)


class Proposal(NamedTuple):
    """Offers a recipe. `confidence` is the chance that it is the command meant.

    `usage` counts its own runs if it `ran_exactly`, and else the commands that it was taken from.
    Only what was once a line of its own can be `sure`.
    """

    recipe: Recipe
    confidence: float
    usage: Usage
    ran_exactly: bool = False
    sure: bool = False
    declared_in: str = ""


def shipped_network() -> Network:
    return shipped_networks(WEIGHTS_FILE)[NETWORK_NAME].over(FEATURES)


def confidences(rows: array[float], network: Network) -> list[float]:
    """Where no table says what a phrase means, the count of what followed it is the floor."""
    return list(map(max, map(sigmoid, network.score(rows)), _taught(rows)))


def _taught(rows: array[float]) -> array[float]:
    return rows[FEATURES.index("taught") :: len(FEATURES)]


def read_book(project: str) -> RecipeBook:
    book = RecipeBook()
    with History.open() as history:
        for pair in history.pairs(project, unprompted=True, newest=MAX_PAIRS):
            book.learn(pair)
    return book


def propose(
    checkout: Checkout, intent: str, folder: str = "", network: Network | None = None
) -> list[Proposal]:
    """Lists the plausible recipes, likeliest first. `folder` is where one stands."""
    if not (intent := intent.strip()):
        raise InputError('the intent is empty; say what to do, as in: qc do "run the tests"')
    if spelled_out := _spelled_out(checkout, intent, folder):
        return spelled_out
    network = network or shipped_network()
    proposals = [it for _, it in _ranked(checkout, intent, folder, network)]
    if joined := _in_a_row(checkout, intent, folder, network):
        return [joined, *(it for it in proposals if it.recipe != joined.recipe)]
    if proposals or (plainer := _plainer(checkout, intent)) == intent:
        return proposals
    # That may not be what was meant, so no read runs unasked for it.
    return [it._replace(sure=False) for _, it in _ranked(checkout, plainer, folder, network)]


def _is_within(folder: str, place: str) -> bool:
    return bool(place) and is_within(place, f"{folder}/")


def _spelled_out(checkout: Checkout, command: str, folder: str) -> list[Proposal]:
    """Offers a command that was typed whole: where one stands, at the top, or where it ran most."""
    known = {
        recipe: habit
        for recipe, habit in checkout.book.by_command.get(command, {}).items()
        if habit.proposable and checkout.has_folder(recipe.folder)
    }

    def merit(it: Recipe) -> tuple[int, bool, int]:
        return _is_within(folder, it.folder) * len(it.folder), not it.folder, known[it].usage.uses

    best = sorted(known, key=merit, reverse=True)[:1]
    return [_proposal(checkout, known[recipe], recipe, 1.0) for recipe in best]


def _plainer(checkout: Checkout, intent: str) -> str:
    """Drops the reason for a request, and mends slips in words that the project does not know."""

    def mended(word: re.Match[str]) -> str:
        own = concepts_of(word[0])
        is_known = all(it in checkout.book.index or it in checkout.meanings for it in own)
        return word[0] if is_known else _usual_words().mended(word[0])

    return _PLAIN_WORD.sub(mended, _REASON.split(intent, 1)[0])


@cache
def _usual_words() -> Vocabulary:
    return Vocabulary((*vocabulary().usual, *program_names()))


def _proposal(checkout: Checkout, habit: Habit, recipe: Recipe, confidence: float) -> Proposal:
    confidence = min(confidence, _SUREST)
    spelling, task = habit.spellings[recipe], checkout.declared.get(habit)
    ran_exactly = spelling.exact.uses > 0
    usage = spelling.exact if ran_exactly else habit.usage
    source = posixpath.join(task.folder, task.source) if task else ""
    sure = spelling.whole and confidence >= SURE
    return Proposal(recipe, confidence, usage, ran_exactly, sure, source)


def _ranked(
    checkout: Checkout, intent: str, folder: str, network: Network
) -> list[tuple[Habit, Proposal]]:
    """Ranks by confidence, after two preferences.

    First comes what belongs to the subfolder in which one stands, then what the phrase settled on.
    """
    habits, rows = gather(checkout.book, intent, checkout, folder)
    ranks = {}
    for habit, stated, taught in zip(
        habits, confidences(rows, network), _taught(rows), strict=True
    ):
        if stated >= PLAUSIBLE:
            place = task.folder if (task := checkout.declared.get(habit)) else habit.folder
            ranks[habit] = _is_within(folder, place), taught >= _SETTLED, stated
    concepts = concepts_of(intent)
    return [
        (habit, _proposal(checkout, habit, recipe, ranks[habit][-1]))
        for habit in sorted(ranks, key=ranks.__getitem__, reverse=True)
        if checkout.has_folder((recipe := habit.recipe_for(concepts)).folder)
    ]


def _in_a_row(checkout: Checkout, intent: str, folder: str, network: Network) -> Proposal | None:
    """Joins the commands for the clauses of "lint, then test", if each has a simple one."""
    clauses = list(filter(concepts_of, _CLAUSE_END.split(intent, _MAX_CLAUSES)))
    if not 2 <= len(clauses) <= _MAX_CLAUSES:
        return None
    parts, heads = [], set()
    for clause in clauses:
        for habit, part in _ranked(checkout, clause, folder, network):
            if habit.command and is_one_step(part.recipe.command):
                parts.append(part)
                heads.add(habit.command.head)
                break
    # "Fetch and prune" is one command.
    if len(heads) < len(clauses):
        return None
    commands, folders = zip(*(it.recipe for it in parts), strict=True)
    confidence = prod(it.confidence for it in parts)
    if len(set(folders)) > 1 or confidence < PLAUSIBLE:
        return None
    if (recipe := checked(" && ".join(commands), folders[0])) is None:
        return None
    if known := checkout.book.by_command.get(recipe.command, {}).get(recipe):
        return _proposal(checkout, known, recipe, confidence)
    return Proposal(recipe, confidence, Usage())
