"""Splits a prompt into the words that its grammar is read from.

Unlike the index's tokeniser, this keeps a path or an identifier whole, and keeps the marks that
end a clause.
"""

from __future__ import annotations

from qc.base.english.lexicon import FUNCTION_WORDS

# A request stands at the start or the end of a paste, so the middle is not read.
HEAD_CHARACTERS = 240
TAIL_CHARACTERS = 100

MARKS = frozenset(".,?")

_ASCII = bytes.maketrans(b'"()[]{}<>*|=!;\r\t', b"            \n\n  ")
_WIDE = str.maketrans("。！；：？，、’‘“”（）「」…—", "\n\n\n\n?,,''      \n,")


def _is_unspaced(character: str) -> bool:
    """Recognises Kana and Han, which are written without spaces."""
    return "\u3040" <= character <= "\u9fff"


def _space_out(text: str) -> str:
    return "".join(f" {c} " if _is_unspaced(c) else c for c in text.translate(_WIDE))


def clip(text: str) -> str:
    if len(text) <= HEAD_CHARACTERS + TAIL_CHARACTERS:
        return text
    head, tail = text[:HEAD_CHARACTERS], text[-TAIL_CHARACTERS:]
    return f"{head.rpartition(' ')[0] or head}\n{tail.partition(' ')[2] or tail}"


def words(text: str) -> list[str]:
    """Returns lower-case words without apostrophes, and `MARKS`. Each Han character is a word."""
    text = clip(text).lower()
    if not text.isascii():
        text = _space_out(text)
    plain = text.encode("utf-8", "replace").translate(_ASCII, b"'`").replace(b"...", b"\n") + b" "
    for mark, spaced in ((b"\n", b". "), (b": ", b". "), (b". ", b" . "), (b",", b" , ")):
        plain = plain.replace(mark, spaced)
    found = plain.replace(b"?", b" ? ").decode().split()
    while found and found[-1] == ".":
        found.pop()
    return found


def content_words(text: str) -> frozenset[str]:
    return frozenset(words(text)) - FUNCTION_WORDS - MARKS
