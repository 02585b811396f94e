import json
import os
import shutil
import sys
import time
from pathlib import Path

import pytest

import qc
from qc.briefs.hook import journal
from qc.cli.main import main
from qc.history.derived import STORES
from qc.history.memory.episodes import memory_path
from qc.history.predict.action_training import MIN_PROMPTS
from qc.history.predict.model import model_path, read_op_model
from qc.history.predict.training import MIN_PAIRS
from qc.index.folders import list_indexes
from tests.logs import START, ClaudeLog, CodexLog
from tests.mining import kept_bytes, log_folder, mine, pairs_of, stored


def session(folder, name, word, prompts=1):
    log = ClaudeLog(folder, name)
    for _ in range(prompts):
        log.prompt(f"{word} plans").read(f"{word}.py").bash(f"ls {word}").say(f"{word} noted")
    return log


def forget(*arguments):
    return main(["forget", *map(str, arguments), "--yes"])


def intents():
    return [pair.intent for pair in stored()]


def note_in_journal(project, name, text):
    assert journal.record(str(project), journal.HookRun(journal.LED, text=text, session=name))


@pytest.mark.parametrize("scope", ["--session", "--project", "--all"])
def test_it_is_gone_from_every_file_and_stays_gone(scope, make_tree, tmp_path):
    client = make_tree({"notes.py": "plans = 1"}, "client")
    secret = session(client, "private", "zanzibar", MIN_PAIRS)
    subagent = ClaudeLog(client, "private", START + 2, sidechain=True).grep("zanzibar")
    mine(secret, subagent, session("/work/shop", "public", "cart"))
    qc.ask("where are the plans", client)
    note_in_journal(client, "private", "zanzibar.py")
    note_in_journal("/work/shop", "public", "cart.py")
    Path(f"{model_path()}.0a1b.tmp").write_text("zanzibar")
    assert os.path.exists(model_path())

    names = {"--session": ["priv"], "--project": [client], "--all": []}
    assert forget(scope, *names[scope]) == 0
    left = [] if scope == "--all" else ["cart plans"]
    assert intents() == left
    assert b"zanzibar" not in kept_bytes()
    assert len(journal.entries()) == len(left)
    assert not os.path.exists(memory_path(str(client)))
    assert os.path.exists(memory_path("/work/shop")) == bool(left)
    assert not os.path.exists(model_path())
    assert bool(list_indexes()) == (b"client" in kept_bytes()) == (scope == "--session")

    qc.mine(shutil.copytree(log_folder(), tmp_path / "copy"))
    assert intents() == left
    assert b"zanzibar" not in kept_bytes()


def test_real_use_leaves_nothing_that_is_not_listed(shop, hook, await_refreshes):
    log = session(shop, "s1", "cart", MIN_PAIRS)
    for _ in range(MIN_PROMPTS):
        log.prompt("where is the cart").bash("rg cart").say("In cart.py.")
    log.write(Path(os.environ["CLAUDE_CONFIG_DIR"], "projects"))
    assert main(["config", "hook", "answer"]) == 0
    hook(shop, hook_event_name="SessionStart")
    await_refreshes()
    assert hook(shop, "where is RetryPolicy defined?")
    for command in (["ask", "where is the cart total?"], ["do", "run the tests"], ["index"]):
        main([*command, "--repo", str(shop)])
    home = os.environ["QC_HOME"]
    not_derived = {"history.sqlite", "settings", "history.lock", "refresh.lock"}
    assert set(os.listdir(home)) == {*not_derived, *(store.name for store in STORES)}
    assert forget("--all") == 0
    assert set(os.listdir(home)) == not_derived


def test_the_op_model_is_as_if_it_had_never_been_mined(monkeypatch, tmp_path):
    public = session("/work/shop", "public", "cart", MIN_PAIRS)
    mine(public, session("/work/client", "private", "zanzibar", 9))
    forget("--project", "client")
    weights = bytes(read_op_model(model_path()).matrix.weights)
    monkeypatch.setenv("QC_HOME", str(tmp_path))
    qc.mine(log_folder() / public.name)
    assert bytes(read_op_model(model_path()).matrix.weights) == weights


@pytest.mark.parametrize("kind", [ClaudeLog, CodexLog])
@pytest.mark.parametrize("fork_is_mined_first", [True, False])
def test_a_fork_keeps_only_its_own_part(kind, fork_is_mined_first):
    parent = kind(session="parent").prompt("zanzibar").bash("ls").say("zanzibar noted")
    fork = parent.fork("fork").prompt("go on").bash("ls")
    mine(parent, *([fork] if fork_is_mined_first else []))
    forget("--session", "parent")
    mine(parent.prompt("zanzibar again"), fork)
    assert intents() == ["go on"]
    assert b"zanzibar" not in kept_bytes()


@pytest.mark.parametrize("scope", [["--project", "shop"], ["--all"]])
def test_work_so_far_is_forgotten_even_if_unmined_but_later_work_is_mined(scope):
    log = session("/work/shop", "old", "zanzibar")
    mine(log)
    forget(*scope)
    log.time = int(time.time()) + 5
    report = mine(log.prompt("new work"), session("/work/shop", "unmined", "zanzibar"))
    assert (intents(), report.skipped) == (["new work"], {"prompts forgotten": 2})
    assert b"zanzibar" not in kept_bytes()


def test_a_session_can_be_forgotten_by_its_whole_id_before_it_is_mined():
    name = ClaudeLog().new_id()
    note_in_journal("/work/shop", name, "zanzibar.py")
    assert forget("--session", name) == 0
    assert b"zanzibar" not in kept_bytes()
    assert pairs_of(session("/work/shop", name, "zanzibar")) == []


@pytest.mark.parametrize(("answer", "code"), [("y\n", 0), ("\n", 1), ("no\n", 1), ("\x04", 1)])
def test_it_asks_on_a_terminal(answer, code, monkeypatch, capsys):
    mine(session("/work/shop", "s", "cart"))
    controller, terminal = os.openpty()
    with open(controller, "wb", 0) as keyboard, open(terminal) as stdin:
        monkeypatch.setattr(sys, "stdin", stdin)
        keyboard.write(answer.encode())
        assert main(["forget", "--project", "shop"]) == code
    assert "Forget the project /work/shop (1 prompt)?" in capsys.readouterr().err
    assert len(stored()) == code


def test_a_yes_from_a_pipe_is_not_enough(run_qc):
    mine(session("/work/shop", "s", "cart"))
    refused = run_qc("forget", "--all", stdin="y\n")
    assert (refused.returncode, "--yes" in refused.stderr, len(stored())) == (1, True, 1)
    done = run_qc("forget", "--all", "--yes", "--json")
    assert json.loads(done.stdout) == {"kind": "everything", "name": "", "prompts": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--session", "s"], "2 sessions start with"),
        (["--session", "%"], "no session"),
        (["--session", ""], "not a session"),
        (["--session", "\udcb2"], "not a session"),
        (["--project", "/work/shop/gone"], "no project"),
        (["--project", ""], "not a project"),
    ],
)
def test_an_unclear_target_forgets_nothing(arguments, message, capsys):
    mine(session("/work/shop", "s1", "cart"), session("/work/shop", "s2", "tax"))
    assert forget(*arguments) == 2
    assert message in capsys.readouterr().err
    assert len(stored()) == 2
