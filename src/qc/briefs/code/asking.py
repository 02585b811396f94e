"""Tells apart prompts that ask about the code, that order work, and that only steer it."""

from __future__ import annotations

import re

from qc.base.english.lexicon import word_set
from qc.base.english.shape import shape_of
from qc.base.english.words import words

_ORDERS = ("mutate", "execute", "vcs")
_EXPLAINING = word_set("explain describe understand tell summary summarize summarise")
# A prompt of nothing but these steers the work in hand, and says nothing about any file.
_STEERING = word_set(
    """yes yeah yep yup y n no nope ok okay k sure agreed approved lgtm thanks thank thx please pls
    great good nice cool perfect awesome fine sounds looks right done hi hello hey go ahead on
    continue proceed resume keep going stop wait try again do it that this them these all both the
    changes now and then just lets can you commit push"""
)
# People say these to an agent whatever the subject. In code they are rare, and so would weigh much.
_CHAT = word_set(
    """actually again already also always anymore anything anywhere basically better case cases
    clarification confirm consider correct could currently definitely differ difference doing easily
    easy else especially even everything exactly example except explain explanation feel feels
    figure fine fully going good guess happen happening happens help hmm however idea instead
    investigate investigation issue issues just kind know let lets like likely look looking looks
    made make makes maybe mean means might much need needed needs never normally noticed now okay
    only possible pretty probably problem problems properly question questions quick rather really
    right said say see seem seems sense since situation situations somehow something sort sounds
    still stuff summary sure technically tell thing things think though thought today told try
    trying understand use used uses using want way ways well whether wonder wondering work working
    works would wrong yeah yes yet"""
)
_PLAIN_WORD = re.compile(
    r"""(`[^`]*`|"[^"]*")|(?<![^\s(])([A-Za-z]+)(?:'s)?(?=[,.?!:)]*(?:\s|$))"""
)
_FEWEST_WORDS_OF_CHAT, _MOST_CHARACTERS_OF_CHAT = 6, 20_000
_MAX_STEERING_CHARACTERS = 80
_PUNCTUATION = str.maketrans(",.!?;:&+", " " * 8, "'’")


def is_question(prompt: str) -> bool:
    """Says whether a prompt wants an explanation. "Can you fix it?" is an order."""
    said = words(prompt)
    shape = shape_of(said)
    is_order = shape.verb_class in _ORDERS and _EXPLAINING.isdisjoint(said)
    return not is_order and (shape.is_open or "?" in prompt or shape.verb in _EXPLAINING)


def without_chat(prompt: str) -> str:
    """Drops the conversational words of a sentence. A quoted text and a short query stay whole."""
    if len(prompt) > _MOST_CHARACTERS_OF_CHAT or len(prompt.split()) < _FEWEST_WORDS_OF_CHAT:
        return prompt
    kept = _PLAIN_WORD.sub(lambda it: "" if (it[2] or "").lower() in _CHAT else it[0], prompt)
    return prompt if only_steers(kept) else kept


def only_steers(prompt: str) -> bool:
    """Says whether a prompt has no subject, as "yes, go ahead" has none."""
    if len(prompt) > _MAX_STEERING_CHARACTERS:
        return not prompt.strip()
    said = prompt.lower().translate(_PUNCTUATION).split()
    return all(word in _STEERING or (len(word) < 3 and word.isdigit()) for word in said)
