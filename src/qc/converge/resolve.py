"""From an intent to an `Answer`: what every front end and the harness call."""

from __future__ import annotations

from time import monotonic

from qc.answer import CONVERGED, DEFERRED, STALLED, Answer, Hit, note_on_omitted_lines
from qc.base.errors import InputError
from qc.converge.operators import Question
from qc.converge.search import search
from qc.converge.state import LINES, NARROWED
from qc.intent.arguments import parse_arguments
from qc.intent.context import Context
from qc.lookups.gate import lookup_probability
from qc.op_model.model import OpModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.converge.search import Engine
    from qc.converge.state import State

MAX_INTENT_CHARACTERS = 1_000_000
MAX_LIMIT = 10_000
SECONDS_ALLOWED = 30.0


def parse_question(intent: str, limit: int = 10, context: str | Context | None = None) -> Question:
    """A `context` that is a string is the agent's last reply."""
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
    return Question(arguments, lookup_probability(arguments.text), limit, context)


def _verdict(question: Question, state: State, late: bool, threshold: float) -> tuple[str, str]:
    if late:
        return DEFERRED, "out of time"
    if not question.is_lookup:
        return DEFERRED, "not a lookup"
    if not state.paths:
        return STALLED, "no indexed file matches"
    if state.precision < LINES:
        return STALLED, "no line of the likeliest file bears it out"
    if state.confidence == threshold == 0:
        return STALLED, state.doubt
    if state.confidence >= threshold:
        note = note_on_omitted_lines(state.hits)
        return CONVERGED, f"{state.source} led to verified lines{note and '; '}{note}"
    if question.lookup < threshold:
        return DEFERRED, "perhaps not a lookup"
    return STALLED, f"{state.doubt} (confidence {state.confidence:.2f}, below {threshold:g})"


def resolve(
    engine: Engine,
    threshold: float,
    *,
    seconds: float = SECONDS_ALLOWED,
    op_model: OpModel | None = None,
) -> Answer:
    question = engine.question
    proposals = (op_model or OpModel.load()).route(question.arguments.text, question.context)
    state, trace, late = search(engine, dict(proposals), monotonic() + seconds)
    hits, confidence = state.hits, state.confidence
    if state.precision < LINES:
        chances = state.scores if state.precision == NARROWED else (0.0,) * len(state.paths)
        best = zip(state.paths[: question.limit], chances, strict=False)
        hits = tuple(Hit(path, None, "", chance) for path, chance in best)
        confidence = (
            question.lookup * hits[0].probability if hits and not question.is_lookup else 0.0
        )
    status, reason = _verdict(question, state, late, threshold)
    return Answer(status, reason, confidence, hits, trace, proposals[0][0], state.total)
