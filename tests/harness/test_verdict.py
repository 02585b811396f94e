from dataclasses import replace

import pytest

from qc.agents.records import Call
from qc.briefs.hook.journal import ANSWERED, LED, QUIET
from qc.harness.boards.hook import HOOK, tokens_wasted, turns_replaced
from qc.harness.boards.verdict import BriefTotals, opening_search, verdict
from qc.harness.replay import Prediction, Trial
from tests.habits import pair


def resolved(*steps, name="prompt"):
    """Each step is one model turn: an op, with the file that it opened if any."""
    calls = tuple(
        Call(op, "write" if op == "edit" else "read", turn=turn, reads=tuple(files))
        for turn, (op, *files) in enumerate(map(str.split, steps))
    )
    return replace(pair(name, family=name, turns=len(steps) + 1), calls=calls)


def trial(pair, files=(), status=LED, views=(), only_named=()):
    sizes = [6800] * len(files)
    said = Prediction(files=files, status=status, views=views, sizes=sizes, only_named=only_named)
    return Trial(pair, {HOOK: said})


def asking_git(*commands):
    calls = tuple(Call("git", command=command) for command in commands)
    return replace(pair("git", family="git", turns=2), calls=calls)


LOOKUP = resolved("search-text", "read-file a", "read-file b", name="lookup")
WORK = resolved("list-dir", "search-text", "read-file a", "search-text", "edit b", name="work")


@pytest.mark.parametrize(
    ("replayed", "turns", "tokens"),
    [
        (trial(LOOKUP, ("a",), ANSWERED), 2, 0),
        (trial(LOOKUP, ("c", "a")), 2, 1700),
        (trial(WORK, ("a",)), 3, 0),
        (trial(WORK, ("a",), only_named=("a",)), 2, 0),
        (trial(WORK, ("b",)), 0, 0),
        (trial(WORK, ("c",)), 0, 1700),
        (trial(WORK, (), QUIET), 0, 0),
        (trial(resolved("read-file a b"), ("a",)), 0, 0),
        (trial(resolved("edit b", "read-file a"), ("a",)), 0, 0),
        (trial(resolved(), ("a",)), 0, 1700),
        (trial(asking_git("git status", "git diff"), views=("status", "diff", "log")), 1, 0),
        (trial(asking_git("git status", "git diff"), views=("status",)), 0, 0),
        (trial(asking_git("git status", "make"), views=("status",)), 0, 0),
        (trial(WORK, views=("status",)), 0, 250),
    ],
)
def test_a_brief_replaces_only_the_turns_whose_output_it_held(replayed, turns, tokens):
    assert (turns_replaced(replayed), tokens_wasted(replayed)) == (turns, tokens)


def test_calls_of_one_turn_count_once():
    together = replace(LOOKUP, calls=tuple(replace(c, turn=c.turn // 2) for c in LOOKUP.calls))
    assert (turns_replaced(trial(together, ("a",))), opening_search(together)) == (1, 2)


def test_the_estimate_is_net_and_owns_up_to_what_it_left_out():
    early = resolved("git", name="early")
    replayed = [trial(LOOKUP, ("a",), ANSWERED), trial(WORK, ("c",))]
    found = verdict([LOOKUP, WORK, early], replayed, {})
    assert found.estimate.answers == BriefTotals(1, 1, 2, 0, 0)
    assert found.estimate.leads == BriefTotals(1, 0, 0, 1700, 1)
    assert (found.estimate.prompts, found.estimate.real_turns) == (2, 10)
    assert "replaced 20.0% of the turns and wasted 1,700 tokens" in found.sentences()[1]
    assert "1 model turn saved" in found.sentences()[2]
    assert [(p.prompts, p.reason) for p in found.left_out] == [(1, "older than its first commit")]


@pytest.mark.parametrize(
    ("file", "count", "worth", "words"),
    [("a", 10, True, "looks worth"), ("c", 10, False, "does not"), ("a", 9, None, "too early")],
)
def test_the_headline_says_whether_to_install(file, count, worth, words):
    found = verdict([WORK], [trial(WORK, (file,))] * count, {})
    assert found.worth_installing is worth
    assert words in found.headline()[0]


def test_a_saving_that_chance_could_explain_is_too_close_to_tell():
    sessions = [replace(WORK, family=str(number)) for number in range(12)]
    trials = [trial(pair, ("c" if n % 3 else "a",)) for n, pair in enumerate(sessions)]
    found = verdict(sessions, trials, {})
    assert found.estimate.net_turns_saved > 0
    assert found.worth_installing is None and "too close" in found.headline()[0]
