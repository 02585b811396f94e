import json

import pytest

from qc.agents.records import Call, Pair
from qc.cli.main import main
from qc.harness.boards.recipes import DESCRIPTIONS, PROMPTS, examples_of


def pair(session, time, *commands, project="/shop"):
    calls = [
        Call("test", "write", command=c, description="Run tests", succeeded=True) for c in commands
    ]
    return Pair(f"{session}{time}", session, session, project, time, "run tests", tuple(calls))


def hits(pairs, **options):
    return [any(it.right) for it in examples_of(pairs, **options) if it.kind == DESCRIPTIONS]


def test_only_ended_sessions_of_the_same_project_are_learned():
    pairs = [pair("a", 1, "tox"), pair("b", 2, "tox"), pair("a", 3, "tox"), pair("c", 4, "tox")]
    pairs.append(pair("d", 5, "tox", project="/other"))
    assert hits(pairs) == [False, False, True, True, False]
    assert hits(pairs, live=True) == [False, True, True, True, False]


def test_a_prompt_never_learns_from_itself():
    assert hits([pair("a", 1, "tox", "tox")], live=True) == [False, False]


def test_one_offs_are_counted_and_wrong():
    assert (
        hits([pair(session, time, "tox 3fa91c0") for time, session in enumerate("ab")])
        == [False] * 2
    )


def test_the_board_compares_text_and_runs_nothing(teach, repo, capsys, monkeypatch):
    monkeypatch.chdir(repo)
    teach({"mark the build": "touch marked"}, sessions=9)
    teach({"mark the build": "touch other"}, sessions=1)
    assert main(["eval", "recipes", "--json"]) == 0
    board = json.loads(capsys.readouterr().out)
    for kind in (DESCRIPTIONS, PROMPTS):
        assert board[kind]["phrases"] == 10
        assert board[kind]["points"][-1]["accuracy"] == board[kind]["known"] == pytest.approx(0.8)
    assert main(["eval", "recipes", "--project", "repo"]) == 0
    assert "people's own prompts" in capsys.readouterr().out
    assert not (repo / "marked").exists()


def test_too_little_history_is_refused(teach, capsys):
    teach({"build": "make"}, 1)
    assert main(["eval", "recipes"]) == 2
    assert "at least 2 sessions" in capsys.readouterr().err
