"""Checks and parses what a caller asks, and names the models that will answer it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from qc.base.errors import InputError
from qc.intent.arguments import Arguments, parse_arguments
from qc.intent.context import Context
from qc.leads.memories import Memories
from qc.lookups.gate import lookup_probability
from qc.lookups.model import LookupModel
from qc.op_model.model import OpModel

MAX_INTENT_CHARACTERS = 1_000_000
MAX_LIMIT = 10_000
# Below this chance of being a lookup, an intent gets leads and no attempt at an answer.
LOOKUP_FLOOR = 0.3


class Question(NamedTuple):
    """An intent as the operators see it.

    `lookup` is the chance that it is a lookup, and `seen` the files that the session has opened.
    With `explain`, a step that ranks files also says why the first beat the second.
    """

    arguments: Arguments
    lookup: float
    limit: int = 10
    context: Context | None = None
    seen: Sequence[str] = ()
    explain: bool = False

    @property
    def is_lookup(self) -> bool:
        return self.lookup >= LOOKUP_FLOOR


class Models(NamedTuple):
    """Replaces learned parts, so that an evaluation can leave data out. None means the usual."""

    memories: Memories | None = None
    op_model: OpModel | None = None
    lookups: LookupModel | None = None


USUAL_MODELS = Models()


def parse_question(
    intent: str, limit: int = 10, context: str | Context | None = None, seen: Sequence[str] = ()
) -> Question:
    """Parses an intent. A `context` that is a string is the agent's last reply."""
    if not isinstance(intent, str):
        raise InputError(f"the intent must be a string, not {type(intent).__name__}")
    if not intent.strip():
        raise InputError('the intent is empty; ask something, such as "where is the retry policy"')
    if len(intent) > MAX_INTENT_CHARACTERS:
        raise InputError(f"the intent is over {MAX_INTENT_CHARACTERS:,} characters; shorten it")
    if not isinstance(limit, int) or not 1 <= limit <= MAX_LIMIT:
        raise InputError(f"the limit must be from 1 to {MAX_LIMIT:,} files, not {limit!r}")
    if isinstance(context, str):
        context = Context(reply=context)
    elif not isinstance(context, Context | None):
        raise InputError(f"the context must be the last turn's text, not {type(context).__name__}")
    arguments = parse_arguments(intent)
    return Question(arguments, lookup_probability(arguments.text), limit, context, seen)
