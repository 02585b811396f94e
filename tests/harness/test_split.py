import random
from dataclasses import replace

import pytest

from qc.base.errors import InputError
from qc.harness import cross_validate, load_pairs
from qc.harness.boards.routers import routers_board
from qc.harness.folds import Folds, fold_numbers, split
from qc.harness.routers import EMBEDDING, ROUTERS
from tests.habits import habit_logs, habit_pairs
from tests.logs import CodexLog
from tests.mining import mine


def test_forked_sessions_never_land_on_both_sides():
    logs = habit_logs(6)
    child = logs[0].fork("child").prompt("child's prompt").bash("ls")
    grandchild = child.fork("grandchild").prompt("grandchild's prompt").bash("ls")
    thread = CodexLog().prompt("thread's prompt").bash("ls").say("Done.")
    branch = thread.fork("branch").prompt("branch's prompt").bash("ls")
    mine(grandchild, branch, *logs, child, thread)
    pairs = load_pairs()
    assert len(pairs) == 6 * 8 + 4
    families = [{"session-0", "child", "grandchild"}, {"thread-1", "branch"}]
    for related in families:
        assert len(related & {pair.session for pair in pairs}) >= 2
        for seed in range(25):
            for sides in split(pairs, 5, seed):
                assert sum(any(p.session in related for p in side) for side in sides) == 1


def test_the_split_is_seeded_even_and_blind_to_order():
    pairs = habit_pairs()
    numbers = fold_numbers(pairs, 5, 1)
    assert [numbers.count(fold) for fold in range(5)] == [48] * 5
    assert numbers == fold_numbers(pairs[::-1], 5, 1)[::-1] != fold_numbers(pairs, 5, 2)


def test_a_router_that_memorises_sessions_gains_nothing():
    def memorise(training):
        return {pair.intent: pair.op for pair in training}.get

    pairs = [replace(pair, intent=f"{pair.family} {pair.intent}") for pair in habit_pairs()]
    assert cross_validate(memorise, pairs).coverage == 0


def test_shuffled_labels_bring_every_router_down_to_the_majority(no_embedding):
    pairs = habit_pairs(60)
    calls = [pair.calls for pair in pairs]
    random.Random(0).shuffle(calls)
    shuffled = [replace(pair, calls=other) for pair, other in zip(pairs, calls, strict=True)]
    real, noise = (routers_board(Folds(p), no_embedding).scores() for p in (pairs, shuffled))
    majority = noise["majority-class"].accuracy
    assert set(noise) == set(ROUTERS) - {EMBEDDING}
    assert all(score.accuracy < majority + 0.03 for score in noise.values())
    assert real["learned"].accuracy > real["verb-arity"].accuracy > majority + 0.4


@pytest.mark.parametrize(
    ("sessions", "folds", "message"),
    [(3, 5, "5 with tool calls are needed.* there are 3.* 2 more"), (9, 1, "at least 2 folds")],
)
def test_a_split_that_cannot_be_made_says_why(sessions, folds, message):
    with pytest.raises(InputError, match=message):
        split(habit_pairs(sessions), folds)
