"""Runs the search on an engine, and words its last state as an `Answer`."""

from __future__ import annotations

import logging
from time import monotonic

from qc.answers.converge.question import Question
from qc.answers.converge.search import Engine, search
from qc.answers.converge.state import LINES, NARROWED, State
from qc.answers.question.phrasing import CALLEES, OUTLINE
from qc.answers.records import (
    CONVERGED,
    DEFERRED,
    OUT_OF_TIME,
    STALLED,
    Answer,
    Hit,
    note_on_omitted_lines,
)
from qc.answers.relations.claims import subfolder_caveat
from qc.base.literals import Status
from qc.history.predict.model import OpModel

_log = logging.getLogger(__name__)


def _verdict(question: Question, state: State, late: bool, threshold: float) -> tuple[Status, str]:
    if late:
        return DEFERRED, OUT_OF_TIME
    if state.precision < LINES and not question.is_lookup:
        return DEFERRED, "not a lookup"
    if state.precision < LINES and not state.paths:
        return STALLED, f"no indexed file {f'{question.scope} ' * any(question.scope)}matches"
    if state.precision < LINES:
        return STALLED, "no line of the likeliest file bears it out"
    if state.confidence == 0:
        return STALLED, state.doubt
    if state.confidence >= threshold:
        is_whole = question.options.all or state.source in (CALLEES, OUTLINE)
        note = "" if is_whole else note_on_omitted_lines(state.hits)
        reason = state.reason or f"{state.source} led to verified lines"
        return CONVERGED, f"{reason}{note and '; '}{note}"
    if question.wanted_chance < threshold:
        return DEFERRED, "perhaps not a lookup"
    return STALLED, f"{state.doubt} (confidence {state.confidence:.2f}, below {threshold:g})"


def resolve(
    engine: Engine,
    threshold: float,
    seconds: float,
    op_model: OpModel | None = None,
) -> Answer:
    question = engine.question
    proposals = (op_model or OpModel.load()).route(question.arguments.text, question.context)
    _log.debug("a lookup at %.2f; the likeliest op is %s", question.lookup, proposals[0][0])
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
    if not late:
        reason += subfolder_caveat(engine.root)
    _log.debug("%s at %.2f against %g: %s", status, confidence, threshold, reason)
    absent = state.absent and status == STALLED
    return Answer(
        status, reason, confidence, hits, trace, proposals[0][0], state.total, None, absent
    )
