"""Recognises a question about named symbols, and says which relation it wants of which names.

Every word must be accounted for, as a name, a scope or a word of `qc.intent.phrasing`. Any other
question is left to the ranker.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qc.intent import phrasing as p
from qc.intent.chunks import PATH, read_chunk
from qc.intent.lexicon import FUNCTION_WORDS, QUESTION_WORDS, VERB_CLASSES
from qc.intent.names import Name, read_name

MAX_CHARACTERS = 300
MAX_NAMES = 8
_MAX_WORDS_IN_A_NAME = 4
_MAX_WORDS_AFTERWARDS = 8
_JOINERS = frozenset(("and", "or", ",", "|", "&"))
_SCOPE_WORDS = frozenset(("in", "under", "inside", "within", "below"))
_FOLDER_WORDS = frozenset(("folder", "directory", "dir", "package"))
_REPLIES = frozenset(("done", "same", "fine", "wait", "cancel", "abort", "skip", "accept", "none"))
_TESTS = ("tests", "test", "specs")


class Wanted(NamedTuple):
    """A relation, and the names that it is wanted for.

    `within` is a typed file or folder, or "tests". `kind` is "type" or "function" if the question
    says so. `is_either` when one name will do, and `is_question` when the wording alone shows that
    this is a lookup, and `is_bare` when it is nothing but names that no request would be.
    """

    relation: str
    names: tuple[Name, ...]
    within: str = ""
    kind: str = ""
    is_either: bool = False
    is_question: bool = False
    is_bare: bool = False


class _Token(NamedTuple):
    """`word` is for matching phrases, and is empty if the token was in backticks or quotes."""

    typed: str
    word: str
    mark: str = ""


def _tokens(text: str) -> list[_Token]:
    tokens = []
    text = text.replace(" for me", " please") if text.rstrip("?!. ").endswith(" for me") else text
    pieces = text.replace("\\|", "|").replace("|", " | ").replace(", ", " , ").split()
    for at, piece in enumerate(pieces, 1):
        # Ruby's `empty?` keeps its mark, unless that ends the question.
        piece = piece.rstrip("?!.:;" if at == len(pieces) else ".:;")
        if len(piece) > 2 and piece[0] in "`'\"" and piece[-1] == piece[0]:
            tokens.append(_Token(piece[1:-1], "", piece[0]))
        elif piece not in ("", "-", "—", "?"):
            tokens.append(_Token(piece, piece.lower().replace("'", "").replace("’", "")))
    return tokens


def _without_afterthought(tokens: list[_Token]) -> list[_Token]:
    """Drops a second question about the same thing: "... and what is it used for"."""
    words = [token.word for token in tokens]
    for at in range(max(len(words) - _MAX_WORDS_AFTERWARDS, 2), len(words) - 2):
        if words[at] == "and" and words[at + 1] in QUESTION_WORDS and "it" in words[at:]:
            return tokens[: at - (words[at - 1] == ",")]
    return tokens


def _take_scope(tokens: list[_Token]) -> tuple[list[_Token], str]:
    """Removes "under src/api", "in the api folder", "in tests" or "in this repo"."""
    words = [*(token.word for token in tokens), ""]
    for start in (at for at, word in enumerate(words[:-2]) if word in _SCOPE_WORDS):
        at = min(start + 1 + (words[start + 1] in ("the", "this", "our")), len(tokens) - 1)
        kind, path = read_chunk(tokens[at].typed)
        end = at + 1 + (words[at + 1] in _FOLDER_WORDS)
        if words[at] in p.WHOLE_TREE:
            return tokens[:start] + tokens[at + 1 :], ""
        if kind == PATH or end > at + 1 or words[at] in _TESTS:
            return tokens[:start] + tokens[end:], "tests" if words[at] in _TESTS else path
    return tokens, ""


def _one_name(tokens: Sequence[_Token], relation: str) -> Name | None:
    """Reads "the Pool class", "retry policy", "Pool's close" or "the close method of Pool"."""
    tokens = [token for token in tokens if token.word not in ("the", "a", "an", "our", "my")]
    is_described = len(tokens) > 1 and tokens[-1].word in p.DESCRIBING
    tokens = tokens[:-1] if is_described else tokens
    has_code = any(token.typed != token.word for token in tokens)
    while len(tokens) > 1 and tokens[-1].word in p.DESCRIBING and has_code:
        tokens = tokens[:-1]
    while len(tokens) > 1 and tokens[0].word in p.DESCRIBING and (has_code or not is_described):
        tokens = tokens[1:]
    if len(tokens) == 4 and tokens[1].word in p.DESCRIBING:
        tokens = [tokens[0], *tokens[2:]]
    if len(tokens) == 3 and tokens[1].word in ("of", "on", "in"):
        tokens = [tokens[2]._replace(typed=f"{tokens[2].typed}'s"), tokens[0]]
    if len(tokens) == 2 and tokens[0].typed.endswith(("'s", "’s")):
        owner, member = read_name(tokens[0].typed[:-2]), read_name(tokens[1].typed)
        if not owner or not member or not (owner.is_code or owner.name[0].isupper()):
            return None
        return Name(member.name, (*owner.qualifier, owner.name), owner.is_code and member.is_code)
    if len(tokens) == 1:
        return _lone_name(tokens[0], relation)
    names = [read_name(token.typed) for token in tokens]
    is_plain = all(name and not name.is_code for name in names)
    is_prose = any(not token.word or token.word in FUNCTION_WORDS for token in tokens)
    if not is_plain or is_prose or not 1 < len(tokens) <= _MAX_WORDS_IN_A_NAME:
        return None
    return Name("_".join(token.typed for token in tokens), is_code=False)


def _lone_name(token: _Token, relation: str) -> Name | None:
    is_path = read_chunk(token.typed)[0] == PATH
    if relation == p.IMPORTERS and is_path:
        return Name(token.typed)
    name, is_backticked = read_name(token.typed), token.mark == "`"
    if not name or (token.word in FUNCTION_WORDS and token.typed.islower()):
        return None
    if relation == p.PLACE and (token.mark not in ("", "`") or name.name.startswith("--")):
        return None
    if is_path and "/" not in token.typed:
        # `Response.json` may be a member, but `package.json` is a file.
        is_file = relation == p.PLACE and not token.typed[0].isupper()
        return None if is_file or not name.qualifier else name._replace(is_code=False)
    return name._replace(is_code=name.is_code or is_backticked)


def _names(tokens: Sequence[_Token], relation: str) -> tuple[Name, ...]:
    groups: list[list[_Token]] = [[]]
    for token in tokens:
        if token.word in _JOINERS:
            groups.append([])
        else:
            groups[-1].append(token)
    read = [_one_name(group, relation) for group in groups if group]
    names = tuple(dict.fromkeys(name for name in read if name))
    if None in read or len(names) > MAX_NAMES:
        return ()
    is_prose = any(not name.is_code and name.name.islower() for name in names)
    if is_prose and len(names) > 1 and all(token.word != "|" for token in tokens):
        return ()  # "where are cookies and sessions"
    return names


def _phrase(
    table: Mapping[tuple[str, ...], str], words: Sequence[str], side: int
) -> tuple[str, int]:
    """Matches the longest phrase at the start (`side` 1) or the end (-1) that leaves a word."""
    for size in range(min(p.LONGEST_PHRASE, len(words) - 1), 0, -1):
        if relation := table.get(tuple(words[:size] if side > 0 else words[-size:])):
            return relation, size
    return "", 0


def _frame(words: Sequence[str]) -> tuple[str, int, int, bool]:
    """Finds the relation, where the names start and end, and whether the words ask a question."""
    start, end, before = 0, len(words), ""
    while end > 1 and words[end - 1] in p.CLOSING:
        end -= 1
    after, size = _phrase(p.ENDINGS, words[:end], -1)
    end -= size
    while size and end > 1 and words[end - 1] in p.CLOSING:
        end -= 1
    while start < end - 1:
        before, size = _phrase(p.NOUNS, words[start:end], 1)
        is_asked = not p.ASKING.isdisjoint(words[:start]) or words[0] in p.YES_OR_NO
        if before:
            return before, start + size, end + bool(after), True
        before, size = _phrase(p.VERBS, words[start:end], 1)
        if before and is_asked and not after:
            # "Where do we implement X" wants X itself.
            is_own = words[start] == "implement" and "we" in words[:start]
            return (
                p.DEFINITION if is_own else before,
                start + size,
                end,
                "can" not in words[1:start],
            )
        if words[start] not in p.OPENING and words[start] != ",":
            break
        start += 1
    opening = words[:start]
    is_asked = not p.ASKING.isdisjoint(opening) or not p.YES_OR_NO.isdisjoint(opening)
    if after and words[end : end + 1] == ["called"] and not {"what", "whats"}.isdisjoint(opening):
        return "", 0, 0, False  # It asks for a name.
    is_question = is_asked if after else not p.LOCATING.isdisjoint(opening)
    return after or p.PLACE, start, end, is_question


def parse_wanted(text: str) -> Wanted | None:
    """Gives what the question wants, or None if it is not plainly about named symbols."""
    if len(text) > MAX_CHARACTERS or "\n" in text.strip():
        return None
    tokens, within = _take_scope(_without_afterthought(_tokens(text)))
    words = [token.word for token in tokens]
    relation, start, end, is_question = _frame(words)
    if start and words[start - 1] in p.DESCRIBING and words[end - 1] in p.DESCRIBING:
        start -= 1  # "the method view class"
    if not relation or not (names := _names(tokens[start:end], relation)):
        return None
    # In "class Pool" the word describes the name, and in "which class calls Pool" it does not.
    near = words[start - (relation == p.PLACE and start > 0) : end]
    described = set(near) - {
        word for name in names for word in name.name.lower().split("_") if not name.is_code
    }
    kind = (
        "type" if described & p.TYPE_WORDS else "function" if described & p.FUNCTION_WORDS else ""
    )
    if relation == p.PLACE and kind:
        relation = p.DEFINITION
    elif relation == p.PLACE and any(not it.is_code and not _is_proper(it) for it in names):
        return None
    is_either = not {"|", "or"}.isdisjoint(words[start:end])
    is_question &= all(name.is_code or _is_proper(name) for name in names)
    is_bare = relation == p.PLACE and end - start == len(words) and all(map(_stands_alone, names))
    is_bare |= bool(kind) and p.ASKING.isdisjoint(words) and all(name.is_code for name in names)
    return Wanted(relation, names, within, kind, is_either, is_question, is_bare)


def _stands_alone(name: Name) -> bool:
    """Says whether a name is no reply or order, as "Yes" and "Commit" are."""
    word = name.name.lower()
    return bool(name.is_code or name.qualifier) or not (
        word in VERB_CLASSES or word in FUNCTION_WORDS or word in _REPLIES
    )


def _is_proper(name: Name) -> bool:
    """Says whether a name that could be a word is one with a capital, as a type's is."""
    return "_" not in name.name and str(name)[0].isupper()
