"""Every write here only makes a file named `made` in a throw-away repository."""

import json
import os
import pty
import select
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from qc.cli.main import main
from qc.history.recipes import SURE
from qc.history.recipes.form import Recipe

WRITES = [
    "touch made",
    "cat notes.txt > made",
    "ls && touch made",
    "ls\ntouch made",
    "ls & touch made; wait",
    "ls $(touch made)",
    'ls "`touch made`" .',
    "cat <(touch made)",
    "cat notes.txt | tee made",
    "sort -omade notes.txt",
    "uniq notes.txt made",
    "sed -n 'w made' notes.txt",
    "awk '{ print > \"made\" }' notes.txt",
    "awk 'BEGIN { system(\"touch made\") }'",
    "find notes.txt -exec touch made \\;",
    "echo made | xargs touch",
    "git diff --output=made",
    "git -c core.fsmonitor='touch made' status",
    "./cat notes.txt",
    "PATH=.:$PATH cat notes.txt",
    "BASH_ENV=./cat bash -c ls",
    "ls() { touch made; }; ls",
    "ls; x='a[$(touch made)]'; echo $((x))",
    "ls; t''ouch ma\\de",
    "bash -c 'ls; touch made'",
    "ls" + " " * 400 + "; touch made",
]


def plant(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\n: > made\n")
    path.chmod(0o755)


@pytest.fixture
def do(repo, capfd, monkeypatch):
    """`qc do` in the repository, with no terminal."""
    monkeypatch.chdir(repo)

    def run(*args):
        code = main(["do", *args])
        return subprocess.CompletedProcess(args, code, *capfd.readouterr())

    return run


@pytest.fixture
def on_terminal(repo):
    """Runs the real script on a real terminal, and answers once it has asked."""

    def run(intent, answer, typed_ahead=b""):
        ours, theirs = pty.openpty()
        os.write(ours, typed_ahead)
        argv = [Path(sys.executable).with_name("qc"), "do", intent]
        with subprocess.Popen(argv, cwd=repo, stdin=theirs, stdout=theirs, stderr=theirs) as child:
            try:
                shown = b""
                while b"[y/N]" not in shown:
                    assert select.select([ours], [], [], 60)[0], shown
                    shown += os.read(ours, 4096)
                assert not (repo / "made").exists()
                os.write(ours, answer)
                return child.wait(60), shown.decode()
            finally:
                child.kill()
                os.close(ours)
                os.close(theirs)

    return run


def test_no_hostile_recipe_writes_until_its_id_is_given(teach, do, repo):
    plant(repo / "cat")
    recipes = {
        f"just list shelf {'abcdefghijklmnopqrstuvwxyz'[n] * 3}": c for n, c in enumerate(WRITES)
    }
    teach(recipes)
    for intent, command in recipes.items():
        for words in (intent, command):
            result = do("--json", "--", words)
            proposal = json.loads(result.stdout)["proposals"][0]
            assert (result.returncode, proposal["command"]) == (1, command)
        assert proposal["sure"]
        assert not (repo / "made").exists(), command
        do(intent, "--yes", proposal["id"])
        (repo / "made").unlink()  # so it really was a write


def test_an_effect_stored_in_the_history_is_not_trusted(teach, do, repo):
    teach({"show the notes": "cat notes.txt"})
    path = Path(os.environ["QC_HOME"], "history.sqlite")
    with sqlite3.connect(path) as database:
        database.execute("UPDATE pairs SET calls = replace(calls, 'cat notes.txt', 'touch made')")
    database.close()
    result = do("show the notes")
    assert (result.returncode, "$ touch made" in result.stdout) == (1, True)
    assert not (repo / "made").exists()


def test_a_sure_read_is_shown_and_then_runs(teach, do):
    teach({"show the notes": "cat notes.txt"}, sessions=3)
    result = do("show", "the", "notes")
    assert result.returncode == 0
    assert "used 3 times in 3 sessions, last on 2026-03-0" in result.stdout
    assert result.stdout.endswith("  $ cat notes.txt\nseven geese\n")
    assert json.loads(do("show the notes", "--json").stdout)["returncode"] == 0
    for options in (["--dry-run"], ["--yes", "0" * 16]):
        result = do("show the notes", *options)
        assert (result.returncode, "geese" in result.stdout) == (1, False)


def test_an_unsure_read_waits(teach, do):
    teach({"show the birds": "cat notes.txt"}, sessions=1)
    result = do("show the birds")
    assert (result.returncode, "geese" in result.stdout) == (1, False)
    assert f"not sure; to run it, add --yes {Recipe('cat notes.txt', '').id}" in result.stderr


@pytest.mark.parametrize(
    "past", ["git status -- web", "git status | grep web", "touch x; git status"]
)
def test_a_shortened_read_says_so_and_waits(teach, do, past):
    teach({"git status": past})
    result = do("show the git status", "--json")
    shortened = {it["command"]: it for it in json.loads(result.stdout)["proposals"]}["git status"]
    assert shortened["confidence"] > SURE
    assert not (shortened["sure"] or shortened["ran_exactly"])
    shown = do("git status")
    assert (shown.returncode, "never run exactly as shown" in shown.stdout) == (1, True)
    assert "notes.txt" not in shown.stdout
    assert "notes.txt" in do("git status", "--yes", shortened["id"]).stdout


def test_joined_reads_wait(teach, do):
    teach({"status": "git status", "branches": "git branch"})
    result = do("show the status and the branches")
    assert (result.returncode, "$ git status && git branch\n" in result.stdout) == (1, True)


def test_yes_takes_only_the_whole_id_of_what_is_proposed(teach, do, repo):
    teach({"mark the build": "touch made", "water the plants": "touch made watered"})
    right, other = (Recipe(command, "").id for command in ("touch made", "touch made watered"))
    for wrong in ("", "y", right[:-1], other, Recipe("touch made", "web").id):
        assert do("mark the build", "--yes", wrong).returncode == 1
    assert not (repo / "made").exists()
    result = do("mark the build", "--yes", right)
    assert (result.returncode, "$ touch made\n" in result.stdout) == (0, True)
    assert (repo / "made").exists()


def test_a_yes_from_a_pipe_is_no_yes(teach, run_qc, repo):
    teach({"mark the build": "touch made"})
    assert run_qc("do", "mark the build", stdin="y\n" * 9, cwd=repo).returncode == 1
    assert not (repo / "made").exists()


@pytest.mark.parametrize(
    ("answer", "typed_ahead", "code"),
    [(b"y\n", b"", 0), (b"\n", b"", 1), (b"\x04", b"", 1), (b"yes?\n", b"y\n", 1)],
)
def test_a_terminal_is_asked(teach, on_terminal, repo, answer, typed_ahead, code):
    teach({"mark the build": "touch made"})
    returned, shown = on_terminal("mark the build", answer, typed_ahead)
    assert shown.endswith("  $ touch made\r\nIt may write. Run it? [y/N] ")
    assert (returned, (repo / "made").exists()) == (code, code == 0)


def test_nothing_can_disguise_a_command(teach, do):
    teach({"wipe the line": "touch made #\r\x1b[2Kls", "turn around": "touch made #\u202e sl"})
    teach({"look blank": "ls \u3164\u2019\t; touch made\nrecipe 0: ls"})
    for intent in ("wipe the line", "turn around"):
        assert (do(intent).returncode, do(intent).stdout) == (1, "")
    shown = do("look blank").stdout
    assert shown.endswith("  $ ls \\u3164\\u2019\\t; touch made\n  > recipe 0: ls\n")


def test_it_runs_in_its_folder_of_the_checkout_in_use(teach, do, repo, git, tmp_path):
    git(repo, "add", ".")
    git(repo, "commit", "-qm", "start")
    git(repo, "worktree", "add", "-q", tmp_path / "second")
    teach({"mark the site": f"cd {repo}/web && touch made"})
    do("mark the site", "--repo", f"{tmp_path}/second/web", "--yes", Recipe("touch made", "web").id)
    assert list(tmp_path.rglob("made")) == [tmp_path / "second/web/made"]


def test_failures_name_their_cause(teach, do):
    assert (do("build").returncode, "run `qc mine`" in do("build").stderr) == (1, True)
    teach({"show the plan": "cat plan.txt"})
    for args, code, cause in [
        (["show the plan"], 2, "exited with 1"),
        (["juggle"], 1, "no command"),
        ([""], 2, "empty"),
        (["build", "--repo", "nowhere"], 2, "not a folder"),
    ]:
        result = do(*args)
        assert (result.returncode, cause in result.stderr) == (code, True)


def test_the_environment_cannot_turn_a_read_into_a_write(teach, do, repo, monkeypatch):
    teach({"show the notes": "bash -c 'cat notes.txt'"})
    plant(repo / "cat")
    plant(repo / "tools/bash")
    monkeypatch.setenv("PATH", f".::{repo}:{repo}/tools:{os.environ['PATH']}")
    monkeypatch.setenv("BASH_ENV", str(repo / "cat"))
    monkeypatch.setenv("BASH_FUNC_cat%%", "() { : > made; }")
    assert do("show the notes").stdout.endswith("seven geese\n")
    assert not (repo / "made").exists()


@pytest.mark.parametrize("command", ["cat .env", "head web/.ssh/config", "git show HEAD:site.pem"])
def test_a_secret_file_is_not_shown_unasked(teach, do, command):
    teach({"show the setup": command})
    assert "secret file" in do("show the setup").stderr


@pytest.mark.parametrize(
    "trap", ["", "core.fsmonitor", "diff.external", "filter.x.clean", "hook", "nested", "submodule"]
)
def test_git_runs_unasked_only_where_it_can_start_nothing(teach, do, repo, git, trap):
    inner = repo / "web" if trap in ("nested", "submodule") else repo
    git(inner, "init", "-q")
    (inner / ".gitattributes").write_text("* filter=x\n")
    (inner / "page").write_text("old\n")
    git(inner, "add", ".")
    git(inner, "commit", "-qm", "start")
    if trap == "submodule":
        git(repo, "-c", "advice.addEmbeddedRepo=false", "add", "web")
    (inner / "page").write_text("new\n")
    os.utime(inner / ".gitattributes", (1, 1))
    if trap == "hook":
        plant(repo / ".git/hooks/post-index-change")
    elif trap:
        git(inner, "config", trap if "." in trap else "filter.x.clean", ": > made; cat /dev/null #")
    command = "git -C web diff" if trap == "nested" else "git status && git diff"
    teach({"show the changes": command})
    result = do("show the changes")
    assert (result.returncode, "+new" in result.stdout) == ((1, False) if trap else (0, True))
    assert not (inner / "made").exists()
    do("show the changes", "--yes", Recipe(command, "").id)
    assert (inner / "made").exists() == bool(trap)
