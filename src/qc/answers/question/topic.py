"""Reads what a clause is about: a name, a path, a text, some words or a description."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from typing import NamedTuple

from qc.answers.question.arguments import MAX_WORDS_IN_A_NAME
from qc.answers.question.names import Name, read_name
from qc.base.english.lexicon import FUNCTION_WORDS, word_set
from qc.planning import tokens as t
from qc.planning.split import TOPIC, Part
from qc.planning.tokens import Token

MAX_NAMES = 8
TYPE, FUNCTION, FILE, FOLDER, PACKAGE = "type", "function", "file", "folder", "package"
_WORDS_BY_KIND = {
    TYPE: "class struct trait enum interface type protocol record typedef",
    FUNCTION: "function func fn def method macro decorator constructor",
    FILE: "file",
    FOLDER: "folder directory dir",
    PACKAGE: "package module crate",
    "": "constant const variable var field property attribute member helper component hook fixture "
    "object symbol base abstract js ts python go rust java",
}
# Words such as "class" in "the Pool class", which are no part of the name.
KINDS = {word: kind for kind, words in _WORDS_BY_KIND.items() for word in words.split()}
_ARTICLES = word_set("the a an our my")
_JOINERS = word_set("and or , | & + /")
_POINTERS = word_set("it its itself this that them they their these those")
_STAND_INS = word_set("one ones thing guy code line bit same s")


class Topic(NamedTuple):
    """Is a clause's argument, in each way that it can be read. The operator checks which holds.

    `text` is its words as typed, without quotation marks or the words that frame it. `names` is
    set if it could be one or more symbols, and `path` if it is written as a file or a folder.
    `kind` is "function", "type", "file", "folder" or "package" if the question says so.
    `is_either`: the names are joined by "or". An earlier step that resolves a description or "it"
    gives one name with its `path` and `line`, or a path alone.
    """

    text: str = ""
    names: tuple[Name, ...] = ()
    path: str = ""
    line: int = 0
    kind: str = ""
    is_quoted: bool = False
    is_either: bool = False

    @property
    def is_plain(self) -> bool:
        """Says whether it is in ordinary words, which may describe a symbol and not name it."""
        is_named = self.names and all(it.is_code or it.qualifier for it in self.names)
        return bool(self.text) and not (self.path or self.is_quoted or is_named)


def typed_text(tokens: Sequence[Token]) -> str:
    """Joins tokens as they were spaced."""
    ends = (-1, *(token.end for token in tokens))
    spaced = (" " * (it.start != end) + it.typed for it, end in zip(tokens, ends, strict=False))
    return "".join(spaced).strip()


def _lone_name(token: Token) -> Name | None:
    if not (name := read_name(token.typed)) or (token.typed in FUNCTION_WORDS and not token.mark):
        return None
    if token.word == t.PATH and not token.typed[0].isupper():
        # `app.env` may be a member, but it is likelier to be a file.
        return name._replace(is_code=False) if name.qualifier else None
    return name._replace(is_code=(name.is_code and token.word != t.PATH) or token.mark == "`")


def _with_marks(tokens: Sequence[Token]) -> list[Token]:
    """Gives Ruby's `empty?` and `save!` their marks back."""
    joined = list[Token]()
    for token in tokens:
        if token.typed in "?!" and joined and joined[-1].end == token.start:
            joined[-1] = joined[-1]._replace(typed=joined[-1].typed + token.typed, word=t.NAME)
        else:
            joined.append(token)
    return joined


def _member(owner: Token, member: Token) -> Name | None:
    outer, inner = read_name(owner.typed), read_name(member.typed)
    if not outer or not inner or not (outer.is_code or outer.name[0].isupper()):
        return None
    return Name(inner.name, (*outer.qualifier, outer.name), outer.is_code and inner.is_code)


