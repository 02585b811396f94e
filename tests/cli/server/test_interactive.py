"""`qc ask -i`, typed into a real fzf in tmux."""

import json
import os
import shutil
import sys

import pytest

from tests.serving import ANSWER, LOOKUP, QC, call, eventually
from tests.terminals import Tmux

needs_fzf = pytest.mark.skipif(not shutil.which("fzf"), reason="fzf is not installed")


@pytest.fixture
def opened(tmp_path, monkeypatch):
    """Sets an editor that records its call, and gives a function that waits for that."""
    record, editor = tmp_path / "opened.json", tmp_path / "my editors" / "ed it"
    editor.parent.mkdir()
    editor.write_text(
        f"#!{sys.executable}\nimport json, os, sys\n"
        "call = [*sys.argv[1:], os.environ['SHELL'], os.isatty(0) and os.isatty(1)]\n"
        f"json.dump(call, open({str(record)!r}, 'w'))\n"
    )
    editor.chmod(0o755)
    monkeypatch.setenv("EDITOR", f"'{editor}' --wait")
    monkeypatch.setenv("SHELL", "/bin/sh")
    for name in ("VISUAL", "FZF_DEFAULT_OPTS", "FZF_DEFAULT_OPTS_FILE"):
        monkeypatch.delenv(name, raising=False)
    return lambda: json.loads(record.read_text()) if record.exists() else None


@needs_fzf
def test_it_answers_as_one_types_and_opens_the_chosen_line(servers, shop, opened, monkeypatch):
    monkeypatch.setenv("FZF_DEFAULT_OPTS", "--print-query --multi --exit-0 --expect=enter --tac")
    (shop / "shop/tea.py").write_text("# Steep it.\n" * 700 + "def brew_tea():\n    return 'hot'\n")
    with Tmux(QC, "ask", "-i", cwd=shop) as terminal:
        terminal.wait_for("Type a question")
        eventually(servers.running)
        terminal.type(LOOKUP)
        terminal.wait_for("RetryPolicy is defined at", ANSWER, "1: class RetryPolicy")
        terminal.press("C-u")
        terminal.type("where is brew_tea defined")
        terminal.wait_for("shop/tea.py:701", "701: def brew_tea():", "702      return 'hot'")
        terminal.press("Enter")
        terminal.wait_for("exit 0")
    assert opened() == ["--wait", "+701", f"{shop}/shop/tea.py", "/bin/sh", True]
    assert servers.served()


@needs_fzf
@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_no_name_option_or_question_reaches_a_shell(make_tree, opened, monkeypatch, shell):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    monkeypatch.setenv("SHELL", shutil.which(shell))
    evil = "\\'; touch pwned; '$(touch pwned)`touch pwned`(touch pwned)\"{q}{}"
    escape = "\x1b]2;owned\x07\x1b[8m"
    name = f"+{evil}\t\n{escape}.py"
    root = make_tree({name: f"def brew_tea(): # {escape}\n    pass # {escape}\n"}, name=evil)
    options = ("--repo", root, f"--context={evil}", f"--path=!{evil}")
    with Tmux(QC, "ask", "-i", *options, cwd=root.parent, size=(30, 250)) as terminal:
        terminal.wait_for("Type a question")
        for question, reply in [
            (f'where did I mention "rooibos" {evil}\\', "{q}{}"),
            ("--help", '"--help"'),
            ("-", "no answer"),
        ]:
            terminal.type(question)
            eventually(lambda reply=reply: reply in terminal.screen().split("\n")[2])
            terminal.press("C-u")
            terminal.wait_for("Type a question")
        terminal.type("where is brew_tea defined")
        terminal.wait_for("is defined at", "\\x1b[8m.py:1: def", "pass # \\x1b]2;owned\\x07")
        assert "owned" not in terminal.title()
        terminal.press("Enter")
        terminal.wait_for("exit 0")
    assert opened()[1:4] == ["+1", f"{root}/{name}", shutil.which(shell)]
    assert not list(root.parent.rglob("pwned"))


@needs_fzf
def test_a_commit_is_previewed_and_choosing_it_prints_its_hash(shop, git, opened):
    (shop / "tea.py").write_text("TEA = 1\n")
    git(shop, "init", "-q")
    git(shop, "add", "-A")
    git(shop, "commit", "-qm", "Stock tea\n\nIt sells \x1b[8m well.")
    with Tmux(QC, "ask", "-i", "who last changed tea.py", cwd=shop) as terminal:
        terminal.wait_for("test: Stock tea", "It sells \\x1b[8m well.")
        terminal.press("Enter")
        terminal.wait_for(f"{git(shop, 'rev-parse', 'HEAD')}\nexit 0")
    assert opened() is None


@needs_fzf
def test_an_error_while_typing_is_shown_in_the_header(make_tree, opened):
    root = make_tree({"tea.py": "TEA = 1\n"}, name="fleeting")
    with Tmux(QC, "ask", "-i", "--repo", root.name, cwd=root.parent) as terminal:
        terminal.wait_for("Type a question")
        shutil.rmtree(root)
        terminal.type("TEA")
        terminal.wait_for("qc: ", "fleeting")


@needs_fzf
def test_leaving_opens_nothing_and_a_bad_option_is_reported_first(shop, opened):
    with Tmux(QC, "ask", "-i", LOOKUP, cwd=shop) as terminal:
        terminal.wait_for(ANSWER)
        terminal.press("Escape")
        terminal.wait_for("exit 130")
    with Tmux(QC, "ask", "-i", "--repo", "nowhere", cwd=shop) as terminal:
        terminal.wait_for("nowhere", "exit 2")
    assert opened() is None


def test_without_fzf_it_says_what_to_install(shop, tmp_path):
    code, _, errors = call("ask", "-i", cwd=shop, env={"PATH": os.fspath(tmp_path)})
    assert code == 2 and b"install fzf" in errors


@needs_fzf
def test_it_needs_a_terminal_and_takes_no_other_format(shop):
    assert call("ask", "-i", cwd=shop)[::2] == (
        2,
        b"qc: -i needs a terminal; in a pipe or a script, leave it out\n",
    )
    assert b"takes no --json" in call("ask", "-i", "--json", cwd=shop)[2]
    assert call("ask", cwd=shop)[0] == 2
