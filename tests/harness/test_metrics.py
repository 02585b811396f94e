import numpy as np
import pytest

import qc
from qc.base.errors import InputError
from qc.harness.boards.ops import ops_board
from qc.harness.boards.recall import recall_board
from qc.harness.folds import Folds
from qc.harness.metrics import Bin, Resampler, calibration
from tests.habits import habit_logs, habit_pairs, pair
from tests.mining import mine


def test_every_metric_of_a_worked_example():
    pairs = [
        pair("right", "git", turns=5),
        pair("wrong", "edit", turns=7),
        pair("deferred", "git", turns=11),
        pair("mostly", "read-file", "git", "git", turns=13),
        pair("talk"),
    ]

    def router(intent):
        return None if intent == "deferred" else "git"

    score = qc.harness.score_router(router, pairs)
    assert (score.accuracy, score.coverage, score.model_calls) == (2 / 3, 3 / 4, 1)
    assert (score.name, score.turns, score.honest_turns) == ("router", 3 + 11, 3 + 11 + 7)
    assert qc.harness.score_router(router, pairs, label="first").accuracy == 1 / 3


def test_a_users_router_is_scored_on_the_history_and_may_take_the_context():
    def reads_offers(intent, context):
        return "git" if intent == "yes" and "commit" in context.reply else None

    mine(*habit_logs())
    score = qc.harness.score_router(reads_offers)
    assert score.accuracy == 1 and 0 < score.coverage < 0.3
    silent = qc.harness.score_router(lambda intent: None)
    assert (silent.accuracy, silent.accuracy_interval, silent.model_calls) == (None, None, 80)


@pytest.mark.parametrize("router", ["git", lambda intent: "commit", lambda intent: ["git"]])
def test_what_is_no_router_is_refused(router):
    with pytest.raises(InputError, match="router"):
        qc.harness.score_router(router, habit_pairs(1))


def test_intervals_resample_sessions_not_prompts():
    right = np.repeat([True, False] * 10, 50)
    by_session = Resampler([str(n // 50) for n in range(1000)]).share(right)
    by_prompt = Resampler([str(n) for n in range(1000)]).share(right)
    assert by_session == pytest.approx((0.28, 0.72), abs=0.04)
    assert by_prompt == pytest.approx((0.469, 0.531), abs=0.005)


def test_calibration_bins_are_closed_below_and_the_last_above_too():
    stated, right, edges = [0.05, 0.25, 0.5, 1], [True, False, True, False], (0.1, 0.2, 0.5, 1)
    bins = [Bin(0.2, 0.5, 1, 0.25, 0), Bin(0.5, 1, 2, 0.75, 0.5)]
    assert calibration(stated, right, edges) == bins
    assert calibration(stated, right, edges, [1, 1, 3, 1])[1] == Bin(0.5, 1, 2, 0.625, 0.75)
    assert calibration([], [], edges) == []


def test_one_session_gives_no_interval():
    assert Resampler(["a", "a"]).share([True, False]) is None
    assert Resampler(["a", "a", "b"]).share([True, False, False], [True, True, False]) is None
    assert Resampler(["a", "b"]).share([True, False]) == (0, 1)


def test_recall_counts_the_true_ops_place():
    ops = ["git"] * 4 + ["edit"] * 3 + ["test"] * 2 + ["web"]
    pairs = [pair(f"{op} now", op, family=str(n)) for n in range(20) for op in ops]
    graph, _, blind = recall_board(Folds(pairs)).rows
    assert [blind.recall[k] for k in "135"] == [0.4, 0.9, 1]
    assert graph.recall["1"] == blind.recall["all"] == 1


def test_the_ops_board_of_a_worked_example():
    board = ops_board(
        [
            pair("down", "search-text", "read-file", "read-file", "git", "edit"),
            pair("back", "read-file", "search-text", "read-file"),
            pair("still", "git"),
        ]
    )
    top, change = board.ops[0], board.transitions[0]
    assert (top.op, top.of_calls, top.as_dominant, top.as_first) == (
        "read-file",
        4 / 9,
        2 / 3,
        1 / 3,
    )
    assert (change.source, change.target, change.share) == ("search-text", "read-file", 2 / 5)
    assert (board.moving, board.monotonic_share, board.pipe_share) == (2, 0.5, None)
