"""The readers of Gemini CLI, Copilot CLI, pi and OpenCode."""

import hashlib
import json
import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import qc
from qc.agents.live_log import read_session
from qc.base.english.context import Context
from qc.history.miner.report import UNREADABLE
from tests.agents.other_logs import CopilotLog, GeminiLog, OpenCode2Log, OpenCodeLog, PiLog
from tests.logs import ClaudeLog, CodexLog
from tests.mining import log_folder, mine, outline, pairs_of, stored

USUAL_FOLDERS = {
    "gemini": (GeminiLog, "$GEMINI_CLI_HOME/.gemini"),
    "copilot": (CopilotLog, "$HOME/.copilot/session-state"),
    "pi": (PiLog, "$HOME/.pi/agent/sessions"),
    "opencode": (OpenCodeLog, "$HOME/.local/share/opencode"),
    "opencode 2": (OpenCode2Log, "$HOME/.local/share/opencode"),
}


def sample(kind):
    log = kind().prompt("fix the café").read("src/cart.py").edit("src/cart.py")
    return log.bash("pytest", ok=False).say("One fails.").prompt("again").bash("pytest")


@pytest.mark.parametrize("agent", USUAL_FOLDERS)
def test_a_log_in_its_usual_folder_gives_whole_pairs(agent):
    kind, folder = USUAL_FOLDERS[agent]
    sample(kind).write(os.path.expandvars(folder))
    assert qc.mine().skipped == {}
    first, second = stored()
    assert (first.agent, first.intent, first.project) == (
        agent.split()[0],
        "fix the café",
        "/work/shop",
    )
    assert (first.turns, first.input_tokens, first.output_tokens) == (4, 400, 40)
    assert [(it.op, it.turn, it.succeeded, it.reads + it.edits) for it in first.calls] == [
        ("read-file", 0, True, ("src/cart.py",)),
        ("edit", 1, True, ("src/cart.py",)),
        ("test", 2, False, ()),
    ]
    assert (second.previous_reply, second.calls[0].succeeded) == ("One fails.", True)
    assert qc.mine().files == 0


@pytest.mark.parametrize("kind", [GeminiLog, CopilotLog, PiLog, OpenCodeLog, OpenCode2Log])
def test_a_log_mined_as_it_grows_ends_as_one_mined_once(kind, monkeypatch, tmp_path):
    log = sample(kind)
    records = log.records
    for count in range(1, len(records) + 1, 2):
        log.records = records[:count]
        mine(log)
    log.records = records
    in_steps = pairs_of(log)
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    assert in_steps == pairs_of()


@pytest.mark.parametrize("kind", [GeminiLog, CopilotLog, OpenCodeLog])
def test_planning_is_a_chore_and_no_op(kind):
    (pair,) = pairs_of(kind().prompt("go").plan().bash("ls"))
    assert (pair.ops, [reply.chores for reply in pair.replies]) == (("list-dir",), [("todo",), ()])


@pytest.mark.parametrize(
    ("kind", "tool"),
    [(ClaudeLog, "mcp__qc__ask"), (ClaudeLog, "mcp__plugin_qc_qc__brief"),
     (CodexLog, "mcp__qc__ask"), (GeminiLog, "mcp_qc_ask"),
     (CopilotLog, "qc-brief"), (OpenCodeLog, "qc_search_history")],
)  # fmt: skip
def test_qcs_own_tools_only_read_and_other_servers_may_write(kind, tool):
    (pair,) = pairs_of(kind().prompt("go").call(tool, {}).call(tool.replace("qc", "crm"), {}))
    assert [(it.op, it.effect) for it in pair.calls] == [
        ("search-text", "read"),
        ("external", "write"),
    ]


@pytest.mark.parametrize("kind", [PiLog, OpenCodeLog, OpenCode2Log])
def test_a_fork_counts_what_it_inherits_once(kind):
    parent = kind(session="b").prompt("go").bash("ls").prompt("go").bash("pwd")
    mine(parent.fork("a").prompt("test it").bash("pytest"))
    pairs = pairs_of(parent)
    assert [(it.intent, it.session) for it in pairs] == [("go", "b"), ("go", "b"), ("test it", "a")]
    assert len({pair.family for pair in pairs}) == 1


