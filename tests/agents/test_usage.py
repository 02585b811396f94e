"""What each turn cost is stored once, for every agent that logs it, and no hook's text with it."""

import json

import pytest

import qc
from qc.agents.usage import Usage
from qc.history.forget import everything, find_project, find_session, forget
from qc.history.store.reading import History
from tests.agents.other_logs import CopilotLog, GeminiLog, OpenCode2Log, OpenCodeLog, PiLog
from tests.logs import START, ClaudeLog, CodexLog
from tests.mining import kept_bytes, mine, pairs_of

USAGE = Usage("large-1", input=5, cache_write=200, cache_read=3000, output=40)
READ_ONLY = Usage("large-1", input=205, cache_read=3000, output=40)


def replies_of(*logs):
    mine(*logs)
    with History.open() as history:
        return [reply for pair in history.work() for reply in pair.replies]


def subagent_turns(*logs):
    mine(*logs)
    with History.open() as history:
        return [(turn.family, turn.project, turn.usage) for turn in history.subagent_turns()]


def claude(log):
    return log.say("Done.", usage=USAGE)


def codex(log):
    last = {"input_tokens": 3205, "cached_input_tokens": 3000, "output_tokens": 40}
    log.record("turn_context", model="large-1").event("agent_message", message="Done.")
    return log.event("token_count", info={"total_token_usage": last, "last_token_usage": last})


def gemini(log):
    tokens = {"input": 3205, "cached": 3000, "output": 30, "thoughts": 10}
    return log.message("gemini", "Done.", model="large-1", tokens=tokens)


def copilot(log, **more):
    usage = {"model": "large-1", "inputTokens": 3205, "outputTokens": 40, **more}
    usage |= {"cacheReadTokens": 3000, "cacheWriteTokens": 200}
    return log.event("session.usage_record", usage=usage)


def pi(log):
    usage = {"input": 5, "cacheWrite": 200, "cacheRead": 3000, "output": 40}
    return log.message("assistant", model="large-1", usage=usage)


def opencode(log):
    tokens = {"input": 5, "output": 30, "reasoning": 10, "cache": {"read": 3000, "write": 200}}
    is_v2 = isinstance(log, OpenCode2Log)
    model = {"model": {"id": "large-1"}} if is_v2 else {"modelID": "large-1"}
    return log.message("assistant", tokens=tokens, **model)


@pytest.mark.parametrize(
    ("kind", "reply", "expected", "compact"),
    [
        (ClaudeLog, claude, USAGE, ClaudeLog.compact),
        (CodexLog, codex, READ_ONLY, lambda log: log.record("compacted")),
        (GeminiLog, gemini, READ_ONLY, lambda log: log.prompt("<state_snapshot>so far")),
        (CopilotLog, copilot, USAGE, lambda log: log.event("session.compaction_complete")),
        (PiLog, pi, USAGE, lambda log: log.raw({"type": "compaction"})),
        (OpenCodeLog, opencode, USAGE, lambda log: log.message("assistant", summary=True)),
        (OpenCode2Log, opencode, USAGE, lambda log: log.message("compaction")),
    ],
)
def test_each_agent_gives_its_model_its_tokens_and_its_compactions(kind, reply, expected, compact):
    first, second = replies_of(compact(reply(kind().prompt("go"))).prompt("go on").say("Done."))
    assert (first.usage, first.input_tokens, first.output_tokens) == (expected, 3205, 40)
    assert (first.follows_compaction, second.follows_compaction) == (False, True)


def spawned_by(parent):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent}}}
    return CodexLog(session="helper", source=source)


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (lambda: claude(ClaudeLog(session="top", sidechain=True)), USAGE),
        (lambda: codex(spawned_by("top")), READ_ONLY),
        (lambda: gemini(GeminiLog(parent="top")), READ_ONLY),
        (lambda: copilot(CopilotLog(session="top"), initiator="sub-agent"), USAGE),
        (lambda: opencode(OpenCodeLog(parent="top")), USAGE),
    ],
)
def test_a_subagents_tokens_are_kept_apart(log, expected):
    assert subagent_turns(log()) == [("top", "/work/shop", expected)]
    assert replies_of() == []


def delegating():
    parent = ClaudeLog().prompt("look around").call("Agent", ok=None)
    helper = ClaudeLog(time=START + 5, sidechain=True).prompt("look")
    helper.say("Looking.", reply_id="m", usage=USAGE._replace(output=1))
    parent.echo(helper, parent.last_call)
    return parent, helper.say("Found.", reply_id="m", usage=USAGE)


