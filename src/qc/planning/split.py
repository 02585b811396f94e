"""Splits a question into clauses, and each clause into its action's words and its arguments.

A linear model tags each token from its neighbours and the tag before it, and a beam keeps the
likeliest few ways to tag them all. After a change to the features, run `make refit-actions`.
"""

from collections.abc import Sequence
from functools import lru_cache
from operator import add
from typing import NamedTuple

from qc.base.english.lexicon import (
    DETERMINERS,
    FILLERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    QUESTION_WORDS,
    VERB_CLASSES,
)
from qc.kernels.models.cache import shipped
from qc.kernels.models.matrix import Matrix, softmax
from qc.planning.spelling import Vocabulary
from qc.planning.tokens import Token

WEIGHTS = "split.qcm"
# `OPENING` is the first of a later clause's action words, and most often "and" or a comma.
TAGS = ACTION, TOPIC, WITHIN, OUTSIDE, CONDITION, OPENING = (
    "action", "topic", "within", "outside", "condition", "opening",
)  # fmt: skip
# A longer text is a paste or a task. It is one clause, and all of it is the topic.
MAX_TOKENS = 48

_BEAM = 4
_LEAST_SHARE = 0.05
_EDGE = "$"
_ENDINGS = ("ing", "ion", "ed", "er", "ly", "s")
_JOINERS = frozenset(("and", "or", "then", "also", "plus", ",", ";", "?", ".", "+", "&"))
_DESCRIBING = frozenset(("that", "which", "where", "for"))
_NO_REQUEST = FILLERS | DETERMINERS | PREPOSITIONS | _JOINERS | {"to", "please"}
_ASKING = QUESTION_WORDS | {"wheres", "whats", "whos", "is", "are", "do", "does", "did"}


class Part(NamedTuple):
    """Is one clause: its tokens, their `words` with slips mended, and their tags."""

    tokens: tuple[Token, ...]
    words: tuple[str, ...]
    tags: tuple[str, ...]

    def tagged(self, *tags: str) -> tuple[Token, ...]:
        return tuple(it for it, tag in zip(self.tokens, self.tags, strict=True) if tag in tags)

    @property
    def said(self) -> tuple[str, ...]:
        """Lists the action's words."""
        pairs = zip(self.words, self.tags, strict=True)
        return tuple(word for word, tag in pairs if tag in (ACTION, OPENING) and word.isalnum())


class Split(NamedTuple):
    chance: float
    parts: tuple[Part, ...]


@lru_cache(maxsize=1 << 12)
def role_of(word: str) -> str:
    """Guesses a word's part of speech. A function word, a mark or a placeholder is its own."""
    if word in FUNCTION_WORDS or not word[0].isalpha():
        return word
    if word in VERB_CLASSES:
        return f"V{VERB_CLASSES[word]}"
    if not word.isascii():
        return "FOREIGN"
    return "N" + next(filter(word.endswith, _ENDINGS), "")


def token_features(tokens: Sequence[Token], vocabulary: Vocabulary) -> list[list[str]]:
    known = vocabulary.words
    mended = vocabulary.words_of(tokens)
    # The words of topics are endless, so as neighbours they count only by their role.
    seen = [_EDGE] * 3 + [it if it in known else role_of(it) for it in mended] + [_EDGE] * 3
    kinds = ["K" if it in known and it not in FUNCTION_WORDS else role_of(it) for it in mended]
    kinds = [_EDGE] * 3 + kinds + [_EDGE] * 3
    said = [(at, it) for at, it in enumerate(mended) if it in known and it not in FUNCTION_WORDS]
    last = next((it for it in reversed(seen) if it[0].isalpha()), _EDGE)
    code = [at for at, token in enumerate(tokens) if token.is_code]
    novel = [at for at, it in enumerate(mended) if it not in known and it[0].isalpha()] + code
    features, asked, joined = [], _EDGE, _EDGE
    for at, (token, word) in enumerate(zip(tokens, mended, strict=True)):
        b3, b2, b1, here, a1, a2, a3 = seen[at : at + 7]
        _, k2, k1, kind, j1, j2, _ = kinds[at : at + 7]
        typed, role = token.typed, role_of(word)
        case = "title" if typed.istitle() and at else "upper" if typed.isupper() else ""
        before = next((it for place, it in reversed(said) if place < at), _EDGE)
        after = next((it for place, it in said if place > at), _EDGE)
        has_code = f"({bool(code) and code[0] < at}, {bool(code) and code[-1] > at})"
        news = min(len(novel) - (at in novel), 2)
        others = f"({news}, {min(len(said) - (kind == 'K'), 4)})"
        features.append([
            f"others {others} {kind}", f"others {news} {b1} {kind}",
            f"others {news} {kind} {a1}", f"case {case} {b1} {kind}",
            f"word {word}", f"role {role}", f"ends {word[-3:]}",
            f"case {case} {token.mark} {word != token.word} {kind}", f"case {case} {here}",
            f"-1 {b1}", f"-2 {b2}", f"-3 {b3}", f"+1 {a1}", f"+2 {a2}", f"+3 {a3}",
            f"-1 0 {b1} {here}", f"0 +1 {here} {a1}", f"-2 -1 {b2} {b1}", f"+1 +2 {a1} {a2}",
            f"-1 +1 {b1} {a1}", f"-3 -2 -1 {b3} {b2} {b1}", f"-2 -1 0 {b2} {b1} {here}",
            f"0 +1 +2 {here} {a1} {a2}", f"-1 0 +1 {b1} {here} {a1}",
            f"-2 -1 role {b2} {b1} {role}", f"role +1 {role} {a1}",
            f"kinds {k2} {k1} {kind} {j1} {j2}", f"between {k1} {here} {j1}",
            f"code {has_code} {kind}", f"code {has_code} {here}",
            f"asked {asked} {here}", f"asked {asked} {role}", f"joined {joined} {kind}",
            f"before {before} {kind}", f"before {before} {here}",
            f"after {after} {kind}", f"after {after} {here}",
            f"first {seen[3]} {seen[4]} {min(at, 5)}", f"last {last} {kind}",
            f"place {min(at, 3)} {min(len(tokens) - at, 4)} {kind}",
        ])  # fmt: skip
        asked = word if word in _ASKING and (asked == _EDGE or b1 in _JOINERS) else asked
        joined = word if word in _JOINERS else joined
    return features


