import json

import pytest

from qc.agents.calls import MAX_COMMAND_CHARS, MAX_PHRASE_CHARS, UNKNOWN_TOOL
from qc.agents.conversation import (
    MAX_INTENT_CHARS,
    MAX_PREVIOUS_INTENT_CHARS,
    MAX_PREVIOUS_REPLY_CHARS,
    OWN_SESSION,
)
from qc.agents.envelopes import FALLBACK_PREFIX
from qc.agents.fields import MAX_NAME_CHARS
from qc.agents.lines import UNKNOWN_RECORD
from qc.agents.records import Call
from tests.logs import START, ClaudeLog
from tests.mining import mine, outline, pairs_of, stored

NEW_WORK = [
    "<bash-input>ls</bash-input>",
    "<task-notification><summary>find the config</summary></task-notification>",
    '<teammate-message teammate_id="tester">done</teammate-message>',
    '<scheduled-task name="nightly">go</scheduled-task>',
    "Implement the following plan:\n# Plan",
]
NOTICES = [
    "[Request interrupted by user]",
    "[Request interrupted by user for tool use]",
    "<local-command-stdout>ok</local-command-stdout>",
    "<bash-stdout>a.py</bash-stdout>",
    "<system-reminder>Be brief.</system-reminder>",
    "Stop hook feedback:\nrun the linter",
    "Unknown slash command: deploy",
    '{"task_id":"b1","description":"Run the tests","task_type":"local_bash"}',
]


def text(words):
    return {"type": "text", "text": words}


def use(call_id, tool, **given):
    return {"type": "tool_use", "id": call_id, "name": tool, "input": given}


def test_a_pair_holds_the_prompt_and_all_that_was_done_for_it():
    log = ClaudeLog().prompt("fix the cart").grep("total").read("src/cart.py").edit("src/cart.py")
    (pair,) = pairs_of(log.bash("pytest -q", "Run the tests", ok=False).say("One fails."))
    assert (pair.id, pair.session, pair.time) == (log.records[0]["uuid"], "session-1", START + 1)
    assert (pair.intent, pair.project, pair.branch) == ("fix the cart", "/work/shop", "main")
    assert (pair.turns, pair.input_tokens, pair.output_tokens, pair.seconds) == (5, 500, 50, 9)
    assert pair.calls == (
        Call("search-text", "read", "Grep", 0, succeeded=True, patterns=("total",)),
        Call("read-file", "read", "Read", 1, succeeded=True, reads=("src/cart.py",)),
        Call("edit", "write", "Edit", 2, succeeded=True, edits=("src/cart.py",)),
        Call("test", "write", "Bash", 3, "pytest -q", "Run the tests", succeeded=False),
    )


def test_patterns_and_files_are_taken_from_shell_commands():
    log = ClaudeLog().prompt("look").bash("rg -n retry src").bash("cd src && sed -n 1,9p a.py")
    (pair,) = pairs_of(log.bash("cat /etc/hosts"))
    assert pair.calls[0].patterns == ("retry",)
    assert pair.files == ("src/a.py", "/etc/hosts")


def test_a_pair_knows_the_turn_before_it():
    log = ClaudeLog().prompt("what changed").bash("git diff").say("Two files. Commit them?")
    _, second = pairs_of(log.prompt("yes").bash("git commit -am x"))
    assert (second.previous_intent, second.previous_ops) == ("what changed", ("git",))
    assert second.previous_reply == "Two files. Commit them?"


@pytest.mark.parametrize("machine_text", NEW_WORK)
def test_work_that_a_machine_sets_off_is_not_the_prompts(machine_text):
    log = ClaudeLog().prompt("look").read("a.py").prompt(machine_text).edit("b.py")
    assert outline(log) == [("look", "read-file"), ("", "edit")]


@pytest.mark.parametrize("machine_text", NOTICES)
def test_a_notice_is_no_prompt_and_ends_none(machine_text):
    log = ClaudeLog().prompt("look").read("a.py").prompt([text(machine_text)]).edit("b.py")
    assert outline(log) == [("look", "read-file", "edit")]


@pytest.mark.parametrize(
    "flags",
    [
        {"isMeta": True},
        {"isCompactSummary": True},
        {"isSidechain": True},
        {"planContent": "# Plan"},
        {"promptSource": "system"},
        {"origin": {"kind": "peer"}},
    ],
)
def test_flags_mark_machine_text_whatever_it_says(flags):
    pairs = pairs_of(ClaudeLog().prompt("look").prompt("find the config", **flags).read("a.py"))
    assert [pair.intent for pair in pairs if pair.intent] == ["look"]


