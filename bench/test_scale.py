"""Measures what must not grow with the tree, the logs or the server's age. These take minutes."""

import math
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from bench import inputs
from bench.installation import Resident, run
from bench.questions import Cycle, asking_warm, questions_about
from bench.report import MB, megabytes
from tests.logs import START, ClaudeLog

pytestmark = pytest.mark.scale

FILES = 100_000
ASKS, ASKS_PER_BRIEF = 10_000, 8


def test_a_hundred_thousand_files(
    race, report, installed, home, resident, indexed, questions, workspace, smoke
):
    copies = 2 if smoke else math.ceil(FILES / len(inputs.files_under(indexed)))
    large = inputs.multiply_tree(indexed, workspace / "large-tree", copies)
    work = f"{copies * len(inputs.files_under(indexed)):,} files"
    peak = installed.peak_memory(home, "index", "--repo", large)
    report.memory(f"{work}, first index, peak memory", peak, 400 * MB)

    many, one = (asking_warm(resident, folder, questions) for folder in (large, indexed))
    wall = race(many, {"one": one}, len(questions)).wall
    report.share(f"{work}, whole `qc ask`, server warm", wall["qc"], "the tree", wall["one"], 2)
    resident("server", "stop")
    shutil.rmtree(large)


def test_the_memory_of_a_server_in_long_use(report, resident, indexed, smoke):
    """Goes round 1,000 questions, so that the first round fills the caches. Some get a brief."""
    questions, sizes = questions_about(indexed, 1 if smoke else 200), []
    resident.start("ask", questions[0].text, "--repo", indexed)
    pid, asks = resident.status()["pid"], 20 if smoke else ASKS
    for number in range(1, asks + 1):
        resident("ask", questions[number].text, "--repo", indexed)
        if number % ASKS_PER_BRIEF == 0:
            resident("brief", f"fix a bug in {questions[number].word}", "--repo", indexed)
        if number in (asks // 10, asks):
            sizes.append(resident.status()["memory_bytes"])
    assert resident.status()["pid"] == pid
    work = f"the server's memory after {asks:,} asks and {asks // ASKS_PER_BRIEF:,} briefs"
    report.memory(work, sizes[1], 120 * MB)
    report.share(work, sizes[1], "after a tenth", sizes[0], 1.1, megabytes)


class Mined(NamedTuple):
    logs: Path
    home: Path
    peak_memory: int


@pytest.fixture(scope="module")
def tenfold(installed, logs, workspace):
    """Mines ten times the logs, once for all that need such a history."""
    folder = workspace / "tenfold-logs"
    many, home = inputs.multiply_logs(logs, folder / "logs", 10), folder / "home"
    yield Mined(many, home, installed.peak_memory(home, "mine", many))
    shutil.rmtree(folder)


def test_the_memory_of_mining_ten_times_the_logs(report, installed, logs, tenfold, tmp_path):
    once = installed.peak_memory(tmp_path, "mine", logs)
    one, ten = (installed.json(home, "mine")["total_pairs"] for home in (tmp_path, tenfold.home))
    assert ten >= 9.5 * one > 0
    work = "ten times the logs, first `qc mine`, memory"
    report.share(work, tenfold.peak_memory, "once", once, 12, megabytes)


def test_one_new_prompt_in_ten_times_the_logs(race, report, installed, tree, tenfold):
    live = ClaudeLog(tree, "live", START + 10**7)

    def add_prompt(number):
        live.prompt(f"where is the {inputs.WORDS[number]} handled").grep(inputs.WORDS[number])
        live.say("There.").write(tenfold.logs / "live")

    def mining(is_new):
        def mine(_):
            assert bool(installed.json(tenfold.home, "mine", tenfold.logs)["pairs"]) == is_new

        return mine

    wall = race(mining(True), {"same": mining(False)}, 5, prepare=add_prompt).wall
    work = "ten times the logs, `qc mine` with one new prompt"
    report.share(work, wall["qc"], "with nothing new", wall["same"], 2)


def test_a_search_of_ten_times_the_logs(race, report, installed, tenfold, ripgrep):
    words, found = Cycle(inputs.WORDS), []

    def search(number):
        found.append(resident("audit", "--search", words[number]))

    peer = {"rg": lambda number: run([ripgrep, "-iw", "--count", words[number], tenfold.logs])}
    with Resident(installed, tenfold.home) as resident:
        resident.start("audit", "--search", "warm")
        wall = race(search, peer, len(words)).wall
    assert any(found)
    work = "`qc audit --search`, ten times the logs, server warm"
    report.faster(work, wall["qc"], "`rg -iwc`", wall["rg"], 20)


def test_pricing_ten_times_the_logs(race, report, installed, home, tenfold):
    turns = {}

    def pricing(folder):
        return lambda _: turns.update({folder: installed.json(folder, "eval", "cost")["turns"]})

    wall = race(pricing(tenfold.home), {"once": pricing(home)}, 3, warm_up=False).wall
    assert turns[tenfold.home] >= 9.5 * turns[home] > 0
    report.share("`qc eval cost`, ten times the logs", wall["qc"], "once", wall["once"], 10)
