"""Chooses the texts that a unix command searches for in place of a question's terms."""

from __future__ import annotations

from qc.answers.converge.templates import needle
from qc.answers.question.arguments import Arguments, Term

MAX_TERMS = 10


def spellings(term: Term) -> tuple[str, ...]:
    """Gives texts of which every form of the term holds one: "retr" for "retry" and "retries"."""
    stem, word = term.stem.decode("utf-8", "ignore"), term.word.lower()
    if len(stem) > 4 and stem.endswith(("y", "iz", "olv")):
        stem = stem[:-1]
    return (stem,) if stem in word else (stem, word)


def searched_terms(arguments: Arguments) -> list[Term]:
    """Picks the weightiest terms, and of those the longest, since a long word is seldom common."""
    terms = [term for term in arguments.terms if term.stem.isalnum() or needle(spellings(term)[0])]
    return sorted(terms, key=lambda term: (-term.weight, -len(term.stem)))[:MAX_TERMS]


def main_spellings(arguments: Arguments) -> list[str]:
    """Spells the terms, leaving out weak words and parts of identifiers if there are others."""
    terms = searched_terms(arguments)
    return [text for term in terms if term.weight == terms[0].weight for text in spellings(term)]
