"""Defines what every router offers.

A router is made from training pairs, each with at least one call.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from qc.agents.records import Pair
from qc.base.english.context import Context
from qc.history.predict.features import context_of

SHOWN_OPS = 3


@dataclass(frozen=True)
class Explanation:
    """Says which features a router took from a prompt, and what they matched in the history."""

    pulled: str
    matched: str


class Router(ABC):
    @abstractmethod
    def __call__(self, intent: str, context: Context | None = None) -> str | None:
        """Gives the op, or None to defer."""

    @abstractmethod
    def explain(self, intent: str, context: Context | None = None) -> Explanation: ...

    def route_pairs(self, pairs: Sequence[Pair]) -> list[str | None]:
        return [self(pair.intent, context_of(pair)) for pair in pairs]


def labelled(pairs: Iterable[Pair]) -> list[tuple[str, str]]:
    """Gives `(intent, op)` for the pairs that have an op."""
    return [(pair.intent, op) for pair in pairs if (op := pair.op)]


def describe_counts(counts: Counter[str]) -> str:
    top = ", ".join(f"{op} {count}" for op, count in counts.most_common(SHOWN_OPS))
    return f"{top} of {counts.total()}" if counts else "nothing"
