"""Gives a word's plain English inflections, and the words that are derived from it.

Unlike a stemmer it only builds forms. An ending is taken off only if inflecting what is left gives
the word again, so "hoping" leads to "hope" and never to "hop". A form that is no word costs
nothing, since no text holds it.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from qc.base.english import lexicon
from qc.base.english.lexicon import word_set

# How far a match is from what was typed. `VARIED` is another number or spelling, and `CONJUGATED`
# an -ed or -ing more or less. `IN_NAME` is within an identifier. The last two are of `family_of`.
EXACT, VARIED, CONJUGATED, IN_NAME, DERIVED, AKIN = range(6)

SMALL_WORDS = lexicon.QUESTION_WORDS.union(
    lexicon.COPULAS | lexicon.AUXILIARIES | lexicon.DETERMINERS | lexicon.POINTERS,
    lexicon.SUBJECTS | lexicon.PREPOSITIONS | lexicon.LINKS,
) - {"id"}

# These only look like inflections.
_OWN_WORDS = word_set(
    "news means lens canvas alias atlas bias series species chaos pandas cors https nats sqs ios "
    "macos nixos centos ddos saas paas iaas kubernetes jenkins postgres devops nodejs ethics "
    "evening morning ceiling herring earring pudding setting meeting heading wedding clothing "
    "united wicked naked sacred"
)
_IRREGULAR = (
    "child children", "person people", "index indices", "matrix matrices", "vertex vertices",
    "appendix appendices", "criterion criteria", "schema schemata", "corpus corpora", "leaf leaves",
    "half halves", "shelf shelves", "mouse mice", "medium media", "quiz quizzes",
)  # fmt: skip
_STRONG_VERBS = (
    "write wrote written", "rewrite rewrote rewritten", "build built", "rebuild rebuilt", "run ran",
    "send sent", "break broke broken", "choose chose chosen", "freeze froze frozen", "keep kept",
    "hide hid hidden", "throw threw thrown", "catch caught", "make made", "take took taken",
    "hold held", "lose lost", "pay paid", "buy bought", "sell sold", "steal stole stolen",
)  # fmt: skip
_PLURALS = {words[0]: words[1] for words in map(str.split, _IRREGULAR)}
_PASTS = {words[0]: words[1:] for words in map(str.split, _STRONG_VERBS)}
_BASES = {form: words[0] for words in map(str.split, _IRREGULAR + _STRONG_VERBS) for form in words}
_SPELLINGS = (
    ("isation", "ization"), ("ise", "ize"), ("yse", "yze"), ("our", "or"), ("tre", "ter"),
    ("icence", "icense"), ("fence", "fense"), ("logue", "log"), ("tefact", "tifact"),
)  # fmt: skip
# The endings of one row are those of words that mean the same, if the root is long enough.
_DERIVATIONS = (
    ("ence", "ency", "ent"), ("ancy", "ant"), ("ation", "ate"), ("ization", "ize"),
    ("isation", "ise"), ("ification", "ify"), ("bility", "ble"), ("ption", "pt"), ("icity", "ic"),
)  # fmt: skip
# With these they often do not, as "state" and "statement".
_KIN = (
    ("ance", "ant"), ("ation", "ate", "ator"), ("ization", "izer"), ("ification", "ifier"),
    ("tion", "t", "te", "tor"), ("ssion", "ss"), ("ation", "e", ""), ("ment", ""), ("ness", ""),
    ("ly", ""), ("ality", "al"), ("arity", "ar"), ("very", "ver"),
)  # fmt: skip
_SHORTEST_ROOT = 4
_LONGEST_ACRONYM = 5
_VOWELS = re.compile("[aeiouy]+")
_ENDS_SHORT = re.compile("(?:[^aeiou]|qu)[aeiou][^aeiouwxy]$")


def _plurals(base: str) -> list[str]:
    irregular = [_PLURALS[base]] if base in _PLURALS else []
    if base.endswith("sis"):
        return [f"{base[:-2]}es"]
    if base.endswith(("s", "x", "z", "ch", "sh")):
        return [f"{base}es", *irregular]
    if base[-1] == "y" and base[-2] not in "aeiou":
        return [f"{base[:-1]}ies"]
    return [f"{base}s", *[f"{base}es"] * (base[-1] == "o"), *irregular]


def _participles(base: str) -> list[str]:
    if base[-1] == "e":
        regular = [f"{base}d", f"{base}ing" if base[-2] in "eoy" else f"{base[:-1]}ing"]
    elif base[-1] == "y" and base[-2] not in "aeiou":
        regular = [f"{base[:-1]}ied", f"{base}ing"]
    else:
        # In a longer word it is the stress that says whether the last letter doubles.
        stems = [base + base[-1]] if _ENDS_SHORT.search(base) else []
        stems += [base] * (not stems or len(_VOWELS.findall(base)) > 1)
        regular = [stem + ending for stem in stems for ending in ("ed", "ing")]
    return [*regular, *_PASTS.get(base, ())]


def _guessed_bases(word: str) -> list[str]:
    if word in _BASES:
        return [_BASES[word]]
    if word in _OWN_WORDS or word.endswith(("ss", "us", "is", "eed")):
        return []
    if word[-1] == "s":
        return [word[:-1], word[:-2], f"{word[:-3]}y", f"{word[:-2]}is"]
    stem = word.removesuffix("ing") if word[-1] == "g" else word.removesuffix("ed")
    if stem == word or not _VOWELS.search(stem):
        return []
    return [stem, f"{stem}e", stem[:-1], f"{stem[:-1]}y"]


def _bases(word: str) -> dict[str, int]:
    """Gives the words of which this one is a form, and how far each is from it."""
    bases = {}
    for base in _guessed_bases(word):
        if len(base) > 2 and base not in SMALL_WORDS:
            if word in _plurals(base):
                bases[base] = VARIED
            elif word in _participles(base):
                bases[base] = CONJUGATED
    return bases or {word: EXACT}


def _spellings(base: str) -> list[str]:
    """Spells a word as both the British and the Americans do."""
    for pair in _SPELLINGS:
        if len(base) > 4 and base.endswith(pair):
            own, other = pair if base.endswith(pair[0]) else pair[::-1]
            return [base, base.removesuffix(own) + other]
    return [base]


def is_acronym(typed: str) -> bool:
    letters = typed.removesuffix("s")
    return letters.isupper() and 1 < len(letters) <= _LONGEST_ACRONYM


@lru_cache(maxsize=1024)
def forms_of(typed: str) -> dict[str, int]:
    """Gives a word's forms in lower case, itself first, and how far each is from it."""
    word = typed.lower()
    forms = {word: EXACT}
    if is_acronym(typed):
        return forms | {word[:-1] if typed[-1] == "s" else f"{word}s": VARIED}
    if len(word) < 3 or not (word.isascii() and word.isalpha()) or word in SMALL_WORDS:
        return forms
    found = [(f"{word}s", VARIED)] * word.endswith("ing")
    for base, distance in _bases(word).items():
        for spelled in _spellings(base):
            found += [(it, max(distance, VARIED)) for it in (spelled, *_plurals(spelled))]
            found += [(it, CONJUGATED) for it in _participles(spelled)]
            if spelled != base and distance == CONJUGATED:
                found.insert(0, (_participles(spelled)[word.endswith("ing")], VARIED))
    for form, distance in found:
        if form not in _OWN_WORDS or f"{form}s" == word or f"{form}es" == word:
            forms.setdefault(form, distance)
    return forms


def _relatives(base: str, rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for endings in rows:
        for root in (base.removesuffix(it) for it in endings if base.endswith(it)):
            words = (root + it for it in endings if len(root) >= _SHORTEST_ROOT)
            yield from (word for word in words if len(word) > _SHORTEST_ROOT + 1)


@lru_cache(maxsize=256)
def family_of(typed: str) -> dict[str, int]:
    """Adds to a word's forms those of its derivations, such as "idempotent" to "idempotency"."""
    family = forms_of(typed)
    if len(family) > 1 and not is_acronym(typed):
        for rows, distance in (_DERIVATIONS, DERIVED), (_KIN, AKIN):
            for word in (it for base in _bases(typed.lower()) for it in _relatives(base, rows)):
                family = dict.fromkeys(forms_of(word), distance) | family
    return family
