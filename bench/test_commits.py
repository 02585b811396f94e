"""Times warm questions about history, each against the git command that answers it."""

import subprocess

import pytest

import qc
from bench.histories import KINDS, history_questions, make_up_history
from bench.installation import run

MADE_UP_COMMITS, SMOKE_COMMITS = 3000, 50


@pytest.fixture(scope="module")
def checkout(tree, workspace, report, smoke):
    """Gives the tree if it has a history, and otherwise a made-up history of its files."""
    if not (tree / ".git").is_dir():
        commits = SMOKE_COMMITS if smoke else MADE_UP_COMMITS
        tree = make_up_history(workspace / "history", tree, commits)
    count = subprocess.check_output(["git", "-C", tree, "rev-list", "--count", "HEAD"])
    report.inputs.append(f"History: {tree.name}, {int(count):,} commits.")
    return tree


@pytest.mark.parametrize("kind", KINDS)
def test_a_question_about_history(race, report, checkout, smoke, kind):
    """Each is asked once before, so its files are parsed. Nothing that git says is kept."""
    compiler, asked = qc.Compiler(checkout), history_questions(checkout, 2 if smoke else 10)[kind]
    compiler.warm()
    answered = sum(bool(compiler.ask(text).commits) for text, _ in asked)
    assert 2 * answered >= len(asked), "the questions do not suit this tree"
    peer = {"git": lambda number: run(["git", "-C", checkout, "log", *asked[number][1]])}
    wall = race(lambda number: compiler.ask(asked[number][0]), peer, len(asked) - 1).wall
    report.share(f"`Compiler.ask`, warm, {kind}", wall["qc"], "`git log`", wall["git"], 1.2)
