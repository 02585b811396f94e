import json
import os
import sys

import pytest
import zstandard

import qc
from qc.agents.calls import UNKNOWN_TOOL
from qc.agents.codex.javascript import tool_calls
from qc.agents.codex.tools import COMPUTED_CALL
from qc.agents.lines import DAMAGED_ZSTD, UNKNOWN_RECORD
from qc.agents.records import Call
from qc.history.miner.report import NEEDS_ZSTD
from tests.logs import CodexLog
from tests.mining import log_folder, mine, outline, pairs_of, stored


def spawned_by(parent):
    return {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}


def write_compressed(log, folder, cut=None):
    path = log.write(folder, f"{log.name}.zst")
    path.write_bytes(zstandard.compress(log.bytes())[:cut])


def test_a_pair_holds_the_prompt_and_all_that_was_done_for_it():
    log = CodexLog().prompt("fix the cart").bash("cat cart.py", workdir="/work/shop/src")
    (pair,) = pairs_of(log.edit("src/cart.py").bash("pytest", ok=False).say("One fails."))
    assert (pair.agent, pair.intent, pair.project) == ("codex", "fix the cart", "/work/shop")
    assert (pair.turns, pair.input_tokens, pair.output_tokens) == (4, 400, 40)
    assert (pair.branch, pair.commit[:6], pair.calls[0].folder) == ("main", "c0ffee", "src")
    assert pair.calls[0].reads == ("src/cart.py",)
    assert pair.calls[1:] == (
        Call("edit", "write", "apply_patch", 1, succeeded=True, edits=("src/cart.py",)),
        Call("test", "write", "exec_command", 2, "pytest", succeeded=False),
    )


def test_only_the_user_message_event_is_a_prompt():
    log = CodexLog()
    for text in ("<environment_context>x</environment_context>", "Use tabs in this repository."):
        log.item("message", role="user", content=[{"type": "input_text", "text": text}])
    log.prompt("# Context from my IDE setup:\ntabs\n## My request for Codex:\nlook").bash("ls")
    log.prompt("<codex_delegation>review it</codex_delegation>").bash("git diff")
    assert outline(log) == [("look", "list-dir"), ("", "git")]


def test_a_message_that_is_logged_in_both_forms_counts_once():
    item = {"type": "UserMessage", "content": [{"type": "text", "text": "look"}]}
    log = CodexLog().prompt("look").event("item_completed", item=item).bash("ls")
    log.event("item_completed", item=item).bash("ls")
    assert outline(log) == [("look", "list-dir")] * 2


def test_a_subagents_messages_are_no_prompts_and_its_calls_serve_its_parent():
    parent = CodexLog().prompt("find the cart").call("spawn_agent", {})
    child = CodexLog(session="thread-2", time=parent.time, source=spawned_by("thread-1"))
    reviewer = CodexLog(session="thread-3", source={"subagent": {"other": "guardian"}})
    (pair,) = pairs_of(parent, child.prompt("Search.").bash("rg cart"), reviewer.prompt("Safe?"))
    assert [call.command for call in pair.delegated] == ["rg cart"]


def test_any_source_that_is_an_object_marks_machine_text():
    assert outline(CodexLog(source={"internal": "memory"}).prompt("Summarise.").bash("ls")) == []


def test_a_subagent_does_not_repeat_the_calls_that_it_inherits():
    parent = CodexLog().prompt("find the cart").bash("ls").call("spawn_agent", {})
    child = parent.fork("thread-2", source=spawned_by("thread-1")).prompt("Search.").bash("rg x")
    assert [call.command for call in pairs_of(parent, child)[0].delegated] == ["rg x"]


@pytest.mark.parametrize("turn_ids", [True, False])
def test_a_fork_counts_the_inherited_prefix_once_with_its_real_time(turn_ids):
    parent = CodexLog(turn_ids=turn_ids).prompt("go").bash("ls").prompt("go").bash("pwd")
    fork = parent.fork("thread-0").prompt("test it").bash("pytest")
    mine(fork)
    pairs = pairs_of(parent)
    assert [(pair.intent, pair.session) for pair in pairs] == [
        ("go", "thread-1"),
        ("go", "thread-1"),
        ("test it", "thread-0"),
    ]
    assert pairs[1].time < parent.time
    assert len({pair.family for pair in pairs}) == 1


def test_a_header_that_comes_late_does_no_harm():
    log = CodexLog(source=spawned_by("thread-0")).prompt("go").bash("ls")
    log.records.insert(4, log.records.pop(0))
    assert outline(log) == [("go",)]


def test_older_shell_calls_give_their_script():
    output = json.dumps({"output": "", "metadata": {"exit_code": 1}})
    log = CodexLog().prompt("go").call("shell", {"command": ["bash", "-lc", "rg foo"]}, output)
    (pair,) = pairs_of(log.call("shell", {"command": ["cat", "a b.py"]}))
    assert [(call.command, call.succeeded) for call in pair.calls] == [
        ("rg foo", False),
        ("cat 'a b.py'", None),
    ]


