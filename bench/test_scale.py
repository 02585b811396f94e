"""Measures what must not grow with the tree, the logs or the server's age. These take minutes."""

import math
import shutil

import pytest

from bench import inputs
from bench.questions import ask_each, questions_about
from bench.report import MB, megabytes
from tests.logs import START, ClaudeLog

pytestmark = pytest.mark.scale

FILES = 100_000
ASKS = 10_000


def test_a_hundred_thousand_files(
    race, report, installed, home, resident, indexed, questions, workspace, smoke
):
    copies = 2 if smoke else math.ceil(FILES / len(inputs.files_under(indexed)))
    large = inputs.multiply_tree(indexed, workspace / "large-tree", copies)
    work = f"{copies * len(inputs.files_under(indexed)):,} files"
    peak = installed.peak_memory(home, "index", "--repo", large)
    report.memory(f"{work}, first index, peak memory", peak, 400 * MB)

    def asking(folder):
        def ask(number):
            return resident("ask", questions[number].text, "--repo", folder)

        resident.start("ask", questions[0].text, "--repo", folder)
        ask_each(ask, questions)
        return ask

    wall = race(asking(large), {"one": asking(indexed)}, len(questions)).wall
    report.share(f"{work}, whole `qc ask`, server warm", wall["qc"], "the tree", wall["one"], 2)
    resident("server", "stop")
    shutil.rmtree(large)


def test_the_memory_of_a_server_in_long_use(report, resident, indexed, smoke):
    """Goes round 1,000 questions, so that the first round fills the caches."""
    questions, sizes = questions_about(indexed, 1 if smoke else 200), []
    resident.start("ask", questions[0].text, "--repo", indexed)
    pid, asks = resident.status()["pid"], 20 if smoke else ASKS
    for number in range(1, asks + 1):
        resident("ask", questions[number].text, "--repo", indexed)
        if number in (asks // 10, asks):
            sizes.append(resident.status()["memory_bytes"])
    assert resident.status()["pid"] == pid
    work = f"the server's memory after {asks:,} asks"
    report.memory(work, sizes[1], 100 * MB)
    report.share(work, sizes[1], f"after {asks // 10:,}", sizes[0], 1.1, megabytes)


def test_ten_times_the_logs(race, report, installed, logs, tree, workspace):
    """Times `qc mine` after one new prompt, and compares the first runs' memory."""
    folder = workspace / "tenfold-logs"
    sources = {"one": logs, "ten": inputs.multiply_logs(logs, folder / "logs", 10)}
    live = ClaudeLog(tree, "live", START + 10**7).prompt("look around").bash("ls").say("Done.")
    live.write(folder / "live")
    peaks = {
        name: installed.peak_memory(folder / name, "mine", source, folder / "live")
        for name, source in sources.items()
    }
    one, ten = (installed.json(folder / name, "mine")["total_pairs"] for name in sources)
    assert ten >= 9 * one > 0

    def mining(name):
        def mine(_):
            assert installed.json(folder / name, "mine", sources[name], folder / "live")["pairs"]

        return mine

    def add_prompt(number):
        live.prompt(f"where is the {inputs.WORDS[number]} handled").grep(inputs.WORDS[number])
        live.say("There.").write(folder / "live")

    wall = race(mining("ten"), {"new": add_prompt, "one": mining("one")}, 5).wall
    shutil.rmtree(folder)
    work = "ten times the logs"
    report.share(f"{work}, `qc mine` with one new prompt", wall["qc"], "once", wall["one"], 2)
    memory = f"{work}, first `qc mine`, memory"
    report.share(memory, peaks["ten"], "once", peaks["one"], 12, megabytes)
