"""Checks and parses what a caller asks, and names the models that will answer it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from qc.answers.converge.options import NO_OPTIONS, Options
from qc.answers.lookups.gate import lookup_probability
from qc.answers.question.arguments import Arguments, parse_arguments
from qc.answers.question.exclusions import split_exclusion
from qc.answers.question.frames import Frame, parse_frames
from qc.answers.question.phrasing import PLACE
from qc.answers.question.wanted import Wanted, parse_wanted
from qc.answers.relations.scope import EVERYWHERE, TESTS, Scope
from qc.base.english.chunks import split_quotes
from qc.base.english.context import Context
from qc.base.errors import InputError
from qc.history.predict.model import OpModel

if TYPE_CHECKING:
    from qc.answers.leads.memories import Memories
    from qc.answers.lookups.model import LookupModel

MAX_INTENT_CHARACTERS = 1_000_000
MAX_LIMIT = 10_000
# Below this chance of being a lookup, an intent gets leads and no attempt at an answer.
LOOKUP_FLOOR = 0.3
# The chance that an intent is a lookup if all its words are those of one, or if it is a symbol.
_PLAINLY_ASKED, _BARE_NAME = 0.995, 0.98


class Question(NamedTuple):
    """An intent as the operators see it.

    `lookup` is the chance that it is a lookup, and `seen` the files that the session has opened.
    With `explain`, a step that ranks files also says why the first beat the second. `wanted` is
    set if it is about named symbols, `frames` if it is a stack trace, and `listed` holds the texts
    of which every line is asked for.
    """

    arguments: Arguments
    lookup: float
    limit: int = 10
    context: Context | None = None
    seen: Sequence[str] = ()
    explain: bool = False
    options: Options = NO_OPTIONS
    scope: Scope = EVERYWHERE
    wanted: Wanted | None = None
    frames: tuple[Frame, ...] = ()
    listed: tuple[str, ...] = ()

    @property
    def wanted_chance(self) -> float:
        """Gives the chance that it is a lookup, once its names prove to be symbols of the tree."""
        return max(self.lookup, _BARE_NAME) if self.wanted and self.wanted.is_bare else self.lookup

    @property
    def is_lookup(self) -> bool:
        return self.lookup >= LOOKUP_FLOOR


class Models(NamedTuple):
    """Replaces learned parts, so that an evaluation can leave data out. None means the usual."""

    memories: Memories | None = None
    op_model: OpModel | None = None
    lookups: LookupModel | None = None


def _listed(text: str, arguments: Arguments, wanted: Wanted | None) -> tuple[str, ...]:
    """Gives the texts whose lines `all` wants: bare names, quoted texts, or the whole intent."""
    if wanted and wanted.relation != PLACE and (wanted.is_question or not wanted.kind):
        return ()
    if wanted and wanted.relation == PLACE and (wanted.is_question or "|" in text):
        return tuple(name.typed or name.name for name in wanted.names)
    pieces = [
        (piece.strip(), is_quoted) for piece, is_quoted in split_quotes(text) if piece.strip()
    ]
    quoted = tuple(piece for piece, is_quoted in pieces if is_quoted)
    is_framed = not arguments.subject and not arguments.symbols[len(quoted) :]
    texts = quoted if quoted and (len(pieces) == 1 or (is_framed and " " in text)) else (text,)
    if any("\ud800" <= it <= "\udfff" for it in text):
        raise InputError("the text is not valid UTF-8; set the locale to your terminal's encoding")
    if any("\n" in it for it in texts):
        raise InputError("all lines can be listed only for a text of one line")
    return texts


def _about_symbols(question: Question, text: str, excluded: str) -> Question:
    """Adds what the text wants of named symbols, and where."""
    options, wanted = question.options, parse_wanted(text)
    frames = () if options.all else parse_frames(text)
    listed = _listed(text, question.arguments, wanted) if options.all else ()
    is_plain = frames or options.all or (wanted and wanted.is_question)
    lookup = _PLAINLY_ASKED if is_plain else lookup_probability(question.arguments.text)
    if frames or listed == (text,) or (wanted and not wanted.is_bare and lookup < LOOKUP_FLOOR):
        wanted = None
    outside = (*filter(None, [excluded]), *[TESTS] * options.no_tests)
    within = wanted.within.lstrip("@").removeprefix("./").strip("/") if wanted else ""
    scope = Scope(options.paths, within, tuple(it.removeprefix("./").strip("/") for it in outside))
    return question._replace(
        lookup=lookup, scope=scope, wanted=wanted, frames=frames, listed=listed
    )


def parse_question(
    intent: str,
    limit: int = 10,
    context: str | Context | None = None,
    seen: Sequence[str] = (),
    options: Options = NO_OPTIONS,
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

    def parse(text: str, excluded: str) -> Question:
        question = Question(parse_arguments(text), 0.0, limit, context, seen, options=options)
        return _about_symbols(question, text, excluded)

    def read(text: str) -> Question:
        question = parse(*(parts := split_exclusion(text)))
        is_asked = question.wanted_chance >= LOOKUP_FLOOR
        return question if is_asked or not parts[1] else parse(text, "")

    question = read(text := intent.strip())
    if not options.place.folder or text in question.listed:
        return question
    from qc.answers.converge.typed_paths import intent_from_root

    from_root = intent_from_root(text, options.place)
    # A text whose lines are wanted is no path, whatever it looks like.
    return question if from_root == text else read(from_root)._replace(listed=question.listed)
