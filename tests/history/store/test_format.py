"""Every release opens what earlier ones wrote, and leaves alone what it cannot read."""

import json
import os
import re
import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import qc
from qc.agents.records import REDACTED, Call
from qc.agents.usage import Usage
from qc.base.errors import QcError
from qc.base.home import home
from qc.cli.main import main
from qc.history.derived import STORES
from qc.history.store import schema, scrubbing
from qc.history.store.database import history_path
from tests.logs import START, ClaudeLog
from tests.mining import kept_bytes, log_folder, mine, pairs_of, stored
from tests.serving import call
from tests.terminals import on_terminal

FORMAT_1 = Path(__file__).with_name("format_1.sql").read_text()
FORMAT_2 = Path(__file__).with_name("format_2.sql").read_text()
FORMAT_3 = Path(__file__).with_name("format_3.sql").read_text()
FORMAT_4 = Path(__file__).with_name("format_4.sql").read_text()


def execute(script):
    with closing(sqlite3.connect(history_path())) as database:
        database.executescript(script)


def query(text):
    with closing(sqlite3.connect(history_path())) as database:
        return database.execute(text).fetchall()


def test_the_first_step_still_makes_format_1():
    def bare(statement):
        return " ".join(re.sub("--.*", "", statement).split())

    execute(FORMAT_1)
    pinned = query("SELECT sql FROM sqlite_master WHERE sql NOT NULL")
    assert {bare(sql) for (sql,) in pinned} == set(map(bare, schema.STEPS[0]))


def test_a_history_in_format_1_is_read():
    execute(FORMAT_1)
    first, second = stored()
    assert (first.intent, first.project, first.time) == ("find the cart", "/work/shop", START + 1)
    assert first.delegated == (
        Call("search-text", tool="Grep", succeeded=True, patterns=("cart",)),
    )
    assert (second.previous_reply, second.turns, second.input_tokens) == ("In cart.py.", 2, 200)
    assert second.calls == (
        Call("edit", "write", "Edit", 0, succeeded=True, edits=("cart.py",)),
        Call(
            "read-file",
            "read",
            "Bash",
            1,
            "cat cart.py",
            "Check the fix",
            "",
            False,
            (),
            ("cart.py",),
        ),
    )


def test_a_history_in_format_1_keeps_its_maps_and_what_it_forgot():
    execute(FORMAT_1)
    forgotten = ClaudeLog("/old/shop", "session-2").prompt("private").bash("ls").prompt("more")
    pairs = pairs_of(forgotten, ClaudeLog("/old/shop", "session-3", START + 99).prompt("new"))
    assert [pair.intent for pair in pairs] == ["find the cart", "fix it", "new"]
    assert {pair.project for pair in pairs} == {"/work/shop"}


@pytest.mark.parametrize(
    "words", ["audit", "status", "mine", "do test", "eval ops", "forget --all --yes"]
)
def test_an_upgrade_shows_its_progress_once_and_only_on_a_terminal(words, tmp_path):
    more = """WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT 250)
        INSERT INTO delegated SELECT n, place, session, time, n, since, finished, call, pair
        FROM copies, delegated;"""
    execute(FORMAT_1 + more)
    *progress, rest = on_terminal(*words.split(), cwd=tmp_path)[1].split("\r\x1b[K")
    assert "upgrading the history: format 3 of 4, 200 records" in progress
    assert "upgrading" not in rest + on_terminal(*words.split(), cwd=tmp_path)[1]

    os.unlink(history_path())
    execute(FORMAT_1)
    assert b"upgrading" not in b"".join(call(*words.split(), cwd=tmp_path)[1:])


def test_ctrl_c_in_an_upgrade_is_not_taken_for_damage(monkeypatch, capsys):
    execute(FORMAT_1)
    with monkeypatch.context() as patch:
        patch.setattr(scrubbing, "redact", lambda _: signal.default_int_handler(2, None))
        assert main(["audit"]) == 130
    assert capsys.readouterr().err == "" and query("PRAGMA user_version") == [(1,)]
    assert len(stored()) == 2


def test_a_history_in_format_1_becomes_searchable():
    execute(FORMAT_1)
    assert [found.pair.intent for found in qc.search_history("cart.py")] == ["fix it"]


def test_a_history_in_format_1_loses_its_secrets_and_nothing_else():
    def with_secret(secret):
        Path(history_path()).unlink(missing_ok=True)
        execute(
            FORMAT_1.replace("cat cart.py", f"7z l -p{secret} a.7z")
            .replace("find the cart", f"find DB_PW={secret}")
            .replace("In cart.py.", f"Run sqlcmd -P {secret}")
        )
        return stored()

    expected = with_secret(REDACTED)
    assert with_secret("hunter2x") == expected and repr(expected).count(REDACTED) == 4
    assert b"hunter2x" not in Path(history_path()).read_bytes()


@pytest.mark.parametrize(("version", "pinned"), [(2, FORMAT_2), (3, FORMAT_3), (4, FORMAT_4)])
def test_the_steps_still_make_each_later_format(monkeypatch, version, pinned):
    monkeypatch.setattr(schema, "STEPS", schema.STEPS[:version])
    execute(FORMAT_1)
    migrated, layout = stored(), query("SELECT name, sql FROM sqlite_master ORDER BY name")
    os.unlink(history_path())
    execute(pinned)
    assert query("PRAGMA user_version") == [(version,)]
    assert query("SELECT name, sql FROM sqlite_master ORDER BY name") == layout
    assert stored() == migrated and qc.search_history("fix")


