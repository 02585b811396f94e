"""Finds the lines that hold a phrase, best first.

The index lists the lines near which all the phrase's terms stand, with the best files first. Files
are read in that order until enough of them hold the phrase itself.
"""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic
from typing import NamedTuple
from unicodedata import normalize

from qc._ext import backends
from qc.answers.findings import Inquiry
from qc.answers.mentions import weights
from qc.answers.mentions.inflection import EXACT, IN_NAME, SMALL_WORDS
from qc.answers.mentions.phrase import Phrase, Word, composed, is_unspaced
from qc.answers.mentions.sections import Sections
from qc.answers.records import MAX_LINES_PER_FILE
from qc.answers.relations.sources import SourceFile, line_starts
from qc.base.formats import segment as f
from qc.index.tokeniser import tokenise

# So many files are compared whatever the limit, so that a low one does not change the first.
_COMPARED = 10
_COMPARED_FOR_A_DECISION = 40
_MOST_REQUIRED = 12


class Place(NamedTuple):
    """Is a match. `before` is what its line has before it, and `text` what matched."""

    distance: int
    weight: float
    line: int
    before: str
    text: str


class Holder(NamedTuple):
    """Is a file with its places, best first. `starts` has the offset of each of its lines."""

    file: SourceFile
    starts: Sequence[int]
    places: list[Place]
    weight: float

    @property
    def distance(self) -> int:
        return self.places[0].distance


class Mentions(NamedTuple):
    """Holds files, best first. `unread` counts the others in which the terms stand together."""

    holders: Sequence[Holder] = ()
    unread: int = 0
    withheld: bool = False
    is_cut_short: bool = False


def terms_for(forms: Iterable[str]) -> set[bytes]:
    """Gives the index's term for each of these words."""
    text = " ".join(forms)
    if not text.isascii():  # The index knows the capitals and the accents of only some alphabets.
        text = f"{text} {text.title()} {text.upper()} {text.replace('σ ', 'ς ')}"
        text = f"{text} {normalize('NFD', text)}"
    return {terms[-1] for _, _, terms in tokenise(text.encode()) if terms}


def _required(words: Sequence[Word]) -> list[int]:
    """Picks the words for which every file that holds the phrase has a term."""
    unspaced = [False, *(is_unspaced(word.text[0]) for word in words), False]
    # A character is indexed with a neighbour, which at an end of the phrase may be any.
    usable = [
        at
        for at in range(len(words))
        if not unspaced[at + 1] or (unspaced[at] and unspaced[at + 2])
    ]
    if not usable and len(words) == 2:
        return [0, 1]
    return ([at for at in usable if words[at].text not in SMALL_WORDS] or usable)[:_MOST_REQUIRED]


def _in_turkish(word: Word) -> list[str]:
    """Gives the likely spellings with İ or ı, which match as "i" but have terms of their own."""
    typed = [] if word.typed.isascii() else [word.typed]
    return [*typed, f"İ{word.text[1:]}"] if word.text[0] == "i" else typed


def _probes(words: Sequence[Word], required: Sequence[int]) -> dict[bytes, int]:
    """Maps terms to the words that they stand for: one, or several that are written as one."""
    bits, probes = sum(1 << at for at in required), dict[bytes, int]()
    runs = {(at, end) for at in range(len(words)) for end in (at + 1, at + 2) if end <= len(words)}
    if not is_unspaced(words[-1].text[0]):
        runs.add((0, len(words)))
    for first, end in runs:
        if held := bits & (1 << end) - (1 << first):
            start = "".join(word.text for word in words[first : end - 1])
            forms = [start + form for form, _ in words[end - 1].forms]
            if end == first + 1:
                forms += _in_turkish(words[first])
            for term in terms_for(forms):
                probes[term] = probes.get(term, 0) | held
    return probes


def is_wanted(inquiry: Inquiry, file: SourceFile) -> bool:
    return inquiry.scope.admits(file.path, file.kind)


def holder_of(
    file: SourceFile, starts: Sequence[int], places: list[Place], factor: float = 1.0
) -> Holder:
    """Orders a file's places, and weighs it by the best."""
    places.sort(key=lambda place: (place.distance, -place.weight, place.line))
    return Holder(file, starts, places, places[0].weight * factor)


def ranked(holders: Iterable[Holder]) -> list[Holder]:
    """Puts the phrase itself first, though not in a file of data before a note's inflection."""
    return sorted(
        holders,
        key=lambda it: (
            it.distance + IN_NAME * weights.is_incidental(it.file),
            -it.weight,
            it.file.path,
        ),
    )


