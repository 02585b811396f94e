"""Gathers the habits that a request may mean, and computes the features that rank them."""

from __future__ import annotations

from array import array
from collections import Counter
from heapq import nlargest
from math import log1p

from qc.history.recipes.book import Habit, RecipeBook
from qc.history.recipes.checkout import Checkout
from qc.history.recipes.concepts import concepts_of
from qc.history.recipes.request import Match, Request

FEATURES = (
    *Match._fields,
    "unasked_write",
    *("phrase_cosine", "phrase_share", "phrase_support", "taught"),
    *("uses", "direct_uses", "sessions", "age"),
    *("writes", "known", "declared", "line", "request_words"),
    *("fit_behind", "named_behind", "use_share", "rivals"),
)

_SHORTLIST, _CANDIDATES = 40, 8
# Habits whose fits differ by less are rivals, between which their use decides.
_CLOSE = 0.12
# With this, a phrase that led to a command in one session makes it plausible, but not sure.
_DOUBT = 0.75


def _shortlist(book: RecipeBook, request: Request) -> list[Habit]:
    shared = Counter[Habit]()
    for concept in sorted(request.core):
        shared.update(book.index.get(concept, {}).keys())
    return nlargest(
        _SHORTLIST,
        (habit for habit in shared if habit.proposable),
        key=lambda it: shared[it] - 0.1 * len(it.meaning.details) + 0.2 * log1p(it.usage.uses),
    )


def _candidates(
    book: RecipeBook, request: Request, checkout: Checkout | None
) -> dict[Habit, Match]:
    meanings = {habit: habit.meaning for habit in _shortlist(book, request)}
    for concept in request.weights:
        meanings.update(checkout.meanings.get(concept, {}) if checkout else {})
    matches = {
        habit: match
        for habit, meaning in meanings.items()
        if (match := request.compare(habit, meaning)) and (not checkout or checkout.can_run(habit))
    }
    # "The staged diff" means what says both, and not the `git diff` that was once described so.
    said = {habit for habit in matches if request.is_said_by(meanings[habit])}
    if any(matches[habit].is_apt for habit in said):
        said.update(it for it in matches if it.is_taught and request.core in it.phrases)
        matches = {habit: match for habit, match in matches.items() if habit in said}
    # "Format" means the task `format`, and not a `fix` that runs the same tool.
    by_name = {it for it in matches if it.meaning.named & request.core}
    if checkout and any(matches[it].is_apt for it in by_name if it in checkout.declared):
        matches = {it: match for it, match in matches.items() if it.usage.uses or it in by_name}

    def promise(habit: Habit) -> float:
        match = matches[habit]
        return match.fit + 0.3 * match.learned_fit * log1p(log1p(habit.usage.uses))

    return {habit: matches[habit] for habit in nlargest(_CANDIDATES, matches, key=promise)}


def _phrase_features(book: RecipeBook, habit: Habit, request: Request) -> tuple[float, ...]:
    """The shares count one-offs too, so a phrase whose command always differs stays unsure."""
    own, said = habit.phrases[request.core], book.said[request.core]
    sessions = min(own, len(habit.usage.families)) if habit.is_taught else 0
    taught = own / (said or 1) * sessions / (sessions + _DOUBT)
    return request.likeness(habit), own / (said + 0.5), log1p(own), taught


def gather(
    book: RecipeBook, intent: str, checkout: Checkout | None = None, folder: str = ""
) -> tuple[list[Habit], array[float]]:
    """Returns the candidates, and their rows of `FEATURES`, one after another.

    `folder` is where in the `checkout` the request was typed.
    """
    request = Request(intent, book.index, concepts_of(folder))
    matches = _candidates(book, request, checkout)
    best = max((it.fit for it in matches.values()), default=0.0)
    best_named = max((it.named_fit for it in matches.values() if it.is_apt), default=0.0)
    rows = array("f")
    for habit, match in matches.items():
        usage, unasked = habit.usage, log1p(match.unasked)
        rows.extend((*match._replace(unasked=unasked), unasked * habit.writes))
        rows.extend(_phrase_features(book, habit, request))
        age = 1 - habit.last_step / book.steps if usage.uses else 0.5
        rows.extend((*map(log1p, (usage.uses, habit.direct, len(usage.families))), age))
        declared = bool(checkout and habit in checkout.declared)
        known = bool(habit.command and habit.command.is_known)
        rows.extend((habit.writes, known, declared, not habit.command, log1p(request.whole)))
        rivals = [it for it, other in matches.items() if other.fit > match.fit - _CLOSE]
        share = (usage.uses + 1) / sum(it.usage.uses + 1 for it in rivals)
        rows.extend((best - match.fit, max(best_named - match.named_fit, 0)))
        rows.extend((share, log1p(len(rivals) - 1)))
    return list(matches), rows
