import json
import os
import pty
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc import QcError
from qc.agents import registry as clients
from qc.agents.hook_file import SettingsFile
from tests.logs import ClaudeLog

SETUP = clients.HOOKS["claude"]
EVENTS = ("UserPromptSubmit", "SessionStart")

QC = str(Path(sys.executable).with_name("qc"))
GUARD = {"type": "command", "command": "~/bin/guard.sh"}
THEIRS = """{
\t"model":"caf\\u00e9", "ratio": 1.50,
\t"hooks": {
\t\t"UserPromptSubmit": [
\t\t\t{"hooks": [{"type": "command", "command": "~/bin/guard.sh"}]}
\t\t],
\t\t"Stop": []
\t}
}"""


def commands(text, event):
    return [one["command"] for group in json.loads(text)["hooks"][event] for one in group["hooks"]]


def settings(*handlers):
    return SettingsFile(
        "", json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": handlers}]}}), SETUP
    )


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_install_every_event_and_uninstall(agent, unindexed, run_qc, await_refreshes):
    path, repo = Path(clients.hooks_file(agent)), unindexed
    path.write_text(THEIRS)
    log = ClaudeLog(repo).prompt("fix the cart").edit("shop/cart.py")
    log.write(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects"))

    done = run_qc("install", agent, "--yes")
    assert done.returncode == 0
    assert f'+\t\t\t\t\t\t"command": "{QC} hook",' in done.stdout
    assert f"{agent} mcp add" in done.stdout
    installed = path.read_text()
    assert commands(installed, "UserPromptSubmit") == ["~/bin/guard.sh", f"{QC} hook"]
    assert "already" in run_qc("install", agent).stdout
    assert path.read_text() == installed

    def fire(event, **fields):
        sent = json.dumps({"hook_event_name": event, "cwd": str(repo), "session_id": "s", **fields})
        command = ["/bin/sh", "-c", commands(installed, event)[-1]]
        return subprocess.check_output(
            command, input=sent, text=True, env=os.environ | {"PATH": ""}
        )

    assert fire("SessionStart", source="startup") == ""
    await_refreshes()
    lookup = "where is RetryPolicy defined?"
    assert "class RetryPolicy:" in fire("UserPromptSubmit", prompt=lookup)
    assert fire("UserPromptSubmit", prompt=f"<task-notification>{lookup}") == ""
    run_qc("config", "hook", "answer")
    assert json.loads(fire("UserPromptSubmit", prompt=lookup))["decision"] == "block"

    status = json.loads(run_qc("status", "--json", cwd=repo).stdout)
    (found,) = status["installed"]
    assert (found["agent"], found["file"], found["missing_events"]) == (agent, str(path), [])
    assert found["events"] == [*EVENTS, *["PreToolUse"] * (agent == "claude")]
    assert status["history"]["pairs_here"] == 1
    assert [index["root"] for index in status["indexes"]] == [str(repo)]
    assert [status["hook"][name] for name in ("answered", "shown", "quiet")] == [1, 1, 1]
    counts = "answered 2 (1 without the model), sent 0 other briefs, quiet 1"
    assert counts in run_qc("status").stdout

    assert run_qc("uninstall", agent, "--yes").returncode == 0
    assert path.read_text() == THEIRS
    assert "not installed" in run_qc("uninstall", agent).stdout
    assert run_qc("forget", "--project", str(repo), "--yes").returncode == 0
    assert run_qc("status", "--last").returncode == 1


@pytest.mark.parametrize(("typed", "code"), [(b"y\n", 0), (b"\n", 1), (None, 1)])
def test_it_asks_and_only_on_a_terminal(typed, code):
    ours, theirs = pty.openpty() if typed else os.pipe()[::-1]
    os.write(ours, typed or b"y\n")
    done = subprocess.run([QC, "install", "claude"], stdin=theirs, capture_output=True)
    os.close(ours)
    os.close(theirs)
    assert done.returncode == code
    assert os.path.exists(clients.hooks_file("claude")) == (code == 0)


def test_a_change_that_cannot_be_shown_is_not_made_and_is_no_success():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([QC, "install", "claude", "--yes"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, b"nothing was changed" in done.stderr) == (2, True)
    assert b"BrokenPipe" not in done.stderr
    assert not os.path.exists(clients.hooks_file("claude"))


@pytest.mark.parametrize("words", [("claude", "--project"), ("--project", "claude")])
def test_for_one_project(unindexed, run_qc, words):
    assert run_qc("install", *words, "-y", cwd=unindexed / "shop").returncode == 0
    assert commands((unindexed / ".claude/settings.local.json").read_text(), "SessionStart")
    assert not os.path.exists(clients.hooks_file("claude"))


@pytest.mark.parametrize(
    "text",
    [b'{"a": 1,}', b"// note\n{}", b"[]", b'{"hooks": []}', b'{"hooks": {"SessionStart": {}}}',
     b'{"a": NaN}', "{}".encode("utf-16")],
)  # fmt: skip
def test_a_file_that_does_not_parse_is_refused(tmp_path, text):
    (tmp_path / "s.json").write_bytes(text)
    with pytest.raises(QcError, match=r"s\.json.*left as it is"):
        SettingsFile.load(str(tmp_path / "s.json"), SETUP)


def test_a_broken_file_is_left_alone_and_status_says_so(run_qc):
    path = Path(clients.hooks_file("codex"))
    path.write_text("{oops")
    done = run_qc("install", "codex", "--yes")
    assert done.returncode == 2
    assert "line 1" in done.stderr
    assert path.read_text() == "{oops"
    Path(clients.hooks_file("claude")).write_text(settings({"command": "/gone/qc hook"}).text)
    status = run_qc("status")
    assert status.returncode == 0
    assert "hooks.json is not valid JSON" in status.stdout
    assert "/gone/qc, which is gone" in status.stdout
    assert not os.listdir(os.environ["QC_HOME"])


@pytest.mark.parametrize(
    "own",
    [{"command": "qc hook"}, {"command": "QC_HOME=/x '/my bin/qc' hook"},
     {"command": "/v/bin/python3 -P -m qc hook"}, {"command": "/my bin/qc", "args": ["hook"]}],
)  # fmt: skip
def test_only_its_own_entry_leaves_a_shared_group(own):
    others = [GUARD, 7, {"type": "prompt"}, {"command": "'"}]
    others += [
        {"command": text} for text in ("qc hook && x", "myqc hook", "echo qc hook", "qc mine")
    ]
    assert settings(own, *others, own).uninstalled() == settings(*others).text


def test_status_says_what_installing_again_would_add(run_qc):
    path, entry = Path(clients.hooks_file("claude")), [{"hooks": [{"command": f"{QC} hook"}]}]
    path.write_text(json.dumps({"hooks": dict.fromkeys(EVENTS, entry)}))
    assert "`qc install claude` again to add PreToolUse" in run_qc("status").stdout
    run_qc("install", "claude", "--yes")
    hooks = json.loads(path.read_text())["hooks"]
    assert (hooks["UserPromptSubmit"], hooks["PreToolUse"][0]["matcher"]) == (entry, "Agent|Task")
    assert "again" not in run_qc("status").stdout


def test_a_moved_qc_is_updated_in_its_place(monkeypatch, tmp_path):
    script = tmp_path / "my $bin" / "qc"
    script.parent.mkdir()
    script.symlink_to(QC)
    monkeypatch.setattr(sys, "argv", [str(script)])
    text = settings({"command": "/old/qc hook", "timeout": 3}, GUARD).installed()
    own, guard = json.loads(text)["hooks"]["UserPromptSubmit"][0]["hooks"]
    assert (shlex.split(own["command"]), own["timeout"], guard) == ([str(script), "hook"], 3, GUARD)


def test_a_link_a_mode_and_a_concurrent_edit_are_kept(tmp_path):
    real, link = tmp_path / "dotfiles.json", tmp_path / "settings.json"
    real.write_text("{}")
    real.chmod(0o664)
    link.symlink_to(real)
    file = SettingsFile.load(str(link), SETUP)
    file.write(file.installed())
    assert link.is_symlink()
    assert real.stat().st_mode & 0o777 == 0o664
    with pytest.raises(QcError, match="changed"):
        file.write("{}")
    assert commands(real.read_text(), "SessionStart")


VALUES = st.recursive(
    st.none() | st.integers() | st.text('{}[],:"\\ é\n'),
    lambda inner: st.lists(inner) | st.dictionaries(st.text("ab}"), inner),
    max_leaves=6,
)
GROUPS = st.lists(st.just({"hooks": [GUARD]}) | VALUES, min_size=1, max_size=2)
HOOKS = st.dictionaries(st.sampled_from([*EVENTS, "Stop"]), GROUPS, min_size=1)


@given(
    st.fixed_dictionaries({}, optional={"a": VALUES, "hooks": HOOKS, "z": VALUES}),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["", "\ufeff"]),
)
def test_uninstall_undoes_install_to_the_byte(content, indent, newline, bom):
    text = bom + json.dumps(content, indent=indent, ensure_ascii=False).replace("\n", newline)
    installed = SettingsFile("", SettingsFile("", text, SETUP).installed(), SETUP)
    assert list(installed.entries()) == [*EVENTS, "PreToolUse"]
    assert installed.installed() == installed.text
    assert installed.uninstalled() == text


@pytest.mark.parametrize(
    "text",
    ['{\n  // "hooks": {}\n  "ui": "http://x/*" /* } */\n}\n', "// Mine.\n{ /* none yet */ }"],
)
def test_gemini_gets_its_own_event_and_unit_and_keeps_its_comments(run_qc, text):
    path = Path(clients.hooks_file("gemini"))
    path.parent.mkdir()
    path.write_text(text)
    assert f"gemini mcp add --scope user qc {QC} mcp" in run_qc("install", "gemini", "-y").stdout
    entries = SettingsFile.load(str(path), clients.HOOKS["gemini"]).entries()
    timeouts = {event: entry.handler["timeout"] for event, entry in entries.items()}
    assert timeouts == {"BeforeAgent": 10_000, "SessionStart": 10_000}
    run_qc("uninstall", "gemini", "-y")
    assert path.read_text() == text


def test_status_says_what_codex_is_skipping_or_withholding(run_qc):
    hooks = Path(clients.hooks_file("codex"))
    hooks.write_text(settings({"type": "command", "command": "qc hook", "timeout": 10}).text)
    assert "not running: Codex skips UserPromptSubmit" in run_qc("status").stdout
    digest = "cfa2d0d92a956bbd3cfc9f6d54cf6434e977daa5c0ba19991fd8540e041cb0bd"
    hooks.with_name("config.toml").write_text(
        f'[hooks.state."{hooks}:user_prompt_submit:0:0"]\ntrusted_hash = "sha256:{digest}"\n'
        '[mcp_servers.qc]\nenv_vars = ["CLAUDE_CONFIG_DIR", "QC_CLAUDE_POLICY_DIR"]\n'
    )
    printed = run_qc("status").stdout
    assert "not running" not in printed
    assert "Codex does not pass QC_HOME to the MCP server" in printed
    assert f"QC_HOME={os.environ['QC_HOME']}" in run_qc("install", "codex", "-y").stdout


def test_status_knows_the_plugin_unless_the_project_turns_it_off(unindexed, run_qc):
    Path(clients.hooks_file("claude")).write_text('{"enabledPlugins": {"qc@mine": true}}')
    assert "Claude Code: the plugin, in " in run_qc("status", cwd=unindexed).stdout
    (unindexed / ".claude").mkdir()
    (unindexed / ".claude/settings.json").write_text('{"enabledPlugins": {"qc@mine": false}}')
    assert "nowhere" in run_qc("status", cwd=unindexed).stdout
