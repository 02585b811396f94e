"""Runs a question's likeliest plans, and chooses among them by what the repository bore out.

A plan's weight is its proposed chance, discounted by the distance at which its search ended: a
failed check or an unanswered clause leaves it far away. The winner is the plan whose answer is
likeliest to be right, counting the weight of every plan that the same answer would serve.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import exp
from typing import NamedTuple

from qc.answers.converge.clause import Clause
from qc.answers.converge.engine import Engine
from qc.answers.converge.question import Plan
from qc.answers.converge.results import of_clauses
from qc.answers.converge.search import Reached, search
from qc.answers.converge.state import DESCRIBE, LINES, State, distance
from qc.answers.lookups import DEFINE
from qc.answers.records import Hit, Step
from qc.planning import actions as a

# A failed check, four steps from an answer, leaves a plan a tenth of its weight.
_DISCOUNT_PER_STEP = 0.58
# Any wrong reading of a topic is absent too, so "none" bears a plan out less than a hit does.
_DISTANCE_OF_NONE = 0.5
_DISTANCE_OF_A_GUESS = 3.0
# An unlikely plan that is run keeps about a third of its weight against the winner, on average.
_DISTANCE_UNTRIED = 1.9
# Plans run in waves. Each takes those with this much of the first one's chance.
_SAME_WAVE = 0.3
# Once the winner has this much of the weight, further plans could change little.
_DECIDED = 0.9
_LEAST_FOR_GIT = 0.05
_SURE, _SAME_SET = 0.7, 0.75


class Trial(NamedTuple):
    """Is a plan with where its search ended. `state` is None if it was not run."""

    plan: Plan
    state: State | None = None
    trace: tuple[Step, ...] = ()
    distance: float = _DISTANCE_UNTRIED

    @property
    def weight(self) -> float:
        return self.plan.chance * exp(-_DISCOUNT_PER_STEP * self.distance)


class Choice(NamedTuple):
    """Holds the trials, each one's share of the weight, and the share that the winner serves."""

    trials: list[Trial]
    shares: list[float]
    winner: Trial
    support: float


def _doubt(clause: Clause, end: Reached) -> float:
    """Adds to the distance of a check that only half held."""
    state = end.state
    if state.precision < LINES:
        return 0.0
    if state.absent:
        return _DISTANCE_OF_NONE
    # Any words describe something, so only "the function that" and its like bear that step out.
    is_described = any(step.operator == DESCRIBE for step in end.trace)
    is_forced = is_described and not clause.topic.kind and " that " not in clause.topic.text
    is_guess = (clause.topic.is_plain or clause.action in a.RANKED) and state.confidence < _SURE
    return _DISTANCE_OF_A_GUESS * max(is_guess * (1 - state.confidence), is_forced / 2)


def _trial(plan: Plan, ends: Sequence[Reached], limit: int | None) -> Trial:
    states = [end.state for end in ends]
    owed = sum(map(distance, states)) + sum(map(_doubt, plan.clauses, ends))
    trace = tuple(step for end in ends for step in end.trace)
    return Trial(plan, of_clauses(plan.clauses, states, limit), trace, owed)


def _place(hit: Hit) -> tuple[str, int | None]:
    return hit.path, hit.start or hit.line


def _is_wider(clause: Clause, other: Clause) -> bool:
    """Says whether a clause asks the same as another, with more of the question as its topic."""
    words, fewer = clause.topic.text.split(), other.topic.text.split()
    return clause.action == other.action and set(fewer) < set(words) and other.topic.is_plain


def _serves(trial: Trial, other: Trial) -> bool:
    """Says whether one plan's answer would be right if the other were what was meant."""
    given, wanted = trial.state, other.state
    if trial is other or not given or not wanted:
        return trial is other
    pairs = list(zip(trial.plan.clauses, other.plan.clauses, strict=False))
    is_paired = len(trial.plan.clauses) == len(other.plan.clauses)
    # A longer topic is hardly borne out by chance, so the split that left out a word was wrong.
    is_sure = given.confidence > _SURE and not given.absent
    if is_sure and is_paired and all(it.key == of.key or _is_wider(it, of) for it, of in pairs):
        return True
    # A constant looks like an environment variable, until the tree shows which it is.
    is_no_variable = is_paired and pairs[0][1].action == a.VARIABLE and wanted.confidence < _SURE
    if is_sure and is_no_variable and given.source == DEFINE:
        return True
    if wanted.precision < LINES or not wanted.confidence:
        return False
    # "Removing X" may get the places of X as its leads, which does not make them its answer.
    if wanted.confidence < _SURE and any(_is_wider(of, it) for it, of in pairs):
        return False
    if given.absent or wanted.absent:
        return given.absent and wanted.absent
    if given.commits or wanted.commits:
        return given.commits[:1] == wanted.commits[:1]
    if not given.hits or not wanted.hits:
        return False
    meant, *more = other.plan.clauses
    # A ranking is surer of its file than of its line, and an operator has checked its own line.
    if not more and meant.action in a.RANKED and trial.plan.clauses[0].action not in a.RANKED:
        return given.hits[0].path == wanted.hits[0].path
    if not more and meant.action not in a.RELATIONS and len(meant.topic.names) < 2:
        is_as_many = given.total == wanted.total or {given.source, wanted.source} != {a.MENTIONS}
        return _place(given.hits[0]) == _place(wanted.hits[0]) and is_as_many
    # One use among many calls does not make another answer of them.
    places = set(map(_place, given.hits))
    needed = [it for it in wanted.hits if it.certain and it.symbol] or wanted.hits[:1]
    return sum(_place(it) in places for it in needed) >= _SAME_SET * len(needed)


def _choose(trials: list[Trial]) -> Choice:
    unproposed = max(1 - sum(it.plan.chance for it in trials), 0)
    total = sum(it.weight for it in trials) + Trial(Plan(unproposed, ())).weight
    shares = [it.weight / total for it in trials]

    def support(trial: Trial) -> float:
        return sum(share for it, share in zip(trials, shares, strict=True) if _serves(trial, it))

    # A plan that is hardly meant must not speak for one that is, but could not be answered.
    options = [(it, it.state, support(it)) for it in trials if it.state]
    winner, _, served = max(options, key=lambda it: it[2] * (it[1].confidence + 0.5))
    return Choice(trials, shares, winner, min(served, 1.0))


def _is_worth_running(plan: Plan) -> bool:
    return plan.chance >= _LEAST_FOR_GIT or all(it.action not in a.HISTORY for it in plan.clauses)


def choose(
    plans: Sequence[Plan],
    engine_for: Callable[[Clause], Engine],
    limit: int | None,
    deadline: float,
) -> Choice | None:
    """Gives None if the time runs out."""
    trials, ends = list(map(Trial, plans)), dict[object, Reached]()
    waiting = [at for at, plan in enumerate(plans) if not at or _is_worth_running(plan)]
    while True:
        wave = [at for at in waiting if plans[at].chance >= _SAME_WAVE * plans[waiting[0]].chance]
        clauses = {it.key: it for at in wave for it in plans[at].clauses if it.key not in ends}
        if (reached := search(list(map(engine_for, clauses.values())), deadline)) is None:
            return None
        ends.update(zip(clauses, reached, strict=True))
        for at in wave:
            trials[at] = _trial(plans[at], [ends[it.key] for it in plans[at].clauses], limit)
        choice, waiting = _choose(trials), waiting[len(wave) :]
        if not waiting or sum(choice.shares[at] for at in waiting) < 1 - _DECIDED:
            return choice
