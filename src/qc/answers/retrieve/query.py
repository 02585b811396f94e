"""Turns a parsed question into a query for one index: the terms to find, and their weights."""

from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import NamedTuple

from qc.answers.question.arguments import (
    MAX_WORDS_IN_A_NAME,
    Arguments,
    Term,
    last_name,
    main_symbol,
    stems_of,
    whole_stem,
)
from qc.answers.question.cues import FRAME_WORDS
from qc.answers.question.synonyms import synonyms_of
from qc.base.formats import segment as f
from qc.base.formats.request import MAX_NAMES, MAX_QUERY_TERMS, Request
from qc.index.view import Index

# For a term: how many files, source files and lines have it, and a bit mask of how source uses it.
Frequency = tuple[int, int, int, int]

# Only a short question is worth the search for other spellings of its words.
_MAX_TERMS_RESPELLED = 12
_FLATTENING, _NEVER_NAMED = 0.7, 0.6
# The bits of that mask which say that a term is in the name of a symbol, file or folder.
NAMED = 1 << f.NAME | 1 << f.NAME_PART | 1 << f.MINOR | f.IN_FILE_NAME | f.IN_PARENT


class Query(NamedTuple):
    """Holds the search `terms` and their `frequencies`, in the order of `request.weights`.

    `symbol` is the name that the question is about, if any, and `symbol_stem` is its term. `names`
    are the question's identifiers, then its capitalised words. `respelled` is a bit mask of the
    terms that were corrected as typos. `strengths` are the weights before normalising, with 0 for a
    term that the tree lacks.
    """

    arguments: Arguments
    terms: tuple[Term, ...]
    frequencies: tuple[Frequency, ...]
    request: Request
    symbol: str
    symbol_stem: bytes
    names: tuple[str, ...]
    respelled: int
    strengths: tuple[float, ...]


def rarity(index: Index, frequency: Frequency) -> float:
    """Computes the inverse document frequency."""
    return log(1 + (index.file_count + 1) / (max(frequency[0], 1) + 0.5))


def _weight_in_prose(index: Index, frequency: Frequency) -> float:
    """Weighs a term of a long text, damping rarity: a rare word there is often chance."""
    flattened: float = rarity(index, frequency) ** _FLATTENING
    return flattened if frequency[3] & NAMED else flattened * _NEVER_NAMED


def _respell(index: Index, term: Term) -> bytes | None:
    """Corrects a typo to the commonest term one edit away, or two edits for a long identifier."""
    if len(term.stem) < 5 or not term.stem.isalpha():
        return None
    # A swap near its end changes what the stemmer takes off, so those are tried on the word.
    word = term.word.lower()
    swaps = (f"{word[:at]}{word[at + 1]}{word[at]}{word[at + 2 :]}" for at in range(len(word) - 1))
    near = [it for it in map(whole_stem, swaps) if index.searcher.frequency(it)[0]]
    edits = 2 if term.whole and len(term.stem) >= 10 else 1
    near = near or index.searcher.similar_terms(term.stem, edits)
    counts = {other: index.searcher.frequency(other)[0] for other in near}
    return max((other for other in near if counts[other]), key=counts.__getitem__, default=None)


def _phrase_synonyms(arguments: Arguments, terms: list[Term]) -> Iterator[tuple[bytes, int]]:
    """Yields what may stand for several words, "cwd" or "sse", and the set of those words."""
    bits = {term.stem: 1 << at for at, term in enumerate(terms)}
    stems = [word[-1] for word in stems_of(arguments.text)]
    for first, second in pairwise(stems):
        if credit := bits.get(first, 0) | bits.get(second, 0):
            yield from ((other, credit) for other in synonyms_of(b"%s %s" % (first, second)))
    for first, middle, last in zip(stems, stems[1:], stems[2:], strict=False):
        initials = first[:1] + middle[:1] + last[:1]
        is_a_phrase = first in bits and last in bits and (middle in bits or middle == b"of")
        if is_a_phrase and initials.isalpha() and initials.decode() not in FRAME_WORDS:
            yield initials, bits[first] | bits.get(middle, 0) | bits[last]


