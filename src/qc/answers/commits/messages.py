"""Answers for a subject in plain words: ranks commits by their messages, and checks their diffs."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from qc.answers.commits import phrases as p
from qc.answers.commits import verdicts as v
from qc.answers.commits.checkout import Checkout
from qc.answers.commits.diffs import is_talk
from qc.answers.commits.log import (
    FILES,
    PATCHES,
    Change,
    Entry,
    log_command,
    parse_log,
    regex_escaped,
)
from qc.answers.commits.phrases import Phrase
from qc.answers.commits.rounds import Search
from qc.answers.findings import Finding
from qc.base.english.lexicon import word_set
from qc.planning import actions as a

_MOST_MESSAGES = 2000
_MOST_DIFFS = 5
_LATEST = word_set("last latest newest recent recently lately")
_EARLIEST = word_set("first earliest oldest")
_ASIDE = re.compile(r"(?:docs?|tests?|style)\b(?:\(.*?\))?!?:|.*\b(?:typo|changelog)\b", re.I)
_TRIMMINGS = re.compile(r"^[\w./-]+(?:\(.*?\))?!?: |\s*\(#\d+\)")

# What a message scores. A word counts fully in the subject, and by its rarity.
_IN_BODY, _IN_A_ROW, _GENERIC, _BREVITY = 0.5, 0.15, 0.05, 0.2
_VERB, _OBJECT, _EXACT, _SIDE_WORK = 0.2, 0.2, 0.1, -0.25
# A lead of this much over the next commit settles it.
_CLEAR = 0.15
_MOST_OF_IT, _ALL = 0.7, 0.99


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
        title = p.content_words(_title(entry))
        rest = {p.stem(it) for it in title if p.VERBS.get(it) != verb}
        is_exact = has_verb and rest == phrase.stems and not is_aside
        score += _EXACT * is_exact
        matches.append(Match(entry, score, share, cover, has_verb, is_object, is_exact))
    return sorted(matches, key=lambda it: -it.score)


def _matches(checkout: Checkout, phrase: Phrase, verb: str) -> Search[list[Match]]:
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


def _with_diffs(checkout: Checkout, matches: Sequence[Match], lines: bool) -> Search[list[Match]]:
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


def _by_time(checkout: Checkout, matches: Sequence[Match], verb: str) -> tuple[list[Match], float]:
    """Orders the commits that are plainly about the topic by their dates."""
    whole = [it for it in matches if it.cover > _ALL]
    plain = [it for it in whole if it.share == 1]
    plain = [it for it in plain if it.has_verb] or plain
    is_earliest = not checkout.said.isdisjoint(_EARLIEST)
    order = sorted(plain or whole, key=lambda it: _time(it.entry), reverse=not is_earliest)
    if not order:
        return list(matches), v.UNSURE
    first = (min if is_earliest else max)(whole, key=lambda it: _time(it.entry))
    is_plain = bool(plain) and (order[0].has_verb or not verb)
    chance = (v.CHECKED if first is order[0] else v.LIKELY) if is_plain else v.UNSURE
    return order, chance


def _time(entry: Entry) -> float:
    from datetime import datetime

    try:
        return datetime.fromisoformat(entry.date).timestamp()
    except ValueError:
        return 0.0


def _title(entry: Entry) -> str:
    """Gives a subject without its kind and its pull request's number, which a backport changes."""
    return _TRIMMINGS.sub("", entry.subject).lower()


def _by_margin(matches: Sequence[Match], verb: str) -> float:
    best = matches[0]
    rivals = [it for it in matches if _title(it.entry) != _title(best.entry)]
    lead = best.score - (rivals[0].score if rivals else 0.0)
    if best.is_exact and not any(it.is_exact for it in rivals):
        return v.CHECKED
    if lead < _CLEAR or best.cover < _MOST_OF_IT or best.share < 1 / 3:
        return v.UNSURE
    if best.share == 1 and (best.has_verb or not verb):
        return v.CHECKED
    return (
        v.LIKELY if best.cover > _ALL or (best.has_verb and best.share >= _MOST_OF_IT) else v.UNSURE
    )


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


