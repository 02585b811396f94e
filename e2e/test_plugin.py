"""The plugin, installed from this checkout as a marketplace."""

import shutil

import pytest

from e2e.agents import Claude, Codex
from e2e.workspace import CHECKOUT, DEFINITION, LOOKUP, QC


@pytest.fixture
def marketplace(workspace):
    for name in (".claude-plugin", "plugin"):
        shutil.copytree(CHECKOUT / name, workspace.top / "marketplace" / name)
    return workspace.top / "marketplace"


def test_it_is_valid(workspace, marketplace):
    for folder in (marketplace, marketplace / "plugin"):
        assert "passed" in Claude(workspace).run("plugin", "validate", "--strict", folder)


@pytest.mark.parametrize("kind", [Claude, Codex])
def test_it_briefs_once_with_or_without_qc_install(kind, workspace, marketplace):
    agent = kind(workspace)
    workspace.put_on_path("qc", QC)
    workspace.qc("index")
    agent.add_plugin(marketplace)
    (found,) = workspace.status()["plugins"]
    assert (found["agent"], bool(found["untrusted_events"])) == (agent.name, kind is Codex)
    agent.trust_hooks()
    assert workspace.status()["plugins"][0]["untrusted_events"] == []

    ask = agent.mcp("ask", "plugin_qc_qc", intent="where is mooring_fee defined?")
    first, second = agent.prompt(LOOKUP, [[ask]])
    assert first.count(DEFINITION) == 1
    assert "def mooring_fee(metres):" in second

    workspace.qc("install", agent.name, "--yes")
    if kind is Codex:  # It skips the new entry, so the plugin must not stand back yet.
        assert agent.prompt(LOOKUP)[0].count(DEFINITION) == 1
    agent.trust_hooks()
    assert agent.prompt(LOOKUP)[0].count(DEFINITION) == 1


def test_status_agrees_with_codex_that_an_update_takes_the_trust_back(workspace, marketplace):
    codex = Codex(workspace)
    codex.add_plugin(marketplace)
    codex.trust_hooks()
    assert workspace.status()["plugins"][0]["untrusted_events"] == []
    (marketplace / "plugin/README.md").write_text("New in this version")
    codex.run("plugin", "add", "qc@query-compiler")
    assert "trusted" not in [hook["trustStatus"] for hook in codex.hooks()]
    assert len(workspace.status()["plugins"][0]["untrusted_events"]) == 2


def test_it_says_when_qc_is_missing(workspace, marketplace):
    claude = Claude(workspace)
    claude.add_plugin(marketplace)
    assert claude.prompt(LOOKUP, flags=("--output-format", "stream-json", "--verbose"))
    assert "qc is not on PATH" in claude.output
    assert workspace.status()["problems"] == ["the plugin runs `qc`, which is not on PATH"]
