"""Cuts a question into tokens, and hides what is written as code behind a placeholder."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from qc.base.english import chunks
from qc.base.english.chunks import read_chunk, split_quotes

NAME, CONSTANT, PATH, ROUTE, FLAG = "§name", "§constant", "§path", "§route", "§flag"
QUOTE, NUMBER, LINK = "§quote", "§number", "§link"
_BY_CHUNK = {chunks.SYMBOL: NAME, chunks.PATH: PATH, chunks.FLAG: FLAG}

_UNSPACED = "\u3040-\u9fff"
_WIDE_MARKS = dict(zip("。！；：？，、…—–\n", ".!;:?,,.--.", strict=True))
_OWNERLESS = frozenset(
    ("what", "where", "who", "it", "that", "there", "here", "how", "let", "when")
)


class Token(NamedTuple):
    """Is a word, a mark or a quotation, at `start:end` of the question.

    `typed` lacks any quotation marks, of which `mark` is the first. `word` is what the models see:
    lower case with no apostrophe, or a placeholder.
    """

    typed: str
    word: str
    start: int
    end: int
    mark: str = ""

    @property
    def is_code(self) -> bool:
        return self.word[0] == "§" and len(self.word) > 1

    @property
    def is_punctuation(self) -> bool:
        return not self.is_code and not any(map(str.isalnum, self.word))


@cache
def _pieces(is_ascii: bool) -> re.Pattern[str]:
    """Each Han or Kana character is a token, and so is the bar of `A|B` or `A\\|B`."""
    alone = "\n" if is_ascii else _UNSPACED + "".join(_WIDE_MARKS)  # A range compiles slowly.
    return re.compile(rf"[{alone}]|\\?\||(?:[^\s|\\{alone}]|\\(?!\|))+")


def _word(typed: str) -> str:
    if typed.isalpha() and typed[1:].islower():
        return typed.lower()
    if not any(map(str.isalpha, typed)):
        return NUMBER if any(map(str.isdigit, typed)) else _WIDE_MARKS.get(typed, typed[-1])
    if "://" in typed:
        return LINK
    placeholder = _BY_CHUNK.get(read_chunk(typed)[0])
    if placeholder == NAME and typed.isupper():
        return CONSTANT
    if placeholder == PATH and typed[0] == "/" and "." not in typed:
        return ROUTE
    is_qualified = len(typed) > 4 and any(it in typed for it in ("->", "\\", "$", "(", "<", "."))
    return placeholder or (NAME if is_qualified else re.sub("['’]", "", typed.lower()))


def _spans(piece: str) -> list[tuple[int, int]]:
    """Parts a run of text from the punctuation around it, and from a possessive."""
    start, end = 0, len(piece.rstrip(",;:?!."))
    if not end:
        return [(0, len(piece))]
    if piece[0] in "([" and end > 1 and not (piece.startswith("(*") or "]." in piece):
        start = 1
    if piece.count(")", start) > piece.count("(", start) and piece[end - 1] == ")":
        end = max(len(piece[: end - 1].rstrip(",;:?!.")), start)
    cuts = [0, start, end, len(piece)]
    if piece[:end].endswith(("'s", "’s")) and piece[start : end - 2].lower() not in _OWNERLESS:
        cuts.insert(2, max(end - 2, start))
    return [(left, right) for left, right in pairwise(cuts) if left < right]


def _quotation(text: str, start: int, end: int) -> Token:
    typed, mark = text[start + 1 : end - 1].strip(), text[start]
    word = _word(typed) if typed and " " not in typed else QUOTE
    if word[0] != "§" or word == NUMBER:
        word = NAME if mark == "`" else QUOTE
    return Token(typed, word, start, end, mark)


def tokens_of(text: str) -> list[Token]:
    tokens, at = [], 0
    for run, is_quoted in split_quotes(text):
        if is_quoted:
            tokens.append(_quotation(text, at, at := at + len(run) + 2))
            continue
        for found in _pieces(run.isascii()).finditer(run):
            piece, offset = found[0], at + found.start()
            for left, right in ((0, len(piece)),) if piece.isalpha() else _spans(piece):
                typed = piece[left:right]
                tokens.append(Token(typed, _word(typed), offset + left, offset + right))
        at += len(run)
    return tokens