def plan_query(index: Index, arguments: Arguments) -> Query:
    frequency, is_short = index.searcher.frequency, len(arguments.terms) <= _MAX_TERMS_RESPELLED
    found = []
    for term in arguments.terms:
        stem, counts = term.stem, frequency(term.stem)
        if term.base and (usual := frequency(term.base))[1] > counts[1]:
            stem, counts = term.base, usual
        elif not counts[0] and is_short and (other := _respell(index, term)):
            stem, counts = other, frequency(other)
        # Most pairs of Chinese or Japanese characters in a question straddle two words.
        if counts[0] or (is_short and stem.isascii()) or (stem.isascii() and term.whole):
            found.append((term, stem, counts, term.weight * rarity(index, counts)))
    strengths = tuple(weight if counts[0] else 0 for _, _, counts, weight in found)
    if not is_short:
        found = [(t, stem, n, t.weight * _weight_in_prose(index, n)) for t, stem, n, _ in found]
    if len(found) > MAX_QUERY_TERMS:
        heaviest = sorted(range(len(found)), key=lambda at: -found[at][3] * bool(found[at][2][0]))
        found = [found[at] for at in sorted(heaviest[:MAX_QUERY_TERMS])]

    symbol = main_symbol(arguments)
    symbol_stem = whole_stem(symbol)
    # In a short question, a capitalised word is most often a type's name.
    titled = [word for word in arguments.subject if word.istitle()] if is_short else []
    exact: dict[bytes, int] = {}
    loose: dict[bytes, int] = {}
    focus = respelled = 0
    for at, (term, stem, _, _) in enumerate(found):
        bit = 1 << at
        exact[stem] = exact.get(stem, 0) | bit
        if stem == term.base:
            exact[term.stem] = exact.get(term.stem, 0) | bit
        respelled |= bit * (stem not in (term.stem, term.base))
        focus |= bit * (term.stem == symbol_stem if symbol else term.whole or term.word in titled)
        symbol_stem = stem if term.stem == symbol_stem else symbol_stem
        if term.joins:
            exact[term.joins] = exact.get(term.joins, 0) | bit | bit >> 1
        for other in synonyms_of(stem) if is_short else ():
            loose[other] = loose.get(other, 0) | bit
    if is_short:
        for other, credit in _phrase_synonyms(arguments, [entry[0] for entry in found]):
            loose[other] = loose.get(other, 0) | credit
    plain = sum(1 << at for at, entry in enumerate(found) if entry[0].word in arguments.subject)
    if symbol and not focus:
        exact[symbol_stem] = focus = plain
    elif 2 < len(arguments.subject) <= MAX_WORDS_IN_A_NAME:
        exact.setdefault(whole_stem("_".join(arguments.subject)), plain)

    total = sum(weight for *_, weight in found) or 1.0
    typed = (*arguments.symbols, *titled)
    names = [last_name(name) for name in ((symbol,) if symbol else typed)]
    if symbol and symbol not in arguments.text:
        # The symbol was joined from plain words, so try CamelCase and camelCase as well.
        first, *others = (word.capitalize() for word in symbol.split("_"))
        names += ["".join((first, *others)), "".join((first.lower(), *others))]
    request = Request(
        [(stem, credit, False) for stem, credit in exact.items()]
        + [(stem, credit, True) for stem, credit in loose.items() if stem not in exact],
        [weight / total for *_, weight in found],
        [counts[2] for _, _, counts, _ in found],
        focus,
        [f.name_hash(name.encode("utf-8", "replace")) for name in names[:MAX_NAMES]],
    )
    terms, frequencies = tuple(e[0] for e in found), tuple(e[2] for e in found)
    return Query(
        arguments, terms, frequencies, request, symbol, symbol_stem, typed, respelled, strengths
    )
