"""Defines the form in which a query is handed to the searcher."""

from collections.abc import Sequence
from typing import NamedTuple

MAX_QUERY_TERMS = 64
MAX_NAMES = 16


class Request(NamedTuple):
    """Holds a query as the searcher takes it. A set of the query's terms is a bit mask.

    Each of `probes` is a term to look up in the index, the set of query terms that a match counts
    for, and whether the match is loose, as a synonym's is. `weights` has each query term's weight,
    and they sum to 1. `totals` counts each term's lines in the whole tree. `focus` is the set of
    terms that are code symbols, and `names` has the `name_hash` of those symbols' spellings.
    """

    probes: Sequence[tuple[bytes, int, bool]]
    weights: Sequence[float]
    totals: Sequence[float]
    focus: int = 0
    names: Sequence[int] = ()
