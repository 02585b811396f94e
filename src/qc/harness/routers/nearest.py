"""Defines routers that answer with the op of the most similar past intent."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.base.english.words import content_words
from qc.harness.routers.base import Explanation, Router, labelled
from qc.harness.routers.embedding import Encoder


@dataclass(frozen=True)
class Neighbour:
    similarity: float
    op: str
    intent: str


class NearestRouter(Router):
    """Answers with the op of the most similar past intent, the earliest if several tie.

    It defers when nothing is similar at all.
    """

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._past = labelled(pairs)

    @abstractmethod
    def _similarities(self, intent: str) -> NDArray[np.floating]: ...

    @abstractmethod
    def _pulled(self, intent: str) -> str: ...

    def neighbours(self, intent: str, count: int) -> list[Neighbour]:
        similarities = self._similarities(intent)
        return [
            Neighbour(float(similarities[at]), self._past[at][1], self._past[at][0])
            for at in np.argsort(-similarities, kind="stable")[:count]
            if similarities[at] > 0
        ]

    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        similarities = self._similarities(intent)
        return self._past[similarities.argmax()][1] if similarities.max(initial=0) > 0 else None

    def explain(self, intent: str, context: Context | None = None) -> Explanation:
        nearest = [f"{n.similarity:.2f} to: {n.intent}" for n in self.neighbours(intent, 1)]
        return Explanation(self._pulled(intent), nearest[0] if nearest else "nothing")


class JaccardRouter(NearestRouter):
    def __init__(self, pairs: Iterable[Pair]) -> None:
        super().__init__(pairs)
        postings, sizes = defaultdict(list), []
        for number, (intent, _) in enumerate(self._past):
            sizes.append(len(terms := content_words(intent)))
            for term in terms:
                postings[term].append(number)
        self._postings = {term: np.array(numbers) for term, numbers in postings.items()}
        self._sizes = np.array(sizes)

    def _similarities(self, intent: str) -> NDArray[np.floating]:
        terms = content_words(intent)
        common = np.zeros(len(self._past))
        for term in terms & self._postings.keys():
            common[self._postings[term]] += 1
        similarities: NDArray[np.floating] = common / (self._sizes + max(len(terms), 1) - common)
        return similarities

    def _pulled(self, intent: str) -> str:
        return " ".join(sorted(content_words(intent))) or "(no key)"


class EmbeddingRouter(NearestRouter):
    """Finds the nearest intent by the cosine of embeddings.

    Pass one `encoder` to several routers, and each intent is embedded once.
    """

    def __init__(self, pairs: Iterable[Pair], encoder: Encoder | None = None) -> None:
        super().__init__(pairs)
        self._encoder = encoder or Encoder()
        self._vectors = self._encoder.encode([intent for intent, _ in self._past])

    def _similarities(self, intent: str) -> NDArray[np.floating]:
        similarities: NDArray[np.floating] = self._vectors @ self._encoder.encode([intent])[0]
        return similarities

    def _pulled(self, intent: str) -> str:
        return f"{self._vectors.shape[1]} numbers"
