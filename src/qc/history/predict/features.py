"""Computes the op model's features from a prompt and the turn before it.

Features come in groups, called bags, each with a scale. A larger scale means less regularisation.
Bags of words are normalised by length, so that a long paste does not outweigh everything else.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from qc.base.english.context import Context
from qc.base.english.shape import Shape, shape_of
from qc.base.english.words import words
from qc.base.ops import EDIT, GIT
from qc.history.predict.themes import themes_of
from qc.kernels.models.matrix import ALWAYS, Bag, prefixed_keys

if TYPE_CHECKING:
    from qc.agents.records import Outline, Pair

_INTENT_CHARACTERS = 600
_PROMPT_CHARACTERS = 200
_REPLY_CHARACTERS = 600
_PAIRED_WORDS = 50
_OPS = 200
_RECENT_OPS = 5
_STEM_BYTES = 5
_BRIEF_CHARACTERS = 12
_SHARE_STEPS = (0, 0.15, 0.3, 0.5, 0.75)
_STEP_NAMES = [b" over %g" % step for step in _SHARE_STEPS]
_ASSENTS = ("yes", "proceed", "continue", "go", "do")

_UPPER, _LOWER = bytes(range(65, 91)), bytes(range(97, 123))
_OTHER = bytes(range(128)).translate(None, _UPPER + _LOWER)
_LETTERS = bytes.maketrans(_UPPER + _OTHER, _LOWER + b" " * len(_OTHER))
# "Fix a_b.py:12" is spelled "Aaa a_a.aa:00", which shows code, paths and links by their form.
_SPELLING = bytes.maketrans(
    _UPPER + _LOWER + b"0123456789" + bytes(range(128, 256)),
    b"A" * 26 + b"a" * 26 + b"0" * 10 + b"x" * 128,
)
_FORMS = b"a_a aA a.a a/a #0 a( a:0 --a :// AAA 000 ``` ..".split()

_NO_CONTEXT = Context()


def context_of(pair: Pair | Outline) -> Context | None:
    if not (pair.previous_intent or pair.previous_reply or pair.previous_ops):
        return None
    return Context(pair.previous_intent, pair.previous_reply, pair.previous_ops)


def letters_of(text: str) -> list[bytes]:
    return text.encode("utf-8", "replace").translate(_LETTERS).split()


def stems(found: Iterable[bytes]) -> list[bytes]:
    return [word[:_STEM_BYTES] for word in found]


def bag(prefix: bytes, features: Iterable[bytes], scale: float) -> Bag:
    keys = prefixed_keys(prefix, features)
    return keys, scale / (len(keys) or 1) ** 0.5


def forms(text: str) -> list[bytes]:
    spelled = text.encode("utf-8", "replace").translate(_SPELLING)
    return [
        *[b"has %c" % character for character in set(spelled)],
        *[form for form in _FORMS if spelled.find(form) >= 0],
        b"starts " + spelled[:1],
        b"ends " + spelled.rstrip()[-1:],
    ]


def _shares(items: Sequence[bytes]) -> list[bytes]:
    """Encodes each item's frequency as binary features, one for each threshold that it exceeds."""
    return [
        item + step
        for item in set(items)
        for step in _STEP_NAMES[: bisect_left(_SHARE_STEPS, items.count(item) / len(items))]
    ]


def _traits(intent: str, shape: Shape, context: Context) -> list[bytes]:
    # Whether edits are waiting to be committed.
    last_change = next((op for op in reversed(context.ops) if op in (EDIT, GIT)), None)
    return [
        b"length %d" % min(len(intent).bit_length(), 10),
        b"verb %a" % shape.verb,
        b"arity %a" % shape.arity,
        b"class %a" % shape.verb_class,
        b"calls %d %d" % (len(context.ops).bit_length(), bool(context.reply)),
        b"last %a" % "".join(context.ops[-1:]),
        b"change %a" % last_change,
    ]


def bags_of(intent: str, context: Context | None) -> list[Bag]:
    context, head = context or _NO_CONTEXT, intent[:_INTENT_CHARACTERS]
    found, shape = letters_of(head), shape_of(words(intent))
    stemmed, themes = stems(found), themes_of(found)
    opening = [b"^", *stemmed[:_PAIRED_WORDS], b"$"]
    ops = " ".join(context.ops[-_OPS:]).encode("utf-8", "replace").split()
    recent = ops[-_RECENT_OPS:]
    # The less a prompt says, the more the turn before it counts.
    brevity = (len(found) or 1) ** -0.3
    is_assent = shape.verb in _ASSENTS or len(intent) < _BRIEF_CHARACTERS
    kind = "assent" if is_assent else "question" if shape.is_open else shape.verb_class
    return [
        (ALWAYS, 3.0),
        (prefixed_keys(b"trait ", _traits(intent, shape, context) + _shares(themes)), 0.37),
        (prefixed_keys(b"form ", forms(head) + _shares(ops)), 0.6),
        bag(b"word ", stemmed, 2.5),
        bag(b"pair ", map(b" ".join, pairwise(opening)), 1.8),
        bag(b"theme ", themes, 1.6),
        (prefixed_keys(b"recent ", _shares(recent)), 0.45 * brevity),
        bag(b"%a after " % kind, recent or [b""], 0.6),
        bag(b"prompt ", stems(letters_of(context.prompt[:_PROMPT_CHARACTERS])), 0.8),
        bag(b"reply ", stems(letters_of(context.reply[-_REPLY_CHARACTERS:])), 3 * brevity**0.6),
    ]