def history_features(before: Sequence[str], words: Sequence[str]) -> list[str]:
    """Describes the tags so far, for the next of the mended `words`."""
    word = words[len(before)]
    clause = before[len(before) - before[::-1].index(OPENING) :] if OPENING in before else before
    state = f"{before[-1] if before else _EDGE} {TOPIC in clause}"
    start = len(before)
    while start and before[start - 1] == TOPIC:
        start -= 1
    # A description, as in "the function that ...", goes on through words that would end a name.
    if not _DESCRIBING.isdisjoint(words[start : len(before)]):
        state = f"described {_DESCRIBING.isdisjoint(words[len(before) - 1 : len(before)])}"
    return [
        f"tags {state} {min(len(before) - start, 4)} {len(words) - len(before) == 1}",
        f"tags {state}",
        f"tags {state} word {word}",
        f"tags {state} role {role_of(word)}",
        f"tags {state} {before[-2:-1]} {ACTION in clause} {OPENING in before}",
    ]


def parts_of(
    tokens: Sequence[Token], words: Sequence[str], tags: Sequence[str]
) -> tuple[Part, ...]:
    """Cuts at each `OPENING` that has a request on both sides, unlike "cookies and sessions"."""
    asks = [
        tag in (ACTION, OPENING) and word[0].isalpha() and word not in _NO_REQUEST
        for word, tag in zip(words, tags, strict=True)
    ]
    tags = list(tags)
    cuts, openings = [0], [at for at, tag in enumerate(tags) if tag == OPENING]
    for at, end in zip(openings, [*openings[1:], len(tags)], strict=False):
        if any(asks[cuts[-1] : at]) and any(asks[at:end]):
            cuts.append(at)
        else:
            tags[at] = TOPIC if tags[at - 1 : at] == [TOPIC] == tags[at + 1 : at + 2] else ACTION
    spans = map(slice, cuts, [*cuts[1:], len(tokens)])
    return tuple(Part(tuple(tokens[it]), tuple(words[it]), tuple(tags[it])) for it in spans)


class Splitter:
    def __init__(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.vocabulary = Vocabulary(*(matrix.notes[it].split() for it in ("words", "no_slips")))

    @classmethod
    def read(cls, path: str) -> "Splitter":
        return cls(Matrix.load(path))

    @classmethod
    def shipped(cls) -> "Splitter":
        return shipped(WEIGHTS, cls.read)

    def splits(self, tokens: Sequence[Token]) -> list[Split]:
        """Lists the likeliest splits, best first, with chances that add up to 1."""
        if len(tokens) > MAX_TOKENS:
            whole = Part(tuple(tokens), tuple(it.word for it in tokens), (TOPIC,) * len(tokens))
            return [Split(1.0, (whole,))]
        words = self.vocabulary.words_of(tokens)
        beam: list[tuple[float, tuple[str, ...]]] = [(1.0, ())]
        for features in token_features(tokens, self.vocabulary):
            own, steps = self.matrix.scores(features), []
            for chance, tags in beam:
                more = self.matrix.scores(history_features(tags, words))
                steps.append((tags, [chance * it for it in softmax([*map(add, own, more)])]))
            least = _LEAST_SHARE * max([max(chances) for _, chances in steps])
            longer = [
                (chance, (*tags, tag))
                for tags, chances in steps
                for chance, tag in zip(chances, TAGS, strict=True)
                if chance >= least
            ]
            beam = sorted(longer, reverse=True)[:_BEAM]
        total = sum(chance for chance, _ in beam)
        return [
            Split(chance / total, tuple(map(self._accounted, parts_of(tokens, words, tags))))
            for chance, tags in beam
        ]

    def _accounted(self, part: Part) -> Part:
        """Gives a word that no action uses to the topic, if that is empty or plain beside it."""
        tags, own = list(part.tags), part.tagged(TOPIC)
        if own and (own[0].is_code or own[0].word in FUNCTION_WORDS):
            return part
        for at in (*range(len(tags)), *reversed(range(len(tags)))):
            word = part.words[at]
            is_novel = (
                word.isalpha() and word not in self.vocabulary.words and word not in FUNCTION_WORDS
            )
            if (
                is_novel
                and tags[at] == ACTION
                and (not own or TOPIC in tags[max(at - 1, 0) : at + 2])
            ):
                tags[at] = TOPIC
        return part._replace(tags=tuple(tags))
