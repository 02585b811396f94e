"""A question that qc settles is always briefed, and the journal keeps none of its words."""

import os
import shutil
import time
from pathlib import Path

import pytest

import qc
from qc.answers.repository import Repository
from qc.base.settings import Settings
from qc.briefs.compose import Composer, Reader
from qc.briefs.hook import events, journal
from qc.briefs.hook.handler import handle
from tests.logs import ClaudeLog

WHO = "who last changed is_overweight?"
MENTION = "where did I mention the idempotent concept?"


@pytest.fixture
def committed(courier, git):
    (courier / "docs/plan.md").write_text("# Retries\n\nEach delivery is idempotent.\n")
    git(courier, "init", "-q")
    git(courier, "add", ".")
    git(courier, "commit", "-qm", "Weigh the parcels", env={"GIT_AUTHOR_NAME": "Dev"})
    return courier


def journalled():
    return b"".join(it.read_bytes() for it in Path(os.environ["QC_HOME"]).glob("journal/*"))


@pytest.mark.parametrize("prompt", [WHO, "which commit added is_overweight?"])
def test_a_question_about_history_gets_its_commit_and_not_git_s_views(committed, hear, prompt):
    text = hear(committed, prompt)
    assert "Dev: Weigh the parcels" in text and "courier/weigh.py:4" in text
    assert "git status" not in text


def test_a_slow_git_is_left_at_the_deadline(committed, make_tree, monkeypatch):
    repository = Repository(committed)
    repository.warm()
    slow = make_tree({"git": f'#!/bin/sh\nsleep 1\nexec {shutil.which("git")} "$@"\n'}, "slow")
    (slow / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(slow), prepend=os.pathsep)
    reader = Reader(deadline=time.monotonic() + 0.3)
    assert not Composer(repository, Settings(), reader).brief(WHO).answer


def test_a_mention_comes_with_conversations_and_leaves_no_word(committed, hear, tmp_path):
    qc.mine(ClaudeLog(committed).prompt("make refunds idempotent").bash("ls").write(tmp_path))
    text = hear(committed, MENTION)
    assert "3 Each delivery is idempotent." in text and "make refunds idempotent" in text
    assert "zebra" in hear(committed, "did I ever mention zebra crossings?")
    kept = journalled()
    assert b"Each delivery is" in kept
    assert not any(word in kept for word in (b"idempotent", b"refunds", b"zebra", b"crossing"))


def test_a_description_is_said_to_mean_a_symbol(committed, hear):
    text = hear(committed, "who calls the function that says whether the carrier refuses it?")
    assert "taken to mean is_overweight" in text and "courier/depot.py:5" in text


@pytest.mark.parametrize(
    ("prompt", "shown"), [(WHO, "Weigh the parcels"), ("where is ZebraPen defined?", "ZebraPen")]
)
def test_answer_mode_shows_commits_and_absences(committed, prompt, shown):
    event = events.Event("UserPromptSubmit", str(committed), "", "s1", prompt)
    reply = handle(event, Repository(committed), Settings(hook="answer"))
    assert reply.outcome == journal.SHOWN and shown in reply.text
    assert b"Zebra" not in journalled()
