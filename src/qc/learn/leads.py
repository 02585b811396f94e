"""The files that a prompt is likely to lead to, each with the chance that it will be opened."""

from __future__ import annotations

import os
from math import exp, log, log1p

from qc.errors import DamagedCacheError
from qc.kernels.floats import float32s
from qc.learn.lead_signals import FEATURES, SITUATION, Candidates
from qc.learn.memory import path_bytes
from qc.learn.network import shipped_networks, sigmoid
from qc.learn.past import Past

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from qc.index.view import Index
    from qc.intent.arguments import Arguments
    from qc.intent.context import Context

WEIGHTS = "leads.qcm"
MAX_LISTED = 5
CHANCE_FEATURES = ("log_share", "first_share", "listed_share", *SITUATION)
_SUREST = 0.999
# A file is no surer for being the only one that matches, so absent rivals are made up for.
_USUAL_CANDIDATES, _ODDS_OF_A_RIVAL = 50, 0.05


def chance_rows(
    scores: Sequence[float], wanted: int, situation: Sequence[float]
) -> memoryview[float]:
    """`CHANCE_FEATURES` for the first `wanted` of the ranker's scores, which are best first."""
    odds = [exp(score - scores[0]) for score in scores]
    total = sum(odds) + _ODDS_OF_A_RIVAL * max(_USUAL_CANDIDATES - len(odds), 0)
    offset, common = scores[0] + log(total), (1 / total, sum(odds[:MAX_LISTED]) / total, *situation)
    return float32s([value for score in scores[:wanted] for value in (score - offset, *common)])


def rank_leads(
    index: Index,
    arguments: Arguments,
    past: Past,
    limit: int,
    context: Context | None = None,
    seen: Sequence[str] = (),
) -> tuple[list[tuple[str, float]], int]:
    """Paths, best first, with the chance that each is opened; and how many files matched.

    `seen` is what the session has read, oldest first. Those files are a signal, and never leads.
    Without it and a `context`, the chances are those of a session's first prompt.
    """
    networks, seen = shipped_networks(WEIGHTS), tuple(seen)
    try:
        candidates = Candidates(index, arguments, past, limit + len(seen), context, seen)
        rows = candidates.evidence().rows
    except DamagedCacheError:
        # If the damage is the index's, this raises again and the caller rebuilds that.
        candidates = Candidates(index, arguments, Past(), limit + len(seen), context, seen)
        rows = candidates.evidence().rows
        past.discard()
    scores, known = networks["rank"].over(FEATURES).score(rows), set(map(path_bytes, seen))
    scored = zip(scores, candidates.paths, strict=True)
    if not (ranked := sorted((-score, path) for score, path in scored if path not in known)):
        return [], 0
    best = chance_rows([-score for score, _ in ranked], limit, candidates.situation())
    chances = zip(ranked, networks["chance"].score(best), strict=False)
    return [(os.fsdecode(path), sigmoid(odds)) for (_, path), odds in chances], candidates.matched


def hazards(probabilities: Sequence[float]) -> tuple[float, float]:
    """Minus the log of the chance that it is not opened: for the best lead, and for the others."""
    listed = sorted(-log1p(-min(chance, _SUREST)) for chance in probabilities[:MAX_LISTED])
    return sum(listed[-1:]), sum(listed[:-1])


def chance_of_any(probabilities: Sequence[float]) -> float:
    """The chance that at least one of the first five of these leads is opened.

    Leads tend to be right or wrong together, so all but the best count for a fitted fraction.
    """
    best, others = hazards(probabilities)
    (discounted,) = shipped_networks(WEIGHTS)["others"].score(float32s([others]))
    return 1 - exp(-best - discounted)
