"""Finds the commit that added or removed a feature, by checking messages against their diffs."""

from __future__ import annotations

import os
from collections.abc import Sequence

from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.diffs import is_talk
from qc.answers.commits.log import (
    Change,
    Entry,
    regex_escaped,
)
from qc.answers.commits.matches import (
    ALL,
    CLEAR,
    MOST_OF_IT,
    Match,
    by_margin,
    lead_of,
    time_of,
    title_of,
    with_diffs,
)
from qc.answers.commits.phrases import Phrase
from qc.answers.commits.rounds import Search

_MOST_DIFFS = 5
_FEWEST_IN_A_DESCRIPTION = 4


def _gain(phrase: Phrase, changes: Sequence[Change]) -> int:
    """Counts how many more times code has the topic's words after the changes than before."""
    total = 0
    for change in [it for it in changes if not is_talk(it.path)] or changes:
        came = bool(change.new) - bool(change.old)
        added, removed = change.lines(b"+").lower(), change.lines(b"-").lower()
        for word in phrase.words:
            total += added.count(word.root) - removed.count(word.root)
            total += came * (word.root in change.path.lower())
    return total


def _code_has(checkout: Checkout, phrase: Phrase, revision: str) -> Search[bool]:
    """Says whether code has the topic's words in a row at a revision, or may have."""
    joined = "[a-z]{0,3}[-_ ./]?".join(regex_escaped(it.root) for it in phrase.words)
    (result,) = yield [("grep", "-lzEIi", "-e", joined, revision, "--", *checkout.scoped)]
    paths = [it.partition(":")[2] for it in os.fsdecode(result.stdout).split("\0")[:-1]]
    return result.returncode not in (0, 1) or not all(map(is_talk, paths))


def _is_turning_point(checkout: Checkout, phrase: Phrase, entry: Entry, verb: str) -> Search[bool]:
    """Says whether the code has the words on just one side of the commit, as the verb implies."""
    sign = b"+" if verb == p.ADDING else b"-"
    changes = (it for it in entry.changes if not is_talk(it.path))
    if not any(phrase.joined.search(f"{it.path}\n{it.lines(sign)}") for it in changes):
        return False
    sides = entry.parents[:1] if verb == p.ADDING else (entry.hash,)
    return not (sides and (yield from _code_has(checkout, phrase, sides[0])))


def by_diff(
    checkout: Checkout, phrase: Phrase, matches: Sequence[Match], verb: str
) -> Search[tuple[list[Match], float]]:
    """Chooses among the commits that say that they add or remove it, by what they really do."""
    is_added = verb == p.ADDING
    saying = [it for it in matches if it.has_verb and it.share >= MOST_OF_IT] or matches[:1]
    chosen = list(saying[:_MOST_DIFFS])
    # The commit that brings a thing or takes it away may be the first or last to speak of it.
    whole = [it for it in matches if it.cover > ALL and not it.entry.is_merge]
    whole.sort(key=lambda it: time_of(it.entry), reverse=not is_added)
    chosen += [it for it in whole[:2] if it not in chosen]
    checked = yield from with_diffs(checkout, chosen, lines=True)
    gains = {it.entry.hash: _gain(phrase, it.entry.changes) * (2 * is_added - 1) for it in checked}
    doing = [it for it in checked if gains[it.entry.hash] > 0]
    doing.sort(key=lambda it: time_of(it.entry) if is_added else -gains[it.entry.hash])
    if not doing:
        is_plain = checked[0].has_verb and checked[0].share == 1 and len(phrase.words) > 1
        is_alone = is_plain and sum(it.cover > ALL for it in matches) == 1
        is_alone |= matches[0].is_object and by_margin(matches, verb) > v.UNSURE
        return checked, v.LIKELY if is_alone else v.UNSURE

    def first(best: Match, chance: float) -> tuple[list[Match], float]:
        return [best, *(it for it in doing if it is not best)], chance

    # Of the commits that say just this, the earliest added it and the largest removed it.
    plain = [it for it in doing if it.is_exact and is_added] or [it for it in doing if it.is_object]
    if plain and plain[0] is doing[0]:
        return first(plain[0], v.CHECKED)
    named = [it for it in plain if all(word.is_in(it.entry.subject) for word in phrase.generic)]
    if phrase.generic and len({title_of(it.entry) for it in named}) == 1:
        return first(named[0], v.LIKELY)
    for match in doing[:2]:
        if (yield from _is_turning_point(checkout, phrase, match.entry, verb)):
            if plain and plain[0] is not match:  # It began there, and was announced later.
                return first(plain[0], v.LIKELY if plain[0].is_exact else v.UNSURE)
            return first(match, v.CHECKED if match.has_verb and match.share == 1 else v.LIKELY)
    if plain:
        is_alone = len({title_of(it.entry) for it in plain}) == 1 and len(phrase.words) > 1
        return first(plain[0], v.LIKELY if is_alone or plain[0].is_exact else v.UNSURE)
    best = max(doing, key=lambda it: it.score)
    if best.entry.hash != matches[0].entry.hash:
        return first(best, v.UNSURE)
    is_said = best.has_verb and len(phrase.words) > 1 and by_margin(matches, verb) > v.UNSURE
    # A subject often states a new behaviour with a verb of its own, as in "Reject empty names".
    is_described = is_added and len(phrase.words) >= _FEWEST_IN_A_DESCRIPTION
    fits = best.cover >= MOST_OF_IT and 2 * best.share >= 1 and lead_of(matches) >= CLEAR
    is_alone = (is_said and best is doing[0]) or (is_described and fits)
    return first(best, v.LIKELY if is_alone else v.UNSURE)
