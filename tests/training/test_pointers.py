"""Others' logs and annotations are committed as pointers, which must lead to the right text."""

import json
import os
from dataclasses import replace

import pytest

from evaluation import DATA as EVALUATION_DATA
from tests.logs import ClaudeLog
from training.sources import DATA, PINS, SourceError, read_rows
from training.sources.archives import pinned_archives
from training.sources.logs import Log, laid_out, pinned_logs
from training.sources.lookups import MIXED_LOOKUPS, OWN_LOOKUPS, SEARCHES, Quotes, lookup_of
from training.sources.prompts import REPLAYED, RecordedSession
from training.workspace import digest


def test_logs_are_laid_out_as_their_client_keeps_them(publish, workspace):
    old = publish("a/b", {"1/full.jsonl": "one", "kept/-home-ann/s/subagents/x.jsonl": "two"})
    new = publish("a/b", {"1/full.jsonl": "three"})
    logs = [
        Log("claude/a--b/-p/1.jsonl", "a/b", old, "1/full.jsonl"),
        Log("claude/a--b/-home-dev/s/subagents/x.jsonl", "a/b", old, "kept/"),
        Log("claude/a--b/-p/3.jsonl", "a/b", new, "1/full.jsonl"),
    ]
    assert laid_out(workspace, logs) == workspace.build / "logs/claude/a--b"
    texts = [(workspace.build / "logs" / log.file).read_text() for log in logs]
    assert texts == ["one", "two", "three"]


@pytest.fixture
def recorded(tmp_path):
    log = ClaudeLog("/home/ann/shop/.worktrees/1").prompt("fix /home/ann/shop/cart.py").say("Done.")
    log.prompt("<command-message>ship</command-message><command-name>/ship</command-name>")
    row = {"commit": "c", "prompts": [{"line": 0, "opened": ["cart.py"]}, {"line": 2}]}
    return log.write(tmp_path), row


def test_a_session_is_played_into_another_tree_prompt_by_prompt(recorded, tmp_path):
    session, live = RecordedSession.read(*recorded).moved_to(tmp_path / "tree"), tmp_path / "live"
    played = [(it.text, len(live.read_bytes().splitlines())) for it in session.play(live)]
    assert played == [(f"fix {tmp_path}/tree/cart.py", 0), ("/ship", 2)]
    assert len(live.read_bytes().splitlines()) == 3 and b"/home/ann" not in live.read_bytes()


@pytest.mark.parametrize("line", [1, 3])
def test_a_pointer_to_what_is_no_prompt_is_refused(recorded, line):
    with pytest.raises(SourceError, match=f"no prompt on line {line + 1}"):
        RecordedSession.read(recorded[0], {"commit": "c", "prompts": [{"line": line}]})


@pytest.fixture
def quoted(publish, monkeypatch):
    searches = [
        {"query": "other", "relevant": ["b.py"], "secondary": []},
        {
            "query": "Cart",
            "relevant": [{"path": "cart.py", "start_line": 1}],
            "secondary": ["x.py"],
        },
    ]
    contents = {
        "semble": json.dumps(searches),
        "swe-qa": '{"question": "First?"}\n{"question": "Second?"}\n',
        "swe-bench": 'instance_id,problem_statement\nshop-1,"It fails \r\nalways"\n',
    }
    for source, content in contents.items():
        pin = PINS[source]
        commit = publish(pin["repository"], {pin["path"].format("shop"): content})
        monkeypatch.setitem(pin, "commit", commit)
    quotes = [f"semble:shop:{digest(b'Cart')}", "swe-qa:shop:2", "swe-bench-title:shop-1"]
    return [{"quote": quote} for quote in (*quotes, "swe-bench:shop-1")]


def test_quotes_are_read_from_their_repositories(quoted, workspace):
    queries = [row["query"] for row in Quotes(workspace).filled([*quoted, {"query": "own"}])]
    assert queries == ["Cart", "Second?", "It fails", "It fails \r\nalways", "own"]


def test_an_annotation_keeps_the_files_that_the_tree_has(quoted, workspace, make_tree):
    (row,) = Quotes(workspace).filled([quoted[0] | {"corpus": "c", "kind": "k", "lines": [2, 5]}])
    (place,) = lookup_of(row, make_tree({"cart.py": ""})).expected
    assert (place.path, place.lines) == ("cart.py", (2, 5))
    with pytest.raises(SourceError, match="none of the files"):
        lookup_of(row, make_tree({}, "empty"))


def test_a_missing_source_of_quotes_is_left_out_only_on_request(workspace):
    rows = [{"query": "own"}, {"quote": "semble:flask:0"}]
    with pytest.raises(SourceError, match="WITHOUT=MinishLab/semble"):
        list(Quotes(workspace).filled(rows))
    without = replace(workspace, without=frozenset(["MinishLab/semble"]))
    assert list(Quotes(without).filled(rows)) == rows[:1]


def test_labelled_lookups_are_well_formed_and_their_sources_pinned():
    rows = [row for path in (*OWN_LOOKUPS, MIXED_LOOKUPS) for row in read_rows(path)]
    assert {row["corpus"] for row in rows} == set(pinned_archives())
    for row in (*rows, *read_rows(SEARCHES)):
        assert ("query" in row) != ("quote" in row)
        if "expected" not in row:
            assert row["quote"].split(":")[1] in PINS["semble"]["commits"]
            continue
        assert (row["kind"] in ("absent", "not-a-lookup")) == (not row["expected"])
        assert all(1 <= it["lines"][0] <= it["lines"][1] for it in row["expected"] if it["lines"])


def test_every_pointer_to_a_prompt_leads_to_a_pinned_log():
    sessions = read_rows(DATA / "prompts.jsonl")
    assert {row["repo"] for row in sessions} == set(REPLAYED)
    pinned = {(log.repo, os.path.basename(log.file)) for log in pinned_logs()}
    assert {(row["repo"], row["log"]) for row in sessions} <= pinned
    prompts = {(row["log"], it["line"]) for row in sessions for it in row["prompts"]}
    for name in ("leads.jsonl", "questions.jsonl"):
        assert {(row["log"], row["line"]) for row in read_rows(EVALUATION_DATA / name)} <= prompts
