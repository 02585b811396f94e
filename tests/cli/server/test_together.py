"""Callers that come at once wait for a server that is at work, and git holds up none of them."""

import os
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from qc.base.cores import usable_cores
from qc.briefs.hook import journal
from tests.serving import (
    ALONE,
    ANSWER,
    LOOKUP,
    PATIENT,
    QC,
    call,
    event,
    eventually,
    hurried_hook,
    inject,
    is_gone,
    missed_deadlines,
)
from tests.terminals import on_terminal

HISTORY = "who last changed shop/cart.py"
# A call with HOLD in its environment keeps the server at work for as long as that file exists.
HOLDING = """
from qc.cli import main
from qc.cli.server import reception
reception.COLD_CALL_SECONDS = {cold_seconds}
def holding(arguments, dispatch=main.dispatch):
    if hold := os.environ.get("HOLD"):
        open(hold, "w").close()
        while os.path.exists(hold):
            sum(range(20_000))
            time.sleep(0.001)
    return dispatch(arguments)
main.dispatch = holding
"""
# `git log` notes who ran it, and waits for as long as that note exists.
SLOW_GIT = """#!/bin/sh
case " $* " in *" log "*) if mkdir "$GATE.once" 2>/dev/null; then
    (pwd -P; env) > "$GATE.saw"
    echo $$ > "$GATE.pid"
    echo $PPID > "$GATE.new" && mv "$GATE.new" "$GATE"
    while [ -e "$GATE" ]; do sleep 0.02; done
fi;; esac
exec {git} "$@"
"""


@pytest.fixture(autouse=True)
def patient_callers(monkeypatch):
    for name, value in PATIENT.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def pool():
    with ThreadPoolExecutor(10) as made:
        yield made


@pytest.fixture
def occupy(servers, pool, tmp_path, monkeypatch):
    """Starts a server, and a call that keeps it. Gives the server, and a way to end that call."""
    hold = tmp_path / "hold"

    def start(cold_seconds):
        code = HOLDING.format(cold_seconds=cold_seconds)
        inject(tmp_path / "site", monkeypatch, code, only_in="resident")
        server = psutil.Process(servers.start())
        holder = pool.submit(servers.ask, env={"HOLD": str(hold)})
        eventually(hold.exists)

        def release():
            hold.unlink()
            assert ANSWER.encode() in holder.result()[1]

        return server, release

    yield start
    hold.unlink(missing_ok=True)


def test_callers_wait_for_a_server_at_work_and_each_gets_its_own_reply(servers, shop, pool, occupy):
    for number in range(8):
        (shop / f"shop/part{number}.py").write_text(f"class Part{number}Maker:\n    pass\n")
    server, release = occupy(cold_seconds=1000)
    descriptors = server.num_fds()
    events = [event(shop, f"where is Part{it}Maker defined?") for it in range(8)]
    env = dict.fromkeys(PATIENT, "3")
    hooks = [pool.submit(call, "hook", input=it, env=env) for it in events]
    eventually(lambda: server.num_fds() >= descriptors + 8)
    time.sleep(3.5)  # Longer than these callers bear silence.
    assert not any(hook.done() for hook in hooks)
    release()
    replies = [hook.result() for hook in hooks]
    assert servers.served() >= 10
    assert replies == [call("hook", input=it, env=ALONE) for it in events]
    assert all(b"class Part%dMaker" % at in reply[1] for at, reply in enumerate(replies))


def test_callers_behind_one_long_call_are_sent_to_run_their_own(servers, pool, occupy):
    _, release = occupy(cold_seconds=0.05)
    assert set(pool.map(lambda _: servers.ask(), range(3))) == {servers.ask(env=ALONE)}
    release()


def test_a_hook_leaves_the_queue_at_its_deadline_and_is_counted(
    servers, shop, occupy, await_refreshes
):
    _, release = occupy(cold_seconds=1000)
    assert hurried_hook(event(shop), 0.3) == (0, b"", b"")
    await_refreshes()
    release()
    assert (missed_deadlines(), journal.entries(outcome=journal.ANSWERED)) == (1, [])
    assert b"failed 1 since" in servers.through(lambda: call("status"))[1]


