"""Which folders the commands choose, and what they tell the programs that they start."""

import json
from pathlib import Path

import pytest


@pytest.mark.parametrize("way", ["flag", "variable", "folder"])
def test_mcp_serves_the_flag_s_project_else_the_variable_s_else_the_folder(
    way, shop, make_tree, run_qc
):
    other = make_tree({"a.py": ""}, "other")
    flags, env, cwd = {
        "flag": (["--repo", shop], {"CLAUDE_PROJECT_DIR": str(other)}, other),
        "variable": ([], {"CLAUDE_PROJECT_DIR": str(shop)}, other),
        "folder": ([], {}, shop),
    }[way]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test"}}
    ask = {"name": "ask", "arguments": {"intent": "where is RetryPolicy defined"}}
    sent = "".join(
        json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}) + "\n"
        for method, params in (("initialize", hello), ("tools/call", ask))
    )
    reply = run_qc("mcp", *flags, stdin=sent, cwd=cwd, env=env).stdout.splitlines()[-1]
    assert json.loads(reply)["result"]["structuredContent"]["root"] == str(shop)


@pytest.mark.parametrize(
    ("agent", "variable", "file"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", ".claude/settings.json"),
        ("codex", "CODEX_HOME", ".codex/hooks.json"),
    ],
)
def test_install_defaults_to_the_agent_s_folder_in_home(agent, variable, file, run_qc, monkeypatch):
    monkeypatch.delenv(variable)
    run_qc("install", agent, "--yes")
    assert "UserPromptSubmit" in json.loads((Path.home() / file).read_text())["hooks"]


def test_a_fallback_runs_with_the_hook_off_so_that_it_cannot_loop(shop, run_qc):
    command = "sh -c 'cat >/dev/null; echo $QC_DISABLE'"
    done = run_qc("ask", "rewrite it all in Rust", "--json", "--fallback", command, cwd=shop)
    assert json.loads(done.stdout)["fallback"].strip() == "1"
