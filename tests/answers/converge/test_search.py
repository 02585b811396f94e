from itertools import permutations
from math import inf
from time import monotonic
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc.answers.converge.clause import Clause
from qc.answers.converge.question import Plan, Question, parse_question
from qc.answers.converge.resolve import resolve
from qc.answers.converge.search import operator_tiers, search
from qc.answers.converge.state import FILES, LINES, NARROWED, NOTHING, State, distance
from qc.answers.repository import Repository
from tests.answers.converge.shop import SHOP

scores = st.lists(st.floats(2**-10, 1024, width=32), min_size=1, max_size=300).map(tuple)

OPERATORS = [operator for tier in operator_tiers() for operator in tier]


def engine_for(root, intent):
    return Repository(root).engine(parse_question(intent))


@given(scores, scores, st.sampled_from([FILES, NARROWED]))
def test_precision_comes_before_count(many, few, precision):
    assert distance(State(precision + 1, scores=many)) < distance(State(precision, scores=few))
    assert distance(State(precision, scores=few)) < distance(State())


def test_a_clear_winner_is_nearer_than_a_tie():
    winner, tie = (State(FILES, scores=s) for s in ((9, 0.1, 0.1, 0.1), (1, 1)))
    assert distance(winner) < distance(tie)


@pytest.mark.parametrize("precision", [NOTHING, FILES, NARROWED, LINES])
def test_pinpoint_needs_a_narrowed_set(precision):
    clause = Clause("locate", "where is the retry policy")
    (pinpoint,) = (operator for operator in OPERATORS if operator.name == "pinpoint")
    assert pinpoint.admits(State(precision), clause) == (precision == NARROWED)


class ScriptedEngine:
    """Gives each opening operator the candidates' scores that it is told to, and then stops."""

    inputs = SimpleNamespace(clause=Clause("file", "shop/templates/checkout.html"))

    def __init__(self, scores_by_operator):
        self.found = {name: State(FILES, scores=it) for name, it in scores_by_operator.items()}

    def apply(self, operators, state):
        return [self.found.get(operator.name) for operator in operators]

    def command(self, operator, state):
        return ""


@pytest.mark.parametrize("ranking", [*permutations(["read", "find", "locate"])], ids=" ".join)
def test_the_move_with_the_greatest_delta_is_taken(ranking):
    """All three reach files, so only how clearly one file leads can tell them apart."""
    clear_winner, tie_of_two, tie_of_three = (9, 0.1, 0.1, 0.1), (1, 1), (1, 1, 1)
    found = dict(zip(ranking, (clear_winner, tie_of_two, tie_of_three), strict=True))
    ((state, (step,)),) = search([ScriptedEngine(found)], monotonic() + 60)
    assert (step.operator, *step.passed_over) == ranking
    assert state.scores == clear_winner
    assert step.delta == distance(State()) - distance(state)


def test_a_verified_move_spares_the_ranker(make_tree):
    engine = engine_for(make_tree(SHOP), "where is RetryPolicy defined")
    ((state, (step,)),) = search([engine], monotonic() + 60)
    assert (step.operator, state.precision) == ("define", LINES)
    assert "query" not in vars(engine.inputs)


def test_a_search_that_is_out_of_time_defers(make_tree):
    question = parse_question("where is RetryPolicy")
    answer = Repository(make_tree(SHOP)).answer(question, 0.7, seconds=0)
    assert (answer.status, answer.reason) == ("deferred", "out of time")


def test_files_that_vanish_before_they_are_read_are_not_cited(make_tree):
    root = make_tree(SHOP)
    engine = engine_for(root, "where is charge_card defined")
    (root / "shop/payments.py").unlink()
    assert resolve(str(root), engine.inputs.question, lambda _: engine, 0, inf).status == "stalled"


def with_plans(*chances_and_texts):
    plans = (Plan(it, parse_question(text).plans[0].clauses) for it, text in chances_and_texts)
    return Question("a question", 1.0, tuple(plans))


def test_a_failed_check_lets_the_second_plan_win(make_tree):
    question = with_plans((0.55, "who calls it"), (0.45, "who calls sign_cookie"))
    answer = Repository(make_tree(SHOP)).answer(question, 0.7)
    assert (answer.status, answer.hits[0].path) == ("converged", "shop/payments.py")
    assert [it.won for it in answer.plans] == [False, True]
    assert answer.plans[0].distance > answer.plans[1].distance


def test_an_unlikely_plan_does_not_answer_for_one_that_failed(make_tree):
    question = with_plans((0.9, "when was sign_cookie added"), (0.1, "find sign_cookie"))
    assert Repository(make_tree(SHOP)).answer(question, 0.7).status == "stalled"


def test_two_plans_that_disagree_give_no_answer_and_two_that_agree_do(make_tree):
    repository, callers = Repository(make_tree(SHOP)), (0.5, "who calls sign_cookie")
    torn = repository.answer(with_plans(callers, (0.5, "what does sign_cookie call")), 0.7)
    assert torn.status == "stalled"
    assert "callers(sign_cookie)" in torn.reason and "callees(sign_cookie)" in torn.reason
    assert (
        repository.answer(with_plans(callers, (0.5, "uses of sign_cookie")), 0.7).confidence > 0.9
    )


def test_any_text_ends_with_a_status_a_reason_and_falling_distances(make_tree):
    repository = Repository(make_tree(SHOP))
    pieces = [*"\"'`()/.-_@\\\n\0\udcff订é", "--", "::", "where is", "who calls", "open", "defined"]
    pieces += ["retry", "RetryPolicy", "shop/", "tests", "file", "class", ".py", " ", " ", " in "]

    @given(st.lists(st.sampled_from(pieces) | st.text(max_size=3), min_size=1, max_size=8))
    def check(words):
        if (intent := "".join(words)).strip():
            for lookup in (0.0, 1.0):
                answer = repository.answer(parse_question(intent)._replace(lookup=lookup), 0.7)
                assert answer.reason and 0 <= answer.confidence <= 1
                assert all(step.delta > 0 for step in answer.trace)
                assert {step.operator for step in answer.trace} <= {o.name for o in OPERATORS}

    check()