@pytest.mark.parametrize(
    ("content", "intent"),
    [
        ([text("<ide_opened_file>a.py</ide_opened_file>"), text("explain")], "explain"),
        ("<ide_selection>x</ide_selection> why <system-reminder>y</system-reminder>", "why"),
        ("<system_instruction>Be kind.</system_instruction>\n\ngo on", "go on"),
        ([{"type": "image", "source": {}}, text("what is this")], "what is this"),
        ("<div class='cart'> is misaligned", "<div class='cart'> is misaligned"),
        ("重试策略在哪里", "重试策略在哪里"),
    ],
)
def test_wrappers_are_stripped_from_a_persons_words(content, intent):
    assert outline(ClaudeLog().prompt(content).read("a.py")) == [(intent, "read-file")]


def test_text_beside_a_tool_result_is_no_prompt():
    log = ClaudeLog().prompt("look").read("a.py", ok=None)
    log.prompt([{"type": "tool_result", "tool_use_id": log.last_call}, text("Tool loaded.")])
    assert outline(log) == [("look", "read-file")]


DELIVERIES = {
    "as a record": lambda log, words: log.queue("dequeue").prompt(words),
    "as an attachment": lambda log, words: log.queue("remove").queued_command(words),
    "removed by name": lambda log, words: log.queue("remove", words).queued_command(words),
    "without a trace": lambda log, words: log.queue("remove"),
}


@pytest.mark.parametrize("deliver", DELIVERIES.values(), ids=DELIVERIES)
def test_a_queued_prompt_counts_once_from_where_the_model_saw_it(deliver):
    log = ClaudeLog().prompt("look").queue("enqueue", "and test it").read("a.py")
    deliver(log, "and test it").bash("pytest")
    assert outline(log) == [("look", "read-file"), ("and test it", "test")]


@pytest.mark.parametrize("deliver", DELIVERIES.values(), ids=DELIVERIES)
def test_queued_machine_text_is_filtered_like_any_other(deliver):
    log = ClaudeLog().prompt("look")
    for words in NEW_WORK + NOTICES:
        deliver(log.queue("enqueue", words), words).read("a.py")
    assert [pair.intent for pair in pairs_of(log) if pair.intent] == ["look"]


def test_a_queued_prompt_that_is_taken_back_is_none():
    log = ClaudeLog().prompt("look").queue("enqueue", "never mind").queue("popAll").read("a.py")
    assert outline(log) == [("look", "read-file")]


def test_one_reply_over_many_lines_is_one_turn_with_every_distinct_call():
    first, second = use("c1", "Read", file_path="a.py"), use("c2", "Read", file_path="b.py")
    log = ClaudeLog().prompt("look").say("Reading.", reply_id="m", tokens=(100, 1))
    log.reply(first, reply_id="m", tokens=(100, 2))
    (pair,) = pairs_of(log.reply(first, second, reply_id="m", tokens=(100, 30)))
    assert (pair.turns, pair.input_tokens, pair.output_tokens) == (1, 100, 30)
    assert pair.files == ("a.py", "b.py")


def test_text_that_the_client_makes_is_no_model_turn():
    log = ClaudeLog().prompt("look").read("a.py").say("API Error")
    log.records[-1]["message"]["model"] = "<synthetic>"
    assert pairs_of(log)[0].turns == 1


def test_tools_map_to_ops_and_planning_is_none():
    log = ClaudeLog().prompt("go")
    for (
        tool
    ) in "TodoWrite Glob LS ToolSearch Write WebFetch Task Agent mcp__db__query Warp".split():  # noqa: SIM905
        log.call(tool)
    assert mine(log).skipped == {UNKNOWN_TOOL: 1}
    expected = "find-file list-dir edit web delegate delegate external other"
    assert " ".join(stored()[0].ops) == expected


def test_success_is_unknown_without_a_result_or_in_the_background():
    log = ClaudeLog().prompt("go").bash("make", ok=None)
    (pair,) = pairs_of(log.call("Bash", {"command": "make serve", "run_in_background": True}))
    assert [call.succeeded for call in pair.calls] == [None, None]


def test_fields_of_the_wrong_type_are_passed_over():
    log = ClaudeLog().prompt("go").call("Read", {"file_path": 7, "offset": "x"})
    log.call("Bash", {"command": ["ls"]}).raw({"type": "assistant", "message": []})
    assert outline(log) == [("go", "read-file", "other")]


def test_unknown_records_are_counted_and_known_bookkeeping_is_not():
    log = ClaudeLog().raw({"type": "file-history-snapshot", "snapshot": {"messageId": "m"}})
    log.prompt("go").raw({"type": "hologram"}).raw({"type": "ai-title"}).read("a.py")
    assert mine(log).skipped == {UNKNOWN_RECORD: 1}


def test_a_record_that_recurs_counts_once():
    log = ClaudeLog().prompt("look").read("a.py")
    log.records *= 2
    assert outline(log) == [("look", "read-file")]


def test_line_order_beats_a_clock_that_steps_back():
    log = ClaudeLog().prompt("look")
    log.time -= 60
    (pair,) = pairs_of(log.read("a.py"))
    assert (pair.ops, pair.seconds) == (("read-file",), 0)


