"""Answers a question on an engine: chooses among its plans, and words the result as an `Answer`."""

from __future__ import annotations

import logging
from collections.abc import Callable

from qc.answers.converge.choice import Choice, choose
from qc.answers.converge.clause import Clause
from qc.answers.converge.engine import Engine
from qc.answers.converge.question import BARE_NAME, Question
from qc.answers.converge.search import search
from qc.answers.converge.state import LINES, NARROWED, State
from qc.answers.lookups import DEFINE
from qc.answers.records import (
    CONVERGED,
    DEFERRED,
    OUT_OF_TIME,
    STALLED,
    Answer,
    Hit,
    TriedPlan,
    note_on_omitted_lines,
)
from qc.answers.relations.claims import subfolder_caveat
from qc.base.literals import Status
from qc.history.predict.model import OpModel
from qc.planning import actions as a

_log = logging.getLogger(__name__)

EngineFor = Callable[[Clause], Engine]
_LATE = Answer(DEFERRED, OUT_OF_TIME, 0.0)
# Below this, the hits of a plan on plain words are worth less than a ranking of the question.
_A_LEAD = 0.4
# So are those of a plan that is less likely than this to be what was meant.
_MEANT = 0.6
_NEVER_CUT = (a.CALLEES, a.OUTLINE, "history", "project")


def _files(state: State, limit: int) -> tuple[Hit, ...]:
    if state.precision == LINES:
        return state.hits
    chances = state.scores if state.precision == NARROWED else (0.0,) * len(state.paths)
    best = zip(state.paths[:limit], chances, strict=False)
    return tuple(Hit(path, None, "", chance) for path, chance in best)


def _with_files(
    answer: Answer, action: str, question: Question, engine_for: EngineFor, deadline: float
) -> Answer:
    """Gives an answer that has no good hits the files that the whole question points to."""
    clause = Clause(action, question.text, scope=question.scope)
    if (ends := search([engine_for(clause)], deadline)) is None:
        return _LATE
    (state, trace), *_ = ends
    hits = _files(state, question.limit)
    return answer.replace(hits=hits, trace=answer.trace + trace, total=state.total)


def _tried(choice: Choice) -> tuple[TriedPlan, ...]:
    return tuple(
        TriedPlan(
            str(trial.plan),
            trial.plan.chance,
            share,
            trial.distance if trial.state else None,
            (trial.state.reason or trial.state.doubt) if trial.state else "",
            trial is choice.winner,
        )
        for trial, share in zip(choice.trials, choice.shares, strict=True)
    )


def _rival(choice: Choice) -> str:
    others = [
        it for it in zip(choice.shares, choice.trials, strict=True) if it[1] is not choice.winner
    ]
    rival = max(others, key=lambda it: it[0])[1].plan if others else "something else"
    return f"it may ask for {choice.winner.plan} or for {rival}"


def _answer(question: Question, choice: Choice, threshold: float) -> Answer:
    state, lookup = choice.winner.state, question.lookup
    assert state
    if question.is_bare and state.source == DEFINE:
        lookup = max(lookup, BARE_NAME)
    sureness = state.confidence * (state.precision == LINES)
    confidence, absent = lookup * choice.support * sureness, False
    condition = next(filter(None, (it.condition for it in choice.winner.plan.clauses)), "")
    status: Status
    if condition:
        status, reason, confidence = DEFERRED, f"qc cannot check {condition!r}", 0.0
    elif not sureness:
        status, reason = STALLED, state.doubt
    elif confidence >= threshold and state.absent:
        status, reason, absent = STALLED, state.doubt, True
    elif confidence >= threshold:
        is_whole = question.options.all or state.source in _NEVER_CUT
        note = "" if is_whole else note_on_omitted_lines(state.hits)
        reason = state.reason or f"{state.source} led to verified lines"
        status, reason = CONVERGED, f"{reason}{note and '; '}{note}"
    elif lookup < threshold:
        status, reason = DEFERRED, "perhaps not a lookup"
    else:
        doubt = _rival(choice) if choice.support < sureness else state.doubt
        status, reason = STALLED, f"{doubt} (confidence {confidence:.2f}, below {threshold:g})"
    return Answer(
        status,
        reason,
        confidence,
        _files(state, question.limit),
        choice.winner.trace,
        total=state.total,
        absent=absent,
        commits=state.commits,
        conversations=state.conversations,
        plans=_tried(choice),
    )


def _keeps_its_hits(question: Question, choice: Choice, answer: Answer) -> bool:
    """Says whether an unsure winner's hits are worth more than a ranking of the whole question."""
    clauses, state = choice.winner.plan.clauses, choice.winner.state
    if state and (state.absent or state.source == DEFINE):
        return True
    if all(it.action in a.RANKED for it in clauses):
        return len(clauses) == 1
    is_named = any(not it.topic.is_plain for it in clauses)
    meant = question.lookup * choice.support
    # Not the answer's confidence, which an unchecked condition makes 0.
    is_sure = state and state.precision == LINES and meant * state.confidence > _A_LEAD
    return bool(answer.hits and (is_named or answer.commits or is_sure)) and meant >= _MEANT


def _resolve(
    question: Question, engine_for: EngineFor, threshold: float, deadline: float
) -> Answer:
    if question.plans and (question.is_lookup or question.is_bare):
        limit = None if question.options.all else question.limit
        if not (choice := choose(question.plans, engine_for, limit, deadline)):
            return _LATE
        answer, state = _answer(question, choice, threshold), choice.winner.state
        assert state
        if question.is_lookup or state.source == DEFINE:
            if answer.status == CONVERGED or _keeps_its_hits(question, choice, answer):
                return answer
            return _with_files(answer, a.LOCATE, question, engine_for, deadline)
    leads = _with_files(
        Answer(DEFERRED, "not a lookup", 0.0), a.OTHER, question, engine_for, deadline
    )
    return (
        leads.replace(confidence=question.lookup * leads.hits[0].probability)
        if leads.hits
        else leads
    )


def resolve(
    root: str,
    question: Question,
    engine_for: EngineFor,
    threshold: float,
    deadline: float,
    op_model: OpModel | None = None,
) -> Answer:
    _log.debug("a lookup at %.2f; plans: %s", question.lookup, [*map(str, question.plans)])
    answer = _resolve(question, engine_for, threshold, deadline)
    caveat = "" if answer is _LATE else subfolder_caveat(root)
    _log.debug(
        "%s at %.2f against %g: %s", answer.status, answer.confidence, threshold, answer.reason
    )
    op = (op_model or OpModel.load()).route(question.text, question.context)[0][0]
    return answer.replace(reason=answer.reason + caveat, op=op)
