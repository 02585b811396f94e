"""Parses a question about named symbols into a relation, such as callers, and the names.

Every word must be a name, a place to look or a word from `phrasing`. Any other question is left to
the ranked search.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qc.answers.question import phrasing as p
from qc.answers.question.arguments import MAX_WORDS_IN_A_NAME
from qc.answers.question.names import Name, read_name
from qc.answers.question.sentence import Token, take_scope, tokens_of
from qc.base.english.chunks import PATH, read_chunk
from qc.base.english.lexicon import FUNCTION_WORDS, VERB_CLASSES

MAX_CHARACTERS = 300
MAX_NAMES = 8
_JOINERS = frozenset(("and", "or", ",", "|", "&"))
_NEXT_QUESTION = re.compile(r"[,?]?\s+and\s+(?=(?:where|who|what)\b)", re.IGNORECASE)
_REPLIES = frozenset(("done", "same", "fine", "wait", "cancel", "abort", "skip", "accept", "none"))


class Wanted(NamedTuple):
    """Holds a parsed question about symbols.

    `within` is the file or folder to search, or "tests". `kind` is "type" or "function" if the
    question says so. `is_either`: the names are joined by "or". `is_question`: the wording alone
    shows that this is a lookup. `is_bare`: it is only names, and cannot be a reply or an order.
    `is_loose`: the verb is ambiguous, so finding nothing proves nothing. `says_defined`: it has a
    word such as "defined", which people say of symbols and not of topics.
    """

    relation: str
    names: tuple[Name, ...]
    within: str = ""
    kind: str = ""
    is_either: bool = False
    is_question: bool = False
    is_bare: bool = False
    is_loose: bool = False
    says_defined: bool = False


def _one_name(tokens: Sequence[Token], relation: str) -> Name | None:
    """Reads "the Pool class", "retry policy", "Pool's close" or "the close method of Pool"."""
    tokens = [token for token in tokens if token.word not in ("the", "a", "an", "our", "my")]
    is_described = len(tokens) > 1 and tokens[-1].word in p.DESCRIBING
    tokens = tokens[:-1] if is_described else tokens
    has_code = any(not token.word.islower() for token in tokens)
    while len(tokens) > 1 and tokens[-1].word in p.DESCRIBING and has_code:
        tokens = tokens[:-1]
    while len(tokens) > 1 and tokens[0].word in p.DESCRIBING and (has_code or not is_described):
        tokens = tokens[1:]
    if len(tokens) == 4 and tokens[1].word in p.DESCRIBING:
        tokens = [tokens[0], *tokens[2:]]
    # "Who calls close in Pool" says where to look, and not whose `close` it is.
    links = ("of", "on", "in") if relation in (p.PLACE, p.DEFINITION) else ("of", "on")
    if len(tokens) == 3 and tokens[1].word in links:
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
    if not is_plain or is_prose or not 1 < len(tokens) <= MAX_WORDS_IN_A_NAME:
        return None
    return Name("_".join(token.typed for token in tokens), is_code=False)


def _lone_name(token: Token, relation: str) -> Name | None:
    is_path = read_chunk(token.typed)[0] == PATH
    takes_a_file = relation in (p.USES, p.CALLEES, p.OUTLINE, p.TESTS, p.IMPACT)
    if is_path and (relation == p.IMPORTERS or (takes_a_file and not read_name(token.typed))):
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


def _names(tokens: Sequence[Token], relation: str) -> tuple[Name, ...]:
    groups: list[list[Token]] = [[]]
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
    """Matches the longest phrase at the start (`side` 1) or end (-1), short of all the words."""
    for size in range(min(p.LONGEST_PHRASE, len(words) - 1), 0, -1):
        if relation := table.get(tuple(words[:size] if side > 0 else words[-size:])):
            return relation, size
    return "", 0


class _Frame(NamedTuple):
    """Holds the relation asked for, the span of the names, and whether the text is a question."""

    relation: str
    start: int
    end: int
    is_question: bool


def _before_closing(words: Sequence[str], end: int) -> int:
    while end > 1 and words[end - 1] in p.CLOSING:
        end -= 1
    return end


def _verb_frame(words: Sequence[str], relation: str, at: int, names: range) -> _Frame | None:
    """Takes "who calls X", but not "where do we need to call X"."""
    asking = max((n for n in range(at) if words[n] in p.ASKING), default=0)
    if not p.MODALS.isdisjoint(words[asking:at]):
        return None
    is_own = words[at] == "implement" and "we" in words[:at]
    return _Frame(p.DEFINITION if is_own else relation, names.start, names.stop, True)


def _frame(words: Sequence[str]) -> _Frame | None:
    start, end = 0, _before_closing(words, len(words))
    after, size = _phrase(p.ENDINGS, words[:end], -1)
    ending, end = words[end - 1] if after else "", _before_closing(words, end - size)
    while start < end - 1:
        noun, size = _phrase(p.NOUNS, words[start:end], 1)
        if noun:
            return None if after else _Frame(noun, start + size, end, True)
        verb, size = _phrase(p.VERBS, words[start:end], 1)
        is_asked = not p.ASKING.isdisjoint(words[:start]) or words[0] in p.YES_OR_NO
        if verb and is_asked and not after:
            return _verb_frame(words, verb, start, range(start + size, end))
        if words[start] not in p.OPENING and words[start] != ",":
            break
        start += 1
    opening = set(words[:start])
    if ending in ("called", "uses", "references") and opening & {"what", "whats", "which"}:
        return None  # "What is X called" asks for a name, and "what X uses" looks the other way.
    if start and words[start - 1] in p.DESCRIBING and words[end - 1] in p.DESCRIBING:
        start -= 1  # "the method view class"
    is_question = opening & (p.ASKING | p.YES_OR_NO if after else p.LOCATING)
    return _Frame(after or p.PLACE, start, end, bool(is_question))


def _kind(words: Sequence[str], names: Sequence[Name]) -> str:
    own = {word for name in names if not name.is_code for word in name.name.split("_")}
    if (described := set(words) - own) & p.TYPE_WORDS:
        return "type"
    return "function" if described & p.FUNCTION_WORDS else ""


def _in_a_form(tokens: Sequence[Token], within: str) -> Wanted | None:
    """Reads a question that is one of the `FORMS`, such as "what does X call"."""
    words = [token.word for token in tokens]
    first = next((at for at, word in enumerate(words) if word not in p.BEFORE_A_FORM), 0)
    for form, relation in p.FORMS.items():
        before = form.index("X")
        start, end = first + before, len(words) - (len(form) - before - 1)
        if start < end and (*words[first:start], "X", *words[end:]) == form:
            names = _names(tokens[start:end], relation)
            is_word = any(not it.is_code and not it.qualifier and it.name.islower() for it in names)
            # "Outline migration" is a request, and "what does migrate call" is not.
            if names and not (is_word and relation != p.CALLEES):
                return Wanted(relation, names, within, is_question=True)
    return None


def parse_wanted(text: str) -> Wanted | None:
    """Gives what the question wants, or None if it is not plainly about named symbols."""
    if len(text) > MAX_CHARACTERS or "\n" in text.strip():
        return None
    if len(parts := _NEXT_QUESTION.split(text)) > 1 and (joined := _joined(parts)):
        return joined
    unscoped = tokens_of(text)
    tokens, within = take_scope(unscoped)
    if whole := _in_a_form(unscoped, "") or (
        len(tokens) < len(unscoped) and _in_a_form(tokens, within)
    ):
        return whole
    if [token.word for token in tokens[-3:-1]] in (["defined", "in"], ["defined", "on"]):
        tokens[-3:] = [*tokens[-2:], tokens[-3]]
    words = [token.word for token in tokens]
    if not words or not (frame := _frame(words)):
        return None
    relation, start, end, is_question = frame
    if not (names := _names(tokens[start:end], relation)):
        return None
    # In "class Pool" the word describes the name, and in "which class calls Pool" it does not.
    kind = _kind(words[start - (relation == p.PLACE and start > 0) : end], names)
    are_names = all(name.is_code or _is_proper(name) for name in names)
    if relation == p.PLACE and not kind and not are_names:
        return None
    is_bare = relation == p.PLACE and end - start == len(words) and all(map(_stands_alone, names))
    is_bare |= bool(kind) and p.ASKING.isdisjoint(words) and all(name.is_code for name in names)
    is_loose = not p.AMBIGUOUS_VERBS.isdisjoint((*words[:start], *words[end:]))
    if is_loose and not all(name.is_code for name in names):
        return None
    is_either = not {"|", "or"}.isdisjoint(words[start:end])
    relation = p.DEFINITION if relation == p.PLACE and kind else relation
    says_defined = is_question and not p.DEFINING.isdisjoint((*words[:start], *words[end:]))
    is_question = is_question and are_names
    return Wanted(
        relation, names, within, kind, is_either, is_question, is_bare, is_loose, says_defined
    )


def _joined(questions: Sequence[str]) -> Wanted | None:
    """Reads "where is A and where is B" as one question, if its parts differ only in the names."""
    each = [wanted for wanted in map(parse_wanted, questions) if wanted]
    if len(each) < len(questions) or len({it._replace(names=()) for it in each}) > 1:
        return None
    names = tuple(dict.fromkeys(name for it in each for name in it.names))
    return each[0]._replace(names=names) if len(names) <= MAX_NAMES else None


def _stands_alone(name: Name) -> bool:
    """Says whether a lone word can only be a name. "Yes" and "Commit" are a reply and an order."""
    word = name.name.lower()
    return bool(name.is_code or name.qualifier) or not (
        word in VERB_CLASSES or word in FUNCTION_WORDS or word in _REPLIES
    )


def _is_proper(name: Name) -> bool:
    """Says whether a name is one capitalised word, as a type's name often is."""
    return "_" not in name.name and str(name)[0].isupper()