def _by_diff(
    checkout: Checkout, phrase: Phrase, matches: Sequence[Match], verb: str
) -> Search[tuple[list[Match], float]]:
    """Chooses among the commits that say that they add or remove it, by what they really do."""
    is_added = verb == p.ADDING
    saying = [it for it in matches if it.has_verb and it.share >= _MOST_OF_IT] or matches[:1]
    chosen = list(saying[:_MOST_DIFFS])
    # The commit that brings a thing or takes it away may be the first or last to speak of it.
    whole = [it for it in matches if it.cover > _ALL and not it.entry.is_merge]
    whole.sort(key=lambda it: _time(it.entry), reverse=not is_added)
    chosen += [it for it in whole[:2] if it not in chosen]
    checked = yield from _with_diffs(checkout, chosen, lines=True)
    gains = {it.entry.hash: _gain(phrase, it.entry.changes) * (2 * is_added - 1) for it in checked}
    doing = [it for it in checked if gains[it.entry.hash] > 0]
    doing.sort(key=lambda it: _time(it.entry) if is_added else -gains[it.entry.hash])
    if not doing:
        is_plain = checked[0].has_verb and checked[0].share == 1 and len(phrase.words) > 1
        is_alone = is_plain and sum(it.cover > _ALL for it in matches) == 1
        is_alone |= matches[0].is_object and _by_margin(matches, verb) > v.UNSURE
        return checked, v.LIKELY if is_alone else v.UNSURE

    def first(best: Match, chance: float) -> tuple[list[Match], float]:
        return [best, *(it for it in doing if it is not best)], chance

    # Of the commits that say just this, the earliest added it and the largest removed it.
    plain = [it for it in doing if it.is_exact and is_added] or [it for it in doing if it.is_object]
    if plain and plain[0] is doing[0]:
        return first(plain[0], v.CHECKED)
    named = [it for it in plain if all(word.is_in(it.entry.subject) for word in phrase.generic)]
    if phrase.generic and len({_title(it.entry) for it in named}) == 1:
        return first(named[0], v.LIKELY)
    for match in doing[:2]:
        if (yield from _is_turning_point(checkout, phrase, match.entry, verb)):
            if plain and plain[0] is not match:  # It began there, and was announced later.
                return first(plain[0], v.LIKELY if plain[0].is_exact else v.UNSURE)
            return first(match, v.CHECKED if match.has_verb and match.share == 1 else v.LIKELY)
    if plain:
        is_alone = len({_title(it.entry) for it in plain}) == 1 and len(phrase.words) > 1
        return first(plain[0], v.LIKELY if is_alone or plain[0].is_exact else v.UNSURE)
    best = max(doing, key=lambda it: it.score)
    is_clear = best.entry.hash == matches[0].entry.hash and _by_margin(matches, verb) > v.UNSURE
    is_alone = is_clear and best.has_verb and len(phrase.words) > 1 and best is doing[0]
    return first(best, v.LIKELY if is_alone else v.UNSURE)


def verb_asked(checkout: Checkout, action: str) -> str:
    verbs = {a.ADDED: p.ADDING, a.REMOVED: p.REMOVING, a.RENAMED: p.RENAMING}
    said = (p.VERBS[it] for it in checkout.inquiry.said if it in p.VERBS)
    return verbs.get(action) or (next(said, "") if action == a.COMMITS else "")


def of_subject(checkout: Checkout, text: str, action: str) -> Search[Finding | None]:
    phrase, verb = Phrase(text), verb_asked(checkout, action)
    if not phrase.words or not (matches := (yield from _matches(checkout, phrase, verb))):
        return None
    count, chance = v.how_many(checkout), v.UNSURE
    if verb in (p.ADDING, p.REMOVING):
        matches, chance = yield from _by_diff(checkout, phrase, matches, verb)
    else:
        if count > 1 or action == a.CHANGED or checkout.said & (_LATEST | _EARLIEST):
            matches, chance = _by_time(checkout, matches, verb)
        else:
            chance = _by_margin(matches, verb)
        matches[:1] = yield from _with_diffs(checkout, matches[:1], lines=False)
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
    entries = [it.entry for it in matches[: max(count, _MOST_DIFFS if doubt else 1)]]
    is_earliest = verb == p.ADDING or not checkout.said & _LATEST
    hits = v.file_hits(checkout, paths)
    return v.found(checkout, entries, hits, chance, reason, command, is_earliest=is_earliest)
