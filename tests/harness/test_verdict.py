from dataclasses import replace

import pytest

from qc.harness.boards.verdict import Replayed, Tally, opening_hunt, verdict
from qc.history.records import Call
from tests.habits import pair


def resolved(*steps, name="prompt"):
    """Each step is one model turn: an op, with the file that it opened if any."""
    calls = tuple(
        Call(op, "write" if op == "edit" else "read", turn=turn, reads=tuple(files))
        for turn, (op, *files) in enumerate(map(str.split, steps))
    )
    return replace(pair(name, family=name, turns=len(steps) + 1), calls=calls)


LOOKUP = resolved("search-text", "read-file a", "read-file b", name="lookup")
WORK = resolved("list-dir", "search-text", "read-file a", "search-text", "edit b", name="work")


@pytest.mark.parametrize(
    ("replayed", "turns"),
    [
        (Replayed(LOOKUP, ("a",), is_answer=True), 3),
        (Replayed(LOOKUP, ("c", "a"), is_answer=True), -1),
        (Replayed(LOOKUP, ("c", "a")), 1),
        (Replayed(WORK, ("a",), is_answer=True), 2),
        (Replayed(WORK, ("b",)), 2),
        (Replayed(WORK, ("c",)), -1),
        (Replayed(WORK), 0),
        (Replayed(resolved("read-file a"), ("a",)), 0),
        (Replayed(resolved("git", "search-text", "read-file a"), ("a",)), 0),
        (Replayed(resolved(), ("a",)), -1),
    ],
)
def test_only_the_search_that_a_file_spares_is_saved(replayed, turns):
    assert replayed.turns_saved == turns


def test_calls_of_one_turn_count_once():
    together = replace(WORK, calls=tuple(replace(c, turn=c.turn // 2) for c in WORK.calls))
    assert (Replayed(together, ("a",)).turns_saved, opening_hunt(together)) == (1, 2)


def test_the_estimate_is_net_and_owns_up_to_what_it_left_out():
    early = resolved("git", name="early")
    replayed = [Replayed(LOOKUP, ("c",), is_answer=True), Replayed(WORK, ("c",))]
    found = verdict([LOOKUP, WORK, early], replayed, {})
    assert found.estimate.answers == found.estimate.leads == Tally(1, 0, 0, 1)
    assert (found.estimate.prompts, found.estimate.real_turns) == (2, 10)
    assert "leads: 2 model turns lost" in found.sentences()[2]
    assert found.sentences()[2].endswith("for free: 1 model turn lost.")
    assert [(p.prompts, p.reason) for p in found.left_out] == [(1, "older than its first commit")]
