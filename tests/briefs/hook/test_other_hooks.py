"""A subagent is briefed only if no other hook may rewrite the call that starts it."""

import json
import os
import subprocess
import sys

import pytest

from qc.briefs.hook import events, journal
from tests.serving import LOOKUP

LAUNCH = {"hook_event_name": "PreToolUse", "tool_name": "Agent", "tool_input": {"prompt": LOOKUP}}
MANIFEST = ".claude-plugin/plugin.json"
CACHED = "user/plugins/cache/mall/thrift/1.0"
ENABLED = {"user/settings.json": {"enabledPlugins": {"thrift@mall": True}}}


def hooks(matcher="Agent", event="PreToolUse", **handler):
    handler = {"type": "command", "command": "pick-model.sh"} | handler
    return {"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}}


def skill(*groups, newline="\n"):
    lines = ["---", "name: thrift", "hooks:", "  PreToolUse:"]
    for matcher in groups:
        lines += [f"    - {matcher}", "      hooks:"] if matcher else ["    - hooks:"]
        lines += ["        - type: command", "          command: pick-model.sh"]
    return newline.join([*lines, "  Stop:", "    - hooks: []", "---", "Be thrifty."])


@pytest.fixture
def stands_back(make_tree, monkeypatch, tmp_path):
    """Writes files below `user`, `policy` and `repo`. In their text, TOP stands for that place."""
    top = make_tree({"repo/.git/HEAD": "", "repo/app/a.py": ""}, "top")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(top / "user"))
    monkeypatch.setenv("QC_CLAUDE_POLICY_DIR", str(top / "policy"))

    def check(files, **variables):
        texts = {path: it if isinstance(it, str) else json.dumps(it) for path, it in files.items()}
        make_tree({path: text.replace("TOP", str(top)) for path, text in texts.items()}, "top")
        environ = os.environ | {name: it.replace("TOP", str(top)) for name, it in variables.items()}
        event = events.decode(json.dumps(LAUNCH).encode(), environ, str(top / "repo/app"))
        return events.may_be_rewritten(event, environ)

    return check


def test_the_hook_says_nothing_and_files_why(shop, hook, run_qc):
    run_qc("install", "claude", "--yes")
    assert "updatedInput" in hook(shop, **LAUNCH)["hookSpecificOutput"]
    (shop / ".claude").mkdir()
    (shop / ".claude/settings.json").write_text(json.dumps(hooks()))
    assert hook(shop, **LAUNCH) is None
    assert "another hook" in journal.entries()[-1].reason
    assert hook(shop, LOOKUP)


@pytest.mark.parametrize(
    "file",
    ["user/settings.json", "user/remote-settings.json", "policy/managed-settings.json",
     "policy/managed-settings.d/10.json", "repo/.claude/settings.local.json",
     "repo/app/.claude/settings.json"],
)  # fmt: skip
def test_every_settings_file_counts(stands_back, file):
    assert not stands_back({file: hooks("Bash")})
    assert stands_back({file: "\ufeff" + json.dumps(hooks())})


@pytest.mark.parametrize(
    ("settings", "may"),
    [
        *((hooks(it), True) for it in (None, "", "*", "Task", "Bash|Agent", "Bash, Agent")),
        *((hooks(it), True) for it in (".*", "^Ag", "(?<name>Agent)")),
        *((hooks(it), False) for it in ("Agen", "agent", "TaskCreate", "mcp__.*", "Edit|Write")),
        *((hooks(type=it), True) for it in ("http", "mcp_tool")),
        *((hooks("*", **{"if": it}), it[0] == "A") for it in ("Agent(Explore)", "Bash(git *)")),
        (hooks(type="prompt"), False),
        (hooks(**{"async": True}), False),
        (hooks(event="PostToolUse"), False),
        (hooks(command="/opt/bin/qc hook"), False),
        (hooks(command="qc hook | jq ."), True),
        ({"hooks": {"PreToolUse": [7, {"hooks": None}]}, "enabledPlugins": []}, False),
    ],
)
def test_only_a_hook_that_is_able_to_rewrite_the_call_counts(stands_back, settings, may):
    assert stands_back({"user/settings.json": settings}) == may


