"""Answers a question about mentions, for one subject or several."""

import os
from collections.abc import Sequence
from itertools import zip_longest

from qc.answers.findings import Finding, Inquiry
from qc.answers.mentions import readings
from qc.answers.mentions.commands import search_command
from qc.answers.mentions.hits import hits_of
from qc.answers.mentions.phrase import Phrase, word_spans
from qc.answers.mentions.search import Holder, Mentions
from qc.answers.mentions.sections import lines_between
from qc.answers.mentions.verdict import UNSURE, Verdict, is_a_name, judge_otherwise, judge_verbatim
from qc.answers.records import Conversation
from qc.answers.relations.claims import Completeness
from qc.base.display import counted
from qc.base.english.lexicon import POINTERS, word_set
from qc.base.home import home_path
from qc.planning.actions import MENTIONS

_IN_A_PATH = 0.8
_MARKERS = word_set("todo fixme hack xxx")
_COMMENTS = (b"#", b"//", b"/*", b"*", b"--")
# The chance that there is none, when a slip of the hand would explain it.
_NEVER_AS_SPELLED = 0.8


def _verdicts(inquiry: Inquiry, subject: str) -> list[Verdict]:
    """Judges a subject whole if the tree has it so, and else each of the subjects that it lists."""
    if verdict := judge_verbatim(inquiry, subject):
        return [verdict]
    parts = [] if inquiry.topic.is_quoted else readings.alternatives(subject)
    if not parts:
        return [judge_otherwise(inquiry, subject)]
    verdicts = [judge_verbatim(inquiry, it) or judge_otherwise(inquiry, it) for it in parts]
    if inquiry.topic.is_either or " or " in subject or "," in subject:
        return verdicts
    # "Search and replace" is one subject, and "Kafka and Redis" are two.
    found = (it for it in verdicts if it.mentions.holders)
    if all(len(it.phrase.words) > 1 or is_a_name(it.mentions.holders) for it in found):
        return verdicts
    return [it._replace(confidence=min(it.confidence, UNSURE)) for it in verdicts]


def _with_paths(inquiry: Inquiry, verdict: Verdict) -> Verdict:
    if not verdict.is_nowhere:
        return verdict
    from qc.answers.mentions.never import named_after

    named = named_after(inquiry, verdict.phrase)
    if named.holders:
        return Verdict(verdict.phrase, named, _IN_A_PATH, "it is only in their names")
    return verdict._replace(mentions=named)


def _worded(inquiry: Inquiry, verdict: Verdict) -> tuple[Verdict, str]:
    """Words a verdict. It stays `is_nowhere` only if no file at all can hide the subject."""
    phrase, mentions, scope = verdict.phrase, verdict.mentions, f" {inquiry.scope}".rstrip()
    extent = Completeness((), (), mentions.unread, mentions.withheld, mentions.is_cut_short)
    if verdict.is_nowhere or not inquiry.limit:
        from qc.answers.mentions.never import extent_of

        extent = extent_of(inquiry, mentions, phrase.is_in)
    remark = verdict.remark and f"; {verdict.remark}"
    if mentions.holders and not verdict.is_instead:
        files = counted(len(mentions.holders), "file")
        caveat = extent._replace(unread=0).caveat  # `total` counts those.
        least = "" if extent.is_shown else "at least "
        return verdict, f"{phrase} is in {least}{files}{scope}{remark}{caveat}"
    if not verdict.is_nowhere:
        return verdict, f"no file that was read{scope} has {phrase}{remark}{extent.caveat}"
    reason = f"{extent.no_file}{scope} mentions {phrase}{remark}{extent.caveat}"
    if not extent.is_shown:
        return verdict._replace(confidence=0.0, is_nowhere=False), reason
    from qc.answers.mentions.spellings import near_spelling

    if near := near_spelling(inquiry, phrase):
        reason += f"; the nearest spelling is {near[0]}, at {near[1]}"
        verdict = verdict._replace(confidence=min(verdict.confidence, _NEVER_AS_SPELLED))
    return verdict, reason


def _interleaved(each: Sequence[Mentions]) -> list[Holder]:
    """Puts each subject's best file before any subject's second, and joins a file's places."""
    joined: dict[str, Holder] = {}
    for holder in (it for row in zip_longest(*(it.holders for it in each)) for it in row if it):
        if earlier := joined.get(holder.file.path):
            rows = zip_longest(earlier.places, holder.places)
            places = {it.line: it for row in rows for it in row if it}
            holder = earlier._replace(places=list(places.values()))
        joined[holder.file.path] = holder
    return list(joined.values())


def _marked(holders: list[Holder], markers: frozenset[str]) -> list[Holder]:
    """Keeps the places that follow one of some markers, such as "FIXME", in one comment."""

    def is_marked(holder: Holder, line: int) -> bool:
        file = holder.file
        both = (file.line(it).lstrip() for it in (line - 1, line))
        is_continued = file.is_code and line > 1 and all(it.startswith(_COMMENTS) for it in both)
        lines = lines_between(file.text, holder.starts, line - is_continued, line)
        return any(it.encode() in lines.lower() or it in file.path.lower() for it in markers)

    first = (it._replace(places=[p for p in it.places if is_marked(it, p.line)]) for it in holders)
    return [it for it in first if it.places]


def _conversations(inquiry: Inquiry, phrases: Sequence[Phrase]) -> tuple[Conversation, ...]:
    """Searches the history, if there is one and the question is not about files alone."""
    is_placed = inquiry.scope.within or any(it[0] != "!" for it in inquiry.scope.globs)
    if is_placed or inquiry.action != MENTIONS or not os.path.exists(home_path("history.sqlite")):
        return ()
    from qc.answers.mentions.conversations import conversations_with  # It loads SQLite.

    return conversations_with(inquiry, phrases)


def find_mentions(inquiry: Inquiry) -> Finding | None:
    """Finds where a topic is mentioned. It gives None if the topic has no word to search for."""
    subject = readings.subject_of(inquiry.topic)
    if not word_spans(subject) or (subject.lower() in POINTERS and not inquiry.topic.is_quoted):
        return None
    worded = [_worded(inquiry, _with_paths(inquiry, it)) for it in _verdicts(inquiry, subject)]
    verdicts, reason = [it for it, _ in worded], "; ".join(it for _, it in worded)
    phrases = [it.phrase for it in verdicts]
    is_absent = all(it.is_nowhere for it in verdicts)
    found = [it for it in verdicts if it.mentions.holders]
    found = [it for it in found if it.confidence > UNSURE] or found
    confidence = min(it.confidence for it in found or verdicts)
    conversations = _conversations(inquiry, phrases)
    if conversations and not found:
        is_absent, confidence = False, UNSURE
        reason += f"; it came up in {counted(len(conversations), 'past conversation')}"
    holders = _interleaved([it.mentions for it in found])
    if holders and (markers := _MARKERS.intersection(it.removesuffix("s") for it in inquiry.said)):
        marked = {it.file.path: it for it in _marked(holders, markers)}
        holders = [*marked.values(), *(it for it in holders if it.file.path not in marked)]
        if not marked:
            confidence = min(confidence, UNSURE)
            reason += f"; qc saw no {min(markers).upper()} beside it"
    return Finding(
        hits_of(holders, confidence, inquiry),
        confidence,
        reason,
        is_absent,
        len(holders) + sum(it.mentions.unread for it in found),
        conversations=conversations,
        commands=(search_command(phrases, inquiry.scope),),
    )
