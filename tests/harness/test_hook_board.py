import pytest

from qc.agents.records import Call, Pair
from qc.harness.boards.hook import HOOK, replaces_first_look, turns_replaced
from qc.harness.replay import Prediction, Trial


@pytest.mark.parametrize(
    ("work", "turns", "is_first"),
    [
        ("search-text, list-dir, read-file a, search-text, read-file b", 3, True),
        ("read-file c, search-text, read-file a", 1, False),
        ("search-text, test, read-file a", 0, False),
        ("search-text, read-file a c", 0, False),
        ("read-file a, search-text, read-file a", 0, False),
        ("edit c, search-text, read-file a", 0, False),
    ],
)
def test_a_map_replaces_the_searches_that_led_to_its_files(work, turns, is_first):
    steps = enumerate(map(str.split, work.split(", ")))
    calls = tuple(Call(op, turn=turn, reads=tuple(files)) for turn, (op, *files) in steps)
    said = Prediction(files=("a", "b"), only_named=("a", "b"))
    trial = Trial(Pair("id", "session", "family", "/project", 0.0, "fix it", calls), {HOOK: said})
    assert (turns_replaced(trial), replaces_first_look(trial)) == (turns, is_first)