@pytest.mark.parametrize("kind", [GeminiLog, OpenCodeLog, OpenCode2Log])
def test_a_subagents_own_log_serves_its_parent(kind):
    parent = kind().prompt("find the cart").say("Looking.")
    child = kind(session="child", time=parent.time, parent=parent.session)
    (pair,) = pairs_of(parent, child.prompt("Search.").bash("rg cart"))
    assert [call.command for call in pair.delegated] == ["rg cart"]


def test_gemini_keeps_only_what_was_typed():
    log = GeminiLog().prompt("<session_context>Today</session_context>").prompt("/stats")
    log.prompt("Describe the project.", displayContent=[{"text": "/init"}]).bash("ls")
    log.prompt("System: Please continue.").read("a.py").message("info", "Saved.")
    log.prompt("see @a.py\n--- Content from referenced files ---\nx = 1")
    log.message("user", [{"text": "/src/a.py fails"}, {"text": "<hook_context>b</hook_context>"}])
    assert outline(log) == [
        ("/init", "list-dir", "read-file"),
        ("see @a.py",),
        ("/src/a.py fails",),
    ]


def test_gemini_takes_a_rewritten_history_once():
    log = sample(GeminiLog)
    expected = pairs_of(log)
    log.raw({"$set": {"messages": [record for record in log.records if "id" in record]}})
    assert (mine(log.raw({"$rewindTo": expected[1].id})).skipped, stored()) == ({}, expected)


def test_what_a_command_prints_is_not_its_exit_code():
    gemini = GeminiLog().prompt("go")
    gemini.call("run_shell_command", {"command": "cat a"}, "Output: a\nExit Code: 1\nb")
    copilot = CopilotLog(time=gemini.time).prompt("go")
    copilot.call(
        "bash", {"command": "cat a"}, "<exited with exit code 1>\n<exited with exit code 0>"
    )
    assert [pair.calls[0].succeeded for pair in pairs_of(gemini, copilot)] == [True, True]


@pytest.mark.parametrize("is_registered", [True, False])
def test_an_older_gemini_chat_is_one_object_in_a_folder_named_by_a_hash(is_registered):
    header, *records = sample(GeminiLog).records
    header["projectHash"] = digest = hashlib.sha256(b"/work/shop").hexdigest()
    messages = [*{record["id"]: record for record in records if "id" in record}.values()]
    path = log_folder() / f"tmp/{digest}/chats/session-1.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(header | {"messages": messages}, indent=2))
    if is_registered:
        (log_folder() / "projects.json").write_text('{"projects": {"/x": "x", "/work/shop": "s"}}')
    else:
        assert pairs_of()[0].project == f"gemini-{digest[:12]}"
        mine(remap={f"gemini-{digest[:12]}": "/work/shop"})
    assert [(it.project, it.files) for it in pairs_of()] == [
        ("/work/shop", ("src/cart.py",)),
        ("/work/shop", ()),
    ]


def test_the_hook_follows_a_gemini_chat(tmp_path):
    path = GeminiLog().prompt("look").read("a.py").say("Seen.").write(tmp_path)
    session = read_session(str(path), "/work/shop", "/work/shop", "next")
    assert session[:2] == (("a.py",), Context("look", "Seen.", ("read-file",)))


def test_copilots_subagents_and_its_own_messages_are_no_prompts():
    log = CopilotLog().prompt("go").call("task", {"agent_type": "explore"})
    log.agent, task = {"agentId": "scout"}, log.last_call
    log.prompt("Search.").read("a.py", parentToolCallId=task).say("Found.")
    log.agent = {}
    (pair,) = pairs_of(
        log.prompt("Go on.", isAutopilotContinuation=True).prompt("x", source="system")
    )
    assert (pair.turns, pair.wrote, pair.delegated[0].reads) == (1, False, ("a.py",))


def test_a_skill_of_pis_is_mined_as_it_was_typed():
    log = PiLog().prompt('<skill name="ship" location="/s">Ship it.</skill>\n\nthe fees')
    assert outline(log) == [("/skill:ship the fees",)]


def test_what_copilot_puts_in_the_users_role_is_no_prompt():
    log = CopilotLog().prompt("go").prompt('<skill-context name="fees">Round up.</skill-context>')
    log.read("a.py").prompt("<system_notification>A shell ended.</system_notification>").bash("ls")
    assert outline(log) == [("go", "read-file", "list-dir")]


