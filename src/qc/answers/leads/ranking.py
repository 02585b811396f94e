"""Ranks the files that a prompt is likely to lead to, each with its chance of being opened."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from itertools import accumulate
from math import exp, log, prod
from typing import NamedTuple

from qc.answers.leads.memories import Memories
from qc.answers.leads.signals import FEATURES, SITUATION, Candidates
from qc.answers.question.arguments import Arguments
from qc.answers.retrieve.contrast import contrast
from qc.base.english.context import Context
from qc.base.errors import DamagedCacheError
from qc.history.memory.episodes import path_bytes
from qc.index.view import Index
from qc.kernels.floats import float32s
from qc.kernels.models.network import Floats, Network, shipped_networks, sigmoid

WEIGHTS = "leads.qcm"
MAX_LISTED = 5
# The ranker's scores only order the files. A second network turns a score into a probability, and
# for that it also sees these features, which say how good the match is in itself.
_EVIDENCE = (
    "named", "attached", "strength", "file_name_share", "is_doc", "context.named", "context.match",
    "history.recent", *SITUATION,
)  # fmt: skip
CHANCE_FEATURES = ("log_share", "first_share", "listed_share", "asked_before", *_EVIDENCE)
_COLUMNS = tuple(map(FEATURES.index, _EVIDENCE))
_ASKED_BEFORE = tuple(map(FEATURES.index, ("history.similar", "history.nearest", "terms")))
# A lone match would get all of the softmax, however weak it is. So a short list is padded to the
# usual length with imaginary weak rivals.
_USUAL_CANDIDATES, _ODDS_OF_A_RIVAL = 50, 0.05


class Leads(NamedTuple):
    """Holds paths, best first, the chance that each is opened, and how many files matched.

    `signals` says why the first is above the second, if that was asked for.
    """

    paths: tuple[str, ...] = ()
    chances: tuple[float, ...] = ()
    total: int = 0
    signals: tuple[tuple[str, float], ...] = ()


def chance_rows(scores: Sequence[float], rows: Iterable[Sequence[float]]) -> memoryview[float]:
    """Computes `CHANCE_FEATURES`, from all the scores, best first, and the top files' rows."""
    odds = [exp(score - scores[0]) for score in scores]
    total = sum(odds) + _ODDS_OF_A_RIVAL * max(_USUAL_CANDIDATES - len(odds), 0)
    offset, listed = scores[0] + log(total), sum(odds[:MAX_LISTED]) / total
    values: list[float] = []
    for score, row in zip(scores, rows, strict=False):
        values += score - offset, 1 / total, listed, prod(row[at] for at in _ASKED_BEFORE)
        values += [row[at] for at in _COLUMNS]
    return float32s(values)


def chances_of(network: Network, rows: Floats) -> list[float]:
    """Gives each lead's chance. No lead is likelier than one that is ranked above it."""
    return list(accumulate(map(sigmoid, network.score(rows)), min))


def rank_leads(
    index: Index,
    arguments: Arguments,
    memories: Memories,
    limit: int,
    context: Context | None = None,
    seen: Sequence[str] = (),
    explain: bool = False,
) -> Leads:
    """Ranks the files that a prompt may lead to.

    `seen` is what the session has read, oldest first. Those files are a signal, and never leads.
    Without it and a `context`, the chances are those of a session's first prompt.
    """
    networks, seen = shipped_networks(WEIGHTS), tuple(seen)
    try:
        candidates = Candidates(index, arguments, memories, limit + len(seen), context, seen)
        rows = candidates.evidence().rows
    except DamagedCacheError:
        # If the damage is the index's, this raises again and the caller rebuilds that.
        candidates = Candidates(index, arguments, Memories(), limit + len(seen), context, seen)
        rows = candidates.evidence().rows
        memories.discard()
    ranker = networks["rank"].over(FEATURES)
    scores, known = ranker.score(rows), set(map(path_bytes, seen))
    scored = enumerate(zip(scores, candidates.paths, strict=True))
    ranked = sorted((-score, path, at) for at, (score, path) in scored if path not in known)
    if not ranked:
        return Leads()
    best = [rows[at * len(FEATURES) : (at + 1) * len(FEATURES)] for _, _, at in ranked[:limit]]
    chances = chances_of(networks["chance"], chance_rows([-entry[0] for entry in ranked], best))
    paths = tuple(os.fsdecode(path) for _, path, _ in ranked[:limit])
    leads = Leads(paths, tuple(chances), candidates.matched)
    if explain and len(best) > 1:
        return leads._replace(signals=contrast(ranker, *best[:2]))
    return leads
