"""The hook entries that the release's `qc install` wrote, which stay in users' settings."""

import json
import shlex
import sys
import time

import pytest

from tests.release.sandbox import ANSWER_FILE, QC, at_once, write
from tests.release.shapes import faults

COMMANDS = {
    "script": shlex.join([QC, "hook"]),
    "module": shlex.join([sys.executable, "-P", "-m", "qc", "hook"]),
}
EVENTS = ("UserPromptSubmit", "SessionStart")
USER_FILES = {
    "claude": ("CLAUDE_CONFIG_DIR", "settings.json"),
    "codex": ("CODEX_HOME", "hooks.json"),
}
PROJECT_FILES = {"claude": ".claude/settings.local.json", "codex": ".codex/hooks.json"}
OWN_SETTINGS = {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}}
CONTEXT_REPLY = {"hookSpecificOutput": {"hookEventName": "string", "additionalContext": "string"}}


def as_released(command):
    group = {"hooks": [{"type": "command", "command": command, "timeout": 10}]}
    hooks = OWN_SETTINGS["hooks"] | {event: [group] for event in EVENTS}
    return json.dumps({"hooks": hooks}, indent=2) + "\n"


def settings_file(sandbox, agent, scope):
    variable, name = USER_FILES[agent]
    return sandbox.repo / PROJECT_FILES[agent] if scope else sandbox.homes[variable] / name


def installed(sandbox):
    """Maps each agent and file in which `qc status` finds the hook to its events."""
    status = sandbox.json("status")
    assert status["problems"] == []
    return {(it["agent"], it["file"]): set(it["events"]) for it in status["installed"]}


@pytest.mark.parametrize("form", COMMANDS)
@pytest.mark.parametrize("agent", USER_FILES)
def test_an_entry_answers_a_lookup(sandbox, agent, form):
    sandbox.succeed("index")
    event = json.loads(sandbox.event("session")) | {"transcript_path": None}
    if agent == "codex":
        event |= {"turn_id": "1", "model": "made-up"}
    start = sandbox.repo if agent == "claude" else None
    done = sandbox.start(["sh", "-c", COMMANDS[form]], json.dumps(event), CLAUDE_PROJECT_DIR=start)
    assert done.returncode == 0
    reply = json.loads(done.stdout)
    assert faults(CONTEXT_REPLY, reply) == []
    assert reply["hookSpecificOutput"]["hookEventName"] == "UserPromptSubmit"
    assert ANSWER_FILE in reply["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize("form", COMMANDS)
def test_an_entry_indexes_at_the_start_of_a_session(sandbox, form):
    done = sandbox.start(["sh", "-c", COMMANDS[form]], sandbox.event("session", "SessionStart"))
    assert done.returncode == 0
    give_up = time.monotonic() + 60
    while (status := sandbox.json("status"))["hook"]["refreshed"] is None:
        assert time.monotonic() < give_up, status["hook"]
        time.sleep(0.2)
    assert str(sandbox.repo) in [index["root"] for index in status["indexes"]]


def test_answer_mode_blocks_a_prompt_once(sandbox):
    write(sandbox.homes["QC_HOME"] / "settings", "hook = answer\n")
    sandbox.succeed("index")
    reply = sandbox.hook("session")
    assert reply["decision"] == "block"
    assert ANSWER_FILE in reply["reason"]
    assert "decision" not in (sandbox.hook("session") or {})


@pytest.mark.parametrize("form", COMMANDS)
def test_entries_are_recognised_and_removed(sandbox, form):
    files = {
        (agent, scope): write(settings_file(sandbox, agent, scope), as_released(COMMANDS[form]))
        for agent in USER_FILES
        for scope in ("", "--project")
    }
    expected = {(agent, str(path)): set(EVENTS) for (agent, _), path in files.items()}
    assert installed(sandbox) == expected
    assert sandbox.run("uninstall", "claude").returncode == 1  # Nobody said yes.
    lines = ("claude --yes", "codex -y", "claude --project -y", "codex --project . --yes")
    at_once(lambda line: sandbox.succeed("uninstall", *line.split()), lines)
    assert [json.loads(path.read_text()) for path in files.values()] == [OWN_SETTINGS] * 4


def test_install_writes_to_the_same_files(sandbox, tmp_path):
    unset = {"CLAUDE_CONFIG_DIR": None, "CODEX_HOME": None}
    home, project = sandbox.homes["HOME"], ("--project", tmp_path, "-y")
    installs = {
        settings_file(sandbox, "claude", ""): (("claude", "--yes"), {}),
        settings_file(sandbox, "codex", ""): (("codex", "-y"), {}),
        home / ".claude/settings.json": (("claude", "-y"), unset),
        home / ".codex/hooks.json": (("codex", "-y"), unset),
        tmp_path / PROJECT_FILES["claude"]: (("claude", *project), {}),
        tmp_path / PROJECT_FILES["codex"]: (("codex", *project), {}),
    }
    for path, (words, variables) in installs.items():
        sandbox.succeed("install", *words, **variables)
        assert set(EVENTS) <= set(json.loads(path.read_text())["hooks"])
