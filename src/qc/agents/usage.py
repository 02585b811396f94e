"""Defines the tokens of one request to a model, by the kinds that are billed differently."""

from __future__ import annotations

from typing import NamedTuple


class Usage(NamedTuple):
    """Counts each token once: `input` is what was neither read from the cache nor written to it.

    `hour_write` is the part of `cache_write` that is kept for an hour, at a higher price.
    """

    model: str = ""
    input: int = 0
    cache_write: int = 0
    cache_read: int = 0
    output: int = 0
    hour_write: int = 0

    @classmethod
    def of_context(cls, model: str, context: int, written: int, read: int, output: int) -> Usage:
        """Splits the counts of a log whose input includes the cached tokens."""
        read = min(read, context)
        written = min(written, context - read)
        return cls(model, context - read - written, written, read, output)

    @property
    def context(self) -> int:
        return self.input + self.cache_write + self.cache_read


NO_USAGE = Usage()
