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
# The question mark of a link, of code or of a pasted "Sure? [y/N]" asks nothing.
_IDLE_MARK = re.compile(r"\?(?=[\w.:=\[]| ?[\[(][yY]\w{0,2}/)")
_MAX_STEERING_CHARACTERS = 80
_PUNCTUATION = str.maketrans(",.!?;:&+", " " * 8, "'’")


def is_question(prompt: str) -> bool:
    """Says whether a prompt wants an explanation. "Can you fix it?" is an order."""
    prompt = _IDLE_MARK.sub(" ", prompt)
    said = words(prompt)
    shape = shape_of(said)
    is_order = shape.verb_class in _ORDERS and _EXPLAINING.isdisjoint(said)
    return not is_order and (shape.is_open or "?" in prompt or shape.verb in _EXPLAINING)


def only_steers(prompt: str) -> bool:
    """Says whether a prompt has no subject, as "yes, go ahead" has none."""
    if len(prompt) > _MAX_STEERING_CHARACTERS:
        return not prompt.strip()
    said = prompt.lower().translate(_PUNCTUATION).split()
    return all(word in _STEERING or (len(word) < 3 and word.isdigit()) for word in said)