def _one_name(written: Sequence[Token]) -> Name | None:
    """Reads "the Pool class", "retry policy", "Pool's close" or "the close method of Pool"."""

    def describes(token: Token) -> bool:
        return token.typed in KINDS and not token.mark

    tokens = [it for it in _with_marks(written) if it.word not in _ARTICLES]
    is_described = len(tokens) > 1 and describes(tokens[-1])
    tokens = tokens[:-1] if is_described else tokens
    has_code = any(it.is_code or not it.typed.islower() for it in tokens)
    while len(tokens) > 1 and describes(tokens[-1]) and has_code:
        tokens = tokens[:-1]
    while len(tokens) > 1 and describes(tokens[0]) and (has_code or not is_described):
        tokens = tokens[1:]
    if len(tokens) == 4 and describes(tokens[1]):
        del tokens[1]
    if len(tokens) == 3 and tokens[1].word in ("of", "on"):
        return _member(tokens[2], tokens[0])
    if len(tokens) == 3 and tokens[1].word == "s":
        return _member(tokens[0], tokens[2])
    if len(tokens) == 1:
        return _lone_name(tokens[0])
    is_prose = any(it.mark or it.word in FUNCTION_WORDS for it in tokens)
    if is_prose or not 1 < len(tokens) <= MAX_WORDS_IN_A_NAME:
        return None
    are_words = all((name := read_name(it.typed)) and not name.is_code for it in tokens)
    return Name("_".join(it.typed for it in tokens), is_code=False) if are_words else None


def _names(tokens: Sequence[Token]) -> tuple[Name, ...]:
    groups = (
        list(run) for joins, run in groupby(tokens, lambda it: it.word in _JOINERS) if not joins
    )
    read = list(map(_one_name, groups))
    names = tuple(dict.fromkeys(name for name in read if name))
    if None in read or len(names) > MAX_NAMES:
        return ()
    is_prose = any(not name.is_code and name.name.islower() for name in names)
    if is_prose and len(names) > 1 and all(token.word != "|" for token in tokens):
        return ()  # "cookies and sessions"
    return names


def points_back(part: Part) -> bool:
    """Says whether the topic is only "it", "that function" or the like."""
    words = [token.word for token in part.tagged(TOPIC)]
    is_only = all(it in _POINTERS or it in _STAND_INS or it in KINDS for it in words)
    before = part.words[part.tags.index(TOPIC) - 1] if words else ""
    return is_only and not _POINTERS.isdisjoint((*words, before))


def read_topic(part: Part) -> Topic:
    places = [at for at, tag in enumerate(part.tags) if tag == TOPIC]
    if not places:
        return Topic()
    start, end, own = places[0], places[-1] + 1, list(part.tagged(TOPIC))
    while len(own) > 1 and (own[0].word in _ARTICLES or own[0].word in ("of", "about")):
        del own[0]
    while len(own) > 1 and own[-1].typed in ",.?:;":
        del own[-1]
    # "Which class calls Pool" says nothing of what Pool is, and "the class Pool" does.
    beside = [*part.words[end : end + 1], *part.words[max(start - 1, 0) : start]]
    if start > 1 and part.words[start - 2] in ("which", "what"):
        beside.pop()
    edges = [it.typed for it in (own[-1], own[0]) if len(own) > 1]
    if any(it.word in FUNCTION_WORDS for it in own):  # "the function that reads a file"
        head = takewhile(lambda it: it.word not in FUNCTION_WORDS, own)
        beside, edges = beside[end < len(part.words) :], [it.typed for it in head][::-1]
    kind = next(filter(None, map(KINDS.get, (*beside, *edges))), "")
    named = [it for it in own if it.typed not in KINDS or it.mark] or own
    has_a_bang = end - start == 1 and part.words[end : end + 1] == ("!",)  # as in `save!`
    is_path = len(named) == 1 and (named[0].word == t.PATH or kind == FOLDER)
    return Topic(
        typed_text(own),
        _names(part.tokens[start : end + has_a_bang]) or _names(part.tokens[start:end]),
        named[0].typed.lstrip("@") if is_path else "",
        0,
        kind,
        len(named) == 1 and (named[0].word == t.QUOTE or named[0].mark not in ("", "`")),
        any(it.word in ("|", "or") for it in part.tokens[start:end]),
    )