def installed(**fields):
    plugins = {"thrift@mall": [{"installPath": "TOP/elsewhere"} | fields]}
    return {"user/plugins/installed_plugins.json": {"version": 2, "plugins": plugins}}


def marketplace(**listing):
    return {
        "user/plugins/known_marketplaces.json": {"mall": {"installLocation": "TOP/mall"}},
        "mall/.claude-plugin/marketplace.json": {"plugins": [{"name": "thrift"} | listing]},
    }


@pytest.mark.parametrize(
    "files",
    [
        {f"{CACHED}/hooks/hooks.json": hooks()},
        {f"{CACHED}/hooks/hooks.json": json.dumps(hooks())[:-1]},
        {f"{CACHED}/{MANIFEST}": hooks()},
        {f"{CACHED}/{MANIFEST}": {"hooks": ["./more.json"]}, f"{CACHED}/more.json": hooks()},
        {f"{CACHED}/skills/thrift/SKILL.md": skill("matcher: Agent")},
        installed() | {"elsewhere/hooks/hooks.json": hooks()},
        installed() | marketplace(**hooks()),
        marketplace(source="./thrift") | {"mall/thrift/hooks/hooks.json": hooks()},
    ],
)
def test_a_plugin_counts_until_it_is_disabled(stands_back, files):
    assert stands_back(files | ENABLED)
    off = {"enabledPlugins": {"thrift@mall": False}}
    assert not stands_back({"repo/.claude/settings.local.json": off})


def test_neither_another_projects_plugin_counts_nor_qcs_own(stands_back):
    files = {"elsewhere/hooks/hooks.json": hooks()}
    assert not stands_back(files | installed(projectPath="TOP/other"))
    assert stands_back(installed(projectPath="TOP/repo"))
    assert not stands_back({f"elsewhere/{MANIFEST}": {"name": "qc"}})


def test_a_plugin_in_a_moved_store_or_a_skills_folder_counts(stands_back):
    assert not stands_back(ENABLED | {"moved/cache/mall/thrift/1/hooks/hooks.json": hooks()})
    assert stands_back({}, CLAUDE_CODE_PLUGIN_CACHE_DIR="TOP/moved")
    assert stands_back({}, CLAUDE_CODE_PLUGIN_SEED_DIR="/nowhere:TOP/moved")
    assert stands_back({f"user/skills/thrift/{MANIFEST}": {"name": "thrift"} | hooks()})


@pytest.mark.parametrize(
    "file",
    ["user/skills/thrift/SKILL.md", "repo/.claude/agents/lead.md", "user/commands/a/b/go.md"],
)
def test_hooks_in_frontmatter_count(stands_back, file):
    assert not stands_back({file: skill('matcher: "Bash"', "matcher: Edit|Write # Not Agent")})
    assert not stands_back({file: "---\nname: notes\n---\n" + skill("matcher: Agent")})
    assert stands_back({file: skill("matcher: Bash", "matcher: 'Agent'", newline="\r\n")})
    assert stands_back({file: "\ufeff" + skill("matcher: Bash", "")})
    assert stands_back({file: skill("matcher: not: YAML")})


@pytest.mark.parametrize(
    ("options", "may"),
    [
        (["--settings", "../../theirs.json"], True),
        (["--settings=../../harmless.json"], False),
        (["--settings", json.dumps(hooks())], True),
        (["--settings", "gone.json"], True),
        (["--plugin-dir", "../../thrift"], True),
        (["--plugin-dir", "."], False),
    ],
)
def test_what_claude_was_given_on_its_command_line_counts(stands_back, options, may):
    files = {"theirs.json": hooks(), "harmless.json": hooks("Bash")}
    files |= {"thrift/hooks/hooks.json": hooks()}
    command = [sys.executable, "-S", "-c", "print(flush=True); input()", *options]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as client:
        client.stdout.readline()
        assert stands_back(files, CLAUDE_PID=str(client.pid)) == may


def test_a_program_on_the_agent_sdk_may_have_hooks_in_no_file(stands_back):
    assert stands_back({}, CLAUDE_CODE_ENTRYPOINT="sdk-py")
    assert not stands_back({}, CLAUDE_CODE_ENTRYPOINT="sdk-cli")