def test_a_long_command_gets_its_result_from_the_poll():
    log = CodexLog().prompt("go")
    log.call("exec_command", {"cmd": "pytest"}, "Process running with session ID 7\nOutput:\n")
    log.call("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\n")
    assert [(call.op, call.succeeded) for call in pairs_of(log)[0].calls] == [("test", False)]


def test_what_a_command_prints_is_not_its_exit_code():
    log = CodexLog().prompt("go").call("exec_command", {"cmd": "ls"}, "Output:\nExit code: 1\n")
    assert pairs_of(log)[0].calls[0].succeeded is None


def test_calls_in_javascript_are_read_and_the_rest_is_reported():
    script = """await tools.exec_command({cmd: 'rg foo'});
        await tools.exec_command({cmd: `cat ${name}`}); await tools.teleport({});"""
    log = CodexLog().prompt("go").call("exec", script).record("hologram").item("hologram")
    assert mine(log).skipped == {COMPUTED_CALL: 1, UNKNOWN_TOOL: 1, UNKNOWN_RECORD: 2}
    assert [call.command for call in stored()[0].calls] == ["rg foo", None, None]


@pytest.mark.parametrize(
    ("script", "commands"),
    [
        (r"""tools.exec_command({"cmd": "rg \"a\"\n\u00e9", n: [1, 2]})""", ['rg "a"\né']),
        ("const cmd = `ls -l`; await tools.exec_command({cmd, workdir})", ["ls -l"]),
        ("Promise.all([tools.f({cmd: 'a'}), tools.f({cmd: 'b'})])", ["a", "b"]),
        ("tools.f({cmd: 'rm ' + path})", [None]),
        ("const c = 'ls' + x; tools.f({cmd: c})", [None]),
        ("// tools.f({cmd: 'a'})\n/* tools.f({cmd: 'b'}) */ text(\"tools.f({cmd: 'c'})\")", []),
        ("tools.f({cmd: 'never closed", [None]),
    ],
)
def test_only_literal_commands_are_taken_from_a_script(script, commands):
    assert [given.get("cmd") for _, given in tool_calls(script)] == commands


def test_archived_and_compressed_rollouts_are_found_and_read_once():
    home = os.environ["CODEX_HOME"]
    day = f"{home}/sessions/2026/03/01"
    a, b, c = (CodexLog(session=f"rollout-{name}").prompt(name).bash("ls") for name in "abc")
    write_compressed(a, day)
    write_compressed(b, day)
    b.write(day)
    c.write(f"{home}/archived_sessions")
    assert qc.mine().files == 3
    assert sorted(pair.intent for pair in stored()) == ["a", "b", "c"]


def test_without_a_zstd_module_the_skip_is_reported_and_made_up_later(monkeypatch):
    write_compressed(CodexLog().prompt("go").bash("ls"), log_folder())
    with monkeypatch.context() as patch:
        for name in ("compression.zstd", "zstandard"):
            patch.setitem(sys.modules, name, None)
        assert mine().skipped == {NEEDS_ZSTD: 1}
    assert mine().pairs == 1


def test_a_damaged_zstd_file_is_reported():
    CodexLog().write(log_folder(), "rollout.jsonl.zst")
    assert mine().skipped == {DAMAGED_ZSTD: 1}


def as_item(log, *blocks):
    log.event("task_started", turn_id=log.new_id())
    content = [{"type": "input_text", "text": text} for text in blocks]
    return log.item("message", role="user", content=content)


def test_a_prompt_that_is_only_an_item_is_found_among_codexs_own():
    log = as_item(CodexLog(), "# AGENTS.md instructions for /a", "<new_context>x</new_context>")
    as_item(log, "<image name=[Image #1]>", "</image>", "go").bash("ls")
    as_item(log, '<codex_internal_context source="goal">On.</codex_internal_context>').bash("pwd")
    as_item(log.prompt("<p>logged twice</p>").bash("ls"), "<p>go</p>").say("Done.")
    pairs = pairs_of(log)
    assert [(it.intent, len(it.calls)) for it in pairs] == [
        ("go", 2),
        ("<p>logged twice</p>", 1),
        ("<p>go</p>", 0),
    ]
    assert pairs_of(log.fork("thread-2")) == pairs


def test_work_that_was_stored_without_its_prompt_is_replaced_and_not_repeated():
    log = as_item(as_item(CodexLog(), "go").bash("ls"), "again").bash("pytest")
    whole = log.records
    log.records = [it for it in whole if it["payload"].get("role") != "user"]
    (before,) = pairs_of(log)
    log.records = whole
    first, second = pairs_of(log)
    assert (first.id, first.intent, first.ops, second.ops) == (
        before.id,
        "go",
        ("list-dir",),
        ("test",),
    )


def test_the_apps_context_is_no_part_of_the_prompt():
    context = '<in-app-browser-context source="ui">A page.</in-app-browser-context>'
    log = CodexLog().prompt(f"{context}\n\n## My request:\ngo").prompt("## My request:\nstay")
    assert outline(log) == [("go",), ("## My request:\nstay",)]
