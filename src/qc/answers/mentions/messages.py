"""Shows that a quoted message is nowhere, though a program may build it from pieces.

A message is not absent if some lines have most of its words, or if a string in the tree could be a
piece of it, as "cannot open %s" is of "cannot open a.txt: no such file".
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from time import monotonic

from qc.answers.findings import Finding, Inquiry
from qc.answers.mentions import weights
from qc.answers.mentions.commands import search_command
from qc.answers.mentions.inflection import SMALL_WORDS
from qc.answers.mentions.phrase import Phrase, composed, fold
from qc.answers.mentions.search import Mentions, find_unindexed, is_anywhere, is_wanted, terms_for
from qc.answers.mentions.sections import lines_between
from qc.answers.relations.sources import line_starts

_NOWHERE = 0.92
_MOST_WORDS = 24
_MOST_FILES = 400
_REACH = 2
# A string of a word or two is too common to matter, if it is less of the message than this.
_LEAST_SHARE = 0.25
_WORD = r"[^\W_]+"
# A quoted value, a path, an address or anything with a digit is likely to be filled in.
_VALUE = r"""(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`)(?!\w)|\S*(?:\d|\w[./\\@]\w)\S*"""
_STRING = r""""((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|`([^`]*)`"""
_BLANK = r"%(?:\(\w+\))?[-+#\d.]*\w|[$#]?\{[^{}]*\}|\$\w+|\\\([^)]*\)|\\\w"


def _is_piece(string: str, message: Sequence[str]) -> bool:
    """Says whether a string's own words stand in the message, in order, and are enough of it."""
    runs = [words for it in re.split(_BLANK, string) if (words := re.findall(_WORD, it))]
    own, spaced, at = [word for run in runs for word in run], f" {' '.join(message)} ", 0
    for run in runs:
        if (at := spaced.find(f" {' '.join(run)} ", at)) < 0:
            return False
        at += 1
    is_open = string != string.strip() or bool(re.search(_BLANK, string))
    is_enough = len(own) >= _LEAST_SHARE * len(message) or len(own) + is_open > 2
    return is_enough and not SMALL_WORDS.issuperset(own) and (len(own) > 1 or is_open)


class _Message:
    def __init__(self, text: str) -> None:
        self.words = re.findall(_WORD, fold(text))[:_MOST_WORDS]
        fixed = re.findall(_WORD, re.sub(_VALUE, " ", fold(text)))[:_MOST_WORDS] or self.words
        self.content = list(dict.fromkeys(it for it in fixed if it not in SMALL_WORDS)) or fixed
        self._pairs = {it for it in pairwise(fixed) if not SMALL_WORDS.issuperset(it)}

    def clues(self) -> list[tuple[str, ...]]:
        """Lists groups of words, one of which any line that could give the message has."""
        pairs = {*self._pairs, *pairwise(self.words)}
        clues = sorted(it for it in pairs if not set(it).isdisjoint(self.content))
        is_short = _LEAST_SHARE * len(self.words) <= 1
        return [*clues, *((it,) for it in self.content if is_short or len(self.content) == 1)]

    def may_come_from(self, lines: str) -> bool:
        """Says whether some folded lines have most of its wording, or a piece of it."""
        pairs = self._pairs.intersection(pairwise(re.findall(_WORD, re.sub(_BLANK, " ", lines))))
        if pairs and 2 * len(pairs) >= len(self._pairs):
            return True
        strings = ("".join(it) for line in lines.split("\n") for it in re.findall(_STRING, line))
        return any(_is_piece(string, self.words) for string in strings)

    def may_be_in(self, text: bytes) -> bool:
        """Does the same for a whole file that is not indexed."""
        folded = fold(composed(text))
        if 2 * len(held := [it for it in self.content if it in folded]) < len(self.content):
            return False
        rarest = min(held, key=folded.count)
        starts = (it.start() for it in re.finditer(re.escape(rarest), folded))
        return any(self.may_come_from(folded[max(at - 200, 0) : at + 200]) for at in starts)


def _passages(inquiry: Inquiry, message: _Message) -> Iterator[str | None]:
    """Yields the folded lines that could give the message, and None if there are too many."""
    sources, seen = inquiry.sources, set[str]()
    for run in message.clues():
        index = sources.index_for(max(run, key=len))
        probes = dict[bytes, int]()
        for number, word in enumerate(run):
            for term in terms_for([word]):
                probes[term] = probes.get(term, 0) | 1 << number
        for number, marks in index.searcher.passages(probes, len(run), 0, weights.TABLE):
            if is_wanted(inquiry, file := sources.file(index, number)):
                seen.add(file.path)
                if len(seen) > _MOST_FILES or monotonic() > inquiry.deadline:
                    yield None
                starts = line_starts(file.text)
                for line in (mark >> 3 for mark in memoryview(marks).cast("I")):
                    lines = lines_between(file.text, starts, max(line - 1, 1), line + _REACH)
                    yield fold(composed(lines))


def absent_text(inquiry: Inquiry) -> Finding | None:
    """Gives an absent finding if the topic's text can come from no file, and else None."""
    from qc.answers.mentions.never import extent_of

    if not (phrase := Phrase(inquiry.topic.text)):
        return None
    if is_anywhere(inquiry, phrase) or any(find_unindexed(inquiry._replace(limit=1), phrase)):
        return None
    message = _Message(phrase.text)
    if not all(it.isascii() for it in message.words) and len(phrase.words) > len(message.words):
        return None  # Without spaces, its pieces cannot be told.
    if any(it is None or message.may_come_from(it) for it in _passages(inquiry, message)):
        return None
    extent = extent_of(inquiry, Mentions(), lambda it: phrase.is_in(it) or message.may_be_in(it))
    if not extent.is_shown:
        return None
    place = f"{extent.no_file} {inquiry.scope}".rstrip()
    reason = f"{place} has {phrase}, whole or in pieces; it may come from a dependency"
    return Finding((), _NOWHERE, reason, True, commands=(search_command([phrase], inquiry.scope),))