def test_pis_usage_and_context_edits_are_known():
    log = PiLog().prompt("go").raw({"type": "usage", "usage": {"cacheRead": 5000}})
    report = mine(log.raw({"type": "context_edit", "replacement": None}).bash("ls"))
    assert (report.skipped, stored()[0].input_tokens) == ({}, 100)


@pytest.mark.parametrize("way", ["variable", "setting"])
def test_pis_sessions_are_found_where_they_were_moved(way, monkeypatch):
    sample(PiLog).write(Path.home() / "moved")
    assert qc.mine().pairs == 0
    if way == "variable":
        monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", "~/moved")
    else:
        (Path.home() / ".pi/agent").mkdir(parents=True)
        (Path.home() / ".pi/agent/settings.json").write_text('{"sessionDir": "~/moved"}')
    assert qc.mine().pairs == 2


def test_opencodes_other_databases_are_found(monkeypatch, tmp_path):
    OpenCode2Log().prompt("a").bash("ls").write(
        Path.home() / ".local/share/opencode", "opencode-x.db"
    )
    moved = OpenCode2Log(session="ses-2").prompt("b").bash("ls").write(tmp_path, "mine.db")
    monkeypatch.setenv("OPENCODE_DB", str(moved))
    assert qc.mine().pairs == 2


def test_a_session_that_opencode_2_took_over_keeps_its_pairs_and_grows():
    old = OpenCodeLog().prompt("see the plan").bash("ls")
    (before,) = pairs_of(old)
    new = OpenCode2Log().prompt("see the plan\n\n[An attachment is missing]").bash("ls")
    for copied, original in zip(new.records, old.records, strict=True):
        copied["id"] = original["id"]
    new.time = old.time
    new.message("idle").message("synthetic", text="Go on.").prompt("test it").bash("pytest")
    new.message("shell", command="pwd").message(
        "location-switched", location={"directory": "/work/b"}
    )
    assert mine(new.prompt("and here").bash("ls")).skipped == {}
    first, *later = stored()
    assert first == before
    assert [(it.intent, it.project) for it in later] == [
        ("test it", "/work/shop"),
        ("and here", "/work/b"),
    ]


def test_opencode_2_keeps_an_unfinished_reply_in_another_table():
    log = OpenCode2Log().prompt("go").bash("ls")
    row = log.records[-1]["id"], json.dumps(log.records[-1]["data"]["content"].pop())
    with closing(sqlite3.connect(log.write(log_folder()))) as database, database:
        database.execute("CREATE TABLE session_part (message_id, ordinal, data)")
        database.execute("INSERT INTO session_part VALUES (?, 0, ?)", row)
    assert outline() == [("go", "list-dir")]


def test_opencode_reads_only_the_sessions_that_changed_and_leaves_no_file():
    busy = OpenCodeLog().prompt("go").call("bash", {"command": "make"}, "running")
    mine(
        busy,
        OpenCodeLog(session="ses-2", time=busy.time).prompt("rest").prompt("x", synthetic=True),
    )
    busy.records[-1]["data"]["parts"][0]["state"] |= {
        "status": "completed",
        "metadata": {"exit": 0},
    }
    busy.tick()
    report = mine(busy)
    assert (report.files, report.unchanged, stored()[0].calls[0].succeeded) == (1, 1, True)
    assert (len(stored()), os.listdir(log_folder())) == (2, ["opencode.db"])


def test_opencode_is_read_while_it_has_its_database_open():
    with closing(sqlite3.connect(OpenCodeLog().write(log_folder()))) as theirs:
        theirs.execute("SELECT * FROM session").fetchall()
        assert outline(OpenCodeLog().prompt("go").bash("ls")) == [("go", "list-dir")]


def test_a_database_that_is_not_opencodes_is_reported():
    log_folder().mkdir()
    (log_folder() / "opencode.db").write_text("no database")
    assert mine().skipped == {UNREADABLE: 1}


def test_the_setting_adds_a_folder_of_logs(run_qc, tmp_path):
    sample(PiLog).write(tmp_path)
    assert run_qc("config", "log_folder", str(tmp_path)).returncode == 0
    report = qc.mine()
    assert (report.pairs, Path(report.searched[-1])) == (2, tmp_path.resolve())
