"""The MCP server, registered by the command that `qc install` prints."""

import pytest

from e2e.agents import Claude, Codex, Gemini
from e2e.model import Use
from e2e.workspace import DEFINITION, LOOKUP, write
from qc.cli.mcp_server.catalogue import ASK, INSTRUCTIONS


def registered(kind, workspace):
    agent = kind(workspace)
    workspace.run("sh", "-c", agent.install())
    workspace.qc("uninstall", agent.name, "--yes")
    return agent


@pytest.mark.parametrize("kind", [Claude, Codex, Gemini])
def test_the_model_is_told_of_the_tools_at_once_and_can_call_them(kind, workspace):
    agent = registered(kind, workspace)
    script = [
        [agent.mcp("ask", intent=LOOKUP)],
        [agent.mcp("brief", prompt="where is mooring_fee defined?")],
        [agent.mcp("search_history", words="fees")],
    ]
    first, asked, briefed, searched = agent.prompt("investigate", script)
    assert INSTRUCTIONS[:40] in first
    assert kind is Codex or ASK.description[:40] in first  # Codex defers every server's tools.
    assert DEFINITION in asked
    assert "return 4 * metres" in briefed
    assert searched.count("mentions") > briefed.count("mentions")

    skipped, (pair,) = workspace.mined()
    assert (skipped, [call["effect"] for call in pair["calls"]]) == ({}, ["read"] * 3)


def test_it_follows_claude_into_a_worktree(workspace):
    claude = registered(Claude, workspace)
    script = [
        [Use("EnterWorktree", {"name": "pilot"})],
        [claude.shell("printf 'class Pilot%s:\\n    pass\\n' Boat > port/boats.py")],
        [claude.mcp("ask", intent="where is PilotBoat defined?")],
    ]
    assert "class PilotBoat:" in claude.prompt("investigate", script)[-1]


def test_under_codex_it_has_the_users_data_folder_and_ignore_file(workspace):
    workspace.env["XDG_CONFIG_HOME"] = str(workspace.top / "config")
    write(workspace.top / "config/git/ignore", "scratch.py\n")
    write(workspace.project / "scratch.py", "class ScratchPad:\n    pass\n")
    codex = registered(Codex, workspace)
    script = [[codex.mcp("ask", intent=it)] for it in (LOOKUP, "where is ScratchPad defined?")]
    last = codex.prompt("investigate", script)[-1]
    assert DEFINITION in last
    assert "class ScratchPad" not in last
    assert not (workspace.home / ".local/share/qc").exists()
    assert workspace.status()["problems"] == []
