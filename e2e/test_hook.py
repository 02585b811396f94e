"""The hook that `qc install` adds."""

import pytest

from e2e.agents import Claude, Codex, Gemini
from e2e.workspace import DEFINITION, LOOKUP, write
from tests.serving import eventually


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_the_first_request_holds_the_brief_until_qc_is_uninstalled(kind, workspace):
    agent = kind(workspace)
    agent.install()
    assert DEFINITION in agent.prompt(LOOKUP, [[agent.shell("ls")]])[0]

    skipped, (pair,) = workspace.mined()
    assert (skipped, pair["intent"]) == ({}, LOOKUP)

    workspace.qc("uninstall", agent.name, "--yes")
    assert workspace.status()["installed"] == []
    assert DEFINITION not in agent.prompt(LOOKUP)[0]


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_answer_mode_adds_context_when_nobody_would_see_the_answer(kind, workspace):
    agent = kind(workspace)
    agent.install()
    workspace.qc("config", "hook", "answer")
    assert DEFINITION in agent.prompt(LOOKUP)[0]


def test_a_subagent_is_briefed(workspace):
    claude = Claude(workspace)
    claude.install()
    claude.prompt("go on", [[claude.delegate()]])
    assert "def mooring_fee(metres):" in workspace.model.errands[0]


@pytest.mark.parametrize("way", ["plugin", "--plugin-dir", "--settings"])
def test_another_hooks_change_to_a_subagent_is_kept(workspace, way):
    claude, mall = Claude(workspace), workspace.top / "mall"
    claude.install()
    given = claude.delegate().given
    output = {
        "hookEventName": "PreToolUse",
        "updatedInput": given | {"prompt": given["prompt"] + " Be thrifty."},
    }
    reply = write(workspace.top / "reply.json", {"hookSpecificOutput": output})
    group = {"matcher": "Agent", "hooks": [{"type": "command", "command": f"cat {reply}"}]}
    hooks = write(mall / "thrift/hooks/hooks.json", {"hooks": {"PreToolUse": [group]}})
    write(mall / "thrift/.claude-plugin/plugin.json", {"name": "thrift"})
    if way == "plugin":
        listing = {
            "name": "mall",
            "owner": {"name": "Dev"},
            "plugins": [{"name": "thrift", "source": "./thrift"}],
        }
        write(mall / ".claude-plugin/marketplace.json", listing)
        claude.run("plugin", "marketplace", "add", mall)
        claude.run("plugin", "install", "thrift@mall")
    flags = {"plugin": (), "--plugin-dir": (way, mall / "thrift"), "--settings": (way, hooks)}
    claude.prompt("go on", [[claude.delegate()]], flags=flags[way])
    assert "Be thrifty." in workspace.model.errands[0]
    assert "another hook" in str(workspace.status()["hook"]["quiet_because"])


@pytest.mark.parametrize(
    ("kind", "setting"),
    [(Claude, {"disableAllHooks": True}), (Gemini, {"hooksConfig": {"enabled": False}})],
)
def test_status_agrees_that_hooks_are_switched_off(kind, setting, workspace):
    agent = kind(workspace)
    agent.install()
    write(workspace.project / f".{agent.name}/settings.json", setting)
    assert DEFINITION not in agent.prompt(LOOKUP)[0]
    assert workspace.status()["installed"][0]["switched_off"]


def test_status_agrees_with_codex_on_what_it_trusts(workspace):
    def untrusted():
        (found,) = workspace.status()["installed"]
        theirs = [hook for hook in codex.hooks() if hook["trustStatus"] != "trusted"]
        assert len(found["untrusted_events"]) == len(theirs)
        return found["untrusted_events"]

    codex = Codex(workspace)
    workspace.qc("install", "codex", "--yes")
    assert untrusted() == ["UserPromptSubmit", "SessionStart"]
    codex.trust_hooks()
    assert untrusted() == []
    hooks = workspace.home / ".codex/hooks.json"
    hooks.write_text(hooks.read_text().replace('"timeout": 10', '"timeout": 11', 1))
    assert untrusted() == ["UserPromptSubmit"]


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_answer_mode_shows_the_answer_in_a_terminal_and_passes_a_repeat_on(kind, workspace):
    agent = kind(workspace)
    agent.install()
    workspace.qc("config", "hook", "answer")
    with agent.in_terminal() as terminal:
        terminal.paste(LOOKUP)
        terminal.wait_for(LOOKUP)
        terminal.press("Enter")
        terminal.wait_for("without the model", f"port/tides.py:1: {DEFINITION}", "again")
        assert not workspace.model.requests

        if kind is Codex:  # Claude Code puts a stopped prompt back by itself.
            terminal.wait_for("Worked for")
            terminal.paste(LOOKUP)
        eventually(lambda: terminal.screen().count(LOOKUP) == 2)
        terminal.press("Enter")
        terminal.wait_for("That is all.")
    assert any(DEFINITION in request for request in workspace.model.requests)