@pytest.fixture
def slow_git(servers, shop, git, tmp_path, monkeypatch):
    """Gives the environment in which git waits at a gate, and that gate. No caller is sent away."""
    inject(tmp_path / "site", monkeypatch, HOLDING.format(cold_seconds=1000), only_in="resident")
    git(shop, "init", "-q")
    git(shop, "add", "shop")
    git(shop, "commit", "-qm", "Add the cart")
    (program := tmp_path / "bin/git").parent.mkdir()
    program.write_text(SLOW_GIT.format(git=shutil.which("git")))
    program.chmod(0o755)
    path = f"{program.parent}:{os.environ['PATH']}"
    yield lambda name: ({"PATH": path, "GATE": str(tmp_path / name)}, tmp_path / name)
    for gate in tmp_path.glob("gate?"):
        gate.unlink()


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_slow_git_questions_hold_up_no_lookup_nor_each_other(servers, shop, pool, slow_git, order):
    calls = [([HISTORY], shop), (["who last changed retry.py", "--json"], shop / "shop")]
    alone = [servers.ask(*words, cwd=folder, env=ALONE) for words, folder in calls]
    assert all(b"Add the cart" in it[1] for it in alone)
    pid, waiting = servers.start(), []
    for number, (words, folder) in enumerate(calls):
        env, gate = slow_git(f"gate{number}")
        waiting.append((pool.submit(servers.ask, *words, cwd=folder, env=env), gate))
        eventually(gate.exists)
        assert int(gate.read_text()) == pid
    for number in order:
        options = {"cwd": shop / "vault"}
        lookup = servers.through(lambda options=options: servers.ask(**options))
        assert lookup == servers.ask(env=ALONE, **options)
        (question, gate), before = waiting[number], servers.served()
        assert not question.done()
        gate.unlink()
        assert (question.result(), servers.served()) == (alone[number], before + 1)
    assert servers.start() == pid


def test_a_call_that_waited_for_git_goes_on_as_its_own_caller(servers, shop, pool, slow_git):
    callers = [({"MARK": "first", "NO_COLOR": "1"}, shop / "shop"), ({"OTHER": "second"}, shop)]

    def ask(number, env):
        own, folder = callers[number]
        return on_terminal("who last changed cart.py", cwd=folder, env=own | env)

    alone = [ask(number, ALONE) for number in (0, 1)]
    assert ["\x1b[3" in it[1] for it in alone] == [False, True]
    servers.start()
    before, waiting = servers.served(), []
    for number in 0, 1:
        env, gate = slow_git(f"gate{number}")
        waiting.append((pool.submit(ask, number, env), gate))
        eventually(gate.exists)
    for (question, gate), expected in zip(waiting, alone, strict=True):
        gate.unlink()
        assert question.result() == expected
    assert servers.served() == before + 2
    first, second = (gate.with_suffix(".saw").read_text() for _, gate in waiting)
    assert ("MARK=first" in first, "OTHER=second" in first) == (True, False)
    assert first.startswith(f"{os.sep}\n")
    assert ("MARK=first" in second, "OTHER=second" in second) == (False, True)


def test_many_callers_of_every_kind_get_what_they_would_alone(servers, shop, pool, slow_git):
    questions = [LOOKUP, HISTORY, "who added RetryPolicy", "where do we mention cart"]
    calls = [(it, folder) for it in questions for folder in (shop, shop / "shop")]

    def ask(each, env=None):
        return servers.ask(each[0], cwd=each[1], env=env)

    alone, pid = [ask(it, ALONE) for it in calls], servers.start()
    assert list(pool.map(ask, calls * 10)) == alone * 10
    assert servers.start() == pid
    assert servers.served() > 40


def test_a_miss_with_no_server_starts_one(servers, shop, await_refreshes):
    assert hurried_hook(event(shop), 0.001) == (0, b"", b"")
    await_refreshes()
    (server,) = eventually(servers.running)
    assert (missed_deadlines(), psutil.Process(server["pid"]).nice()) == (1, os.nice(0))


def test_hooks_that_read_git_at_once_all_get_their_turn(servers, shop, pool, slow_git):
    def hook(_):
        # `call` gives up long before this deadline, so a place that is never given back shows.
        env = {"_QC_HOOK_SECONDS": "3000"}
        return call("hook", input=event(shop, "commit my changes"), env=env)[1]

    pid, count = servers.start(), usable_cores() + 2
    # Git's part is left out if it is slow, as it may be on a busy machine.
    eventually(lambda: all(b"Add the cart" in it for it in list(pool.map(hook, range(count)))))
    assert (servers.start(), missed_deadlines()) == (pid, 0)


def test_a_server_killed_while_git_runs_leaves_the_question_to_its_caller(servers, pool, slow_git):
    pid, (env, gate) = servers.start(), slow_git("gate0")
    question = pool.submit(servers.ask, HISTORY, env=env)
    eventually(gate.exists)
    psutil.Process(pid).kill()
    assert question.result() == servers.ask(HISTORY, env=ALONE)


def test_git_ends_with_a_caller_that_is_killed(backend, servers, shop, slow_git):
    pid, (env, gate) = servers.start(), slow_git("gate0")
    before = servers.served()
    with subprocess.Popen([QC, "ask", HISTORY], cwd=shop, env=os.environ | env) as caller:
        eventually(gate.exists)
        caller.kill()
    eventually(lambda: is_gone(int(gate.with_suffix(".pid").read_text())))
    assert servers.served() == before  # It did not run on to git's deadline, and answer.
    assert ANSWER.encode() in servers.through(lambda: servers.ask(LOOKUP))[1]
    assert servers.start() == pid
