"""Logs as crashes and other programs leave them, and the limits on them."""

import json
import os
import subprocess
import sys

import pytest

import qc
from qc.agents import conversation, lines
from qc.agents.calls import MAX_COMMAND_CHARS
from qc.agents.lines import BROKEN_LINE, LONG_LINE, LONG_LOG, MAX_LINE_BYTES
from qc.agents.reading import NOT_A_LOG
from qc.agents.records import REDACTED
from qc.history.miner.report import UNREADABLE
from tests.logs import ClaudeLog, CodexLog
from tests.mining import log_folder, mine, outline, pairs_of, stored


def sample(kind):
    log = kind().prompt("où est le café ☕").bash("rg café").say("Ici.")
    return log.prompt("test it").bash("pytest", ok=False).bash("pytest")


def respelled(data, **options):
    records = map(json.loads, data.splitlines())
    return "".join(json.dumps(record, **options) + "\n" for record in records).encode()


def mine_bytes(data):
    log_folder().mkdir(exist_ok=True)
    (log_folder() / "log.jsonl").write_bytes(data)
    return mine()


VARIANTS = {
    "BOM": lambda data: b"\xef\xbb\xbf" + data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n\n"),
    "indented": lambda data: data.replace(b"\n", b" \n\t"),
    "no final newline": lambda data: data.rstrip(),
    "DOS end of file": lambda data: data + b"\x1a",
    "NUL runs": lambda data: b"\0" * 99 + data.replace(b"\n", b"\n" + b"\0" * 4096),
    "run together": lambda data: data.replace(b"\n", b""),
    "UTF-16": lambda data: data.decode().encode("utf-16"),
    "UTF-16 big-endian": lambda data: ("\ufeff" + data.decode()).encode("utf-16-be"),
    "unescaped": lambda data: respelled(data, ensure_ascii=False),
    "sorted keys": lambda data: respelled(data, sort_keys=True, separators=(",", ":")),
    "counts as floats": lambda data: data.replace(b'_tokens":100', b'_tokens":100.0'),
    "counts as text": lambda data: data.replace(b'_tokens":100', b'_tokens":"100"'),
    "a lone surrogate": lambda data: data.replace(b'"content":""', rb'"content":"\udcb2"'),
}


@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
def test_a_log_saved_in_another_way_gives_the_same_pairs(kind, monkeypatch, tmp_path):
    clean = sample(kind).bytes()
    mine_bytes(clean)
    expected = stored()
    assert [pair.intent for pair in expected] == ["où est le café ☕", "test it"]
    for name, change in VARIANTS.items():
        monkeypatch.setenv("QC_HOME", str(tmp_path / name))
        assert (mine_bytes(change(clean)).skipped, stored()) == ({}, expected), name


@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
def test_what_cannot_be_stored_is_replaced_everywhere(kind, run_qc):
    log = kind(cwd="/work/sh\udcb2p", session="s\udcb2")
    log.name = "log.jsonl"
    (pair,) = pairs_of(log.prompt("a\udcb2\0b").bash("cat \ud83d.py"))
    assert (pair.intent, pair.files) == ("a\ufffd\ufffdb", ("\ufffd.py",))
    assert "cat \ufffd.py" in run_qc("audit", "--calls").stdout


@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
@pytest.mark.parametrize(
    "damage",
    [
        b"not JSON\n",
        b"[1]\n",
        b"\xff\xfd\n",
        b"[" * 100_000 + b"\n",
        b"9" * 9999 + b"\n",
        b'{"a":"cut',
    ],
    ids=["text", "list", "bytes", "deep", "long number", "half a record"],
)
def test_a_broken_line_is_counted_and_costs_no_other(kind, damage):
    rows = sample(kind).lines()
    at = next(number for number, row in enumerate(rows) if b"pytest" in row)
    assert mine_bytes(b"".join([*rows[:at], damage, *rows[at:]])).skipped == {BROKEN_LINE: 1}
    assert [pair.ops for pair in stored()] == [("search-text",), ("test", "test")]


def test_a_record_nested_in_a_half_written_line_is_not_taken():
    nested = ClaudeLog(session="quoted").prompt("never typed here").records[0]
    log = ClaudeLog().prompt("go").record("progress", data={"messages": [nested, "and more"]})
    mine_bytes(log.bytes()[:-9])
    assert [pair.intent for pair in stored()] == ["go"]


def test_files_that_are_no_logs_are_reported():
    folder = log_folder()
    sample(ClaudeLog).write(folder / "sub", "notes.txt")
    (folder / "data.jsonl").write_text('{"text": "a row", "payload": 1}\n' * 5000)
    (folder / "empty.jsonl").touch()
    os.mkfifo(folder / "pipe.jsonl")
    (folder / "loop").symlink_to(folder)
    (folder / "self.jsonl").symlink_to("self.jsonl")
    (folder / "dangling.jsonl").symlink_to("gone")
    assert mine().skipped == {NOT_A_LOG: 1, UNREADABLE: 2}
    assert qc.mine(folder / "sub" / "notes.txt").pairs == 2


def test_a_log_may_have_any_name_and_is_read_once():
    path = sample(ClaudeLog).write(log_folder(), os.fsdecode(b"-[v2] caf\xe9.jsonl"))
    (log_folder() / "link.jsonl").symlink_to(path)
    assert qc.mine([path, log_folder(), str(path)]).files == 1


def test_long_text_is_cut_and_a_cut_command_is_marked():
    (pair,) = pairs_of(ClaudeLog().prompt("word " * 30_000).bash("echo " + "x " * 20_000))
    assert len(pair.intent) == conversation.MAX_INTENT_CHARS
    assert pair.calls[0].command[MAX_COMMAND_CHARS:] == REDACTED


@pytest.mark.parametrize(
    ("module", "limit"), [(lines, "MAX_LOG_BYTES"), (conversation, "MAX_KEPT_CHARS")]
)
def test_a_log_past_its_limit_keeps_its_start(module, limit, monkeypatch):
    monkeypatch.setattr(module, limit, 5000)
    log = ClaudeLog()
    for number in range(20):
        log.prompt(f"step {number}").bash("ls")
    assert mine(log).skipped == {LONG_LOG: 1}
    assert outline()[0] == ("step 0", "list-dir")
    assert len(stored()) < 20


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_DATA")
def test_a_line_past_the_limit_is_skipped_within_bounded_memory(tmp_path):
    first, *rest = sample(ClaudeLog).lines()
    with open(tmp_path / "log.jsonl", "wb") as file:
        file.write(first + b'{"a":"' + b"x" * MAX_LINE_BYTES)
        file.seek(260 << 20)
        file.write(b"\n" + b"".join(rest))
    script = """import resource, sys, qc
resource.setrlimit(resource.RLIMIT_DATA, (250 << 20,) * 2)
print(*qc.mine(sys.argv[1]).skipped)"""
    command = [sys.executable, "-c", script, tmp_path]
    assert subprocess.check_output(command, text=True, timeout=60).strip() == LONG_LINE
    assert len(stored()) == 2
