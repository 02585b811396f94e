"""A kind of brief that a project's agents do not use is held back there."""

import json
import time

import pytest

import qc
from qc.briefs.hook import backoff, journal
from qc.cli.main import main
from tests.logs import START, ClaudeLog

TASK = "make is_overweight allow a margin"


@pytest.fixture
def live_through(courier, hear, monkeypatch, tmp_path):
    """Sends the task in so many sessions, in each of which the agent then reads one file."""
    days = iter(range(1000))

    def live(sessions, path):
        sent = []
        for day in (next(days) for _ in range(sessions)):
            log = ClaudeLog(courier, f"day-{day}", START + day * 86_400).prompt(TASK)
            with monkeypatch.context() as patch:
                patch.setattr(time, "time", lambda log=log: float(log.time))
                sent.append(bool(hear(courier, TASK, session_id=log.session)))
            log.read(path).write(tmp_path / "logs")
        qc.mine(tmp_path / "logs")
        return sent

    return live


def test_unused_maps_back_off_are_tried_again_and_come_back(courier, live_through, hear, capsys):
    assert all(live_through(backoff.FEWEST, "README.md"))
    main(["status", "--repo", str(courier)])
    assert (
        f"map briefs back off in {courier}: 0 of the last 12 were used" in capsys.readouterr().out
    )
    assert live_through(10, "courier/weigh.py") == [False, False, False, False, True] * 2
    assert all(live_through(3, "courier/weigh.py"))
    main(["status", "--json"])
    hook = json.loads(capsys.readouterr().out)["hook"]
    assert hook["backed_off"] == []
    assert hook["quiet_because"] == {"map briefs are seldom used here": 8}


def test_other_kinds_and_answers_are_still_sent(courier, live_through, hear):
    live_through(backoff.FEWEST, "README.md")
    assert not hear(courier, TASK)
    assert "def is_overweight" in hear(courier, "how does is_overweight decide?")
    assert "def accept" in hear(courier, "where is accept defined?", session_id="s2")
    assert len(journal.entries(outcome=journal.REVIEWED)) == 1


def test_a_larger_brief_must_be_used_more_often():
    uses = [(kind, size, n % 3 == 0) for n in range(30) for kind, size in (("a", 900), ("b", 4000))]
    assert backoff.losses(backoff.Use(*it) for it in uses).keys() == {"b"}
