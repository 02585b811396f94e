"""Turns a clause's action and topic into the arguments of a ranked search."""

import re
from functools import lru_cache
from itertools import takewhile

from qc.answers.question import cues as c
from qc.answers.question.arguments import Arguments, Framing, parse_arguments
from qc.answers.question.topic import Topic
from qc.planning import actions as a

_CUES = {a.DEFINITION: c.DEFINITION, a.TESTS: c.TEST, a.DOCS: c.DOC, a.FILE: c.FILE}
_SEARCHED_NOUNS = c.FILE_NOUNS - {"file"}
# "Where do we rerun failed tests" and "ids made for parametrized tests" ask for no test.
_TESTS_AS_DATA = re.compile(
    r"(?i)^(where do we|(the )?(logic|code) that) (?!test|.*\bin (the )?tests\b)"
    r"|^where (is|are) (?!(the )?tests? ).* (for|from|of) (\w+ ){1,2}tests\b"
)


def _is_of_a_file(words: list[str]) -> bool:
    """Tells "where is the release script" from "where do we run the script"."""
    if len(words) < 2 or words[-1] not in c.FILE_NOUNS:
        return False
    return all(word in c.BEFORE_A_NOUN for word in words if word in c.FRAME_WORDS - {"file"})


@lru_cache(maxsize=8)
def arguments_of(text: str, action: str, topic: Topic, said: tuple[str, ...]) -> Arguments:
    """Parses a clause's `text`, of which `said` are the words outside its topic.

    A split often leaves out a word of a long description, so most of those still count in full.
    """
    words, inside = text.lower().rstrip("?. ").split(), topic.text.lower().split()
    framing = c.CUES_OF_ASKING_WORDS.keys() & set(said).difference(inside)
    cues = {c.CUES_OF_ASKING_WORDS[word] for word in framing}
    if action in _CUES:
        cues.add(_CUES[action])
        framing.update(set(said).intersection(takewhile(lambda it: it not in inside, words)))
    if action == a.TEXT:
        cues.add(c.MESSAGE)
    if topic.kind in (c.FUNCTION, c.TYPE):
        cues.add(topic.kind)
    if _is_of_a_file(words):
        cues.update((c.FILE, c.CONFIG) if words[-1] == "config" else (c.FILE,))
    subjects = frozenset([c.TEST] if action == a.LOCATE and _TESTS_AS_DATA.search(text) else [])
    unsearched = frozenset(framing - _SEARCHED_NOUNS if inside else ())
    return parse_arguments(text, Framing(frozenset(cues), unsearched, subjects))
