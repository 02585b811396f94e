import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from qc.agents.envelopes import FALLBACK_PREFIX
from qc.base.settings import write_lines
from qc.briefs.hook import journal
from qc.briefs.hook.events import Event
from qc.briefs.hook.triage import triage
from qc.history.store.reading import History
from qc.index.store import IndexStore
from tests.logs import ClaudeLog, CodexLog

LOOKUP = "where is RetryPolicy defined?"
ANSWER = "## shop/retry.py\n1 class RetryPolicy:\n2     tries = 3\n"
TASK = "render_invoice crashes on an empty order, please fix it and add a test"


def told(reply):
    assert reply.keys() == {"hookSpecificOutput"}
    assert reply["hookSpecificOutput"].keys() == {"hookEventName", "additionalContext"}
    assert reply["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    return reply["hookSpecificOutput"]["additionalContext"]


def outcomes():
    return [entry.outcome for entry in journal.entries()]


def stored_bytes():
    return b"".join(path.read_bytes() for path in Path(os.environ["QC_HOME"]).glob("journal/*"))


def test_an_answer_is_added_as_context_and_is_what_status_shows(shop, hook, run_qc):
    text = told(hook(shop, f"<ide_opened_file>README.md</ide_opened_file>{LOOKUP}"))
    assert ANSWER in text
    assert hook(shop, "yes") is None
    # The journal keeps no word of the prompt that the code does not have.
    assert run_qc("status", "--last").stdout == text.replace("defined", "…") + "\n"
    assert b"defined?" not in stored_bytes()


def test_it_is_quiet_when_no_code_is_likely(shop, hook):
    assert hook(shop, "write me a haiku about autumn") is None
    assert outcomes() == ["quiet"]


def test_an_answer_in_a_file_that_codex_has_read_is_not_repeated(shop, hook, tmp_path):
    log = CodexLog(shop, time=int(time.time()))
    live = log.prompt("look").bash("sed -n '1,80p' shop/retry.py").write(tmp_path)
    assert "tries" not in told(hook(shop, LOOKUP, transcript_path=str(live), turn_id="t"))
    assert ANSWER in told(hook(shop, LOOKUP, transcript_path=None, turn_id="t"))


def test_answer_mode_stops_a_lookup_once(shop, hook):
    write_lines(["hook = answer"])
    reply = hook(shop, LOOKUP)
    assert reply.keys() == {"decision", "reason"}
    assert reply["decision"] == "block"
    assert "shop/retry.py:1: class RetryPolicy:" in reply["reason"]
    assert "again" in reply["reason"]
    assert hook(shop, LOOKUP, session_id="another")["decision"] == "block"
    assert ANSWER in told(hook(shop, f"{LOOKUP}\n"))
    assert "decision" not in (hook(shop, TASK) or {})


@pytest.mark.parametrize("setting", ["record = off", "exclude = {shop}"])
def test_with_no_journal_nothing_is_kept_and_no_prompt_is_stopped(shop, hook, setting):
    write_lines(["hook = answer", setting.format(shop=shop)])
    assert ANSWER in told(hook(shop, LOOKUP))
    assert not stored_bytes()


def test_a_denied_answer_is_not_replaced_by_its_runner_up(shop, hook):
    (shop / ".claude").mkdir()
    rules = {"permissions": {"deny": ["Read(./shop/retry.py)"]}}
    (shop / ".claude/settings.json").write_text(json.dumps(rules))
    assert hook(shop, LOOKUP) is None
    assert "settle_ledger" in told(hook(shop, "where is settle_ledger defined?"))
    (shop / ".claude/settings.json").write_text("{,")
    assert hook(shop, "where is settle_ledger defined?") is None
    assert "settings.json" in journal.entries()[-1].reason


def test_a_secret_in_a_source_line_is_neither_told_nor_kept(shop, hook):
    assert '1 STRIPE_API_KEY = "[REDACTED]"' in told(hook(shop, "where is STRIPE_API_KEY defined?"))
    assert b"sk_live" not in stored_bytes()


def test_machine_turns_subagents_and_other_events_get_no_reply(shop, hook):
    assert hook(shop, f"<task-notification>{LOOKUP}</task-notification>") is None
    assert hook(shop, LOOKUP, agent_id="a1") is None
    assert hook(shop, LOOKUP, hook_event_name="Stop") is None
    assert hook(shop, LOOKUP, env={"QC_DISABLE": "1"}) is None
    assert outcomes() == ["quiet", "quiet"]


@pytest.mark.parametrize(
    "prompt",
    ["", "!ls", "x" * 10**6 + "x",
     f"{FALLBACK_PREFIX} {LOOKUP}", "Implement the following plan: find the config"],
    ids=lambda prompt: prompt[:12],
)  # fmt: skip
def test_skipped_prompts(prompt):
    text, why_not = triage(prompt)
    assert not text
    assert why_not


@pytest.mark.parametrize(
    "prompt",
    ["RetryPolicy", "commit", "/review 12", "/src/app.py is slow", "<div> is cut", "重试策略"],
)
def test_searched_prompts(prompt):
    assert triage(prompt) == (prompt, "")


@pytest.mark.parametrize(
    "raw", ["", "[1]", '{"prompt": 7}', '{"prompt": "a b", "cwd": "/no/such"}', "[" * 10**5],
    ids=["empty", "array", "number", "gone", "deep"],
)  # fmt: skip
def test_a_bad_event_is_silent_and_logged(run_qc, tmp_path, raw):
    done = run_qc("hook", "--unknown-flag", stdin=raw, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert outcomes() == ["failed"]


@pytest.mark.parametrize("cwd", ["a\0b", "\ud800"], ids=ascii)
def test_a_folder_that_is_no_path_is_named_as_the_cause(hook, cwd):
    assert hook(cwd, LOOKUP) is None
    assert [entry.reason for entry in journal.entries()] == ["the event's cwd is not a path"]


def test_status_lists_what_is_excluded(shop, run_qc):
    write_lines([f"exclude = {shop}"])
    assert f"exclude {shop}\n" in run_qc("status").stdout


def test_odd_text_and_a_log_that_is_a_pipe_do_no_harm(shop, hook, tmp_path):
    os.mkfifo(tmp_path / "log")
    hook(shop, f"{LOOKUP} \udcb2\0\x1b[2J", transcript_path=str(tmp_path / "log"))
    assert "failed" not in outcomes()


def test_it_does_not_wait_for_a_first_index(unindexed, hook, await_refreshes):
    folder = Path(IndexStore(unindexed).folder)
    folder.mkdir(parents=True)
    builder = os.open(folder, os.O_RDONLY)
    fcntl.flock(builder, fcntl.LOCK_EX)
    assert hook(unindexed, LOOKUP) is None
    assert outcomes() == ["quiet"]
    os.close(builder)
    await_refreshes()
    assert ANSWER in told(hook(unindexed, LOOKUP))
    assert not Path(os.environ["QC_HOME"], "history.sqlite").exists()


def test_a_failed_refresh_is_reported_and_leaves_no_lock(shop, hook, await_refreshes):
    ClaudeLog(shop).prompt(TASK).read("shop/cart.py").write(
        Path(os.environ["CLAUDE_CONFIG_DIR"], "projects")
    )
    history = Path(os.environ["QC_HOME"], "history.sqlite")
    history.write_text("not a database" * 100)
    assert hook(shop, hook_event_name="SessionStart", source="startup") is None
    assert "history.sqlite" in await_refreshes()[0].reason
    history.unlink()
    assert hook(shop, hook_event_name="SessionStart", source="resume") is None
    assert await_refreshes(2)[1].outcome == "refreshed"
    with History.open() as mined:
        assert mined.counts().pairs == 1


def test_a_refresh_that_is_killed_does_not_hold_up_the_next(shop, hook, await_refreshes):
    ClaudeLog(shop).prompt(TASK).read("shop/cart.py").write(
        Path(os.environ["CLAUDE_CONFIG_DIR"], "projects")
    )
    doomed = """if True:
        import os, signal, sys
        from qc.briefs.hook.background import refresh
        from qc.history import mine as mining
        mining.mine_logs = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
        refresh("all", sys.argv[1])"""
    assert subprocess.run([sys.executable, "-c", doomed, shop]).returncode == -signal.SIGKILL
    assert hook(shop, hook_event_name="SessionStart", source="resume") is None
    assert [entry.outcome for entry in await_refreshes()] == ["refreshed"]
    with History.open() as mined:
        assert mined.counts().pairs == 1


def test_the_home_folder_is_not_indexed(hook):
    assert hook(Path.home(), LOOKUP) is None
    assert [entry.reason for entry in journal.entries()] == ["not a project's folder"]


def test_a_damaged_index_is_rebuilt_in_the_background(shop, hook, await_refreshes):
    base = Path(IndexStore(shop).folder, "base")
    base.write_bytes(base.read_bytes()[:200])
    assert hook(shop, LOOKUP) is None
    await_refreshes()
    assert ANSWER in told(hook(shop, LOOKUP))


def test_which_tree_is_searched(shop, hook):
    inner, worktree = shop / "shop", shop / ".claude/worktrees/a"
    (worktree / ".git").mkdir(parents=True)
    assert Event("", str(inner), "").place().root == str(shop)
    assert Event("", str(inner), str(inner)).place().root == str(shop)
    assert Event("", str(worktree), str(shop)).place().root == str(worktree)
    assert f"under {shop}." in told(hook(inner, LOOKUP))


@pytest.mark.parametrize(
    ("prompt", "last"), [("hello", "qc.briefs.compose"), (TASK, "qc.briefs.code.files")]
)
def test_without_a_live_log_it_imports_nothing_slow(shop, prompt, last, tmp_path, monkeypatch):
    monkeypatch.setenv("QC_BACKEND", "native")
    event = json.dumps({"cwd": str(shop), "prompt": prompt})
    script = """if True:
        import os, sys
        from qc.cli.main import main
        log = os.open(sys.argv[1], os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
        def hear(event, arguments):
            if event == "import":
                os.write(log, f"{arguments[0]} ".encode())
        for name in sys.argv[2:]:
            sys.modules.pop(name, None)
        sys.addaudithook(hear)
        main(["hook"])"""
    slow = {"subprocess", "sqlite3", "numpy"}
    for _ in ("learns the commits", "counts"):
        command = [sys.executable, "-c", script, tmp_path / "imports", *slow]
        subprocess.run(command, input=event.encode(), check=True, capture_output=True)
    imported = set((tmp_path / "imports").read_text().split())
    assert last in imported
    assert not imported & slow


def test_the_journal_is_bounded_and_survives_damage(monkeypatch):
    monkeypatch.setattr(journal, "MAX_BYTES", 2000)
    path = Path(journal.journal_path("/p"))
    for number in range(200):
        assert journal.record("/p", journal.HookRun("led", text=str(number)))
    assert path.stat().st_size < 2200
    assert path.stat().st_mode & 0o077 == 0
    with path.open("ab") as file:
        file.write(b'\xff\0\n[]\n{"outcome": 3, "time": 1.0}\n{"outcome": "le')
    journal.record("/p", journal.HookRun("led", text="200"))
    texts = [int(entry.text) for entry in journal.entries("/p")]
    assert len(texts) > 10
    assert texts == list(range(texts[0], 201))
