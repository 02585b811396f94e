"""The server is only a cache: a call gives the same with it and without it."""

import json
import os
import subprocess
from pathlib import Path

import psutil
import pytest

from qc.base.settings import write_lines
from qc.briefs.hook import journal
from tests.serving import ALONE, ANSWER, LOOKUP, QC, call, event, eventually
from tests.terminals import on_terminal


def test_answers_are_the_same_in_each_callers_folder(servers, shop):
    (shop / "shop/tea.py").write_text("def brew_tea(): return '茶\x1b[2J'\n")
    servers.ask("--repo", "shop", LOOKUP)
    servers.start()
    for folder, *arguments in [
        (shop, LOOKUP, "--explain"),
        (shop, "where is brew_tea defined"),
        (shop, "make the cart faster"),
        (shop, b"where is caf\xe9 defined", "--limit", "1"),
        (shop / "shop", LOOKUP),
        (shop / "vault", "--repo", "..", "--", "who calls cart_total"),
    ]:
        for errors in subprocess.PIPE, subprocess.STDOUT:
            options = {"cwd": folder, "stderr": errors}
            served = servers.through(lambda a=arguments, o=options: servers.ask(*a, **o))
            assert served == servers.ask(*arguments, env=ALONE, **options)


def test_colours_follow_each_callers_terminal_and_environment(servers, shop, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    servers.start()
    for env, is_coloured in [({}, True), ({"NO_COLOR": "1"}, False), ({}, True)]:
        env = env | {"TERM": "xterm"}
        served = servers.through(lambda env=env: on_terminal("ask", LOOKUP, env=env, cwd=shop))
        assert served == on_terminal("ask", LOOKUP, env=env | ALONE, cwd=shop)
        assert ("\x1b[35m" in served[1]) == is_coloured


def test_another_encoding_gets_a_server_of_its_own(servers, shop):
    (shop / "shop/tea.py").write_text("def brew_tea(): return 'é茶'\n")
    latin = {"PYTHONIOENCODING": "latin-1"}
    assert servers.start() != servers.start(env=latin)
    served = servers.through(lambda: servers.ask("where is brew_tea defined", env=latin))
    assert b"'\xe9\\u8336'" in served[1]


def test_errors_help_and_standard_input_are_the_same(servers):
    servers.start()
    for arguments in [["--repo", "nowhere", "x"], ["--limit", "many", "x"], ["--what"], ["-h"]]:
        assert servers.ask(*arguments) == servers.ask(*arguments, env=ALONE)
    assert ANSWER.encode() in servers.ask("-", input=LOOKUP.encode())[1]


def test_edits_and_settings_count_at_once(servers, shop):
    servers.start()
    (shop / "shop/retry.py").write_text("\n\nclass RetryPolicy:\n    pass\n")
    assert servers.through(servers.ask)[1].startswith(b"shop/retry.py:3:")
    write_lines(["threshold = nonsense"])
    assert servers.ask() == servers.ask(env=ALONE)
    assert servers.ask()[0] == 2


def test_a_tree_with_no_index_is_built_by_its_caller(servers, make_tree):
    servers.start()
    other, before = make_tree({"a.py": "def other_thing():\n    pass\n"}, "other"), servers.served()
    first = servers.ask("where is other_thing defined", cwd=other)
    assert (first[0], servers.served()) == (0, before)
    assert servers.through(lambda: servers.ask("where is other_thing defined", cwd=other)) == first
    assert set(servers.running()[0]["trees"]) == {str(other), str(servers.folder)}


def test_a_closed_or_full_output_ends_as_it_does_alone(servers):
    servers.start()
    reading, writing = os.pipe()
    os.close(reading)
    assert servers.through(lambda: servers.ask(stdout=writing)) == (0, None, b"")
    os.close(writing)
    closed = ["-c", '"$0" ask "$1" <&- >&-', QC, LOOKUP]
    assert servers.through(lambda: call(*closed, program="sh", cwd=servers.folder)) == (0, b"", b"")
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            served = servers.through(lambda: servers.ask(stdout=full))
            assert served == servers.ask(stdout=full, env=ALONE)


@pytest.mark.parametrize("option", [["--fallback", "{}"], ["--fallback={}"]])
def test_a_fallback_is_run_by_the_caller(servers, option):
    pid = servers.start()
    command = "sh -c 'echo $PPID $_QC_PROGRAM'"
    answer = servers.ask("write a haiku", "--json", *(word.format(command) for word in option))
    assert int(json.loads(answer[1])["fallback"]) != pid


def test_the_hook_replies_and_files_the_same(servers, shop):
    servers.start()
    alone = call("hook", input=event(shop), env=ALONE)
    assert b"RetryPolicy" in alone[1]
    assert servers.through(lambda: call("hook", input=event(shop))) == alone
    assert len({entry.text for entry in journal.entries()}) == 1
    assert servers.through(lambda: call("hook", input=b"{")) == (0, b"", b"")
    assert "not JSON" in journal.entries()[-1].reason
    assert call("hook", input=event(shop), env={"QC_DISABLE": "1"}) == (0, b"", b"")


def test_the_hook_obeys_the_rules_in_each_callers_own_folder(servers, shop, tmp_path):
    servers.start()
    (tmp_path / "settings.json").write_text('{"permissions": {"deny": ["Read(retry.py)"]}}')
    for env, is_shown in [({}, True), ({"CLAUDE_CONFIG_DIR": str(tmp_path)}, False), ({}, True)]:
        reply = servers.through(lambda env=env: call("hook", input=event(shop), env=env))
        assert (b"class RetryPolicy" in reply[1]) == is_shown


def test_an_event_too_large_for_the_server_is_still_answered(servers, shop):
    servers.start()
    assert b"RetryPolicy" in call("hook", input=event(shop, padding="x" * (2 << 20)))[1]


def test_the_program_works_through_a_link_and_installs_that_link(servers, tmp_path):
    (link := tmp_path / "my bin/qc").parent.mkdir()
    link.symlink_to(QC)
    servers.start()
    assert servers.through(lambda: servers.ask(program=link)) == servers.ask()
    search_path = {"PATH": f"{link.parent}:{os.environ['PATH']}"}
    assert call("install", "claude", "--yes", program="qc", env=search_path)[0] == 0
    assert str(link) in Path(os.environ["CLAUDE_CONFIG_DIR"], "settings.json").read_text()


def test_briefs_are_the_same_and_run_the_callers_git(servers, shop, git, tmp_path):
    git(shop, "init", "-q")
    git(shop, "add", "shop/cart.py")
    git(shop, "commit", "-qm", "Add the cart")
    servers.start()

    def brief(prompt, **env):
        return call("brief", prompt, "--explain", cwd=shop, env=env)

    for prompt, shown in [
        ("how does backoff_delay work?", b"def backoff_delay"),
        ("commit my changes", b"Add the cart"),
    ]:
        # Git's part is left out if it is slow, as it may be on a busy machine.
        def agree(prompt=prompt, shown=shown):
            served = servers.through(lambda: brief(prompt))
            return shown in served[1] and served == brief(prompt, **ALONE)

        assert any(agree() for _ in range(5))
    without_git = servers.through(lambda: brief("commit my changes", PATH=str(tmp_path)))
    assert b"Add the cart" not in without_git[1]


def test_a_job_that_the_server_starts_is_reaped(servers, shop, await_refreshes):
    server = psutil.Process(servers.start())
    start = event(shop, hook_event_name="SessionStart")
    assert servers.through(lambda: call("hook", input=start)) == (0, b"", b"")
    assert await_refreshes()[0].outcome == "refreshed"
    eventually(lambda: not server.children())
