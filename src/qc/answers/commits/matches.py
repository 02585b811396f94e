"""Ranks commits by how well their messages say a topic."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from math import log
from typing import NamedTuple

from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.log import (
    FILES,
    PATCHES,
    Entry,
    log_command,
    parse_log,
)
from qc.answers.commits.phrases import Phrase
from qc.answers.commits.rounds import Search

_MOST_MESSAGES = 2000
_ASIDE = re.compile(r"(?:docs?|tests?|style)\b(?:\(.*?\))?!?:|.*\b(?:typo|changelog)\b", re.I)
_TRIMMINGS = re.compile(r"^[\w./-]+(?:\(.*?\))?!?: |\s*\(#\d+\)")

# What a message scores. A word counts fully in the subject, and by its rarity.
_IN_BODY, _IN_A_ROW, _GENERIC, _BREVITY = 0.5, 0.15, 0.05, 0.2
_VERB, _OBJECT, _EXACT, _SIDE_WORK = 0.2, 0.2, 0.1, -0.25
# A lead of this much over the next commit settles it.
CLEAR = 0.15
MOST_OF_IT, ALL = 0.7, 0.99


class Match(NamedTuple):
    """`share` is how much of the topic the subject has, and `cover` counts the body's words too.

    The subject `has_verb` that was asked about, the topic `is_object` of that verb, and the subject
    `is_exact` if it says just that and nothing more.
    """

    entry: Entry
    score: float
    share: float
    cover: float
    has_verb: bool
    is_object: bool
    is_exact: bool


def _ranked(phrase: Phrase, verb: str, entries: Sequence[Entry]) -> list[Match]:
    """Scores the commits. Ties stay in git's order, the latest first."""
    words, joined = phrase.words, phrase.joined
    in_subjects = [[word.is_in(it.subject) for word in words] for it in entries]
    rarity = [
        log(2 + _MOST_MESSAGES / (1 + sum(column))) for column in zip(*in_subjects, strict=True)
    ]
    matches = []
    for entry, has in zip(entries, in_subjects, strict=True):
        lacking = [at for at, it in enumerate(has) if not it]
        share = 1 - sum(rarity[at] for at in lacking) / sum(rarity)
        in_body = sum(rarity[at] for at in lacking if words[at].is_in(entry.body)) / sum(rarity)
        if (cover := share + in_body) < 1 / 2:
            continue
        said = p.content_words(entry.subject)
        verbs = set(map(p.VERBS.get, said))
        has_verb = verb in verbs
        is_object = has_verb and not lacking and phrase.is_object_of(verb, entry.subject)
        is_aside = entry.is_merge or _ASIDE.match(entry.subject) or p.REVERTING in verbs - {verb}
        score = (
            share
            + _IN_BODY * in_body
            + _IN_A_ROW * (len(words) > 1 and bool(joined.search(entry.subject)))
            + _GENERIC * any(it.is_in(entry.subject) for it in phrase.generic)
            + _BREVITY * sum(has) / max(len(said), len(words))
            + _VERB * has_verb
            + _OBJECT * is_object
            + _SIDE_WORK * bool(is_aside)
        )
        title = p.content_words(title_of(entry)) if has_verb else ()
        rest = {p.stem(it) for it in title if p.VERBS.get(it) != verb}
        is_exact = has_verb and rest == phrase.stems and not is_aside
        score += _EXACT * is_exact
        matches.append(Match(entry, score, share, cover, has_verb, is_object, is_exact))
    return sorted(matches, key=lambda it: -it.score)


def matches_of(checkout: Checkout, phrase: Phrase, verb: str) -> Search[list[Match]]:
    """Asks for the messages with every word. Only if no subject has them all will any word do."""
    words = (f"--grep={it.root}" for it in phrase.words)
    options = (f"-{_MOST_MESSAGES}", "--fixed-strings", "--regexp-ignore-case", *words, "HEAD")
    entries = yield from checkout.log(*options, "--all-match", paths=checkout.scoped)
    matches = _ranked(phrase, verb, entries)
    if len(phrase.words) > 2 and not any(it.share == 1 for it in matches):
        more = yield from checkout.log(*options, paths=checkout.scoped)
        entries = list({it.hash: it for it in (*more, *entries)}.values())
        matches = _ranked(phrase, verb, entries)
    if len(entries) >= _MOST_MESSAGES:
        checkout.doubts["only the latest of many messages were read"] = None
    # A merge repeats the title of its branch, whose own commit says more.
    own = [it for it in matches if not it.entry.is_merge]
    return own if own and own[0].cover >= matches[0].cover else matches


def with_diffs(checkout: Checkout, matches: Sequence[Match], lines: bool) -> Search[list[Match]]:
    """Adds the commits' files. One whose patch cannot be read has only their names."""

    def show(match: Match, options: Sequence[str]) -> tuple[str, ...]:
        revision = ("-1", "-m", "--first-parent", match.entry.hash)
        return log_command(*options, *revision, paths=checkout.scoped)

    results = yield [show(it, PATCHES if lines else FILES) for it in matches]
    filled = []
    for match, result in zip(matches, results, strict=True):
        output = (
            (yield from checkout.run(show(match, FILES))) if result.returncode else result.stdout
        )
        changes = [change for entry in parse_log(output) for change in entry.changes]
        kept = tuple(it for it in changes if checkout.admits(it.path))
        filled.append(match._replace(entry=match.entry._replace(changes=kept)))
    return filled


def time_of(entry: Entry) -> float:
    try:
        return datetime.fromisoformat(entry.date).timestamp()
    except ValueError:
        return 0.0


def title_of(entry: Entry) -> str:
    """Gives a subject without its kind and its pull request's number, which a backport changes."""
    return _TRIMMINGS.sub("", entry.subject).lower()


def _rivals(matches: Sequence[Match]) -> list[Match]:
    return [it for it in matches if title_of(it.entry) != title_of(matches[0].entry)]


def lead_of(matches: Sequence[Match]) -> float:
    return matches[0].score - max((it.score for it in _rivals(matches)), default=0.0)


def by_margin(matches: Sequence[Match], verb: str) -> float:
    best = matches[0]
    if best.is_exact and not any(it.is_exact for it in _rivals(matches)):
        return v.CHECKED
    if lead_of(matches) < CLEAR or best.cover < MOST_OF_IT or best.share < 1 / 3:
        return v.UNSURE
    if best.share == 1 and (best.has_verb or not verb):
        return v.CHECKED
    return (
        v.LIKELY if best.cover > ALL or (best.has_verb and best.share >= MOST_OF_IT) else v.UNSURE
    )
