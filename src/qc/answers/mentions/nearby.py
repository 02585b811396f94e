"""Finds the sentences that have a phrase's words, though not in its order."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from time import monotonic

from qc.answers.findings import Inquiry
from qc.answers.mentions import weights
from qc.answers.mentions.inflection import DERIVED, IN_NAME, SMALL_WORDS, VARIED, family_of
from qc.answers.mentions.phrase import Match, Phrase, composed
from qc.answers.mentions.search import Holder, Mentions, Place, holder_of, is_wanted, terms_for
from qc.answers.mentions.sections import lines_between
from qc.answers.relations.sources import SourceFile, line_starts
from qc.base.english.lexicon import DETERMINERS
from qc.base.formats import segment as f
from qc.index.kinds import MARKUP

# The distance of a passage that says the same, and of one that only has the words.
REWORDED, SCATTERED = VARIED, DERIVED

_ARTICLES = DETERMINERS - {"no"}
_REACH = 2
_ENOUGH_FILES = 20
_MOST_REPEATS = 20
# How many other words may stand among them, for each of theirs.
_SLACK = 4
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。|]|\n[\s>#/*]*\n|\n(?=\s*(?:[-+]|##+|\d+\.) )")
_TOKEN = re.compile(r"[^\W_]+|[^\s_`\"'#/-]")


def _is_written_by_hand(file: SourceFile, role: int) -> bool:
    """Tells sentences from code, in which any two words may meet."""
    return file.is_prose or file.kind == MARKUP or role in (f.COMMENT, f.STRING)


def _sentences(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _SENTENCE_END.finditer(text):
        yield start, found.start()
        start = found.end()
    yield start, len(text)


def _tightest(found: Sequence[tuple[Match, int]], count: int) -> Sequence[tuple[Match, int]]:
    """Picks the shortest run of matches that has `count` different words."""
    runs = []
    for first in range(len(found)):
        seen = set()
        for last in range(first, len(found)):
            seen.add(found[last][1])
            if len(seen) == count:
                runs.append(found[first : last + 1])
                break
    return min(runs, key=lambda run: run[-1][0].end - run[0][0].start)


class _Words:
    def __init__(self, typed: str, words: Sequence[str], least: int) -> None:
        self.phrases = [Phrase(word, family_of) for word in words]
        self._least = least
        self._between = [it for it in _TOKEN.findall(typed.lower()) if it in SMALL_WORDS]

    def _says_the_same(self, order: list[int], between: list[str]) -> bool:
        """Accepts other articles, and "rotation of keys" for "key rotation"."""
        changed = set(between).symmetric_difference(self._between)
        if order == list(range(len(self.phrases))):
            return bool(changed) and changed <= _ARTICLES
        return order == [1, 0] and len(self.phrases) == 2 and changed - _ARTICLES == {"of"}

    def judge(self, sentence: str) -> tuple[int, float, int, int] | None:
        """Gives a sentence's distance and weight, and the span of the words in it."""
        each = (
            [(it, number) for it in word.matches(sentence) if it.distance != IN_NAME]
            for number, word in enumerate(self.phrases)
        )
        found = sorted(chain.from_iterable(it[:_MOST_REPEATS] for it in each))
        if (count := len({number for _, number in found})) < self._least:
            return None
        run = _tightest(found, count)
        gaps = (sentence[a.end : b.start] for (a, _), (b, _) in pairwise(run))
        between = _TOKEN.findall(" ".join(gaps).lower())
        if len(between) > _SLACK * count:
            return None
        is_same = self._says_the_same([number for _, number in run], between)
        is_same &= all(match.distance < DERIVED for match, _ in run)
        weight = (count / len(self.phrases)) ** 4 / (1 + len(between) / _SLACK)
        return REWORDED if is_same else SCATTERED, weight, run[0][0].start, run[-1][0].end


def _holder(file: SourceFile, passages: bytes, words: _Words) -> Holder | None:
    marks = [it for it in memoryview(passages).cast("I") if _is_written_by_hand(file, it & 7)]
    if not marks:
        return None
    starts, places = line_starts(file.text), dict[int, Place]()
    for first, role in (divmod(mark, 1 << f.ROLE_BITS) for mark in marks):
        window = composed(lines_between(file.text, starts, first, first + _REACH))
        for opening, closing in _sentences(window):
            if judged := words.judge(window[opening:closing]):
                distance, weight, start, end = judged
                head, matched = window[: opening + start], window[opening + start : opening + end]
                line, weight = first + head.count("\n"), weight * weights.BY_ROLE[file.kind][role]
                if line not in places or weight > places[line].weight:
                    places[line] = Place(distance, weight, line, head.rpartition("\n")[2], matched)
    return holder_of(file, starts, list(places.values())) if places else None


def find_nearby(inquiry: Inquiry, typed: str, content: Sequence[str], least: int) -> Mentions:
    """Finds the sentences that have at least so many of the `content` words of a phrase."""
    sources, words = inquiry.sources, _Words(typed, content, least)
    probes = dict[bytes, int]()
    for number, phrase in enumerate(words.phrases):
        longest = max(phrase.words, key=lambda word: len(word.text))
        for term in terms_for(form for form, _ in longest.forms):
            probes[term] = probes.get(term, 0) | 1 << number
    # A sentence that lacks so many of the words has one of any more than that.
    anchors = sorted((it.anchor for it in words.phrases), key=len, reverse=True)
    indexes = dict.fromkeys(map(sources.index_for, anchors[: len(anchors) - least + 1]))
    holders, withheld, is_late = dict[str, Holder](), False, False
    for index in indexes:
        for number, passages in index.searcher.passages(probes, least, _REACH, weights.TABLE):
            is_late = monotonic() > inquiry.deadline
            if is_late or len(holders) >= _ENOUGH_FILES:
                break
            file = sources.file(index, number)
            if is_wanted(inquiry, file) and (holder := _holder(file, passages, words)):
                if sources.allow(file.path):
                    holders[file.path] = holder
                else:
                    withheld = True
    best = sorted(holders.values(), key=lambda it: (it.distance, -it.weight, it.file.path))
    return Mentions(best, 0, withheld, is_late)
