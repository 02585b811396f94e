"""Words that a person typed, which Claude Code logs as something other than a prompt."""

import pytest

from qc.agents import registry
from qc.agents.claude import typed
from qc.agents.live_log import read_session
from qc.base.english.context import Context
from tests.logs import ClaudeLog
from tests.mining import mine, outline, pairs_of, stored

REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected. "


def command(name, arguments=None):
    given = "" if arguments is None else f"\n<command-args>{arguments}</command-args>"
    return f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>{given}"


def local(name, arguments=""):
    return f"<command-name>/{name}</command-name>\n<command-args>{arguments}</command-args>"


def refuse(log, words):
    block = {"tool_use_id": log.last_call, "type": "tool_result", "is_error": True}
    return log.prompt([block | {"content": REFUSED + words}])


def test_a_command_is_mined_as_it_was_typed():
    log = ClaudeLog().prompt(command("ship")).prompt("Ship it.", isMeta=True).bash("git status")
    pairs = pairs_of(log.prompt(command("fix", " the <b> tag\nis lost ")).read("a.py"))
    assert [(pair.intent, pair.previous_intent, *pair.ops) for pair in pairs] == [
        ("/ship", "", "git"),
        ("/fix the <b> tag\nis lost", "/ship", "read-file"),
    ]


def test_a_command_of_the_client_counts_only_if_the_model_answers_it():
    log = ClaudeLog().prompt(local("model", "large")).prompt("<local-command-stdout>Set")
    log.prompt("go").read("a.py").prompt(local("plan", "a cache")).grep("x").prompt(local("exit"))
    assert outline(log) == [("go", "read-file"), ("/plan a cache", "search-text")]


@pytest.mark.parametrize(
    "words",
    [
        "To tell you how to proceed, the user said:\nuse the table",
        "The user provided the following reason for the rejection: use the table",
        "the user said:\nuse the table\n\nNote: The user's next message may hold a correction.",
    ],
)
def test_the_reason_for_a_refusal_is_one_prompt(words):
    log = ClaudeLog().prompt("raise the fee").edit("a.py", ok=None)
    refuse(refuse(log, words), words).read("b.py")
    assert outline(log) == [("raise the fee", "edit"), ("use the table", "read-file")]


def test_a_refusal_without_a_reason_is_no_prompt():
    log = refuse(ClaudeLog().prompt("go").edit("a.py", ok=None), "STOP and wait.").read("b.py")
    assert outline(log) == [("go", "edit", "read-file")]


def test_a_paste_is_kept_without_its_tags():
    log = ClaudeLog().prompt('why?\n<pasted_content id="a1">KeyError</pasted_content id="a1">')
    assert outline(log) == [("why?\nKeyError",)]


def test_a_better_reader_neither_doubles_nor_loses_a_pair(monkeypatch):
    log = ClaudeLog().prompt(command("ship")).edit("a.py", ok=None)
    refuse(log, "the user said:\nnot there").read("b.py").edit("b.py")
    gone = ClaudeLog(session="gone", time=log.time).prompt("old work").read("c.py")
    with monkeypatch.context() as older:
        older.setitem(registry.CLIENTS, "claude", registry.CLIENTS["claude"]._replace(revision=0))
        older.setattr(typed, "slash_command", lambda text: "")
        older.setattr(typed, "refusal_reason", lambda text: "")
        (folder,) = mine(log, gone).searched
        assert [(pair.intent, len(pair.calls)) for pair in stored()] == [("", 3), ("old work", 1)]
    gone.write(folder).unlink()
    assert mine().files == 1
    assert [(pair.intent, *pair.ops) for pair in stored()] == [
        ("/ship", "edit"),
        ("not there", "read-file", "edit"),
        ("old work", "read-file"),
    ]
    assert mine().files == 0


def test_the_hook_sees_the_previous_turn_that_the_history_keeps(tmp_path):
    log = ClaudeLog().prompt(command("ship", "now")).bash("git status").grep("x").say("Push? ")
    *_, last = pairs_of(log.prompt("yes"))
    context = read_session(str(log.write(tmp_path)), log.cwd, log.cwd, "yes").context
    assert context == Context(last.previous_intent, last.previous_reply, last.previous_ops)
    assert context == Context("/ship now", "Push?", ("git", "search-text"))
