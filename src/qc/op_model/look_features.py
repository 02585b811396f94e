"""Extracts what the first-look model sees of a prompt, the turn before it and the session."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from qc.base.ops import EDIT, GIT
from qc.intent.context import Context
from qc.models.matrix import Bag, prefixed_keys
from qc.op_model.features import bag, forms, letters_of, stems
from qc.op_model.themes import themes_of

MAX_OPS = 400
MAX_COMMANDS = 30

_PROMPT_CHARACTERS = 600
_PREVIOUS_CHARACTERS = 200
_REPLY_CHARACTERS = 250
_SLASH_COMMAND = re.compile(r"(?<!\S)/([A-Za-z][\w:-]*)(?![\w/]|\.\w)")
_GIT_COMMAND = re.compile(r"\b(?:git (?:-C \S+ )?|gh (?=pr ))([a-z]+)")
_ALWAYS = prefixed_keys(b"", [b"always"])


class Opening(NamedTuple):
    """Holds a prompt, the turn before it, and the ops and commands of the session so far."""

    prompt: str
    context: Context
    ops: Sequence[str] = ()
    commands: Sequence[str] = ()


def _encoded(features: Iterable[str]) -> list[bytes]:
    return [feature.encode("utf-8", "replace") for feature in features]


def _session(opening: Opening) -> list[str]:
    ops = opening.ops[-MAX_OPS:]
    edits = 0
    for op in reversed(ops):
        if op == GIT:
            break
        edits += op == EDIT
    verbs = [it for c in opening.commands[-MAX_COMMANDS:] for it in _GIT_COMMAND.findall(c[:400])]
    return [
        f"calls {len(ops).bit_length() // 2}",
        f"edits {min(edits.bit_length(), 4)}",
        f"git {min(ops.count(GIT).bit_length(), 4)}",
        f"committed {min(verbs.count('commit'), 2)}",
        f"verb {verbs[-1:]}",
        f"last {opening.context.ops[-1:]}",
        f"turn {min(len(opening.context.ops).bit_length(), 5)}",
    ]


def bags_of(opening: Opening) -> list[Bag]:
    head, context = opening.prompt[:_PROMPT_CHARACTERS].strip(), opening.context
    found = letters_of(head)
    words, themes = stems(found), themes_of(found)
    commands = _SLASH_COMMAND.findall(head)
    brevity = (len(found) or 1) ** -0.3
    return [
        (_ALWAYS, 3.0),
        (prefixed_keys(b"slash ", _encoded(commands)), 2.5),
        (prefixed_keys(b"form ", [*forms(head), b"%d" % len(found).bit_length()]), 0.3),
        bag(b"word ", words, 3.0),
        bag(b"pair ", map(b" ".join, pairwise([b"^", *words[:50], b"$"])), 2.0),
        bag(b"theme ", themes, 1.5),
        (prefixed_keys(b"session ", _encoded(_session(opening))), 0.5),
        bag(b"prompt ", stems(letters_of(context.prompt[:_PREVIOUS_CHARACTERS])), 0.8),
        bag(b"reply ", stems(letters_of(context.reply[-_REPLY_CHARACTERS:])), 3 * brevity),
    ]
