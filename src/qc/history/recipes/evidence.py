"""Gathers the recipes that a request may mean, and computes the features that rank them."""

from __future__ import annotations

from array import array
from collections import defaultdict
from heapq import nlargest
from math import log1p

from qc.base.ops import BUILD, GIT, TEST
from qc.history.recipes.book import RecipeBook, RecipeStats, Use
from qc.history.recipes.phrases import Phrases, Terms, terms_of

_VOTES = ("closest", "wide_share", "close_share", "recent_share", "focus_share", "support")
_SUMMARY = ("nearest", "mass", "focus", "one_offs")
_CHANNELS = ("description", "prompt")
FEATURES = (
    *(f"{channel}_{name}" for channel in _CHANNELS for name in (*_VOTES, *_SUMMARY)),
    *("literal_fit", "ever_fit", "usual_fit", "left_over", "command_cosine"),
    *("command_fit", "habit_share"),
    *("uses", "sessions", "age", "command_terms", "intent_terms"),
    *("reads", "tests", "builds", "git"),
    *("rival_uses", "op_share"),
)

_CANDIDATES = 10
# A recipe must cover this much of the request's words. Merely following similar prompts is not
# enough.
_LEAST_FIT = 0.1
_NO_VOTES = (0.0,) * len(_VOTES)
# The number of later prompts after which a use counts half as much as a fresh one.
_HALF_WEIGHT_STEPS = 10


class _Votes:
    """Lets the most similar past phrases vote for the recipes that followed them.

    One-off commands count in the totals. So "commit", whose command always differs, stays unsure.
    """

    def __init__(self, phrases: Phrases[Use], terms: Terms, now: int) -> None:
        sums: defaultdict[RecipeStats, list[float]] = defaultdict(lambda: [0.0] * 5)
        support: defaultdict[RecipeStats, dict[str, float]] = defaultdict(dict)
        nearest = all_wide = all_close = all_recent = focus = one_offs = 0.0
        for cosine, uses in phrases.nearest(terms):
            nearest = max(nearest, cosine)
            wide, close = cosine**2 / len(uses) ** 0.5, cosine**6
            for use in uses:
                recent = cosine**4 / (1 + (now - use.step) / _HALF_WEIGHT_STEPS)
                all_wide += wide
                all_close += close
                all_recent += recent
                focus += close * use.focus
                one_offs += close * (not use.entries)
                for entry in use.entries:
                    own, families = sums[entry], support[entry]
                    own[0] = max(own[0], cosine)
                    own[1] += wide
                    own[2] += close
                    own[3] += recent
                    own[4] += close * use.focus
                    families[use.family] = max(families.get(use.family, 0), cosine**3)
        self.summary = (
            nearest,
            log1p(all_close),
            focus / (all_close + 0.02),
            one_offs / (all_close + 0.02),
        )
        self.of = {
            entry: (
                own[0],
                own[1] / (all_wide + 0.1),
                own[2] / (all_close + 0.02),
                own[3] / (all_recent + 0.01),
                own[4] / (all_close + 0.02),
                log1p(sum(support[entry].values())),
            )
            for entry, own in sums.items()
        }


def _habit_shares(book: RecipeBook, weights: dict[bytes, float]) -> dict[RecipeStats, float]:
    """Gives each repeated recipe a share, by its number of uses and its matching terms."""
    fits: defaultdict[RecipeStats, float] = defaultdict(float)
    for term, weight in weights.items():
        for entry in book.habits.get(term, ()):
            fits[entry] += weight * entry.affinity(term)
    claims = {entry: fit**4 * entry.uses for entry, fit in fits.items()}
    total = sum(claims.values()) + 0.5
    return {entry: claim / total for entry, claim in claims.items()}


def _fit(entry: RecipeStats, weights: dict[bytes, float]) -> tuple[float, float, float]:
    """Gives three shares of the request's terms: in the command, ever used for it, usually used."""
    literal = ever = usual = 0.0
    for term, weight in weights.items():
        if affinity := entry.affinity(term):
            literal += weight * (term in entry.terms)
            ever += weight
            usual += weight * affinity
    return literal, ever, usual


def gather(book: RecipeBook, intent: str) -> tuple[list[RecipeStats], array[float]]:
    """Returns the candidates, and their rows of `FEATURES`, one after another."""
    terms = terms_of(intent)
    weight = book.commands.weight
    whole = weight(terms)
    weights = {term: weight((term,)) / whole for term in sorted(terms)}
    channels = [_Votes(phrases, terms, book.steps) for phrases in (book.descriptions, book.prompts)]
    cosines = {entry: cosine for cosine, each in book.commands.nearest(terms) for entry in each}
    habits = _habit_shares(book, weights)

    promise: defaultdict[RecipeStats, float] = defaultdict(float, habits)
    for entry, cosine in cosines.items():
        promise[entry] += 0.3 * cosine * log1p(entry.uses)
    op_votes: defaultdict[str, float] = defaultdict(float)
    for votes in channels:
        for entry, (closest, wide, close, recent, *_) in votes.of.items():
            promise[entry] += closest * (0.2 + wide + close + recent)
            op_votes[entry.op] += closest * wide
    shortlist = nlargest(4 * _CANDIDATES, promise, key=lambda entry: (promise[entry], entry.recipe))
    fits = {entry: _fit(entry, weights) for entry in shortlist if entry.proposable}
    candidates = [entry for entry, fit in fits.items() if fit[-1] >= _LEAST_FIT][:_CANDIDATES]
    candidates = [entry for entry in fits if entry.recipe.command == intent.strip()] or candidates

    rival_uses = log1p(max((entry.uses for entry in candidates), default=0))
    rows = array("f")
    for entry in candidates:
        for votes in channels:
            rows.extend((*votes.of.get(entry, _NO_VOTES), *votes.summary))
        literal, ever, _ = fits[entry]
        rows.extend((*fits[entry], log1p(max(1 - ever, 0) * whole), cosines.get(entry, 0)))
        rows.extend((literal * whole / weight(entry.terms), habits.get(entry, 0)))
        counts = entry.uses, len(entry.families), book.steps - entry.last_step
        rows.extend(map(log1p, (*counts, len(entry.terms), len(terms))))
        rows.extend((entry.reads, entry.op == TEST, entry.op == BUILD, entry.op == GIT))
        rows.extend((rival_uses, op_votes[entry.op] / (sum(op_votes.values()) + 0.05)))
    return candidates, rows
