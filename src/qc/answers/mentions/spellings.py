"""Finds a phrase under another spelling: with a word cut in two, or with a slip mended."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from unicodedata import normalize

from qc.answers.citations import quoted
from qc.answers.findings import Inquiry
from qc.answers.mentions.inflection import SMALL_WORDS
from qc.answers.mentions.phrase import Phrase, composed, fold
from qc.answers.mentions.search import find_phrase, terms_for
from qc.answers.relations.lines import OCCURRENCE
from qc.answers.relations.records import Site
from qc.answers.relations.sources import IN_TEXT, Sources
from qc.base.english.lexicon import word_set
from qc.index.view import Index

_PREFIXES = word_set("e re co de un on off in out over under up down")
_PARTICLES = word_set("in on off out up down over back")
_SHORTEST_MISTYPED = 5
_LEAST_LIKENESS = 0.82
_MOST_TERMS, _FILES_PER_TERM, _LINES_PER_FILE = 12, 2, 3
_MOST_CUTS = 8
_LETTERS = re.compile(r"[^\W\d_]+")


def _has_term(index: Index, word: str) -> bool:
    return any(index.searcher.frequency(term)[2] for term in terms_for([word.lower()]))


def _could_be_compound(head: str, tail: str) -> bool:
    if head[-1].isdigit() != tail[0].isdigit() or (head[-1].islower() and tail[0].isupper()):
        return True
    head, tail = head.lower(), tail.lower()
    is_head, is_tail = (len(it) > 2 and it not in SMALL_WORDS for it in (head, tail))
    is_short_name = len(tail) == 2 and tail not in SMALL_WORDS  # as in "node js"
    return (is_head and (is_tail or tail in _PARTICLES or is_short_name)) or (
        is_tail and head in _PREFIXES
    )


def split_phrases(sources: Sources, phrase: Phrase) -> Iterator[Phrase]:
    """Yields the phrase with one word cut in two, as "arch linux" for "archlinux"."""
    parts = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)|(?<=\d)(?=[A-Za-z])", " ", phrase.text)
    if parts != phrase.text:
        yield Phrase(parts)
    for word in (it.typed for it in phrase.words[:_MOST_CUTS] if len(it.text) > 4):
        for head, tail in ((word[:at], word[at:]) for at in range(1, min(len(word), 32))):
            if _could_be_compound(head, tail):
                index = sources.index_for(word[:3] if len(head) > 2 else word[-3:])
                if _has_term(index, head) and _has_term(index, tail):
                    yield Phrase(phrase.text.replace(word, f"{head} {tail}", 1))


def _unaccented(word: str) -> str:
    return re.sub("[\u0300-\u036f]", "", normalize("NFD", word))


def _likeness(word: str, other: str) -> float:
    if abs(len(word) - len(other)) > 1 + len(word) // 9 or word[0] != other[0]:
        return 0.0
    word, other = _unaccented(word), _unaccented(other)
    if word == other:
        return 1.0
    if len(word) < _SHORTEST_MISTYPED:
        return 0.0
    ratio = SequenceMatcher(None, word, other).ratio()
    # The ratio counts two swapped letters as two slips.
    return max(ratio, _LEAST_LIKENESS) if ratio > 0.7 and sorted(word) == sorted(other) else ratio


def _similar_words(sources: Sources, word: str) -> list[str]:
    """Lists the tree's words that are spelled nearly as this one is, nearest first."""
    index, seen = sources.index_for(_unaccented(word)[:2]), set[str]()
    searcher = index.searcher
    terms = {it for own in terms_for([word]) for it in searcher.similar_terms(own, 2)}
    likeness = {it: SequenceMatcher(None, word, it.decode(errors="ignore")).ratio() for it in terms}
    # A term is a stem, so the words are taken from some lines that have it.
    for term in sorted(terms, key=lambda it: (-likeness[it], it))[:_MOST_TERMS]:
        files = (sources.file(index, it) for it in searcher.files_with(term, IN_TEXT)[:32])
        allowed = sorted((it for it in files if sources.allow(it.path)), key=lambda it: it.path)
        for file in allowed[:_FILES_PER_TERM]:
            for line, _ in searcher.lines_with(term, file.number)[:_LINES_PER_FILE]:
                seen.update(_LETTERS.findall(fold(composed(file.line(line)))))
    scored = ((_likeness(word, other), other) for other in seen - {word})
    return [it for score, it in sorted(scored, reverse=True) if score >= _LEAST_LIKENESS]


def near_spelling(inquiry: Inquiry, phrase: Phrase) -> tuple[Phrase, Site] | None:
    """Finds a phrase that the tree has, and that differs by a slip in one word."""
    for word in phrase.words[:_MOST_CUTS]:
        is_plain = word.text.isalpha() and len(word.text) > 3 and word.text not in SMALL_WORDS
        for other in _similar_words(inquiry.sources, word.text)[:3] if is_plain else ():
            mended = Phrase(phrase.text.replace(word.typed, other, 1))
            holders = find_phrase(inquiry._replace(limit=1), mended).holders
            for holder in holders[:1]:
                site = Site(holder.file, holder.places[0].line, other, OCCURRENCE)
                if quoted(inquiry, site, other):  # Or a near guess would reveal a secret.
                    return mended, site
    return None
