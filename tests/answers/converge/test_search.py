from itertools import permutations
from time import monotonic

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc.answers.converge.question import Question, parse_question
from qc.answers.converge.resolve import resolve
from qc.answers.converge.search import expand, operator_tiers, search
from qc.answers.converge.state import FILES, LINES, NARROWED, NOTHING, State, distance
from qc.answers.question.arguments import parse_arguments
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
    question = Question(parse_arguments("where is the retry policy"), 1.0)
    (pinpoint,) = (operator for operator in OPERATORS if operator.name == "pinpoint")
    assert pinpoint.admits(State(precision), question) == (precision == NARROWED)


class ScriptedEngine:
    """Gives each opening operator the candidates' scores that it is told to, and then stops."""

    root = ""
    question = parse_question("open shop/templates/checkout.html")._replace(lookup=1.0)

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
    state, (step,), _ = search(ScriptedEngine(found), {}, monotonic() + 60)
    assert (step.operator, *step.passed_over) == ranking
    assert state.scores == clear_winner
    assert step.delta == distance(State()) - distance(state)


def test_a_greater_delta_beats_the_op_model_s_favourite(make_tree):
    engine = engine_for(make_tree(SHOP), "open shop/api/orders.py")
    favourite = {"search-text": 0.9}  # the op of `locate`
    deltas = {operator.name: delta for operator, _, delta in expand(engine, State(), favourite)}
    _, trace, _ = search(engine, favourite, monotonic() + 60)
    assert deltas["read"] > deltas["locate"] > 0
    assert (trace[0].operator, trace[0].delta) == ("read", deltas["read"])


def test_a_verified_move_spares_the_ranker(make_tree):
    engine = engine_for(make_tree(SHOP), "where is RetryPolicy defined")
    ((operator, after, _),) = expand(engine, State(), {})
    assert (operator.name, after.precision) == ("define", LINES)
    assert "query" not in vars(engine.inputs)


def test_the_op_model_settles_a_tie(make_tree):
    engine = engine_for(make_tree(SHOP), "shop/templates/checkout.html")
    for op, operator in (("read-file", "read"), ("find-file", "find")):
        assert expand(engine, State(), {op: 0.9})[0][0].name == operator


def test_a_search_that_is_out_of_time_defers(make_tree):
    answer = resolve(engine_for(make_tree(SHOP), "where is RetryPolicy"), 0.7, seconds=0)
    assert (answer.status, answer.reason) == ("deferred", "out of time")


def test_files_that_vanish_before_they_are_read_are_not_cited(make_tree):
    root = make_tree(SHOP)
    engine = engine_for(root, "where is charge_card defined")
    (root / "shop/payments.py").unlink()
    assert resolve(engine, 0, 60).status == "stalled"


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
