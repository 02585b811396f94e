"""Times a search of the history beside `rg` over the logs that it was mined from."""

import shutil

from bench import inputs
from bench.installation import run

COPIES = 10


def test_search_of_ten_times_the_logs(race, report, installed, logs, workspace, ripgrep):
    folder = workspace / "searched-logs"
    many, home = inputs.multiply_logs(logs, folder / "logs", COPIES), folder / "home"
    assert installed.json(home, "mine", many)["pairs"]

    def word(number):
        return inputs.WORDS[number % len(inputs.WORDS)]

    found = []
    wall = race(
        lambda number: found.append(installed.run(home, "audit", "--search", word(number))),
        {"rg": lambda number: run([ripgrep, "-i", "-w", "--count", word(number), many])},
        len(inputs.WORDS),
    ).wall
    shutil.rmtree(folder)
    assert any(found)
    work = "`qc audit --search`, ten times the logs"
    report.faster(work, wall["qc"], "`rg -iwc`", wall["rg"], 10)