class _Search:
    def __init__(self, inquiry: Inquiry, phrase: Phrase, compared: int = 0) -> None:
        self._inquiry, self._phrase = inquiry, phrase
        self._index = inquiry.sources.index_for(phrase.anchor)
        self._wants_a_decision = weights.asks_for_a_decision(inquiry.said)
        usual = _COMPARED_FOR_A_DECISION if self._wants_a_decision else _COMPARED
        self._compared = compared or usual
        self._has_pair = backends.text.has_pair
        self._required = _required(phrase.words)
        count = len(phrase.words)
        self._reach = min(count - 1, 2 + count // 4)
        self._lines_before = min(self._required[0], self._reach) if self._required else 0

    def run(self) -> Mentions:
        if not self._required:
            return self.scan(self._index.files())
        probes, least = _probes(self._phrase.words, self._required), len(self._required)
        return self._read(self._index.searcher.passages(probes, least, self._reach, weights.TABLE))

    def scan(self, numbers: Iterable[int]) -> Mentions:
        return self._read([(number, b"") for number in numbers], is_ordered=False)

    def _read(self, proposed: Sequence[tuple[int, bytes]], is_ordered: bool = True) -> Mentions:
        inquiry, sources = self._inquiry, self._inquiry.sources
        limit = inquiry.limit if is_ordered else None
        wanted = max(limit, self._compared) if limit else len(proposed)
        holders, withheld = list[Holder](), False
        for done, (number, passages) in enumerate(proposed):
            if not wanted or monotonic() > inquiry.deadline:
                left = self._count(proposed[done:]) if is_ordered else 0
                return Mentions(ranked(holders), left, withheld, bool(wanted))
            file = sources.file(self._index, number)
            if is_wanted(inquiry, file) and (holder := self._holder(file, passages)):
                if sources.allow(file.path):
                    holders.append(holder)
                    wanted -= holder.distance == EXACT
                else:
                    withheld = True
        return Mentions(ranked(holders), 0, withheld)

    def _count(self, proposed: Sequence[tuple[int, bytes]]) -> int:
        scope, index = self._inquiry.scope, self._index
        if not any(scope):
            return len(proposed)
        return sum(scope.admits(index.path(it), index.kind(it)) for it, _ in proposed)

    def _windows(
        self, text: bytes, starts: Sequence[int], lines: Iterable[int]
    ) -> Iterator[tuple[int, str]]:
        """Yields the first line and the text of each passage that may hold the phrase."""
        pair, has_pair, count = self._phrase.pair, self._has_pair, len(starts) - 1
        above, below = self._lines_before, self._reach
        for line in lines:
            if line > count:  # The file has been changed since.
                continue
            first = line - above if line > above else 1
            start, stop = starts[first - 1], starts[min(line + below, count)] - 1
            if not pair or has_pair(text, start, stop, *pair) or not text[start:stop].isascii():
                yield first, composed(text[start:stop])

    def _holder(self, file: SourceFile, passages: bytes) -> Holder | None:
        text, phrase, wants_a_decision = file.text, self._phrase, self._wants_a_decision
        if not passages and not phrase.may_be_in(text):
            return None
        starts, is_prose, by_role = line_starts(text), file.is_prose, weights.BY_ROLE[file.kind]
        marks = memoryview(passages).cast("I")
        by_line = {mark >> f.ROLE_BITS: by_role[mark & 7] for mark in marks}
        lines = sorted(by_line, key=by_line.__getitem__, reverse=True)
        windows = self._windows(text, starts, lines) if passages else [(1, composed(text))]
        enough = len(text) if wants_a_decision or not self._inquiry.limit else MAX_LINES_PER_FILE
        places, plain = dict[int, Place](), by_role[f.COMMENT if is_prose else f.CODE]
        for line, window in windows:
            counted = 0
            for start, end, distance in phrase.matches(window, is_prose):
                line, counted = line + window.count("\n", counted, start), start
                if line not in places or distance < places[line].distance:
                    opening, closing = window.rfind("\n", 0, start) + 1, window.find("\n", start)
                    whole = window[opening:closing] if closing >= 0 else window[opening:]
                    before = window[opening:start]
                    weight = weights.of_line(whole, before, wants_a_decision)
                    weight *= by_line.get(line, plain)
                    places[line] = Place(distance, weight, line, before, window[start:end])
                    enough -= distance == EXACT
            if enough <= 0:
                break
        if not places:
            return None
        if wants_a_decision and is_prose:
            places = _under_decisions(file, starts, places)
        count = max(len(places), len(marks) if enough <= 0 else 0)
        factor = weights.of_file(file, phrase, self._inquiry, wants_a_decision)
        return holder_of(file, starts, list(places.values()), factor * (2 - 1 / count))


def _under_decisions(
    file: SourceFile, starts: Sequence[int], places: dict[int, Place]
) -> dict[int, Place]:
    """Raises the places whose heading speaks of a decision."""
    sections = Sections(file, starts)
    return {
        line: it._replace(weight=it.weight * weights.of_heading(sections.around(line)))
        for line, it in places.items()
    }


def find_phrase(inquiry: Inquiry, phrase: Phrase) -> Mentions:
    return _Search(inquiry, phrase).run()


def is_anywhere(inquiry: Inquiry, phrase: Phrase) -> bool:
    """Says whether an indexed file holds the phrase, or may hold it and was not read."""
    return any(_Search(inquiry._replace(limit=1), phrase, compared=1).run())


def find_unindexed(inquiry: Inquiry, phrase: Phrase) -> Mentions:
    """Reads the files in which the index may have no term for the phrase, though they hold it."""
    index = inquiry.sources.index_for(phrase.anchor)
    is_ascii = all(word.typed.isascii() for word in phrase.words)
    return _Search(inquiry, phrase).scan(index.files_hiding_words() if is_ascii else index.files())
