"""The history outlives kills, a full disk and other miners."""

import os
import resource
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import qc
from qc.history import mine as mining
from qc.history.miner import run, workers
from qc.history.predict.model import model_path, read_op_model
from qc.history.predict.training import MIN_PAIRS
from qc.history.store.reading import History
from tests.logs import START, ClaudeLog
from tests.mining import kept_bytes, log_folder, mine, pairs_of, stored

# Kills its own process as the given statement starts for the nth time. The tiny cache makes
# SQLite write a part of the transaction to the file before that.
DOOMED = """
import os, signal, sqlite3, sys
from qc.cli.main import main
from qc.history.store import database
from qc.history.miner import run

statement, left, connect = sys.argv[1], int(sys.argv[2]), sqlite3.connect

last = None

def count(text):
    global left, last
    # A statement is reported again for each trigger that it fires.
    left, last = left - (text != last and text.startswith(statement)), text
    if not left:
        os.kill(os.getpid(), signal.SIGKILL)

def traced(*arguments, **options):
    connection = connect(*arguments, **options)
    connection.set_trace_callback(count)
    return connection

sqlite3.connect, run.LOGS_PER_COMMIT, database.CACHE_KB = traced, 4, 1
main(sys.argv[3:])
"""


def killed_at(statement, count, *arguments):
    command = [sys.executable, "-c", DOOMED, statement, str(count), *arguments]
    assert subprocess.run(command, timeout=60).returncode == -signal.SIGKILL


def write_logs(numbers):
    for number in numbers:
        log = ClaudeLog(session=f"session-{number}", time=START + number * 100)
        log.prompt(f"task {number} " + "words " * 3000).bash("ls").write(log_folder())


@pytest.fixture
def expected(monkeypatch, tmp_path):
    """Twelve logs that await mining, and what an undisturbed miner makes of them."""
    write_logs(range(12))
    with monkeypatch.context() as patch:
        patch.setenv("QC_HOME", str(tmp_path))
        return pairs_of()


@pytest.mark.parametrize(
    ("statement", "count", "survivors"),
    [("CREATE TABLE pairs", 1, 0), ("INSERT INTO pairs", 7, 4), ("COMMIT", 4, 8)],
)
def test_a_killed_miner_leaves_whole_batches_and_no_lock(statement, count, survivors, expected):
    killed_at(statement, count, "mine", log_folder())
    assert [pair in expected for pair in stored()] == [True] * survivors
    assert mine().files == 12 - survivors
    assert stored() == expected


def test_the_next_mine_finishes_a_killed_forget(expected):
    mine()
    killed_at("VACUUM", 1, "forget", "--all", "--yes")
    assert pairs_of() == []
    assert len(kept_bytes()) < 150_000 < 12 * len(expected[0].intent)
    assert b"words" not in kept_bytes()


def test_a_full_disk_is_reported_and_loses_nothing(expected):
    qc.mine(log_folder() / "session-0.jsonl")
    limit = Path(os.environ["QC_HOME"], "history.sqlite").stat().st_size + 8192
    result = subprocess.run(
        [sys.executable, "-B", "-m", "qc", "mine", log_folder()],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 2
    assert "free space" in result.stderr
    assert stored() == expected[:1]
    assert pairs_of() == expected


def test_miners_at_once_read_each_log_once(expected, run_qc):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run_qc("mine", log_folder()), range(3)))
    assert sorted(result.stdout.split()[1] for result in results) == ["0", "0", "12"]
    assert stored() == expected


def test_a_reader_does_not_hold_up_a_miner(expected):
    mine()
    with History.open() as history:
        pairs = history.pairs()
        first = next(pairs)
        write_logs([12])
        assert mine().pairs == 1
        assert [first, *pairs] == expected


@pytest.fixture
def started(monkeypatch):
    """The workers' processes. Even a few small logs are shared out between two."""
    processes, start = [], subprocess.Popen

    def recorded(*arguments, **options):
        processes.append(start(*arguments, **options))
        return processes[-1]

    monkeypatch.setattr(run, "BYTES_PER_WORKER", 1)
    monkeypatch.setattr(workers, "usable_workers", lambda: 2)
    monkeypatch.setattr(subprocess, "Popen", recorded)
    return processes


def test_workers_give_the_same_pairs(expected, started):
    alive = []
    mine(progress=lambda *_: alive.append(sum(worker.poll() is None for worker in started)))
    assert (alive, stored()) == ([0] + [2] * 12, expected)
    assert all(worker.returncode is not None for worker in started)


def test_the_logs_of_a_worker_that_dies_are_still_read(expected, started):
    assert mine(progress=lambda done, _: done and started[0].kill()).files == 12
    assert stored() == expected


@pytest.mark.parametrize("interpreter", [sys.executable, "/no/such/python"], ids=["helper", "none"])
def test_training_on_two_cores_gives_the_same_model(interpreter, started, monkeypatch, tmp_path):
    log = ClaudeLog()
    for number in range(MIN_PAIRS):
        log.prompt(f"read part {number}").read("a.py")
    mine(log)
    weights = bytes(read_op_model(model_path()).matrix.weights)
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    monkeypatch.setattr(mining, "PAIRS_FOR_TWO_CORES", 1)
    monkeypatch.setattr(sys, "executable", interpreter)
    mine()
    assert [helper.returncode for helper in started] == [0] * os.path.exists(interpreter)
    assert bytes(read_op_model(model_path()).matrix.weights) == weights


def test_logs_are_never_written_to_and_the_history_is_private(expected, monkeypatch, tmp_path):
    def states():
        return {path: path.stat().st_ctime_ns for path in (log_folder(), *log_folder().iterdir())}

    before, home = states(), tmp_path / "new" / "qc"
    monkeypatch.setenv("QC_HOME", str(home))
    mine()
    assert states() == before
    assert {path.stat().st_mode & 0o077 for path in (home, *home.rglob("*"))} == {0}
