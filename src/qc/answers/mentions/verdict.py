"""Decides what to say of one subject: where it is, what was said in its place, or "never".

That a phrase is nowhere shows that its subject never came up only if the phrase is a name or a
short term, and nothing like it is there. People recall a term exactly, and reword a sentence.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qc.answers.findings import Inquiry
from qc.answers.mentions import readings
from qc.answers.mentions.inflection import CONJUGATED, DERIVED, EXACT, IN_NAME, VARIED, family_of
from qc.answers.mentions.phrase import Phrase, composed, fold
from qc.answers.mentions.search import Holder, Mentions, find_phrase, find_unindexed, is_anywhere
from qc.base.english.lexicon import VERB_CLASSES
from qc.base.formats import segment as f

# The chance that the first place is one that was asked for, by its distance from the phrase.
_FOUND = {EXACT: 0.98, VARIED: 0.95, CONJUGATED: 0.85, IN_NAME: 0.8, DERIVED: 0.8}
_RESPELLED = _REWORDED = 0.85
UNSURE = 0.5
_NO_LEAD = 0.2
# The chance that there is none: for one word or a quotation, for a term, and for a sentence.
_NEVER, _NEVER_A_TERM, _NEVER_A_SENTENCE = 0.98, 0.93, 0.8
_FEW_FILES, _SAMPLED, _MOSTLY = 5, 10, 0.6
_MOST_WORDS = 12
_OPERATORS = frozenset("([{<=>|&\\%^~")
# A word is technical if code imports, calls or defines it, and at most this share of files have it.
_RARE, _NAMING = 0.2, 1 << f.IMPORT | 1 << f.CALL | 1 << f.NAME_PART | 1 << f.NAME
# After a word in lower case or a line's first word, a capital is no part of a title.
_IN_A_SENTENCE = re.compile(r"(?:^[A-Z]|\b)[a-z]+,? \W?$")


class Verdict(NamedTuple):
    """Says where `phrase` is. `remark` says how that differs from what was asked.

    With `is_instead`, the places have something else. With `is_nowhere`, no indexed file has the
    subject, and `confidence` is in that.
    """

    phrase: Phrase
    mentions: Mentions
    confidence: float
    remark: str = ""
    is_nowhere: bool = False
    is_instead: bool = False


def _is_met(mentions: Mentions) -> bool:
    return bool(mentions.holders or mentions.withheld or mentions.is_cut_short)


def is_a_name(holders: Sequence[Holder]) -> bool:
    """Says whether the tree writes a word with a capital in most places, also inside a sentence."""
    places = [it for each in holders[:_SAMPLED] for it in each.places[:_SAMPLED] if not it.distance]
    # An acronym that is everywhere, such as "API", is an ordinary word.
    is_rare = len(holders) <= _FEW_FILES
    named = [it for it in places if not it.text.islower() and (is_rare or not it.text.isupper())]
    inside = [it for it in places if _IN_A_SENTENCE.search(it.before[-40:])]
    shares = ((len(named), len(places)), (sum(it in named for it in inside), len(inside)))
    return all(part and part >= _MOSTLY * whole for part, whole in shares)


def _found(phrase: Phrase, mentions: Mentions, most: float = 1.0, remark: str = "") -> Verdict:
    if not mentions.holders:
        return Verdict(phrase, mentions, 0.0)
    place = mentions.holders[0].places[0]
    confidence = _FOUND.get(place.distance, UNSURE)
    if place.distance == IN_NAME:
        remark = remark or "it is only part of a name"
    elif place.distance and len(phrase.words) == 1 and phrase.text.istitle():
        # "Rails" is probably no plural of "rail".
        confidence = min(confidence, UNSURE) if place.text.islower() else confidence
        remark = remark or f"{phrase} itself is in no file"
    return Verdict(phrase, mentions, min(confidence, most), remark)


def _instead(phrase: Phrase, mentions: Mentions, remark: str) -> Verdict:
    if not mentions.holders:
        return Verdict(phrase, mentions, 0.0)
    return Verdict(phrase, mentions, UNSURE, remark, is_instead=True)


def _as_typed(inquiry: Inquiry, text: str) -> Verdict | None:
    """Finds a phrase. If the tree has it with another word of the question, that is its own."""
    phrase = Phrase(text)
    if not _is_met(mentions := find_phrase(inquiry, phrase)):
        return None
    for longer in () if inquiry.topic.is_quoted else readings.extended(text, inquiry.said):
        found = find_phrase(inquiry, whole := Phrase(longer))
        if not (holders := [it for it in found.holders if it.distance <= VARIED]):
            continue
        if not readings.is_framing(whole.words[-1].text):
            return _found(whole, found)
        # "Release notes" and "wedge notes" cannot be told apart, so the others follow.
        paths = {it.file.path for it in holders}
        holders += [it for it in mentions.holders if it.file.path not in paths]
        unread = max(mentions.unread + len(mentions.holders) - len(holders), 0)
        return _found(phrase, mentions._replace(holders=holders, unread=unread))
    return _found(phrase, mentions)


def _written_otherwise(inquiry: Inquiry, phrase: Phrase) -> Verdict | None:
    from qc.answers.mentions.spellings import split_phrases

    if _is_met(mentions := find_unindexed(inquiry, phrase)):
        return _found(phrase, mentions)
    for split in split_phrases(inquiry.sources, phrase):
        if _is_met(mentions := find_phrase(inquiry, split)):
            return _found(split, mentions, _RESPELLED, f"it is written as {split}")
    if _is_met(mentions := find_phrase(inquiry, Phrase(phrase.text, family_of))):
        return _found(phrase, mentions, remark="it is there only as a related word")
    return None


def _is_technical(inquiry: Inquiry, word: Phrase, mentions: Mentions) -> bool:
    """Says whether a word is one of the code's own, such as "kqueue", and is in few files."""
    count, sources = len(mentions.holders) + mentions.unread, inquiry.sources
    is_rare = count <= max(_FEW_FILES, _RARE * sources.index.file_count)
    return is_rare and any(it.is_code for it in sources.proposed(word.text, inquiry.scope, _NAMING))


