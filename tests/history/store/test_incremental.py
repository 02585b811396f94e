"""However logs grow, and in whatever order they are mined, the history ends up the same."""

import os
import random
import shutil

import pytest

import qc
from qc.history.miner import run
from qc.history.store.reading import History
from tests.logs import START, ClaudeLog, CodexLog
from tests.mining import log_folder, mine, outline, pairs_of, stored

PROMPTS = ["yes", "fix the cart", "commit", "<task-notification>done", "<command-name>/x"]
COMMANDS = ["ls", "cat a.py", "rg cart", "pytest", "git status"]
FOLDERS = ["/work/shop", "/work/shop/src", "/work/blog"]


def claude_step(log, logs, chance):
    words = chance.choice(PROMPTS)
    match chance.randrange(6):
        case 0:
            log.queue("enqueue", words).bash("ls").queue("remove")
            if chance.random() < 0.5:
                log.queued_command(words)
        case 1:
            log.call("Agent", ok=None)
            subagent = ClaudeLog(log.cwd, log.session, log.time, sidechain=True)
            logs.append(subagent.prompt("Search.").grep("cart").read("a.py"))
            if chance.random() < 0.5:
                log.echo(subagent, log.last_call)
            log.time += 10
        case 2:
            log.cwd = chance.choice(FOLDERS)
        case 3:
            log.say("One", reply_id=log.last_id, tokens=(5, 1))
            log.bash("ls", reply_id=log.records[-1]["message"]["id"], tokens=(5, 9))
        case _:
            log.edit("a.py", ok=chance.choice([True, None]))


def codex_step(log, logs, chance):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": log.session}}}
    log.call("spawn_agent", {})
    logs.append(CodexLog(log.cwd, log.new_id(), log.time, source=source).bash("rg cart"))


def random_logs(chance):
    live = [ClaudeLog(), CodexLog(time=START + 500, turn_ids=chance.random() < 0.5)]
    subagents = []
    for _ in range(40):
        log = chance.choice(live)
        match chance.randrange(10):
            case 0:
                live.append(log.fork(f"fork-{chance.getrandbits(32)}"))
            case 1 | 2 | 3:
                log.prompt(chance.choice(PROMPTS))
            case 4 | 5:
                log.bash(chance.choice(COMMANDS), ok=chance.random() < 0.7)
            case 6:
                log.say("Done.")
            case _:
                (claude_step if isinstance(log, ClaudeLog) else codex_step)(log, subagents, chance)
    return live + subagents


def revision(project=None):
    with History.open() as history:
        return history.revision(project)


@pytest.mark.parametrize("seed", range(6))
def test_incremental_equals_from_scratch(seed, monkeypatch, tmp_path):
    chance = random.Random(seed)
    logs = random_logs(chance)
    cuts = {
        log: [len(log.bytes()), *sorted(chance.sample(range(len(log.bytes())), 2), reverse=True)]
        for log in logs
    }
    before = ([], 0)
    while growing := [log for log in logs if cuts[log]]:
        for log in chance.sample(growing, min(4, len(growing))):
            log.write(log_folder()).write_bytes(log.bytes()[: cuts[log].pop()])
        mine()
        now = (stored(), revision())
        assert now[0] == before[0] or now[1] != before[1], "a change kept the revision"
        before = now
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    assert pairs_of() == before[0] != []


def test_a_second_run_reads_and_changes_nothing():
    first, mark = mine(ClaudeLog().prompt("look").read("a.py")), revision()
    second = mine()
    assert (first.files, first.pairs, first.total_pairs) == (1, 1, 1)
    assert (second.files, second.unchanged, second.pairs, second.total_pairs) == (0, 1, 0, 1)
    assert revision() == mark


def test_a_copy_of_the_logs_adds_nothing(tmp_path):
    mine(ClaudeLog().prompt("look").read("a.py"))
    mark = revision()
    report = qc.mine(shutil.copytree(log_folder(), tmp_path / "copy"))
    assert (report.files, report.pairs, report.updated, revision()) == (1, 0, 0, mark)


def test_a_growing_log_revises_only_its_own_project():
    shop = ClaudeLog().prompt("look").read("a.py")
    mine(shop, ClaudeLog("/work/blog", "session-2").prompt("look").read("a.md"))
    marks = revision("/work/shop"), revision("/work/blog")
    report = mine(shop.edit("a.py").prompt("test it").bash("pytest"))
    assert (report.files, report.pairs, report.updated) == (1, 1, 1)
    assert revision("/work/shop") != marks[0]
    assert revision("/work/blog") == marks[1]


def test_what_a_deleted_log_taught_stays():
    before = pairs_of(ClaudeLog().prompt("look").read("a.py"))
    shutil.rmtree(log_folder())
    assert pairs_of() == before


def test_a_log_that_is_rewritten_shorter_loses_nothing():
    log = ClaudeLog().prompt("look").read("a.py").edit("a.py").prompt("test it").bash("pytest")
    mine(log)
    del log.records[3:]
    assert outline(log.prompt("commit").bash("git commit")) == [
        ("look", "read-file", "edit"),
        ("test it", "test"),
        ("commit", "git"),
    ]


def test_a_rewrite_that_keeps_size_and_mtime_is_seen():
    path = ClaudeLog().prompt("look").read("a.py").write(log_folder())
    mine()
    status = path.stat()
    path.write_bytes(path.read_bytes().replace(b"a.py", b"b.py"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert pairs_of()[0].files == ("b.py",)


def test_an_interrupted_run_keeps_its_batches_and_is_continued(monkeypatch):
    def interrupt(done, _total):
        if done == 25:
            raise KeyboardInterrupt

    monkeypatch.setattr(run, "LOGS_PER_COMMIT", 10)
    mine(ClaudeLog().prompt("search").call("Agent"))
    subagents = [ClaudeLog(time=START + n, sidechain=True).grep("cart") for n in range(1, 41)]
    with pytest.raises(KeyboardInterrupt):
        mine(*subagents, progress=interrupt)
    assert len(stored()[0].delegated) == 20
    assert mine().files == 20
    assert len(stored()[0].delegated) == 40