def test_a_history_in_format_2_changes_only_in_its_revisions():
    def rows():
        tables = ("pairs", "delegated", "places", "sessions", "sightings", "logs", "moves")
        return [query(f"SELECT * FROM {table}") for table in (*tables, "forgotten", "search")]

    execute(FORMAT_2)
    before = rows()
    assert stored() and query("PRAGMA user_version") == [(len(schema.STEPS),)]
    assert rows() == before


def as_format_3_had_it():
    """Takes out of the history what format 4 added."""
    old = [[reply[:4] for reply in json.loads(it)] for (it,) in query("SELECT replies FROM pairs")]
    execute(
        "".join(
            f"UPDATE pairs SET replies = '{json.dumps(replies)}' WHERE rowid = {row};"
            for row, replies in enumerate(old, 1)
        )
        + "UPDATE logs SET fingerprint = 'an earlier reader';"
        + "DROP TABLE subagent_turns; PRAGMA user_version = 3;"
    )


def test_turns_from_format_3_are_filled_in_from_any_log_that_still_has_them():
    def priced():
        return {pair.intent: [it.usage.cache_read for it in pair.replies] for pair in stored()}

    kept, gone, forked = (
        ClaudeLog(session=name).prompt(name).say("Done.", usage=Usage("large-1", 1, 2, 30, 4))
        for name in ("kept", "gone", "forked")
    )
    mine(kept, gone, forked, forked.fork("later"))
    as_format_3_had_it()
    for log in (gone, forked):
        (log_folder() / log.name).unlink()
    assert priced() == {"kept": [0], "gone": [0], "forked": [0]}
    assert [pair.replies[0].input_tokens for pair in stored()] == [33] * 3
    mine()
    assert priced() == {"kept": [30], "gone": [0], "forked": [30]}


def format_2_with(secret):
    Path(history_path()).unlink(missing_ok=True)
    execute(
        FORMAT_2.replace("cat cart.py", f"echo MAILGUN={secret} >> .env")
        .replace("cat cart py", f"echo mailgun {secret} env")
        .replace("find the cart", f"the password is {secret}")
        .replace("In cart.py.", f"Log in as admin with password {secret}")
        .replace('["cart"]', f'["API_KEY: {secret}"]')
        + f"CREATE TABLE freed AS SELECT '{secret * 999}'; PRAGMA secure_delete = OFF;"
        + "DROP TABLE freed;"
    )


def test_a_history_in_format_2_loses_its_secrets_everywhere():
    format_2_with(REDACTED)
    expected = stored()
    format_2_with("swordfish")
    learned = [Path(home(), store.name) for store in STORES if store.refresh]
    for path in learned:
        path.write_text("swordfish")
    assert stored() == expected and repr(expected).count(REDACTED) == 5
    assert b"wordfish" not in kept_bytes() and not any(map(Path.exists, learned))
    assert qc.search_history("mailgun") and not qc.search_history("swordfish")


def test_what_was_learned_is_kept_if_the_history_held_no_secret():
    execute(FORMAT_2)
    Path(home(), "call-graph.qcm").touch()
    assert stored() and Path(home(), "call-graph.qcm").exists()


def test_an_upgrade_that_is_cut_short_is_swept_by_the_next_mining(monkeypatch):
    format_2_with("swordfish")
    with monkeypatch.context() as patch:
        patch.setattr("qc.history.store.database.sweep", lambda _: None)
        assert stored() and b"wordfish" in kept_bytes()
    mine(ClaudeLog().prompt("go"))
    assert b"wordfish" not in kept_bytes()


def test_an_old_sqlite_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(QcError, match=r"needs SQLite 3\.32"):
        stored()


def test_a_later_release_takes_the_missing_steps_once(monkeypatch):
    execute(FORMAT_1)
    before = stored()
    steps = ("ALTER TABLE pairs ADD COLUMN size INTEGER",), ("UPDATE pairs SET size = turns",)
    monkeypatch.setattr(schema, "STEPS", (*schema.STEPS, *steps))
    assert stored() == stored() == before
    assert query("SELECT size FROM pairs") == [(2,), (2,)]
    assert query("PRAGMA user_version") == [(len(schema.STEPS),)]


def test_a_migration_that_fails_changes_nothing(monkeypatch):
    execute(FORMAT_1)
    before = Path(history_path()).read_bytes()
    monkeypatch.setattr(schema, "STEPS", (*schema.STEPS, ("DROP TABLE pairs", "DROP TABLE none")))
    with pytest.raises(QcError, match="left as it is"):
        stored()
    assert Path(history_path()).read_bytes() == before


DAMAGE = {
    "newer qc": lambda: execute(FORMAT_1 + "PRAGMA user_version = 99;"),
    "not a history": lambda: execute("CREATE TABLE notes (text);"),
    "not a database": lambda: Path(history_path()).write_text("my notes\n" * 99),
    "malformed": lambda: (execute(FORMAT_1), os.truncate(history_path(), 9000)),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_history_that_cannot_be_read_is_refused_and_untouched(cause):
    DAMAGE[cause]()
    before = Path(history_path()).read_bytes()
    for use in (stored, lambda: mine(ClaudeLog().prompt("go"))):
        with pytest.raises(QcError, match=f"{cause}.*left as it is"):
            use()
    assert Path(history_path()).read_bytes() == before


def test_reading_creates_nothing():
    assert stored() == []
    assert os.listdir(os.environ["QC_HOME"]) == []
