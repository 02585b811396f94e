"""Defines routers that take keys, such as words, from a prompt and pick their commonest op."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.base.english.shape import shape_of
from qc.base.english.words import content_words, words
from qc.harness.routers.base import Explanation, Router, describe_counts, labelled

KeysOf = Callable[[str], Sequence[str]]


def no_key(intent: str) -> list[str]:
    return ["(nothing)"]


def keywords(intent: str) -> list[str]:
    return sorted(content_words(intent))


def salient_verb(intent: str) -> list[str]:
    verb = shape_of(words(intent)).verb
    return [verb] if verb else []


def question_grammar(intent: str) -> list[str]:
    shape = shape_of(words(intent))
    return [f"({shape.question_word or 'none'}, {shape.predicate}, {shape.arity})"]


def verb_class_and_arity(intent: str) -> list[str]:
    shape = shape_of(words(intent))
    return [f"({shape.verb_class}, {shape.arity})"] if shape.verb_class else []


def verb_and_arity(intent: str) -> list[str]:
    shape = shape_of(words(intent))
    return [f"({shape.verb}, {shape.arity})"] if shape.verb else []


class KeyedRouter(Router):
    """Votes with the ops that followed an intent's keys, and defers if it has seen none of them."""

    def __init__(self, keys_of: KeysOf, pairs: Iterable[Pair]) -> None:
        self._keys_of = keys_of
        self._overall: Counter[str] = Counter()
        self._histories: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for intent, op in labelled(pairs):
            self._overall[op] += 1
            for key in keys_of(intent):
                self._histories[key][op] += 1

    def _votes(self, intent: str) -> Counter[str]:
        votes: Counter[str] = Counter()
        for key in self._keys_of(intent):
            votes.update(self._histories.get(key))
        return votes

    def ranking(self, intent: str) -> list[str]:
        """Ranks every op that has occurred with a key.

        Ties go to the op that is commoner overall.
        """
        votes = self._votes(intent)
        return sorted(votes, key=lambda op: (-votes[op], -self._overall[op], op))

    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        return next(iter(self.ranking(intent)), None)

    def explain(self, intent: str, context: Context | None = None) -> Explanation:
        pulled = " ".join(self._keys_of(intent)) or "(no key)"
        return Explanation(pulled, describe_counts(self._votes(intent)))
