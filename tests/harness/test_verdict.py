from dataclasses import replace

import pytest

from qc.harness.boards.hook import HOOK
from qc.harness.boards.verdict import Tally, opening_search, turns_saved, verdict
from qc.harness.replay import Prediction, Trial
from qc.history.records import Call
from qc.hooks.journal import ANSWERED, LED, QUIET
from tests.habits import pair


def resolved(*steps, name="prompt"):
    """Each step is one model turn: an op, with the file that it opened if any."""
    calls = tuple(
        Call(op, "write" if op == "edit" else "read", turn=turn, reads=tuple(files))
        for turn, (op, *files) in enumerate(map(str.split, steps))
    )
    return replace(pair(name, family=name, turns=len(steps) + 1), calls=calls)


def trial(pair, files=(), status=LED):
    return Trial(pair, {HOOK: Prediction(files=files, status=status)})


LOOKUP = resolved("search-text", "read-file a", "read-file b", name="lookup")
WORK = resolved("list-dir", "search-text", "read-file a", "search-text", "edit b", name="work")


@pytest.mark.parametrize(
    ("replayed", "turns"),
    [
        (trial(LOOKUP, ("a",), ANSWERED), 3),
        (trial(LOOKUP, ("c", "a"), ANSWERED), -1),
        (trial(LOOKUP, ("c", "a")), 1),
        (trial(WORK, ("a",), ANSWERED), 2),
        (trial(WORK, ("b",)), 2),
        (trial(WORK, ("c",)), -1),
        (trial(WORK, ("a",), QUIET), 0),
        (trial(resolved("read-file a"), ("a",)), 0),
        (trial(resolved("git", "search-text", "read-file a"), ("a",)), 0),
        (trial(resolved(), ("a",)), -1),
    ],
)
def test_only_the_search_that_a_file_spares_is_saved(replayed, turns):
    assert turns_saved(replayed) == turns


def test_calls_of_one_turn_count_once():
    together = replace(WORK, calls=tuple(replace(c, turn=c.turn // 2) for c in WORK.calls))
    assert (turns_saved(trial(together, ("a",))), opening_search(together)) == (1, 2)


def test_the_estimate_is_net_and_owns_up_to_what_it_left_out():
    early = resolved("git", name="early")
    replayed = [trial(LOOKUP, ("c",), ANSWERED), trial(WORK, ("c",))]
    found = verdict([LOOKUP, WORK, early], replayed, {})
    assert found.estimate.answers == found.estimate.leads == Tally(1, 0, 0, 1)
    assert (found.estimate.prompts, found.estimate.real_turns) == (2, 10)
    assert "leads: 2 model turns lost" in found.sentences()[2]
    assert found.sentences()[2].endswith("for free: 1 model turn lost.")
    assert [(p.prompts, p.reason) for p in found.left_out] == [(1, "older than its first commit")]
