"""Compares a request's words with a command's meaning, and rules out what it cannot be."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from math import log1p, sqrt
from typing import NamedTuple

from qc.history.recipes.book import Habit
from qc.history.recipes.concepts import (
    Concepts,
    concepts_in_order,
    concepts_of,
    core_of,
    listed,
    vocabulary,
)
from qc.history.recipes.meaning import Meaning
from qc.history.recipes.tools import program_names

Index = Mapping[str, Collection[Habit]]

_LIGHT_WEIGHT = 0.1
# How far a word is explained by merely occurring in a command.
_HINTED = 0.8
# A command must explain more than this share of a request, and leave at most so many words over.
_LEAST_FIT, _MOST_LEFT_OVER = 0.5, 2.0
_MOST_UNASKED = 2.0
# The cosine from which a request is like a phrase of the past.
_ALIKE = 0.7
_CHECKS = "test build lint precommit"
_DRASTIC = "deploy publish release push delete reset force"
_QUESTION = re.compile(r"\s*(?:wh|how|is |are |did |has |any|show |list )", re.IGNORECASE)
_REFUSAL = re.compile(r"\s*(?:please )?(?:don\W?t|do not|never|no)\b", re.IGNORECASE)


class Match(NamedTuple):
    """Compares a habit's words with a request's.

    The fits are shares of the request: what the habit does, what it is named by, what may be said
    of it, what has been, and the light words. `unasked` weighs the details that were left out.
    """

    does_fit: float
    named_fit: float
    literal_fit: float
    learned_fit: float
    light_fit: float
    left_over: float
    telling_left_over: float
    first_left_over: float
    inner_left_over: float
    unasked: float

    @property
    def fit(self) -> float:
        """Sums the evidence up roughly, to choose candidates and to compare them."""
        explained = (self.named_fit + self.literal_fit + 3 * self.learned_fit) / 5
        return explained + 0.3 * self.does_fit + 0.05 * self.light_fit - 0.3 * min(self.unasked, 3)

    @property
    def is_apt(self) -> bool:
        return self.does_fit == 1 and self.unasked < 1


@cache
def _telling() -> Concepts:
    """Gives the concepts that name a purpose or a program, and so are never idle words."""
    return concepts_of(" ".join(program_names())).union(vocabulary().purposes) - vocabulary().light


def _with_compounds(concepts: tuple[str, ...], index: Index) -> Iterator[str]:
    """Joins two words that the project's commands write as one: "metric store"."""

    def naming(concept: str) -> set[Habit]:
        return {it for it in index.get(concept, ()) if it.command and concept in it.meaning.named}

    words = list(concepts)
    while words:
        word = words.pop(0)
        may_join = words and word not in _telling()
        for both in (word + words[0], word + words[0].removesuffix("e")) if may_join else ():
            if both in index and len(naming(both)) > len(naming(word) & naming(words[0])):
                word, words = both, words[1:]
                break
        yield word


