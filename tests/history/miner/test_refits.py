"""When mining fits the models again."""

import os
from pathlib import Path

import pytest

from qc.history import derived
from qc.history import mine as mining
from qc.history.predict import training
from tests.logs import ClaudeLog
from tests.mining import mine


@pytest.fixture
def grow(monkeypatch):
    """Adds a prompt to a history that counts as long. Returns the stores that were made again."""
    monkeypatch.setattr(mining, "SHORT_HISTORY_PAIRS", 10)
    monkeypatch.setattr(mining, "PAIRS_PER_REFIT", 13)
    monkeypatch.setattr(training, "MIN_PAIRS", 10)
    log, home = ClaudeLog(), Path(os.environ["QC_HOME"])
    for number in range(10):
        log.prompt(f"mend part {number}").read(f"{number}.py")
    mine(log)

    def made():
        paths = {"model": home / "call-graph.qcm", "memory": next(home.glob("memories/*"))}
        return {(name, path.read_bytes()) for name, path in paths.items()}

    def add(prompt):
        before = made()
        mine(log.prompt(prompt).read("new.py"))
        return {name for name, _ in made() - before}

    return add


def test_the_memory_follows_each_pair_and_the_models_every_so_many(grow):
    assert [grow(f"more {n}") for n in range(3)] == [{"memory"}, {"memory"}, {"memory", "model"}]


def test_a_slash_command_does_not_wait(grow):
    assert "model" in grow("/ship")


def test_no_model_waits_for_ever(grow, monkeypatch):
    monkeypatch.setattr(derived, "MAX_WAIT_SECONDS", 0)
    assert "model" in grow("more")
