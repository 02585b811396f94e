"""Splits a short question into tokens, and separates the words that say where to look."""

from collections.abc import Sequence
from typing import NamedTuple

from qc.answers.question import phrasing as p
from qc.answers.question.arguments import SCOPE_WORDS
from qc.base.english.chunks import PATH, read_chunk
from qc.base.english.lexicon import QUESTION_WORDS

_MAX_WORDS_AFTERWARDS = 8
_FOLDER_WORDS = frozenset(("folder", "directory", "dir", "package"))
_TESTS = ("tests", "test", "specs")


class Token(NamedTuple):
    """Holds one token. Its `word` matches no set phrase if the token is quoted or a proper name."""

    typed: str
    word: str
    mark: str = ""


def _is_mid_sentence(pieces: Sequence[str], at: int) -> bool:
    """Says whether a word is inside a sentence, where a capital marks a name: "where is File"."""
    before = pieces[at - 1]
    return (
        pieces[at] != "I" and before[-1] not in ",.:!" and not all(it[0].isupper() for it in pieces)
    )


def tokens_of(text: str) -> list[Token]:
    """Splits a question at its blanks, commas and bars."""
    tokens = []
    text = text.replace(" for me", " please") if text.rstrip("?!. ").endswith(" for me") else text
    pieces = text.replace("\\|", "|").replace("|", " | ").replace(", ", " , ").split()
    for at, piece in enumerate(pieces, 1):
        # Ruby's `empty?` keeps its mark, unless that ends the question.
        piece = piece.rstrip("?!.:;" if at == len(pieces) else ".:;")
        if len(piece) > 2 and piece[0] in "`'\"" and piece[-1] == piece[0]:
            tokens.append(Token(piece[1:-1], "", piece[0]))
        elif piece.istitle() and piece.isalpha() and at > 1 and _is_mid_sentence(pieces, at - 1):
            tokens.append(Token(piece, piece))
        elif piece not in ("", "-", "—", "?"):
            tokens.append(Token(piece, piece.lower().replace("'", "").replace("’", "")))
    return _without_afterthought(tokens)


def _without_afterthought(tokens: list[Token]) -> list[Token]:
    """Drops a second question about the same thing: "... and what is it used for"."""
    words = [token.word for token in tokens]
    for at in range(max(len(words) - _MAX_WORDS_AFTERWARDS, 2), len(words) - 2):
        if words[at] == "and" and words[at + 1] in QUESTION_WORDS and "it" in words[at:]:
            return tokens[: at - (words[at - 1] == ",")]
    return tokens


def take_scope(tokens: list[Token]) -> tuple[list[Token], str]:
    """Removes "under src/api", "in the api folder", "in tests" or "in this repo"."""
    words = [*(token.word for token in tokens), ""]
    for start in (at for at, word in enumerate(words[:-2]) if word in SCOPE_WORDS):
        at = min(start + 1 + (words[start + 1] in ("the", "this", "our")), len(tokens) - 1)
        kind, path = read_chunk(tokens[at].typed)
        end = at + 1 + (words[at + 1] in _FOLDER_WORDS)
        if words[at] in p.WHOLE_TREE:
            return tokens[:start] + tokens[at + 1 :], ""
        if kind == PATH or end > at + 1 or words[at] in _TESTS:
            return tokens[:start] + tokens[end:], "tests" if words[at] in _TESTS else path
    return tokens, ""
