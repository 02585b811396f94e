"""Answers for a subject in plain words, from the commits whose messages have it."""

from __future__ import annotations

from collections.abc import Sequence

from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.diffs import in_code, is_talk
from qc.answers.commits.features import by_diff
from qc.answers.commits.log import Change
from qc.answers.commits.matches import (
    ALL,
    Match,
    by_margin,
    matches_of,
    time_of,
    with_diffs,
)
from qc.answers.commits.phrases import Phrase
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.base.english.lexicon import word_set
from qc.planning import actions as a

# How many commits are offered when none clearly leads.
_CANDIDATES = 5
# So many later subjects with a topic show that it was not gone.
_STILL_WORKED_ON = 3
_LATEST = word_set("last latest newest recent recently lately")
_EARLIEST = word_set("first earliest oldest")
_LEFTOVERS = word_set(
    "dead unused leftover leftovers remaining remnants stale obsolete references workaround "
    "workarounds arounds hack hacks cleanup"
)
_NOUNS = word_set("feature feat support new initial")


def _by_time(checkout: Checkout, matches: Sequence[Match], verb: str) -> tuple[list[Match], float]:
    """Orders the commits that are plainly about the topic by their dates."""
    whole = [it for it in matches if it.cover > ALL]
    plain = [it for it in whole if it.share == 1]
    plain = [it for it in plain if it.has_verb] or plain
    is_earliest = not checkout.said.isdisjoint(_EARLIEST)
    times = {it.entry.hash: time_of(it.entry) for it in whole}
    order = sorted(plain or whole, key=lambda it: times[it.entry.hash], reverse=not is_earliest)
    if not order:
        return list(matches), v.UNSURE
    first = (min if is_earliest else max)(whole, key=lambda it: times[it.entry.hash])
    is_plain = bool(plain) and (order[0].has_verb or not verb)
    chance = (v.CHECKED if first is order[0] else v.LIKELY) if is_plain else v.UNSURE
    return order, chance


def _only_speaks_of_it(match: Match, verb: str) -> bool:
    """Recognises an edit of the docs alone, unless its subject shows that the topic is in them."""
    return not (in_code(match.entry) or (match.is_object if verb == p.ADDING else match.is_exact))


def is_a_clean_up(checkout: Checkout, subject: str) -> bool:
    """Recognises a commit that clears up after the one that ended the support asked about."""
    is_of_support = "support" in (*checkout.said, *p.words_of(checkout.inquiry.topic.text))
    return is_of_support and not _LEFTOVERS.isdisjoint(p.words_of(subject))


def _is_not_the_end(checkout: Checkout, best: Match, matches: Sequence[Match]) -> bool:
    later = [it for it in matches if time_of(it.entry) > time_of(best.entry) and it.share == 1]
    is_outlived = sum(not it.has_verb for it in later) >= _STILL_WORKED_ON
    return is_outlived or is_a_clean_up(checkout, best.entry.subject)


def verb_asked(checkout: Checkout, action: str) -> str:
    verbs = {a.ADDED: p.ADDING, a.REMOVED: p.REMOVING, a.RENAMED: p.RENAMING}
    said = (p.VERBS[it] for it in checkout.inquiry.said if it in p.VERBS and it not in _NOUNS)
    return verbs.get(action) or (next(said, "") if action == a.COMMITS else "")


def of_subject(checkout: Checkout, text: str, action: str) -> Search[Finding | None]:
    phrase, verb = Phrase(text), verb_asked(checkout, action)
    count, chance = v.how_many(checkout), v.UNSURE
    is_of_a_diff = verb in (p.ADDING, p.REMOVING)
    is_by_time = count > 1 or action == a.CHANGED or bool(checkout.said & (_LATEST | _EARLIEST))
    wants_latest = is_by_time and not is_of_a_diff and checkout.said.isdisjoint(_EARLIEST)
    matches = (yield from matches_of(checkout, phrase, verb, wants_latest)) if phrase.words else []
    if not matches:
        return None
    if is_of_a_diff:
        every = matches
        matches, chance = yield from by_diff(checkout, phrase, matches, verb)
        is_doubtful = verb == p.REMOVING and _is_not_the_end(checkout, matches[0], every)
        if is_doubtful or _only_speaks_of_it(matches[0], verb):
            chance = v.UNSURE
    else:
        if is_by_time:
            matches, chance = _by_time(checkout, matches, verb)
        else:
            chance = by_margin(matches, verb)
        matches[:1] = yield from with_diffs(checkout, matches[:1], lines=False)
    if action == a.CHANGED:  # Code is often changed by commits that do not name it.
        chance = v.UNSURE
    best = matches[0].entry

    def order(change: Change) -> tuple[int, bool]:
        return -sum(it.root in change.path.lower() for it in phrase.words), is_talk(change.path)

    paths = [it.path for it in sorted(best.changes, key=order)]
    if not paths:
        return None
    doubt = "" if chance > v.UNSURE else ", but that does not settle it"
    reason = f'the message of {v.described(best)} fits "{text}" best{doubt}'
    command = ("log", "-i", "-F", "--all-match", *(f"--grep={it.root}" for it in phrase.words))
    entries = [it.entry for it in matches[: max(count, _CANDIDATES if doubt else 1)]]
    is_earliest = verb == p.ADDING or not checkout.said & _LATEST
    hits = v.file_hits(checkout, paths)
    return v.found(checkout, entries, hits, chance, reason, command, is_earliest=is_earliest)
