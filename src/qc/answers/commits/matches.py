"""Ranks commits by how well their messages say a topic."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from math import log
from typing import NamedTuple

from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout, output_of
from qc.answers.commits.log import (
    FILES,
    PATCHES,
    Change,
    Entry,
    log_command,
    parse_log,
)
from qc.answers.commits.phrases import Phrase
from qc.answers.commits.rounds import Search
from qc.base.cores import usable_cores

_MOST_MESSAGES = 2000
# The files of this many matches may be read ahead, if they are among this many latest commits.
_READ_AHEAD, _LATELY = 3, 200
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


def _is_side_work(subject: str) -> bool:
    lower = subject.lower()
    may_be = lower.startswith(("doc", "test", "style")) or "typo" in lower or "changelog" in lower
    return may_be and bool(_ASIDE.match(subject))


def _says_only(phrase: Phrase, verb: str, entry: Entry) -> bool:
    title = p.content_words(title_of(entry))
    return {p.stem(it) for it in title if p.VERBS.get(it) != verb} == phrase.stems


def _ranked(phrase: Phrase, verb: str, entries: Sequence[Entry]) -> list[Match]:
    """Scores the commits. Ties stay in git's order, the latest first."""
    words, generic = phrase.words, phrase.generic
    in_subjects = [[word.is_in(it.subject) for word in words] for it in entries]
    rarity = [
        log(2 + _MOST_MESSAGES / (1 + sum(column))) for column in zip(*in_subjects, strict=True)
    ]
    whole, matches = sum(rarity), []
    for entry, has in zip(entries, in_subjects, strict=True):
        share, in_body, is_whole = 1.0, 0.0, all(has)
        if not is_whole:
            lacking = [at for at, it in enumerate(has) if not it]
            share -= sum(rarity[at] for at in lacking) / whole
            in_body = sum(rarity[at] for at in lacking if words[at].is_in(entry.body)) / whole
        if (cover := share + in_body) < 1 / 2:
            continue
        said = p.content_words(entry.subject)
        verbs = set(map(p.VERBS.get, said))
        has_verb = verb in verbs
        is_object = has_verb and is_whole and phrase.is_object_of(verb, entry.subject)
        is_reverting = p.REVERTING in verbs and verb != p.REVERTING
        is_aside = entry.is_merge or is_reverting or _is_side_work(entry.subject)
        score = (
            share
            + _IN_BODY * in_body
            + _IN_A_ROW * (len(words) > 1 and bool(phrase.joined.search(entry.subject)))
            + _GENERIC * bool(generic and any(it.is_in(entry.subject) for it in generic))
            + _BREVITY * sum(has) / max(len(said), len(words))
            + _VERB * has_verb
            + _OBJECT * is_object
            + _SIDE_WORK * is_aside
        )
        is_exact = has_verb and not is_aside and _says_only(phrase, verb, entry)
        score += _EXACT * is_exact
        matches.append(Match(entry, score, share, cover, has_verb, is_object, is_exact))
    return sorted(matches, key=lambda it: -it.score)


def _with_latest_files(checkout: Checkout, options: Sequence[str]) -> Search[list[Entry]]:
    """Lists the commits, and meanwhile reads the files of the latest, which may spare a round."""
    lately = ("--ignore-missing", "--no-merges", f"^HEAD~{_LATELY}", f"-{_READ_AHEAD}", *FILES)
    every, latest = yield [
        log_command(*options, *more, paths=checkout.scoped) for more in ((), lately)
    ]
    filled = {it.hash: it for it in parse_log(b"" if latest.returncode else latest.stdout)}
    return [filled.get(it.hash, it) for it in parse_log(output_of(every))]


def matches_of(
    checkout: Checkout, phrase: Phrase, verb: str, wants_latest: bool
) -> Search[list[Match]]:
    """Asks for the messages with every word. Only if no subject has them all will any word do."""
    words = (f"--grep={it.root}" for it in phrase.words)
    options = (f"-{_MOST_MESSAGES}", "--fixed-strings", "--regexp-ignore-case", *words, "HEAD")
    if wants_latest and usable_cores() > 1:
        entries = yield from _with_latest_files(checkout, (*options, "--all-match"))
    else:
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

    unread = [it for it in matches if lines or not it.entry.changes]
    results = yield [show(it, PATCHES if lines else FILES) for it in unread]
    read, filled = dict(zip((it.entry.hash for it in unread), results, strict=True)), []
    for match in matches:
        changes: Sequence[Change] = match.entry.changes
        if result := read.get(match.entry.hash):
            failed = result.returncode
            output = (yield from checkout.run(show(match, FILES))) if failed else result.stdout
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
