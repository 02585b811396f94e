"""Reads a text as concepts: stems, with the synonyms and phrases of `concepts.toml` made one."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.base.english.words import clip
from qc.index.tokeniser import tokenise

Concepts = frozenset[str]

_END = "$"
_ARTICLES = word_set("the a an my our your")
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_ADVERB = re.compile(r"(?<!night)(?<!week)(?<!month)(?<!assemb)(?<!anoma)(?<!p)ly$")
_ENDING = re.compile(r"(?:e?s|ed|ing)$")
_WORD = re.compile(r"[^\W_]+")


class Purpose(NamedTuple):
    does: Concepts
    also: Concepts


@lru_cache(maxsize=1 << 15)
def _stems(word: str) -> tuple[str, ...]:
    """Gives a word's stem, or its pairs of characters in a script that has no spaces."""
    terms = [term.decode() for *_, each in tokenise(word.encode()) for term in each]
    return tuple(terms[-1:] if word.isascii() else terms)


def _stem_set(words: str) -> Concepts:
    return frozenset(stem for word in words.split() for stem in _stems(word))


class Vocabulary:
    """Holds `concepts.toml`, which says what each of its parts is for."""

    def __init__(self) -> None:
        data = tomllib.loads(files(__package__).joinpath("concepts.toml").read_text("utf-8"))
        self.light, self.decisive = _stem_set(data["light"]), _stem_set(data["decisive"])
        self.usual: list[str] = data["usual"].split()
        self.purposes = {
            _stems(name)[0]: Purpose(_stem_set(it["does"]), _stem_set(it["also"]))
            for name, it in data["purposes"].items()
        }
        kept = word_set(f"{data['kept']} {data['decisive']} {data['light']}")
        self._ignored = (FUNCTION_WORDS - kept) | word_set(data["ignored"])
        self._same = {
            word: _stems(concept)
            for concept, words in data["same"].items()
            for word in words.split()
        }
        self._phrases = {
            words: tuple(sorted(_stem_set(meaning)))
            for meaning, phrases in data["phrases"].items()
            for phrase in phrases.split(",")
            for words in product(*(choice.split("/") for choice in phrase.split()))
        }
        self._of_word = lru_cache(maxsize=1 << 15)(self._read_word)
        self._longest = {words[0]: len(words) for words in sorted(self._phrases, key=len)}

    def _read_word(self, word: str) -> tuple[str, ...]:
        """Synonyms are listed as words, since a stem would confuse "commits" with "commit"."""
        if word in self._ignored or (
            len(word) > 6 and _ADVERB.search(word) and word not in self._same
        ):
            return ()
        root = _ENDING.sub("", word)
        forms = (word, word.removesuffix("s"), root, f"{root}e") if len(root) > 3 else (word,)
        return next(filter(None, map(self._same.get, forms)), _stems(word))

    def read(self, text: str) -> Iterator[str]:
        plain = _CAMEL_HUMP.sub(" ", clip(text).replace("'", "").replace("’", "")).lower()
        words = (*(word for word in _WORD.findall(plain) if word not in _ARTICLES), _END)
        at = 0
        while at < len(words) - 1:
            word = words[at]
            for length in range(self._longest.get(word, 0), 0, -1):
                if (meant := self._phrases.get(words[at : at + length])) is not None:
                    break
            else:
                length = 1
                meant = self._of_word(word)
            yield from meant
            at += length


vocabulary = cache(Vocabulary)


@lru_cache(maxsize=1 << 15)
def concepts_in_order(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(vocabulary().read(text)))


def concepts_of(text: str) -> Concepts:
    return frozenset(concepts_in_order(text))


def core_of(phrase: Concepts) -> Concepts:
    """Leaves out a phrase's light words, unless it has no others."""
    return phrase - vocabulary().light or phrase


@cache
def listed(words: str) -> Concepts:
    """Reads a list of words, in which neighbours make no phrase."""
    return frozenset(concept for word in words.split() for concept in concepts_in_order(word))
