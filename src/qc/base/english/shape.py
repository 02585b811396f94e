"""Finds the shape of a request: its main verb or question word, and how many targets it has.

The first clause that opens with a question word or a verb, politeness aside, is the request.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qc.base.english import lexicon
from qc.base.english.lexicon import FUNCTION_WORDS, VERB_CLASSES
from qc.base.english.words import MARKS

MAX_TARGETS = 2

_INVERTED = lexicon.COPULAS | lexicon.AUXILIARIES
_BEFORE_NOUNS = lexicon.DETERMINERS | lexicon.POINTERS | lexicon.PREPOSITIONS
_MODALS = frozenset(("can", "could", "would", "will", "should", "shall", "must"))
_BEFORE_VERBS = lexicon.FILLERS | lexicon.ANNOUNCERS | lexicon.WISHES | _MODALS
_LEAD_INS = _BEFORE_VERBS | lexicon.SUBJECTS


class Shape(NamedTuple):
    """Describes a request.

    `verb` is None when the text holds no request. `is_open` if it asks for information.

    `predicate` is the grammatical class of the clause's verb: copula, auxiliary or lexical.
    """

    verb: str | None
    targets: int
    is_open: bool
    predicate: str

    @property
    def arity(self) -> str:
        return f"{self.targets}·{'open' if self.is_open else 'closed'}"

    @property
    def question_word(self) -> str | None:
        return self.verb if self.verb in lexicon.QUESTION_WORDS else None

    @property
    def verb_class(self) -> str | None:
        """Names the verb's class: locate, mutate, execute, vcs or inspect."""
        declared = VERB_CLASSES.get(self.verb or "")
        if declared == lexicon.LOCATE or self.verb in ("where", "which"):
            return lexicon.LOCATE
        return "inspect" if self.is_open else declared


def _clauses(words: Sequence[str]) -> Iterator[tuple[Sequence[str], bool]]:
    """Gives each clause, and whether a question mark ends it."""
    start = 0
    for end, word in enumerate(words):
        if word in MARKS:
            yield words[start:end], word == "?"
            start = end + 1
    yield words[start:], False


def _is_verb(word: str) -> bool:
    return word in VERB_CLASSES or (word.endswith("ed") and word.isalpha() and len(word) > 4)


def _count_targets(words: Sequence[str], *, after_verb: bool) -> int:
    """Counts a clause's targets.

    A target is a run of content words, or a pointer such as "it" that stands alone.
    """
    targets, in_target, noun_is_due, pointing = 0, False, after_verb, False
    for before, word in zip(("", *words), words, strict=False):
        if word in FUNCTION_WORDS or before in lexicon.SUBJECTS:
            in_target, pointing = False, noun_is_due and word in lexicon.POINTERS
            targets += pointing
            noun_is_due = word in _BEFORE_NOUNS
        elif not in_target and (noun_is_due or not _is_verb(word)):
            targets += not pointing
            in_target, noun_is_due, pointing = True, False, False
            if targets >= MAX_TARGETS:
                break
    return min(targets, MAX_TARGETS)


def _predicate(clause: Sequence[str]) -> str:
    if not lexicon.COPULAS.isdisjoint(clause) or (
        clause and clause[0] in lexicon.CONTRACTED_QUESTIONS
    ):
        return "copula"
    if lexicon.AUXILIARIES.isdisjoint(clause) or not lexicon.DO_FORMS.isdisjoint(clause):
        return "lexical"
    return "lexical" if any(map(_is_verb, clause)) else "auxiliary"


def _command(verb: str, rest: Sequence[str]) -> Shape:
    is_open = VERB_CLASSES.get(verb) == lexicon.LOCATE
    return Shape(verb, _count_targets(rest, after_verb=True), is_open, "lexical")


def _question(clause: Sequence[str]) -> Shape:
    word = lexicon.CONTRACTED_QUESTIONS.get(clause[0], clause[0])
    return Shape(word, _count_targets(clause[1:], after_verb=False), True, _predicate(clause))


def _request(clause: Sequence[str], is_asked: bool) -> Shape | None:
    at = 0
    while at < len(clause) and clause[at] in _LEAD_INS:
        at += 1
    if at == len(clause):
        return None
    head, rest, before = clause[at], clause[at + 1 :], clause[at - 1] if at else ""
    if head in lexicon.QUESTION_WORDS or head in lexicon.CONTRACTED_QUESTIONS:
        is_condition = head == "when" and _INVERTED.isdisjoint(rest[:1])
        return None if is_condition else _question(clause[at:])
    if head in _INVERTED and before not in lexicon.SUBJECTS:
        is_imperative = head in ("do", "dont") and lexicon.SUBJECTS.isdisjoint(rest[:1])
        if not is_imperative:
            return _question(clause[at:]) if is_asked or not before else None
    is_addressed = before in lexicon.SUBJECTS and at > 1 and clause[at - 2] in _MODALS
    if before in lexicon.SUBJECTS and not is_addressed:
        return None
    is_announced = is_addressed or before in lexicon.ANNOUNCERS
    if head in VERB_CLASSES or (is_announced and head.isalpha() and head not in FUNCTION_WORDS):
        return _command(head, rest)
    return None


def shape_of(words: Sequence[str]) -> Shape:
    """Takes the result of `qc.base.english.words.words`."""
    clauses = []
    for clause, is_asked in _clauses(words):
        if shape := _request(clause, is_asked):
            return shape
        clauses.append(clause)
    for clause in clauses:
        for at in range(1, len(clause)):
            if clause[at] in VERB_CLASSES and clause[at - 1] in _BEFORE_VERBS:
                return _command(clause[at], clause[at + 1 :])
    verb = "yes" if words and words[0] in lexicon.ASSENTS else None
    first = next(filter(None, clauses), ())
    return Shape(verb, _count_targets(first, after_verb=False), "?" in words, _predicate(first))
