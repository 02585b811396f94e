"""The commands that read the history give the same with the server, and follow its changes."""

import fcntl
import json
import os
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from qc.history.store.database import history_path
from tests.logs import ClaudeLog
from tests.serving import ALONE, call, event, eventually, is_gone

FORMATS = Path(__file__).parents[2] / "history/store"
CALLS = [
    ("audit", "--search", "tests"),
    ("audit", "--search=walrus", "--json", "--calls"),
    ("audit", "--search", "tests", "unheard", "--project", "."),
    ("audit", "--limit", "1", "--search", "run"),
    ("status",),
    ("status", "--json", "--repo", "."),
    ("status", "--last"),
    ("do", "run the tests", "--dry-run"),
    ("do", "--dry-run", "--json", "lint the walrus"),
]


@pytest.fixture
def mine(shop, tmp_path):
    def add(session, prompt, command):
        ClaudeLog(shop, session).prompt(prompt).bash(command).say("Done.").write(tmp_path / "logs")
        assert call("mine", tmp_path / "logs")[0] == 0

    return add


def output_of_both(servers, words):
    # An idle server touches the index, whose size and time `status` shows.
    for _ in range(5):
        served = servers.through(lambda: call(*words, cwd=servers.folder))
        if served == (alone := call(*words, cwd=servers.folder, env=ALONE)):
            break
    assert served == alone
    return served[1]


def outputs_of_both(servers):
    return b"".join(output_of_both(servers, words) for words in CALLS)


def test_they_see_a_history_that_begins_grows_and_is_forgotten(servers, shop, mine):
    pid = servers.start()
    assert b"$ pytest -q" not in outputs_of_both(servers)
    mine("first", "run the tests", "pytest -q")
    mine("second", "run lint on the walrus", "ruff check walrus_tusk")
    call("hook", input=event(shop))
    outputs = outputs_of_both(servers)
    assert (b"$ pytest -q" in outputs, b"walrus_tusk" in outputs) == (True, True)
    assert servers.start() == pid

    assert call("forget", "--session", "second", "--yes")[0] == 0
    eventually(lambda: is_gone(pid))
    servers.start()
    outputs = outputs_of_both(servers)
    assert (b"$ pytest -q" in outputs, b"walrus_tusk" in outputs) == (True, False)


def test_they_leave_no_lock(servers, mine):
    mine("first", "run the tests", "pytest -q")
    mine("second", "run them again", "pytest -q")
    servers.start()
    for words in CALLS:
        servers.through(lambda words=words: call(*words, cwd=servers.folder))
    with closing(sqlite3.connect(history_path(), timeout=0)) as database:
        assert database.execute("BEGIN EXCLUSIVE").connection.in_transaction
    with open(os.path.join(os.environ["QC_HOME"], "history.lock")) as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_an_upgrade_is_left_to_the_caller(servers, shop):
    servers.start()
    with closing(sqlite3.connect(history_path())) as database:
        database.executescript((FORMATS / "format_1.sql").read_text())
    before, upgrading = servers.served(), call("status", "--json", cwd=shop)
    assert (upgrading[0], servers.served()) == (0, before)
    served = output_of_both(servers, ("status", "--json"))
    assert json.loads(served)["history"] == json.loads(upgrading[1])["history"]


def test_a_locked_history_holds_up_no_lookup(servers, shop, mine):
    mine("first", "run the tests", "pytest -q")
    pid = servers.start()
    with closing(sqlite3.connect(history_path())) as database, ThreadPoolExecutor() as pool:
        database.execute("BEGIN EXCLUSIVE")
        search = pool.submit(call, *CALLS[0], cwd=shop)
        time.sleep(0.5)  # The search reaches the server first.
        servers.through(servers.ask)
        assert not search.done()
        database.rollback()
        assert b"run the tests" in search.result()[1]
    assert servers.start() == pid


def test_errors_are_the_same_and_nothing_that_may_run_a_command_is_served(servers, shop, mine):
    mine("first", "list the files", "ls shop")
    servers.start()
    before = servers.served()
    for words in [
        ("do", "ls shop"),
        ("do", "--", "ls shop", "--dry-run"),
        ("audit", "--search", "?"),
        ("audit", "--search"),
        ("status", "--repo", "nowhere"),
    ]:
        assert call(*words, cwd=shop) == call(*words, cwd=shop, env=ALONE)
    assert servers.served() == before


@pytest.mark.parametrize("words", [CALLS[0], CALLS[4], CALLS[7]], ids=lambda words: words[0])
def test_a_search_or_a_dry_run_starts_it_and_status_does_not(servers, shop, words):
    call(*words, cwd=shop)
    assert bool(servers.processes()) == (words[0] != "status")
