"""Times mining and the routers' board, as whole processes, beside merely parsing the same logs."""

import pytest

from bench.installation import run
from bench.report import MB

BARE_LOOP = """import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    with open(path, "rb") as lines:
        for line in lines:
            try:
                json.loads(line)
            except ValueError:
                pass
"""
PEER = "a bare `json.loads` loop"


@pytest.fixture
def bare_loop(installed, logs):
    return lambda _: run([installed.python, "-c", BARE_LOOP, logs])


def test_first_mine(race, report, installed, logs, bare_loop, tmp_path):
    def mine(number):
        assert installed.json(tmp_path / str(number), "mine", logs)["pairs"]

    wall = race(mine, {"loop": bare_loop}, 3, warm_up=False).wall
    report.share("first `qc mine`, training included", wall["qc"], PEER, wall["loop"], 3)
    peak = installed.peak_memory(tmp_path / "memory", "mine", logs)
    report.memory("first `qc mine`, peak memory with its workers", peak, 300 * MB)


def test_mine_with_nothing_new(race, report, installed, logs, tmp_path):
    def mine(number):
        return installed.json(tmp_path / str(number), "mine", logs)["pairs"]

    def mine_again(number):
        assert mine(number) == 0

    wall = race(mine_again, {"first": mine}, 3, warm_up=False).wall
    report.share("`qc mine` with nothing new", wall["qc"], "the first", wall["first"], 0.1)


def test_eval_routers(race, report, qc_command, bare_loop):
    """Times the routers board.

    The installation has no `embed` extra, so the embedding's row is left out.
    """

    def evaluate(_):
        assert b"learned" in qc_command("eval", "routers", "--json")

    wall = race(evaluate, {"loop": bare_loop}, 3, warm_up=False).wall
    report.share("`qc eval routers`", wall["qc"], PEER, wall["loop"], 15)
