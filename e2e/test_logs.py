"""Each client's own log, mined from its usual folder."""

import pytest

from e2e.agents import Claude, Codex, Copilot, Gemini, OpenCode, OpenCode2, Pi
from e2e.model import TOKENS_IN
from e2e.workspace import write


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini, Copilot, Pi, OpenCode, OpenCode2])
def test_the_log_gives_the_prompt_its_calls_and_their_outcomes(kind, workspace):
    agent = kind(workspace)
    script = [[agent.shell("ls port")], [agent.shell("ls nowhere")], [agent.read("port/fees.py")]]
    if delegates := hasattr(agent, "delegate"):
        script.append([agent.delegate()])
    requests = agent.prompt("investigate", script, errand=[[agent.read("port/tides.py")]])

    skipped, (pair,) = workspace.mined()
    assert skipped == {}
    assert (pair["agent"], pair["intent"]) == (agent.name, "investigate")
    assert pair["project"] == str(workspace.project)
    assert [(call["op"], call["succeeded"], call["turn"]) for call in pair["calls"][:3]] == [
        ("list-dir", True, 0),
        ("list-dir", False, 1),
        ("read-file", True, 2),
    ]
    assert pair["files"] == ["port/fees.py"]
    assert [call["reads"] for call in pair["delegated"]] == [["port/tides.py"]] * delegates
    assert (pair["turns"], pair["input_tokens"]) == (len(requests), len(requests) * TOKENS_IN)


def test_a_session_that_opencode_2_takes_over_is_mined_once(workspace):
    old = OpenCode(workspace)
    old.prompt("investigate", [[old.shell("ls port")]])
    _, before = workspace.mined()
    new = OpenCode2(workspace)
    new.prompt("continue", [[new.read("port/fees.py")]], flags=("--continue",))
    skipped, (first, second) = workspace.mined()
    assert (skipped, [first]) == ({}, before)
    assert (second["session"], second["files"]) == (first["session"], ["port/fees.py"])


def test_pis_sessions_are_found_where_its_variable_puts_them(workspace):
    workspace.env["PI_CODING_AGENT_SESSION_DIR"] = str(workspace.top / "moved")
    pi = Pi(workspace)
    pi.prompt("investigate", [[pi.shell("ls")]])
    assert any((workspace.top / "moved").iterdir())
    assert [pair["intent"] for pair in workspace.mined()[1]] == ["investigate"]


def test_a_slash_command_is_mined_as_it_was_typed(workspace):
    write(workspace.project / ".claude/commands/ship.md", "Ship $ARGUMENTS")
    write(workspace.project / ".gemini/commands/ship.toml", 'prompt = "Ship {{args}}"')
    for agent in (Claude(workspace), Gemini(workspace)):
        agent.prompt("/ship the fees", [[agent.shell("git status")]])
    assert [pair["intent"] for pair in workspace.mined()[1]] == ["/ship the fees"] * 2
