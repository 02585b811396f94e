"""When a server starts and when it ends."""

import json
import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import qc
from qc.base.settings import write_lines
from qc.cli.server import control, trees
from tests.serving import ALONE, ANSWER, LOOKUP, call, event, eventually, inject, is_gone


def status():
    return json.loads(call("server", "status", "--json")[1])


def test_the_first_call_starts_it_and_stop_ends_it(servers):
    assert status()["running"] is False
    assert ANSWER.encode() in servers.ask()[1]
    pid = eventually(lambda: status()["pid"])
    assert f"process {pid}".encode() in call("server", "status")[1]
    assert call("server", "stop") == (0, b"Stopped.\n", b"")
    eventually(lambda: is_gone(pid))
    assert status()["running"] is False
    assert call("server", "stop") == (0, b"It was not running.\n", b"")


def test_it_can_be_stopped_while_it_starts(servers):
    servers.ask()
    assert control.stop_servers() == 1
    eventually(lambda: not servers.processes())


def test_eight_callers_at_once_are_all_answered_and_start_one_server(servers):
    with ThreadPoolExecutor(8) as pool:
        results = set(pool.map(lambda _: servers.ask(), range(8)))
        pid = servers.start()
        results |= set(pool.map(lambda _: servers.ask(), range(32)))
    assert results == {servers.ask(env=ALONE)}
    assert [server["pid"] for server in servers.running()] == [pid]


def test_nothing_else_starts_it(servers, shop):
    servers.ask(env=ALONE)
    call("hook", input=event(shop), env={"QC_DISABLE": "1"})
    call("index", cwd=shop)
    call("-c", f"import qc; qc.ask({LOOKUP!r})", program=sys.executable, cwd=shop)
    write_lines(["server = off"])
    servers.ask()
    assert not Path(os.environ["QC_HOME"], "server").exists()


@pytest.mark.parametrize("cause", ["home", "setting", "forget"])
def test_it_ends_with_its_home_its_setting_or_a_forgetting(servers, cause):
    pid = servers.start()
    if cause == "home":
        os.rename(os.environ["QC_HOME"], f"{os.environ['QC_HOME']}-gone")
    elif cause == "setting":
        write_lines(["server = off"])
        assert servers.ask()[0] == 0
    else:
        assert call("forget", "--all", "--yes")[0] == 0
    eventually(lambda: is_gone(pid))
    assert not servers.running()
    assert os.path.exists(os.environ["QC_HOME"]) == (cause != "home")


@pytest.mark.parametrize("limit", ["IDLE_SECONDS = 1", "MAX_MEMORY_BYTES = 1 << 20"])
def test_it_ends_when_idle_or_too_large(servers, tmp_path, monkeypatch, limit):
    code = f"from qc.cli.server import lifetime; lifetime.{limit}"
    inject(tmp_path / "site", monkeypatch, code, only_in="resident")
    servers.ask()
    eventually(lambda: not servers.processes())
    assert os.listdir(Path(os.environ["QC_HOME"], "server")) == []


def test_only_a_few_run_for_one_home(servers):
    first = servers.start()
    for number in range(control.MAX_SERVERS):
        servers.ask(env={"TZ": f"UTC+{number}"})
    eventually(lambda: is_gone(first))
    assert len(control.describe_servers()) == control.MAX_SERVERS


def test_an_upgrade_is_never_answered_by_the_old_code(servers, tmp_path, monkeypatch):
    copy, source = tmp_path / "site/qc", Path(qc.__file__).parent
    shutil.copytree(source, copy, ignore=shutil.ignore_patterns("c"))
    # An editable install's finder would come before the copy.
    first = "sys.meta_path.insert(0, __import__('importlib.machinery').machinery.PathFinder)"
    inject(tmp_path / "site", monkeypatch, first)
    old = servers.start()
    (copy / "base/version.py").write_text('QC_VERSION = "99.0.0"\n')
    with (copy / "cli/ask.py").open("a") as file:
        file.write("\nrun = lambda argv: print('upgraded') or 0\n")
    assert servers.ask()[1] == b"upgraded\n"
    eventually(lambda: is_gone(old))
    assert servers.start() != old
    assert servers.running()[0]["version"] == "99.0.0"
    with (copy / "cli/ask.py").open("a") as file:
        file.write("\nrun = lambda argv: print('edited') or 0\n")
    eventually(lambda: servers.ask()[1] == b"edited\n")


def test_a_very_long_or_relative_home_has_a_server(servers, tmp_path, monkeypatch):
    monkeypatch.setenv("QC_HOME", str(home := tmp_path / ("long" * 50)))
    servers.start()
    assert servers.through(lambda: servers.ask(env={"QC_HOME": f"../{home.name}"}))[0] == 0


def test_a_home_that_cannot_hold_a_socket_does_no_harm(servers):
    Path(os.environ["QC_HOME"], "server").touch()
    assert servers.ask() == servers.ask(env=ALONE)
    assert not servers.processes()


def test_it_holds_nothing_of_its_first_callers(servers):
    reading, writing = os.pipe()
    servers.ask(pass_fds=[writing])
    os.close(writing)
    with open(reading, "rb") as pipe:
        assert pipe.read() == b""
    assert eventually(servers.running)


def test_it_outlines_the_tree_while_idle(servers, shop):
    for number in range(20):
        (shop / f"shop/part{number}.py").write_text(f"def part{number}():\n    pass\n")
    servers.ask()
    eventually(lambda: len(list(Path(os.environ["QC_HOME"]).glob("symbols/*/*"))) >= 20)


def test_the_outliner_does_nothing_once_the_server_is_gone(servers, shop):
    command = [sys.executable, "-m", "qc.cli.server.outlining", shop]
    assert subprocess.run(command, stdin=subprocess.DEVNULL).returncode == 0
    assert not Path(os.environ["QC_HOME"], "symbols").exists()


def test_only_the_latest_trees_are_kept(make_tree):
    kept = trees.Trees(lambda _: None)
    roots = [str(make_tree({}, f"tree{number}")) for number in range(trees.MAX_TREES + 1)]
    first = kept.open(roots[0])
    for root in roots[1:]:
        kept.open(root)
        assert kept.open(roots[0]) is first
    assert set(roots) - set(kept.roots()) == {roots[1]}


def test_a_stopped_process_is_passed_over_and_can_be_ended(servers):
    pid = servers.start()
    os.kill(pid, signal.SIGSTOP)
    assert ANSWER.encode() in servers.ask()[1]
    assert b"RetryPolicy" in call("hook", input=event(servers.folder))[1]
    assert call("server", "stop")[0] == 0
    eventually(lambda: is_gone(pid))


def test_it_starts_in_a_session_of_its_own_whatever_its_caller_blocks(servers):
    def deafen():
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])

    assert servers.ask(preexec_fn=deafen, env={"PYTHONWARNINGS": "error"}) == servers.ask(env=ALONE)
    (server,) = eventually(servers.running)
    assert os.getsid(server["pid"]) == server["pid"]
    os.kill(server["pid"], signal.SIGALRM)
    eventually(lambda: is_gone(server["pid"]))
