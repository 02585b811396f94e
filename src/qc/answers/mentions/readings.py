"""Says which phrases a topic may stand for, since the words around it may belong to it or not."""

import re
from collections.abc import Sequence

from qc.answers.mentions.inflection import SMALL_WORDS
from qc.answers.mentions.phrase import is_unspaced
from qc.answers.question.topic import Topic
from qc.base.english.lexicon import (
    AUXILIARIES,
    COPULAS,
    DETERMINERS,
    FUNCTION_WORDS,
    POINTERS,
    PREPOSITIONS,
    word_set,
)

# These say nothing of the subject, as in "the wedge idea".
FRAMING = word_set(
    "idea ideas concept concepts notion thing things thingy stuff topic subject term phrase word "
    "words expression business bit part point question note notes thought thoughts discussion "
    "mention mentions analogy metaphor saga situation story matter"
)
# These often only frame it too, but may be what is asked about, as in "pricing strategy".
VAGUE = word_set(
    "plan plans approach strategy feature issue issues problem problems pattern design proposal "
    "principle theory trick technique option decision work project angle argument rule support "
    "integration setup logic mechanism system model workaround hack bug bugs"
)
_OPENERS = DETERMINERS - {"no"} | word_set("this that these those whole about regarding re")
_CLOSERS = PREPOSITIONS - word_set("in on over through") | word_set(
    "anywhere somewhere ever before earlier already yet again here previously recently please"
)
# In these a framing word is no frame.
_SET_PHRASES = ("proof of concept", "internet of things", "stop words", "entry point")
# How the words start with which people ask for a mention.
_ASKING = tuple(
    word_set(
        "mention talk discuss writ wrote say said describ decid bring brought spoke speak noted "
        "ever anyt anyw somet somew find show remind list search which doc file repo come came use"
    )
)
_ALTERNATIVES = re.compile(r"\s*,\s+(?:or |and )?| or | vs\.? | versus | and/or | / | and | & ")
_CONDITION = re.compile(r" (?:on|in|at|during|outside|before|after|since|but|except|without) ")
_OF_A_CLAUSE = COPULAS | AUXILIARIES | word_set("we you they that when")
_MOST_ALTERNATIVES = 8
_LONGEST_TERM, _LONGEST_UNSPACED_TERM = 3, 8


def subject_of(topic: Topic) -> str:
    """Gives the topic's text, or what an earlier step took a description or "it" to mean."""
    is_resolved = topic.line or not topic.text or topic.text.lower() in POINTERS
    if topic.is_quoted or not is_resolved:
        return topic.text
    return topic.names[0].name if topic.names else topic.path.rpartition("/")[2] or topic.text


def content_words(text: str) -> list[str]:
    words = (word.strip("\"'`,;:!?()") for word in re.split(r"[\s_-]+", text))
    return [it for it in words if any(map(str.isalnum, it)) and it.lower() not in SMALL_WORDS]


def is_term(text: str) -> bool:
    """Tells a name or a term, which people recall exactly, from a clause, which they reword."""
    if sum(map(is_unspaced, text)) > _LONGEST_UNSPACED_TERM:
        return False
    if not _OF_A_CLAUSE.isdisjoint(text.split()):
        return False
    count, content = len(text.split()), len(content_words(text))
    return count <= _LONGEST_TERM or (count == _LONGEST_TERM + 1 and content == 2)


def _stripped(text: str, openers: frozenset[str], closers: frozenset[str]) -> str:
    words = text.split()
    while len(words) > 1 and words[-1].lower().rstrip("?.,!") in closers:
        words.pop()
    while len(words) > 1 and words[0].lower() in openers:
        words.pop(0)
    return " ".join(words)


def without_article(text: str) -> str:
    return _stripped(text, _OPENERS, frozenset()).rstrip("?,")


def without_frame(text: str, framing: frozenset[str] = FRAMING) -> str:
    """Takes "the concept of", "stuff" and their like off both ends."""
    if text.lower() in _SET_PHRASES:
        return text
    words = _stripped(text, _OPENERS, framing | _CLOSERS).split()
    # At the start it frames only with a preposition: "idea of zones", but not "idea board".
    if len(words) > 2 and words[0].lower() in framing and words[1].lower() in PREPOSITIONS:
        words = words[2:]
    elif len(words) > 1 and words[0].lower() in ("term", "phrase", "word", "expression", "concept"):
        words = words[1:]
    return without_article(" ".join(words))


def completed(text: str, said: Sequence[str]) -> str:
    """Gives back the words of a set phrase that were taken for its frame."""
    typed = text.lower().split()
    for phrase in _SET_PHRASES:
        words = phrase.split()
        missing = [it for it in words if it not in typed]
        if missing and set(typed) < set(words) and set(missing) - SMALL_WORDS <= set(said):
            is_joined = "of" not in missing or "of" in said
            return phrase if is_joined else text
    return text


def extended(text: str, said: Sequence[str]) -> list[str]:
    """Lists the phrases that a topic makes with a word that the question's split kept from it."""
    longer = []
    for word in dict.fromkeys(said):
        if is_framing(word):
            links = (" ", " of ") if "of" in said else (" ",)
            longer += [f"{text}{link}{word}" for link in links if not word.startswith(_ASKING)]
        elif word.isalpha() and word not in FUNCTION_WORDS and not word.startswith(_ASKING):
            longer += [f"{text} {word}", f"{word} {text}"]
    return longer[:_MOST_ALTERNATIVES]


def is_framing(word: str) -> bool:
    return word in FRAMING or word in VAGUE


def before_condition(text: str) -> list[str]:
    """Gives the subject alone, if a place, a time or an exception may follow it."""
    return _CONDITION.split(text, maxsplit=1)[:-1]


def alternatives(text: str) -> list[str]:
    """Splits "X, Y or Z". It gives nothing for a clause, such as "the cache is full or stale"."""
    parts = [without_frame(it) for it in _ALTERNATIVES.split(text) if content_words(it)]
    return parts if 1 < len(parts) <= _MOST_ALTERNATIVES and all(map(is_term, parts)) else []
