"""Reads what a question about a value asks for: a name, or words that must all be matched."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from qc.answers.findings import Inquiry
from qc.answers.question.names import read_name
from qc.answers.question.synonyms import synonyms_of
from qc.answers.relations.sources import terms_of
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.index.tokeniser import tokenise

# Words that settings use for one thing. Each stands for the others of its group. Model-written.
_ALIKE = """
max maximum limit cap most ceiling biggest largest longest highest
min minimum least floor smallest shortest lowest
ttl lifetime expiry expiration expire age live last valid validity lifespan duration kept retention
timeout deadline|retry attempt try tries retries|delay wait backoff sleep pause
interval period frequency every|size capacity bytes length len|count number num
concurrency parallelism worker concurrent parallel|host hostname address addr
url uri endpoint|dir directory folder path|file filename|threshold cutoff|backend be server
frontend fe ui|db database postgres|page pagination|enable enabled|password pass pwd
iteration turn round step|locale language lang|column cols|name filename
"""
# What "how long" and the like ask for. A name need not have one of these, but is likelier to.
_MEASURES = {
    "long": "ttl timeout duration age lifetime expiry expire length len delay wait interval "
    "seconds secs ms minutes hours days retention",
    "many": "max limit count num number cap size per",
    "much": "max limit size amount bytes",
    "deep": "depth max limit level",
    "often": "interval period frequency every rate ms seconds secs",
    **dict.fromkeys(("big", "large"), "size capacity bytes max limit length len"),
}
_FRAMING = word_set(
    "default defaults value values set setting settings constant const configured config option "
    "flag variable var env environment currently current exactly normally usually initially "
    "hardcoded coded hard defined define equal equals use uses used using run runs running go goes "
    "get gets take takes allow allows allowed listen listens listening one per show tell find give "
    "know kindly box code codebase repo project app whats out"
)
# These may be in a name, but are as often only a manner of speaking.
_LIGHT = word_set(
    "call calls times number amount new overall given actual internal built send sent waits"
)
# These say what kind of value it is, so a setting that has one only in its comment is another.
_KINDS = word_set("timeout port interval delay ttl threshold retries url model")
_NUMERIC = word_set("timeout port interval delay ttl threshold retries max maximum min minimum")
# A word that the split left to the action counts only if it narrows the setting down.
_NARROWING = word_set(
    "max maximum min minimum limit timeout port size length interval delay threshold ttl retries "
    "live last expire valid wait"
)
_TOKEN = re.compile(r"[\w$@-]+(?:(?:\.|::)[\w-]+)*")


class Word(NamedTuple):
    """`terms` spell the word itself, and `alike` its synonyms. A hint may go unmatched."""

    text: str
    terms: frozenset[bytes]
    alike: frozenset[bytes]
    is_hint: bool = False

    @property
    def is_kind(self) -> bool:
        return self.text in _KINDS


class Wanted(NamedTuple):
    """`name` is the one name that was written as code, and `words` are then those around it."""

    words: tuple[Word, ...]
    name: str = ""
    is_number: bool = False
    is_default: bool = False


@lru_cache(maxsize=1 << 12)
def parts_of(text: str) -> tuple[bytes, ...]:
    """Lists the stems of a text's words and of their parts, in order."""
    words = tokenise(text.encode(errors="replace"))
    return tuple(part for _, _, terms in words for part in terms[:-1] or terms)


@lru_cache(maxsize=1 << 12)
def terms_in(text: str) -> frozenset[bytes]:
    """Also has each two neighbours as one, since `keep_alive` is asked for as "keepalive"."""
    pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", text) if len(text) < 80 else ()
    joined = " ".join((first + second).lower() for first, second in pairwise(pieces))
    return frozenset(parts_of(f"{text} {joined}"))


@cache
def _groups() -> list[frozenset[bytes]]:
    return [frozenset(parts_of(group)) for group in re.split(r"[|\n]", _ALIKE.strip())]


def _word(text: str, joined: list[str]) -> Word:
    stem = parts_of(text)[-1]
    alike = [group for group in _groups() if stem in group] or [frozenset(synonyms_of(stem))]
    return Word(text, frozenset((stem, *terms_of(" ".join(joined)))), frozenset().union(*alike))


def words_of(text: str) -> list[Word]:
    pieces = re.findall(r"[A-Z]+s?(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+", text.replace("'s ", " "))
    pieces = [it.lower() for it in pieces if parts_of(it)]
    kept = [it for it in pieces if it not in FUNCTION_WORDS | _FRAMING and it not in _MEASURES]
    kept = [it for it in kept if not (it.isdecimal() and re.search(rf"[A-Za-z]{it}", text))]
    pairs = list(pairwise(pieces))
    return [_word(it, ["".join(two) for two in pairs if it in two]) for it in dict.fromkeys(kept)]


def wanted_by(inquiry: Inquiry, *, as_words: bool = False) -> Wanted:
    text, name = inquiry.topic.text, ""
    asked = {*inquiry.said, *text.lower().split()}
    tokens = _TOKEN.findall(text)
    in_code = [it for it in tokens if (read := read_name(it)) and read.is_code]
    if len(tokens) == 1 and (text.isupper() or inquiry.topic.is_quoted):
        in_code = tokens
    if len(in_code) == 1 and not as_words:
        name = in_code[0]
        text = text.replace(name, " ")
    narrowing = [] if name else [it for it in inquiry.said if it in _NARROWING]
    words = words_of(" , ".join((text, *narrowing)))
    others = {it.text for it in words} - _LIGHT
    if len(others) > 1 and others - _NARROWING:
        words = [it._replace(is_hint=it.text in _LIGHT) for it in words]
    if not name:  # The split may have left one of the topic's words to the action.
        known = {it.text for it in words}
        strays = (it for it in words_of(" , ".join(inquiry.said)) if it.text not in known)
        words += [it._replace(is_hint=True) for it in strays if it.text not in _LIGHT]
    measure = next((it for it in _MEASURES if it in asked and "how" in asked), "")
    if measure and not name:
        words.append(Word(measure, frozenset(parts_of(_MEASURES[measure])), frozenset(), True))
    needed = [it.text for it in words if not it.is_hint]
    is_number = bool(measure) or any(it in _NUMERIC for it in needed[-1:] + needed[:1])
    return Wanted(tuple(words), name, is_number and not name, bool(asked & {"default", "defaults"}))