def test_prompts_after_a_rewind_share_their_context():
    log = ClaudeLog().prompt("look").say("Seen.")
    parent = log.last_id
    log.prompt("fix it").say("Fixed.").prompt("test it", parentUuid=parent)
    assert [pair.previous_intent for pair in pairs_of(log)] == ["", "look", "look"]


def test_a_resumed_session_repeats_nothing_and_joins_the_family():
    first = ClaudeLog().prompt("look").read("a.py")
    resumed = first.fork("session-2").prompt("fix it").edit("a.py")
    other = ClaudeLog(session="session-3", time=START + 9000).prompt("hello")
    assert [
        (pair.intent, pair.session, pair.family) for pair in pairs_of(first, resumed, other)
    ] == [
        ("look", "session-1", "session-1"),
        ("fix it", "session-2", "session-1"),
        ("hello", "session-3", "session-3"),
    ]


@pytest.mark.parametrize("layout", ["inline", "beside", "below", "echoed", "echoed and below"])
def test_a_subagents_calls_serve_the_prompt_that_launched_it(layout):
    log = ClaudeLog().prompt("hello").say("Hello.").prompt("find the cart").call("Agent", ok=None)
    subagent = ClaudeLog(time=log.time, sidechain=True).prompt("Search.").grep("cart").read("c.py")
    if layout == "inline":
        log.records += subagent.records
    if layout == "beside":
        subagent.name = "agent-1.jsonl"
    if "echoed" in layout:
        log.echo(subagent, log.last_call)
    log.time += 20
    log.result(log.last_call).prompt("thanks")
    pairs = pairs_of(log) if layout in ("inline", "echoed") else pairs_of(subagent, log)
    assert [(pair.intent, pair.ops, len(pair.delegated)) for pair in pairs] == [
        ("hello", (), 0),
        ("find the cart", ("delegate",), 2),
        ("thanks", (), 0),
    ]
    assert (pairs[1].delegated[1].reads, pairs[1].delegated[1].succeeded) == (("c.py",), True)


def test_a_session_of_qcs_own_fallback_is_not_mined():
    log = ClaudeLog().prompt(f"{FALLBACK_PREFIX} where is the cart").grep("cart")
    assert mine(log).skipped == {OWN_SESSION: 1}
    assert stored() == []


def test_skimming_a_line_gives_what_parsing_it_gives(monkeypatch, tmp_path):
    log = ClaudeLog().prompt("go").bash("ls").bash("make", ok=False)
    log.record("progress", data={"type": "hook_progress"})
    log.call("mcp__x__y", {"data": {"type": "hook_progress"}, "snapshot": {"messageId": "m"}})
    skimmed = pairs_of(log)
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    log.lines = lambda: [json.dumps(record).encode() + b"\n" for record in log.records]
    assert pairs_of(log) == skimmed
    assert [call.succeeded for call in skimmed[0].calls] == [True, False, True]


def test_each_reply_has_its_tokens_its_time_and_its_chores():
    log = ClaudeLog().prompt("go").call("TodoWrite", tokens=(5, 1)).bash("make", ok=None)
    log.time += 60  # The command's time is not the model's.
    (pair,) = pairs_of(log.result(log.last_call).call("TaskOutput").call("ListAgents"))
    assert pair.ops == ("build",)
    assert [(it.input_tokens, it.seconds, it.chores) for it in pair.replies] == [
        (5, 1, ("todo",)),
        (100, 1, ()),
        (100, 1, ("wait",)),
        (100, 1, ("other",)),
    ]


def test_an_edit_of_a_file_that_was_not_read_is_marked():
    log = ClaudeLog().prompt("go")
    for error in ("File has not been read yet.", "File has been modified since read", "No match"):
        result = {"type": "tool_result", "is_error": True, "content": error}
        log.edit("a.py", ok=None).prompt([result | {"tool_use_id": log.last_call}])
    assert [call.refused for call in pairs_of(log)[0].calls] == [True, True, False]


def test_a_secret_is_masked_before_any_text_is_cut_to_length():
    """Each cut leaves a piece of the token that could not be recognised alone."""
    token = "ghp_" + "Zq7Xw2" * 6

    def across(limit):
        return "x " * (limit // 2 - 5) + f"{token} and more"

    log = ClaudeLog().prompt(across(MAX_INTENT_CHARS)).bash(across(MAX_COMMAND_CHARS))
    log.call("Bash", {"command": "ls", "description": across(MAX_PHRASE_CHARS)})
    log.call("Grep", {"pattern": across(MAX_PHRASE_CHARS)})
    log.call("Read", {"file_path": across(MAX_NAME_CHARS)})
    log.say(token + " x" * (MAX_PREVIOUS_REPLY_CHARS // 2 - 8))
    log.prompt(across(MAX_PREVIOUS_INTENT_CHARS)).bash("ls").prompt("last").bash("ls")
    pairs = pairs_of(log)
    assert (len(pairs), len(pairs[0].calls)) == (3, 4)
    assert "Zq7Xw2" not in repr(pairs)
