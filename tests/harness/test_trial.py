"""The trial on simulated sessions, whose true effect is known."""

import json
import time

import numpy as np
import pytest

from qc.briefs.hook import journal
from qc.briefs.hook.briefed import repeated_looks
from qc.cli.main import main
from qc.harness.effects import effect
from tests.logs import START, ClaudeLog
from tests.mining import mine

PROJECT = "/work/shop"


def simulated(generator, sessions, saved=0.0):
    """Gives skewed turns, from sessions that differ in length and in how hard their work is."""
    session = np.repeat(np.arange(sessions), generator.geometric(1 / 6, sessions))
    usual = generator.lognormal(1.5, 0.6, sessions)[session]
    sent = generator.random(len(session)) < 0.5
    turns = 3 + generator.poisson(usual * generator.lognormal(0, 0.7, len(session))) - saved * sent
    return effect(turns.tolist(), sent.tolist(), session.astype(str).tolist())


@pytest.mark.parametrize("sessions", [12, 60])
def test_with_no_effect_the_interval_covers_zero_95_times_in_100(sessions):
    generator = np.random.default_rng(sessions)
    intervals = [simulated(generator, sessions).interval for _ in range(1000)]
    assert 0.93 <= np.mean([low <= 0 <= high for low, high in intervals]) <= 0.975


def test_a_planted_effect_is_found_at_its_size():
    generator = np.random.default_rng(0)
    found = [simulated(generator, 150, saved=2) for _ in range(100)]
    assert np.mean([it.interval[1] < 0 for it in found]) > 0.95
    assert np.mean([it.difference for it in found]) == pytest.approx(-2, abs=0.2)


@pytest.fixture
def brief(monkeypatch):
    """Files a brief for the prompt that a log has just been given."""

    def file(log, **fields):
        with monkeypatch.context() as patch:
            patch.setattr(time, "time", lambda: log.time + 0.2)
            assert journal.record(PROJECT, journal.HookRun("led", session=log.session, **fields))
        log.time += 30
        return log

    return file


@pytest.fixture
def trial(capsys):
    def run(*logs):
        mine(*logs)
        capsys.readouterr()
        main(["eval", "trial"])
        text = " ".join(capsys.readouterr().out.split())
        main(["eval", "trial", "--json"])
        return {it["kind"]: it for it in json.loads(capsys.readouterr().out)["kinds"]}, text

    return run


def test_each_kind_of_brief_gets_its_own_finding(brief, trial):
    generator, logs = np.random.default_rng(1), []
    for number in range(16):
        log = ClaudeLog(PROJECT, f"session-{number}", START + number * 86_400)
        for kind, gain in [("git", -1), ("code", 1)] * 6:
            arm = ("sent", "withheld")[generator.integers(2)]
            brief(log.prompt("go on"), kind=kind, arm=arm)
            for _ in range(1 + generator.integers(2) + gain * (arm == "sent")):
                log.bash("git status")
            log.say("Done.")
        brief(log.prompt("more"), kind="both", arm="sent").say("Done.")
        logs.append(brief(log.prompt("not in the trial"), kind="git").say("Done."))
    kinds, text = trial(*logs)
    findings = {kind: it["finding"] for kind, it in kinds.items()}
    assert findings == {"git": "helps", "code": "harms", "both": "too little data"}
    assert kinds["git"]["sent"] + kinds["git"]["withheld"] == 96
    for measure, saved in {"looks": 1, "turns": 1, "tokens": 110}.items():
        low, high = kinds["git"]["effects"][measure]["interval"]
        assert low < -saved < high < 0
    assert "`qc config code_briefs off`" in text and "git_briefs" not in text


def test_without_a_trial_it_says_how_to_start_one(trial):
    kinds, text = trial(ClaudeLog(PROJECT).prompt("commit").bash("git status"))
    assert kinds == {} and "too little data" in text and "qc config trial on" in text


def test_a_look_that_repeats_the_brief_is_counted(brief):
    log = ClaudeLog(PROJECT)
    brief(log.prompt("commit"), kind="git", views=["status"]).bash("git status -s")
    brief(log.prompt("push"), kind="git", views=["status"]).bash("git push")
    brief(log.prompt("mend the cart"), kind="code", paths=["cart.py"]).read("cart.py")
    brief(log.prompt("mend the tax"), kind="code", paths=["tax.py"]).edit("tax.py").read("tax.py")
    brief(log.prompt("commit"), kind="git", views=["status"], arm="withheld").bash("git status")
    mine(log)
    brief(log.prompt("not mined yet"), kind="git", views=["status"])
    assert repeated_looks(None) == {"mined": 4, "looked_anyway": 2}
