"""Weighs tokens as they are billed: in input tokens, or in money where the user gives prices."""

from __future__ import annotations

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from qc.agents.usage import Usage
from qc.base.settings import parse_price

# Each kind of token, in fresh input tokens.
CACHE_READ, CACHE_WRITE, HOUR_WRITE, OUTPUT = 0.1, 1.25, 2.0, 5.0
INPUT_TOKENS, MONEY = "input tokens", "money"
UNKNOWN_MODEL = "unknown"


class Rates(NamedTuple):
    """Holds the price of one token of each kind."""

    input: float = 1.0
    output: float = OUTPUT
    cache_read: float = CACHE_READ
    cache_write: float = CACHE_WRITE
    hour_write: float = HOUR_WRITE

    def uncached(self, usage: Usage) -> float:
        """Prices the input that was not read from the cache."""
        written = (usage.cache_write - usage.hour_write) * self.cache_write
        return usage.input * self.input + written + usage.hour_write * self.hour_write

    def cost(self, usage: Usage) -> float:
        read = usage.cache_read * self.cache_read
        return self.uncached(usage) + read + usage.output * self.output


def _rates(for_a_million: Sequence[float]) -> Rates:
    """Takes the prices of the cache that are not given at their usual multiples of the input's."""
    usual = [for_a_million[0] * weight for weight in Rates()]
    return Rates(*(price / 1e6 for price in (*for_a_million, *usual[len(for_a_million) :])))


class Prices:
    """Finds each model's rates. Of the prices that match a model, the last counts."""

    def __init__(self, given: Sequence[str] = ()) -> None:
        self.unit = MONEY if given else INPUT_TOKENS
        self._given = [parse_price("a price", text) for text in reversed(given)]
        self._known: dict[str, Rates | None] = {}

    def of(self, model: str) -> Rates | None:
        """Returns None if other models have a price and this one has none."""
        if model not in self._known:
            found = (_rates(it) for pattern, it in self._given if fnmatchcase(model, pattern))
            self._known[model] = next(found, None) if self._given else Rates()
        return self._known[model]


def amount(cost: float, unit: str) -> str:
    return f"{cost:,.2f}" if unit == MONEY else rounded(cost)


def rounded(tokens: float) -> str:
    """Writes a count of tokens to about three digits."""
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if abs(tokens) >= size * 0.9995:
            return f"{tokens / size:.3g}{letter}"
    return f"{tokens:.0f}"
