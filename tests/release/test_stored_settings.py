"""What a release wrote into users' settings still works. tests/history/store covers the history."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

SETTINGS_FILE = """\
# Mine
threshold = 0.9
hook = answer
record = off
exclude = /made-up/client
exclude = /made-up/two words
"""
each_hook_command = pytest.mark.parametrize(
    "command",
    [
        shlex.join([str(Path(sys.executable).with_name("qc")), "hook"]),
        shlex.join([sys.executable, "-P", "-m", "qc", "hook"]),
    ],
    ids=["script", "module"],
)


def test_the_settings_file_is_read_whole(run_qc):
    Path(os.environ["QC_HOME"], "settings").write_text(SETTINGS_FILE)
    folders = ["/made-up/client", "/made-up/two words"]
    expected = {"threshold": 0.9, "hook": "answer", "record": False, "exclude": folders}
    assert json.loads(run_qc("config", "--json").stdout).items() >= expected.items()


def test_it_is_found_in_the_default_home(run_qc, monkeypatch):
    usual = "Library/Application Support/qc" if sys.platform == "darwin" else ".local/share/qc"
    (Path.home() / usual).mkdir(parents=True)
    (Path.home() / usual / "settings").write_text(SETTINGS_FILE)
    monkeypatch.delenv("QC_HOME")
    assert json.loads(run_qc("config", "--json").stdout)["threshold"] == 0.9


@each_hook_command
def test_an_installed_hook_answers_a_lookup(shop, command):
    event = {"hook_event_name": "UserPromptSubmit", "session_id": "one", "cwd": str(shop)}
    sent = json.dumps(event | {"prompt": "where is RetryPolicy defined?"})
    reply = json.loads(subprocess.check_output(["sh", "-c", command], input=sent, text=True))
    assert "shop/retry.py" in reply["hookSpecificOutput"]["additionalContext"]


@each_hook_command
@pytest.mark.parametrize(
    ("agent", "variable", "name"),
    [("claude", "CLAUDE_CONFIG_DIR", "settings.json"), ("codex", "CODEX_HOME", "hooks.json")],
)
def test_an_installed_hook_is_recognised_and_removed(run_qc, command, agent, variable, name):
    own = {"Stop": [{"hooks": [{"type": "command", "command": "true"}]}]}
    group = {"hooks": [{"type": "command", "command": command, "timeout": 10}]}
    path = Path(os.environ[variable], name)
    hooks = own | {"UserPromptSubmit": [group], "SessionStart": [group]}
    path.write_text(json.dumps({"hooks": hooks}, indent=2))
    (found,) = json.loads(run_qc("status", "--json").stdout)["installed"]
    assert (found["agent"], found["file"]) == (agent, str(path))
    run_qc("uninstall", agent, "--yes")
    assert json.loads(path.read_text()) == {"hooks": own}
