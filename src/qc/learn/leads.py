"""The files that a prompt is likely to lead to, each with the chance that it will be opened."""

from __future__ import annotations

from array import array
from math import exp, log

from qc.errors import DamagedCacheError
from qc.index.query import plan_query
from qc.learn.lead_signals import FEATURES, gather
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
SITUATION = tuple(name for name in FEATURES if name.startswith("situation."))
CHANCE_FEATURES = ("score", "log_share", "log_total", *SITUATION)


def chance_rows(scores: Sequence[float], wanted: int, situation: Sequence[float]) -> array[float]:
    total = scores[0] + log(sum(exp(score - scores[0]) for score in scores))
    return array("f", [v for s in scores[:wanted] for v in (s, s - total, total, *situation)])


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
    """
    networks, query, seen = shipped_networks(WEIGHTS), plan_query(index, arguments), tuple(seen)
    try:
        evidence, total = gather(index, query, past, limit + len(seen), context, seen)
    except DamagedCacheError:
        evidence, total = gather(index, query, Past(), limit + len(seen), context, seen)
    scores = networks["rank"].over(FEATURES).score(evidence.rows)
    known = set(seen)
    scored = zip(scores, map(index.path, evidence.files), strict=True)
    ranked = sorted((-score, path) for score, path in scored if path not in known)
    if not ranked:
        return [], 0
    row = evidence.row(0)
    rows = chance_rows([-score for score, _ in ranked], limit, [row[name] for name in SITUATION])
    chances = map(sigmoid, networks["chance"].score(rows))
    return [(path, chance) for (_, path), chance in zip(ranked, chances, strict=False)], total


def chance_of_any(probabilities: Sequence[float]) -> float:
    """The chance that at least one of the first five of these leads is opened."""
    missed = 1.0
    for probability in probabilities[:MAX_LISTED]:
        missed *= 1 - probability
    return 1 - missed