@pytest.mark.parametrize("order", [1, -1])
def test_a_subagents_reply_that_is_logged_twice_counts_once_with_its_final_output(order):
    first, second = delegating()[::order]
    mine(first)
    assert subagent_turns(second) == [("session-1", "/work/shop", USAGE)]


@pytest.mark.parametrize(
    "target", [lambda: find_session("session-1"), lambda: find_project("shop"), everything]
)
def test_forgetting_takes_the_subagents_tokens_for_good(target):
    parent, helper = delegating()
    mine(parent, helper)
    forget(target())
    assert subagent_turns(parent.say("More."), helper.say("More.")) == []
    assert b"/work/shop" not in kept_bytes()


def test_a_reply_to_a_notification_is_counted_though_it_makes_no_call():
    log = ClaudeLog().prompt("go").say("Started.").prompt("<task-notification>done")
    assert [reply.usage.output for reply in replies_of(claude(log))] == [10, 40]
    assert [pair.intent for pair in pairs_of()] == ["go"]


def test_a_reply_that_a_prompt_interrupts_is_billed_once():
    log = ClaudeLog().prompt("go").say("One", reply_id="m", usage=USAGE._replace(output=1))
    log.prompt("also this").say("two", reply_id="m", usage=USAGE)
    assert [reply.usage for reply in replies_of(log)] == [USAGE, Usage()]


def test_a_write_for_an_hour_and_the_time_of_each_reply_are_kept():
    log = ClaudeLog().prompt("go").say("Soon.")
    log.time += 4000
    log.say("Late.", usage=USAGE._replace(hour_write=150))
    assert [(it.ended, it.usage.hour_write) for it in replies_of(log)] == [(1, 0), (4002, 150)]


def test_a_hook_is_known_by_event_and_program_and_only_its_length_is_kept():
    def hook(kind, event, **fields):
        log.record("attachment", attachment={"type": f"hook_{kind}", "hookEvent": event, **fields})

    rules, log = "Obey the zebra rules. " * 9 + "End.", ClaudeLog()
    printed = json.dumps({"hookSpecificOutput": {"additionalContext": rules}})
    command = 'bash "${ROOT}/private-folder/rules.sh" --token hunter2x'
    hook("success", "SessionStart", content="", stdout=printed, command=command)
    hook("additional_context", "SessionStart", content=[rules])
    log.prompt("go")
    hook("additional_context", "UserPromptSubmit", content=["qc, a local code index, zebra", "x"])
    hook("success", "UserPromptSubmit", content="zebra", command="KEY=hunter2x status")
    log.raw(log.records[-1]).bash("ls")
    hook("success", "PostToolUse", content="shown only to the person", command="notify")
    hook("system_message", "PostToolUse", content="shown only to the person")
    log.say("Done.").prompt("Stop hook feedback:\nzebra", isMeta=True).say("Again.")
    assert [dict(reply.injected) for reply in replies_of(log)] == [
        {"SessionStart rules.sh": len(rules), "qc": 29, "UserPromptSubmit": 6},
        {},
        {"Stop": 25},
    ]
    assert not any(word in kept_bytes() for word in (b"zebra", b"hunter2x", b"private-folder"))


def test_the_hooks_of_other_agents_are_measured():
    def developer(log, text, *kinds):
        marks = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": [*kinds]}}
        return log.item("message", role="developer", content=[{"text": text}], **marks)

    rollout = developer(CodexLog(), "You are Codex.").prompt("go")
    developer(rollout, "Be brief.", "model.base_instructions")
    developer(rollout, "<b>", "hooks.additional_context")
    developer(developer(rollout, "<model_switch>"), "zebra").say("Done.")
    chat = GeminiLog(time=START + 100).prompt("go\n<hook_context>$ git status</hook_context>")
    added = {"type": "custom_message", "customType": "notes", "content": "zebra!"}
    tree = PiLog(time=START + 200).prompt("go").raw(added)
    found = replies_of(rollout, chat.say("Done."), tree.say("Done."))
    assert [it.injected for it in found] == [(("unnamed", 8),), (("qc", 12),), (("notes", 6),)]


@pytest.mark.parametrize("prompt", ["where is RetryPolicy defined?", "commit this"])
def test_a_real_brief_is_known_as_qcs_own(prompt, make_tree, git):
    repo = make_tree({"retry.py": "class RetryPolicy:\n    pass\n"})
    git(repo, "init", "-q")
    git(repo, "add", ".")
    text = qc.Compiler(repo).brief(prompt).text
    added = {"type": "hook_additional_context", "content": [text], "hookEvent": "UserPromptSubmit"}
    (reply,) = replies_of(
        ClaudeLog().prompt(prompt).record("attachment", attachment=added).say(".")
    )
    assert reply.injected == (("qc", len(text.strip())),)
