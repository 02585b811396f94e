"""The two ends of the wire, for each client."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from qc import InputError
from qc.agents.registry import MCP_VARIABLES, hooks_file
from qc.base.version import QC_VERSION
from qc.briefs.hook import events, journal
from qc.briefs.hook.events import Reply
from tests.logs import CodexLog

PLUGIN = Path(__file__).resolve().parents[3] / "plugin"
LAUNCH = {"hook_event_name": "PreToolUse", "tool_name": "Agent"}


def decode(variables=(), **fields):
    return events.decode(json.dumps(fields).encode(), os.environ | dict(variables), "/")


@pytest.mark.parametrize(
    ("fields", "client", "size"),
    [
        ({}, "claude", 3),
        ({"turn_id": "1"}, "codex", 6),
        ({"hook_event_name": "BeforeAgent"}, "gemini", 3),
    ],
)
def test_a_prompt_names_its_client_and_is_answered_in_its_words(fields, client, size):
    event = decode(prompt="go", **fields)
    assert (event.client, event.kind, event.size("é🙂")) == (client, events.PROMPT, size)
    name = fields.get("hook_event_name", "UserPromptSubmit")
    assert json.loads(events.encode(event, Reply(text="a brief"))) == {
        "hookSpecificOutput": {"hookEventName": name, "additionalContext": "a brief"}
    }
    assert events.encode(event, Reply(journal.QUIET, "why")) == ""


def test_a_subagents_prompt_grows_and_no_permission_is_granted():
    event = decode(**LAUNCH, tool_input={"prompt": "Find it.", "subagent_type": "Explore"})
    assert (event.kind, event.prompt, event.can_show) == (events.SUBAGENT, "Find it.", False)
    assert json.loads(events.encode(event, Reply(text="a brief")))["hookSpecificOutput"] == {
        "hookEventName": "PreToolUse",
        "updatedInput": {"prompt": "Find it.\n\na brief", "subagent_type": "Explore"},
    }
    assert decode(**LAUNCH | {"tool_name": "Bash"}).kind == events.OTHER
    with pytest.raises(InputError, match="tool_input"):
        decode(**LAUNCH, tool_input=[])


@pytest.mark.parametrize(
    ("entry", "shows"), [("cli", True), ("sdk-cli", False), ("claude-vscode", False)]
)
def test_claude_shows_an_answer_only_in_its_terminal(entry, shows):
    assert decode({"CLAUDE_CODE_ENTRYPOINT": entry}).can_show == shows


@pytest.mark.parametrize(
    ("originator", "trigger", "shows"),
    [("codex-tui", "user", True), ("codex-tui", "exec", False), ("codex_exec", None, False)],
)
def test_codex_shows_an_answer_only_in_its_terminal(originator, trigger, shows, tmp_path):
    log = CodexLog(originator=originator).event("task_started", turn_trigger=trigger)
    assert decode(turn_id="1", transcript_path=str(log.write(tmp_path))).can_show == shows
    assert not decode(turn_id="1", transcript_path=None).can_show


def test_the_plugin_stands_back_only_for_an_entry_that_will_run(run_qc):
    plugin = {"QC_PLUGIN": "1"}
    assert not decode(plugin).duplicate
    for agent in ("claude", "codex"):
        run_qc("install", agent, "--yes")
    assert (decode(plugin).duplicate, decode().duplicate) == (True, False)
    assert not decode(plugin, turn_id="1").duplicate  # Codex does not trust it yet.
    settings = Path(hooks_file("claude"))
    settings.write_text(settings.read_text().replace(os.path.dirname(sys.executable), "/gone"))
    assert not decode(plugin).duplicate


def test_the_plugin_is_in_step_with_the_package():
    assert json.loads((PLUGIN / ".claude-plugin/plugin.json").read_text())["version"] == QC_VERSION
    server = json.loads((PLUGIN / ".mcp.json").read_text())["mcpServers"]["qc"]
    assert server["env_vars"] == list(MCP_VARIABLES)


def test_without_qc_the_plugin_says_so_once_a_session():
    def run(event):
        command = ["/bin/sh", PLUGIN / "hooks/run.sh", event]
        return subprocess.check_output(command, input=b"{}", env={"PATH": "/bin:/usr/bin"})

    assert "not on PATH" in json.loads(run("start"))["systemMessage"]
    assert run("prompt") == b""
