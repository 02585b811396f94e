"""Matches a phrase in text, in any case, inflection and Unicode form, and over a line break.

No pattern is compiled for a phrase, as that would take longer than the whole search.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import groupby, pairwise
from os.path import commonprefix
from typing import NamedTuple
from unicodedata import category, normalize

from qc.answers.mentions.inflection import EXACT, IN_NAME, SMALL_WORDS, VARIED, forms_of, is_acronym

MAX_WORDS = 64

_UNSPACED = (
    ("\u0e00", "\u0eff"), ("\u1000", "\u109f"), ("\u1780", "\u17ff"), ("\u3040", "\u30fa"),
    ("\u30fc", "\u9fff"), ("\uac00", "\ud7af"), ("\uf900", "\ufaff"), ("\uff66", "\uff9f"),
    ("\U00020000", "\U0003ffff"),
)  # fmt: skip
_ALIKE = (("’", "'"), ("‘", "'"), ("ʼ", "'"), ("ς", "σ"), ("ı", "i"), ("\xa0", " "), ("‑", "-"))
_ASCII_WORD = re.compile("[A-Za-z0-9]+")
# What may stand between two words: a blank, a hyphen or a line break, amid quotes and emphasis.
_GAP = re.compile(
    r"""(?:'s)?[*_`~"'”\]]*+"""
    r"(?:-?[ \t]*+\\?\r?\n[ \t>]*+(?P<marker>#++|\*(?= )|//[/!]?|--|[;%]++)?[ \t]*+"
    r"|[ \t\u3000]++|[-‐–]|/(?=\d))"
    r"""[*_`~"'“\[]*+|[*_]*+"""
)
_ENCODED = re.compile("[A-Za-z0-9+/]{24,}")
_LEADING_SIGNS = re.compile(r"(?:--|[.@$#])$")
_TRAILING_SIGNS = re.compile(r"[+#]*")


def is_unspaced(character: str) -> bool:
    """Recognises the scripts that are written without spaces. Each character counts as a word."""
    return character >= "\u0e00" and any(low <= character <= high for low, high in _UNSPACED)


def _is_letter(character: str) -> bool:
    if character.isascii():
        return character.isalnum()
    return category(character)[0] in "LMN" and not is_unspaced(character)


def composed(text: bytes) -> str:
    decoded = text.decode(errors="replace")
    return decoded if decoded.isascii() else normalize("NFC", decoded)


def fold(text: str) -> str:
    """Removes the differences of case and of typography. Every character keeps its place."""
    if text.isascii():
        return text.lower()
    text = text.replace("İ", "i").lower()
    for special, plain in _ALIKE:
        text = text.replace(special, plain)
    return text


def word_spans(text: str) -> list[tuple[int, int]]:
    if text.isascii():
        return [found.span() for found in _ASCII_WORD.finditer(text)]
    spans, start = list[tuple[int, int]](), 0
    for is_word, run in groupby(fold(text), _is_letter):
        end = start + len(list(run))
        alone = ((at, at + 1) for at in range(start, end) if is_unspaced(text[at]))
        spans += [(start, end)] if is_word else alone
        start = end
    return spans


class Word(NamedTuple):
    """Is a word of a phrase. `gap` is what was typed before it, and `signs` may stand there.

    `forms` are the longest first, each with its distance, and all begin with `root`.
    """

    typed: str
    text: str
    forms: tuple[tuple[str, int], ...]
    root: str
    gap: str
    signs: str


class Match(NamedTuple):
    start: int
    end: int
    distance: int


def _word(typed: str, gap: str, before: str, inflect: Callable[[str], dict[str, int]]) -> Word:
    text, signs = fold(typed), gap.strip(" -_")
    forms = inflect(typed) if typed.isascii() else {text.replace("ß", "ss"): VARIED, text: EXACT}
    if not signs and (text in SMALL_WORDS or before in SMALL_WORDS):
        signs = ","  # as in "tools, not rules"
    ordered = tuple(sorted(forms.items(), key=lambda form: -len(form[0])))
    root = commonprefix(list(forms))  # noqa: RUF071  These are no paths.
    return Word(typed, text, ordered, root, gap, signs)


def _without_turkish_i(word: Word) -> str:
    """Gives most of a root, less each "i" that may be İ or ı, which other tools do not fold."""
    if not word.typed.isascii():
        return max(word.root.split("i"), key=len) or word.root
    return word.root.removeprefix("i") if len(word.root) > 4 else word.root


def _edge(text: str, inner: int, outer: int) -> int | None:
    """Judges an end of a match by the characters on its two sides. None if it cuts a word."""
    beside = text[outer] if 0 <= outer < len(text) else " "
    if beside == " " or is_unspaced(text[inner]):
        return EXACT
    if beside == "_":
        step = outer - inner
        while 0 <= outer < len(text) and text[outer] == "_":
            outer += step
        return IN_NAME if 0 <= outer < len(text) and text[outer].isalnum() else EXACT
    if not _is_letter(beside):
        return EXACT
    right = max(inner, outer)
    before, after = text[right - 1], text[right]
    opens_a_part = after.isupper() and (
        not before.isupper() or text[right + 1 : right + 2].islower()
    )
    has_a_number = before.isalpha() and after.isdigit() and inner < outer
    return IN_NAME if opens_a_part or has_a_number else None


def _is_jumbled(run: str) -> bool:
    return 0.25 < sum(map(str.isupper, run)) / len(run) < 0.75 and any(map(str.isdigit, run))


def _is_encoded(text: str, start: int, end: int) -> bool:
    """Says whether a match lies in a hash or in Base64, where any short word turns up."""
    runs = _ENCODED.findall(text, max(start - 32, 0), end + 32)
    return any(text[start:end] in it and _is_jumbled(it) for it in runs)


def _continues(folded: str, gap: re.Match[str], is_prose: bool) -> bool:
    """Says whether a line goes on in the next, and is no heading or item of a list."""
    line = folded[folded.rfind("\n", 0, gap.start()) + 1 : gap.start()]
    if not (marker := gap["marker"]):
        return not (is_prose and line.startswith("#"))
    if marker == "*":
        return not is_prose
    return marker in line and not (is_prose and line.startswith("##"))


def _starts_after(word: Word, folded: str, end: int, is_prose: bool) -> list[int]:
    """Lists each offset at which `word` may start, if the word before it ends at `end`."""
    if folded[end : end + 1] == " " == word.gap and folded[end + 1 : end + 2].isalnum():
        return [end + 1]
    starts = [end + len(word.gap)] if folded.startswith(word.gap, end) else []
    is_number = folded[end - 1].isdigit() and word.text[0].isdigit()
    ends = [] if is_number and word.signs else [end]
    if word.signs and folded.startswith(word.signs, end):
        ends.append(end + len(word.signs))
    for gap in filter(None, (_GAP.match(folded, at) for at in ends)):
        is_new = gap.end() not in starts and (gap[0] or not is_number)
        if is_new and ("\n" not in gap[0] or _continues(folded, gap, is_prose)):
            starts.append(gap.end())
    return starts


class Phrase:
    """Holds words that must stand in a row. It is false if the text has none."""

    def __init__(self, text: str, inflect: Callable[[str], dict[str, int]] = forms_of) -> None:
        self.text = text = " ".join(composed(text.encode(errors="replace")).split())
        folded, spans = fold(text), word_spans(text)[:MAX_WORDS]
        self.words = [
            _word(text[start:end], folded[last:start], folded[first:last], inflect)
            for (first, last), (start, end) in pairwise([(0, 0), *spans])
        ]
        # These tell ".NET" from "net", and "C++" from "C".
        leading = spans and _LEADING_SIGNS.search(text[: spans[0][0]])
        trailing = spans and _TRAILING_SIGNS.match(text, spans[-1][1])
        self.leading, self.trailing = leading[0] if leading else "", trailing[0] if trailing else ""

    def __bool__(self) -> bool:
        return bool(self.words)

    def __str__(self) -> str:
        return f'"{self.text}"'

    @cached_property
    def anchor(self) -> str:
        """Gives the longest text that every match holds, in lower case."""
        return max(map(_without_turkish_i, self.words), key=len)

    @cached_property
    def pair(self) -> tuple[bytes, bytes, int] | None:
        """Gives two ASCII roots that every match has, and the most letters between them."""
        pairs = [it for it in pairwise(self.words) if (it[0].root + it[1].root).isascii()]
        if not pairs:
            return None
        first, second = max(pairs, key=lambda it: min(len(it[0].root), len(it[1].root)))
        slack = len(first.forms[0][0]) - len(first.root) + len("s")  # of a possessive
        return first.root.encode(), second.root.encode(), slack

    def matches(self, text: str, is_prose: bool = True) -> Iterator[Match]:
        """Yields the matches in a text that is `composed`."""
        folded, root, at = fold(text), self.words[0].root, -1
        while (at := folded.find(root, at + 1)) >= 0:
            opening = _edge(text, at, at - 1)
            if opening is None or not folded.endswith(self.leading, 0, at):
                continue
            if rest := self._match_from(0, text, folded, at, is_prose):
                end, distance = rest[0], max(opening, rest[1])
                is_glued = distance == IN_NAME or text.endswith(("+", "/"), 0, at)
                if not (is_glued and _is_encoded(text, at, end)):
                    yield Match(at, end, distance)

    def may_be_in(self, text: bytes) -> bool:
        """Rules out most texts without decoding them."""
        lowered = text.lower().replace("İ".encode(), b"i").replace("ı".encode(), b"i")
        roots = (word.root for word in self.words)
        return all(it.encode() in lowered if it.isascii() else not text.isascii() for it in roots)

    def is_in(self, text: bytes) -> bool:
        return self.may_be_in(text) and any(self.matches(composed(text), is_prose=False))

    def _match_from(
        self, number: int, text: str, folded: str, at: int, is_prose: bool
    ) -> tuple[int, int] | None:
        """Matches the words from this one on. It gives their end and their distance."""
        word = self.words[number]
        for form, distance in word.forms:
            if not folded.startswith(form, at):
                continue
            end = at + len(form)
            if distance and text[end - 1] == "S" and is_acronym(word.typed):
                continue  # "IOS" is no plural of "IO".
            if number + 1 == len(self.words):
                closing = _edge(text, end - 1, end)
                if closing is not None and folded.startswith(self.trailing, end):
                    return end, max(distance, closing)
                continue
            following = self.words[number + 1]
            for start in _starts_after(following, folded, end, is_prose):
                if rest := self._match_from(number + 1, text, folded, start, is_prose):
                    if start == end and following.gap and not is_unspaced(text[end]):
                        distance = max(distance, IN_NAME if text[end].isupper() else VARIED)
                    return rest[0], max(distance, rest[1])
        return None
