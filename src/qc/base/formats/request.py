"""Defines the form in which a query is handed to the searcher."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_QUERY_TERMS = 64
MAX_NAMES = 16


class Request(NamedTuple):
    """Holds a query as the searcher takes it.

    A set of the query's terms is a mask, with a bit for each.

    A probe is a term of the index, the set of query terms that it stands for, and whether it does
    so only loosely, as a synonym does. `weights` sum to 1, and `totals` counts each term's lines in
    the whole tree. `focus` is the set of symbols, and `names` the `name_hash` of their spellings.
    """

    probes: Sequence[tuple[bytes, int, bool]]
    weights: Sequence[float]
    totals: Sequence[float]
    focus: int = 0
    names: Sequence[int] = ()
