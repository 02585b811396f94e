"""Times the C fan-out beside `subprocess`, one at a time and in a thread pool."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from bench import inputs
from bench.timing import all_cores, core_counts, pinned
from qc import fanout
from qc.answers.repository import Repository
from qc.base.formats.segment import IN_FILE_NAME, IN_FOLDER
from qc.index.tokeniser import tokenise

IN_CONTENTS = IN_FOLDER - 1


@pytest.fixture(autouse=True)
def native(monkeypatch):
    monkeypatch.setenv("QC_BACKEND", "native")


def candidates(count, folder):
    """Gives a search of contents and one of names for each word. Each program uses one thread."""
    grep, find = shutil.which("grep"), shutil.which("find")
    return [
        command
        for word in inputs.WORDS[: count // 2]
        for command in (
            [grep, "-rilF", "-e", word, "--", str(folder)],
            [find, str(folder), "-type", "f", "-iname", f"*{word}*"],
        )
    ]


def look_up(index, count):
    """Puts the same candidates to the index. Like the commands, each gives a list of paths."""
    return [
        [index.raw_path(file) for file in index.searcher.files_with(terms[-1], places)]
        for _, _, terms in tokenise(" ".join(inputs.WORDS[: count // 2]).encode())
        for places in (IN_CONTENTS, IN_FILE_NAME)
    ]


def output_of(command):
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True).stdout


def contenders(commands):
    """Makes the fan-out and its peers. The pool and the fan-out each keep their default size."""

    def in_threads(_):
        with ThreadPoolExecutor() as pool:
            return list(pool.map(output_of, commands))

    def fanned_out(_):
        return [result.stdout for result in fanout.run(commands)]

    assert fanned_out(0) == in_threads(0)
    return fanned_out, {"sequential": lambda _: [*map(output_of, commands)], "threads": in_threads}


@pytest.mark.parametrize("count", [2, 8, 32])
@pytest.mark.parametrize("cores", core_counts())
def test_fan_out_table(race, report, small_tree, cores, count):
    index = Repository(small_tree).index()
    subject, peers = contenders(candidates(count, small_tree))
    peers["index"] = lambda _: look_up(index, count)
    is_target = (cores, count) == (min(2, all_cores()), 32)
    with pinned(cores):
        medians = race(subject, peers, 15 if is_target else 7)
    wall, cpu = medians.wall, medians.cpu
    report.fan_out(cores, count, wall)
    if is_target:
        work = f"fan-out, K = 32, real searches, {cores} cores"
        report.faster(work, wall["qc"], "sequential", wall["sequential"], 1.8)
        report.share(f"{work}, parent's CPU", cpu["qc"], "a thread pool", cpu["threads"], 1 / 3)


def test_fan_out_of_true(race, report):
    subject, peers = contenders([[shutil.which("true")]] * 32)
    wall = race(subject, {"threads": peers["threads"]}, 61).wall
    report.faster("fan-out, K = 32, `true`", wall["qc"], "a thread pool", wall["threads"], 1.5)