def _shorter(words: Sequence[str], inquiry: Inquiry) -> Iterator[tuple[Phrase, Mentions]]:
    """Yields the parts of a term that may be its subject, if the tree has them."""
    head, tail = Phrase(" ".join(words[:-1])), Phrase(" ".join(words[1:]))
    # "Grafana dashboards" is about Grafana, but "bus factor" is about no bus.
    mentions = find_phrase(inquiry, head)
    is_typed_as_a_name = words[0].istitle() and len(mentions.holders) <= _FEW_FILES
    is_subject = len(words) > 2 or is_typed_as_a_name or _is_technical(inquiry, head, mentions)
    if mentions.holders and (is_subject or is_a_name(mentions.holders)):
        yield head, mentions
    # A first word that is nowhere makes it another subject, as in "Kafka consumer lag".
    is_plain = len(words) > 2 and not _is_missing(inquiry, words[0])
    # "Dropping Kafka", or "to support Kafka", may have been said in any words.
    stem = words[0].removesuffix("ing")
    verbs = (stem, stem[:-1], f"{stem}e") if stem != words[0] else ()
    is_a_deed = "mutate" in map(VERB_CLASSES.get, verbs) or inquiry.said[-1:] == ("to",)
    if (is_plain or is_a_deed) and (mentions := find_phrase(inquiry, tail)).holders:
        yield tail, mentions


def _is_missing(inquiry: Inquiry, word: str) -> bool:
    return not is_anywhere(inquiry, Phrase(word, family_of))


def _in_other_words(inquiry: Inquiry, phrase: Phrase) -> Verdict:
    """Judges a phrase that no indexed file holds in any form."""
    from qc.answers.mentions.nearby import REWORDED, find_nearby

    words, is_quoted = readings.content_words(phrase.text)[:_MOST_WORDS], inquiry.topic.is_quoted
    never = Verdict(phrase, Mentions(), _NEVER, is_nowhere=True)
    doubt = Verdict(phrase, Mentions(), _NO_LEAD, "it may have been said in other words")
    is_term = readings.is_term(phrase.text)
    if len(words) < 2:
        return never if is_term or is_quoted else doubt
    fewest = len(words) if is_term else max(2, len(words) - 1 if is_quoted else len(words) // 2 + 1)
    missing = [] if is_term else [it for it in words if _is_missing(inquiry, it)]
    for least in range(len(words) - len(missing), fewest - 1, -1):
        if _is_met(near := find_nearby(inquiry, phrase.text, words, least)):
            if near.holders and near.holders[0].distance == REWORDED:
                same = [it for it in near.holders if it.distance == REWORDED]
                remark = "it is worded a little otherwise"
                return Verdict(phrase, near._replace(holders=same), _REWORDED, remark)
            some = "its" if least == len(words) else "some of its"
            return _instead(phrase, near, f"these sentences have {some} words")
    if is_quoted:
        return never._replace(confidence=_NEVER_A_TERM)
    for head in map(Phrase, readings.before_condition(phrase.text)):
        if _is_met(mentions := find_phrase(inquiry, head)):
            return _instead(phrase, mentions, f"these places have {head}")
    if is_term:
        for part, mentions in _shorter(words, inquiry):
            return _instead(phrase, mentions, f"these places have {part}")
        return never._replace(confidence=_NEVER_A_TERM)
    if 2 * len(missing) > len(words) or not all(map(str.islower, missing)):
        remark = f"nor does any have {' or '.join(f'{Phrase(it)}' for it in missing[:3])}"
        return never._replace(confidence=_NEVER_A_SENTENCE, remark=remark)
    return doubt


def _with_its_signs(verdict: Verdict) -> Verdict:
    """Doubts a match of only the words of a quotation such as "a[" or "=> x"."""
    text, holders = verdict.phrase.text, verdict.mentions.holders
    has_signs = holders and not _OPERATORS.isdisjoint(text[:1] + text[-1:])
    if has_signs and fold(text) not in fold(composed(holders[0].file.text)):
        return verdict._replace(confidence=UNSURE, remark="only its words were matched")
    return verdict


def judge_verbatim(inquiry: Inquiry, text: str) -> Verdict | None:
    """Finds a subject as it was typed, or without its frame."""
    if inquiry.topic.is_quoted:
        verdict = _as_typed(inquiry, text)
        return verdict and _with_its_signs(verdict)
    text = readings.completed(readings.without_article(text), inquiry.said)
    bare = readings.without_frame(text)
    return _as_typed(inquiry, text) or (_as_typed(inquiry, bare) if bare != text else None)


def judge_otherwise(inquiry: Inquiry, text: str) -> Verdict:
    """Judges a subject that `judge_verbatim` did not find."""
    if not inquiry.topic.is_quoted:
        text = readings.completed(readings.without_article(text), inquiry.said)
        text = readings.without_frame(text)
    phrase = Phrase(text)
    if verdict := _written_otherwise(inquiry, phrase):
        return verdict
    verdict = _in_other_words(inquiry, phrase)
    core = Phrase(readings.without_frame(text, readings.FRAMING | readings.VAGUE))
    if verdict.mentions.holders or inquiry.topic.is_quoted or core.text == text:
        return verdict
    if _is_met(mentions := find_phrase(inquiry, core)):
        return _instead(phrase, mentions, f"these places have {core}")
    return verdict
