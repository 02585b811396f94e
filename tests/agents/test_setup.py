"""`qc status` says "not running" whenever an agent's settings keep qc's hook from running."""

import json
import os
import shutil
from pathlib import Path

import pytest

from qc.agents.installs import will_run
from qc.agents.registry import hooks_file
from qc.cli.installed import describe_installs, gather_installs

HANDLER = {"type": "command", "command": "qc hook", "timeout": 10}


def write(path, content):
    path = Path(os.path.expandvars(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


def install(agent, event, **settings):
    write(hooks_file(agent), {"hooks": {event: [{"hooks": [HANDLER]}]}} | settings)


def not_running(*folders):
    lines = describe_installs(gather_installs([*map(str, folders)], []))
    return [line for line in lines if "not running" in line]


def test_a_project_overrules_the_user_and_the_organisation_both(tmp_path):
    install("claude", "SessionStart", disableAllHooks=True, enabledPlugins={"qc@mine": True})
    assert not_running() == [f"  not running: {hooks_file('claude')} sets disableAllHooks"] * 2
    write(tmp_path / ".claude/settings.json", {"disableAllHooks": False})
    assert not_running(tmp_path) == []
    for setting in ("disableAllHooks", "allowManagedHooksOnly"):
        write("$QC_CLAUDE_POLICY_DIR/managed-settings.json", {setting: True})
        assert [line.split()[-1] for line in not_running(tmp_path)] == [setting] * 2


def test_the_plugin_runs_where_only_plugins_may_have_hooks(tmp_path):
    install("claude", "SessionStart", enabledPlugins={"qc@mine": True})
    write(tmp_path / "qc", "")
    (tmp_path / "qc").chmod(0o755)
    asked = "claude", "SessionStart", str(tmp_path), os.environ | {"PATH": str(tmp_path)}
    assert will_run(*asked)
    locked = {"strictPluginOnlyCustomization": ["hooks"]}
    write("$QC_CLAUDE_POLICY_DIR/managed-settings.json", locked)
    assert (len(not_running()), will_run(*asked)) == (1, False)


@pytest.mark.parametrize(
    ("config", "count"),
    [({"enabled": False}, 1), ({"disabled": ["qc hook"]}, 1), ({"disabled": ["lint"]}, 0)],
)
def test_gemini_switches_off_all_hooks_or_one(config, count):
    install("gemini", "BeforeAgent", hooksConfig=config)
    assert len(not_running()) == count


def test_install_says_when_the_hook_will_not_run(run_qc):
    write("$CODEX_HOME/config.toml", "features.hooks = false")
    assert "will not run, since" in run_qc("install", "codex", "--yes").stdout
    assert "features.hooks" in not_running()[0]


@pytest.mark.parametrize("change", ["content", "entry", "disabled", "removed"])
def test_codex_trusts_a_plugin_only_as_it_was_when_reviewed(change):
    """The two hashes are those that Codex 0.177.3 gave for these files."""
    root = Path(os.environ["CODEX_HOME"], "plugins/cache/mall/qc/1.0.0")
    write(root / ".claude-plugin/plugin.json", {"name": "qc", "version": "1.0.0"})
    write(root / "hooks/hooks.json", {"hooks": {"SessionStart": [{"hooks": [HANDLER]}]}})
    content = "aab1d05e8afd8c436be971a39fa8ba99d521f42e2312421f366cc7d0e3e090cf"
    config = f"""[plugins."qc@mall"]
        [hooks.state."qc@mall:hooks/hooks.json:session_start:0:0"]
        trusted_hash = "sha256:9288e243777f5b3ae5172454b5cf9d7dab9d9c3a14261af914d8d5f6b15456ba"
        trusted_content_hash = "sha256:{content}"
    """

    def is_trusted(config):
        write("$CODEX_HOME/config.toml", config)
        return "SessionStart" not in gather_installs([], [])["plugins"][0]["untrusted_events"]

    assert is_trusted(config)
    assert is_trusted(config.partition("trusted_content_hash")[0])  # As older versions recorded it.
    if change == "content":
        write(root / "README.md", "New in this version")
    elif change == "removed":
        shutil.rmtree(root)
    edited = {
        "entry": config.replace("sha256:", "sha256:0", 1),
        "disabled": config + "enabled = false",
    }
    assert not is_trusted(edited.get(change, config))
