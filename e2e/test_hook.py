"""The hook that `qc install` adds."""

import pytest

from e2e.agents import Claude, Codex, Gemini
from e2e.workspace import DEFINITION, LOOKUP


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