class Request:
    """Holds a request's concepts. It asks for the details in `place` without naming them."""

    def __init__(self, text: str, index: Index, place: Concepts = frozenset()) -> None:
        in_order = (
            [] if _REFUSAL.match(text) else [*_with_compounds(concepts_in_order(text), index)]
        )
        self.concepts = frozenset(in_order)
        self.core = core_of(self.concepts)
        self._asks, self._light = self.concepts | place, self.concepts & vocabulary().light
        self.weights = {it: _LIGHT_WEIGHT if it in self._light else 1.0 for it in in_order}
        self.whole = sum(self.weights.values())
        self._decisive = [it for it in in_order if it in vocabulary().decisive or it.isdigit()]
        self._first = next(iter(in_order), "")
        # A word amid others is likely to say which: "start the redis server".
        self._inner = self.core.intersection(in_order[1:-1])
        self._only_asks = _QUESTION.match(text) is not None

    def likeness(self, habit: Habit) -> float:
        """Gives the cosine to the closest phrase that the habit was called, opposites aside."""
        opposites = vocabulary().decisive - self.concepts
        cores = (it for it in habit.phrases if it & self.core and it.isdisjoint(opposites))
        return max(
            (len(self.core & it) / sqrt(len(self.core) * len(it)) for it in cores), default=0
        )

    def is_said_by(self, meaning: Meaning) -> bool:
        return self.core <= meaning.named | meaning.also

    def compare(self, habit: Habit, meaning: Meaning) -> Match | None:
        """Gives None for a habit that the request cannot mean, however much it was used."""
        named = meaning.named
        literal = named | meaning.also
        explained = {
            it: 1.0 if it in literal else max(habit.affinity(it), _HINTED * (it in meaning.hints))
            for it in self.weights
        }
        learned = sum(weight * explained[it] for it, weight in self.weights.items())
        if learned <= _LEAST_FIT * self.whole or self.whole - learned > _MOST_LEFT_OVER:
            return None
        match = Match(
            bool(meaning.does & self.core) or _LIGHT_WEIGHT * bool(meaning.does & self._light),
            sum(weight for it, weight in self.weights.items() if it in named) / self.whole,
            sum(weight for it, weight in self.weights.items() if it in literal) / self.whole,
            learned / self.whole,
            sum(explained[it] for it in sorted(self._light)) / len(self._light)
            if self._light
            else 1,
            log1p(self.whole - learned),
            sum(1 - share for it, share in explained.items() if it in _telling()),
            (1 - explained[self._first]) * self.weights[self._first],
            sum(not explained[it] for it in self._inner),
            sum(it.weight for it in meaning.details if it.concepts.isdisjoint(self._asks)),
        )
        if self._contradicts(habit, meaning) or self._is_other_task(habit):
            return None
        # "The billing flow" is not `test_config_flow.py`.
        substitutes = match.unasked >= 0.5 and any(not explained[it] for it in self.core)
        vague = self._light == self.concepts and not match.is_apt
        if (
            substitutes
            or vague
            or match.unasked >= _MOST_UNASKED
            or self._is_unasked_write(habit, meaning, match)
        ):
            return match if habit.is_taught and self.likeness(habit) >= _ALIKE else None
        return match

    def _contradicts(self, habit: Habit, meaning: Meaning) -> bool:
        """A request that opens with "commit" is not for a file that has the word in its name."""
        for concept in self._decisive:
            if concept in meaning.does or concept in meaning.also:
                continue
            if concept == self._first or concept not in meaning.named | meaning.hints - listed(
                "not"
            ):
                is_check = habit.command and habit.command.kind == "check"
                return bool(is_check or not habit.is_taught or habit.phrases[self.core] < 2)
        return False

    def _is_other_task(self, habit: Habit) -> bool:
        """Tells whether a request names only the part of a task that does not say what it does.

        `dev:publish` is not "start the server", `build:www` "run www", nor `test:ci` "is CI green".
        """
        if not (task := habit.command and habit.command.task) or self.core in habit.phrases:
            return False
        name = concepts_of(task.name)
        if len(name) > 1 and (name & listed(_DRASTIC)) - self.concepts:
            return True
        purposes = [it for key, it in vocabulary().purposes.items() if key in name]
        is_meant = any(self.concepts & (it.does | it.also) for it in purposes)
        return (self._only_asks or "build" in name) and bool(purposes) and not is_meant

    def _is_unasked_write(self, habit: Habit, meaning: Meaning, match: Match) -> bool:
        """No write is offered with a target or flag that was not asked for, nor for a question."""
        command = habit.command
        if not habit.writes or (command and command.task and command.text == command.head):
            return False
        acts = not habit.is_taught and meaning.does.isdisjoint(listed(_CHECKS))
        # The only folder in which `npm publish` was run goes without saying.
        is_bare = command and habit.folder and command.text == command.head
        return (match.unasked >= 1 and not is_bare) or (acts and self._only_asks)
