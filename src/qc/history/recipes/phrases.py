"""Keeps past phrases with what followed each, and finds those that share terms with an intent."""

from __future__ import annotations

from array import array
from collections.abc import Iterable
from functools import lru_cache
from math import log, sqrt
from typing import Generic, TypeVar

import numpy as np

from qc.base.english.lexicon import FUNCTION_WORDS
from qc.base.english.words import clip
from qc.index.tokeniser import tokenise

Terms = frozenset[bytes]
Outcome = TypeVar("Outcome")

_NEIGHBOURS = 16
_OUTCOMES_KEPT = 12
# Stop words that are kept, since they tell commands apart: "run all tests", "do not push".
_KEPT_STOP_WORDS = ("all", "up", "down", "off", "not", "no", "dont", "without", "only", "back")
# These refer to the previous turn, and `qc do` has none.
_GO_AHEADS = ("proceed", "continue")
_IGNORED = frozenset(
    w.encode() for w in FUNCTION_WORDS.difference(_KEPT_STOP_WORDS).union(_GO_AHEADS)
)

# Generic words. They are rare in commands, so weighting by rarity would overrate them.
LIGHT_TERMS = frozenset((b"run", b"rerun", b"execut", b"show", b"get", b"see", b"code", b"project"))


@lru_cache(maxsize=4096)
def terms_of(text: str) -> Terms:
    raw = clip(text).replace("'", "").encode("utf-8", "replace")
    return frozenset(
        term
        for start, end, terms in tokenise(raw)
        if raw[start:end].lower() not in _IGNORED
        for term in terms
    )


class Phrases(Generic[Outcome]):
    """Indexes phrases by term, with their latest outcomes. Those with equal terms are merged."""

    def __init__(self) -> None:
        self._outcomes: dict[Terms, list[Outcome]] = {}
        self._phrases: list[Terms] = []
        self._lengths = array("d")
        self._postings: dict[bytes, array[int]] = {}
        self._weights: dict[bytes, float] = {}

    def add(self, terms: Terms, outcome: Outcome) -> None:
        if not terms:
            return
        if terms not in self._outcomes:
            for term in terms:
                self._postings.setdefault(term, array("q")).append(len(self._phrases))
            self._phrases.append(terms)
            self._lengths.append(sqrt(len(terms)))
            self._weights.clear()
        outcomes = self._outcomes.setdefault(terms, [])
        outcomes.append(outcome)
        del outcomes[:-_OUTCOMES_KEPT]

    def weight(self, terms: Iterable[bytes]) -> float:
        """Sums the terms' rarities, which are multiples of 1/64, and so exact in any order."""
        total = 0.0
        for term in terms:
            if (weight := self._weights.get(term)) is None:
                rarity = log((len(self._phrases) + 20) / (len(self._postings.get(term, ())) + 1))
                rarity = min(rarity, 1) if term in LIGHT_TERMS else rarity
                weight = self._weights[term] = max(round(64 * rarity), 1) / 64
            total += weight
        return total

    def nearest(self, terms: Terms) -> list[tuple[float, list[Outcome]]]:
        """Gives the outcomes of the most similar phrases, each with a cosine from 0 to 1."""
        known = [term for term in terms if term in self._postings]
        if not known:
            return []
        shared = np.zeros(len(self._phrases))
        for term in known:
            shared[np.frombuffer(self._postings[term], np.int64)] += self.weight((term,))
        # Rarities change as phrases come, so the shortlist goes by length alone.
        numbers = np.flatnonzero(shared)[::-1]
        rough = shared[numbers] / np.frombuffer(self._lengths)[numbers]
        whole = self.weight(terms)
        found = []
        for number in numbers[np.argsort(-rough, kind="stable")[:_NEIGHBOURS]].tolist():
            phrase = self._phrases[number]
            cosine = float(shared[number]) / sqrt(whole * self.weight(phrase))
            found.append((cosine, self._outcomes[phrase]))
        return found
