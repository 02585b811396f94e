"""A server that dies, hangs or is sent nonsense costs a caller nothing but time."""

import os
import signal
import socket
import struct
import threading
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from qc.briefs.hook import journal
from qc.cli.server import control, protocol
from qc.cli.server.protocol import (
    EXIT,
    OUTPUT,
    TAKEN,
    WORKING,
    Request,
    frame,
    pack_request,
    parse_request,
)
from tests.serving import (
    ALONE,
    LOOKUP,
    PATIENT,
    call,
    event,
    eventually,
    hurried_hook,
    inject,
    is_gone,
    missed_deadlines,
)

# Once the trigger exists, the server prints half an answer, notes that it got so far, and acts.
SABOTAGE = """
from qc.briefs.hook import process
from qc.cli import main
def sabotaged(work):
    def run(*arguments):
        if os.path.exists({trigger!r}):
            print("half an answer", flush=True)
            open({reached!r}, "w").close()
            {action}
        return work(*arguments)
    return run
main.dispatch, process.handle = sabotaged(main.dispatch), sabotaged(process.handle)
"""


@pytest.fixture
def reached(tmp_path):
    """A busy server is passed over, so a call proves nothing until this file exists."""
    return tmp_path / "reached"


@pytest.fixture
def sabotage(servers, reached, tmp_path, monkeypatch):
    def start(action):
        trigger = str(tmp_path / "trigger")
        code = SABOTAGE.format(trigger=trigger, reached=str(reached), action=action)
        inject(tmp_path / "site", monkeypatch, code, only_in="resident")
        pid = servers.start()
        (tmp_path / "trigger").touch()
        return pid

    return start


def tries(reached):
    for _ in range(20):
        yield
        if reached.exists():
            return
    pytest.fail("the server took none of the calls")


def reply_to(name, data):
    reply = b""
    with control.connect(name) as connection, suppress(ConnectionError):
        connection.settimeout(60)
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        while chunk := connection.recv(1 << 16):
            reply += chunk
    return reply.replace(frame(WORKING), b"")


@pytest.mark.parametrize("command", [["ask", LOOKUP], ["hook"]], ids=["ask", "hook"])
def test_a_server_killed_in_mid_request(servers, shop, sabotage, reached, command):
    pid = sabotage("os.kill(os.getpid(), signal.SIGKILL)")
    options = {"cwd": shop, "input": event(shop)}
    alone = call(*command, env=ALONE, **options)
    assert b"RetryPolicy" in alone[1]
    while not is_gone(pid):
        assert call(*command, **options) == alone
    assert reached.exists()
    call(*command, **options)
    assert eventually(servers.running)[0]["pid"] != pid


def test_an_ask_outlives_a_server_that_hangs_in_mid_request(servers, sabotage, reached):
    sabotage("time.sleep(600)")
    alone = servers.ask(env=ALONE)
    for _ in tries(reached):
        assert servers.ask() == alone


def test_a_stuck_server_ends_itself(servers, sabotage, reached):
    pid = sabotage("signal.alarm(signal.alarm(0) and 1); time.sleep(600)")
    eventually(lambda: servers.ask()[0] == 0 and is_gone(pid))
    assert reached.exists()


def test_the_hook_leaves_a_slow_server_at_its_deadline_and_counts_that_once(
    servers, shop, sabotage, reached, await_refreshes
):
    # The server is held until the hook has left, and its own alarm is off.
    os.mkfifo(gate := shop.parent / "gate")
    sabotage(f"signal.alarm(0); open({str(gate)!r}).read()")
    results = [hurried_hook(event(shop), 1, PATIENT) for _ in tries(reached)]
    assert set(results) == {(0, b"", b"")}
    await_refreshes()
    eventually(lambda: missed_deadlines() >= len(results))
    gate.write_text("")
    eventually(servers.running)
    # The brief that came too late is not on record as sent.
    assert {it.outcome for it in journal.entries()} == {journal.FAILED, journal.REFRESHED}
    assert missed_deadlines() == len(results)


def test_malformed_oversized_and_forbidden_requests_are_dropped(servers, shop):
    pid, name = servers.start(), servers.name()
    environment = b"".join(b"%s=%s\0" % entry for entry in os.environb.items())
    good = Request(["ask", LOOKUP], str(shop), environment)
    whole = pack_request(good)
    assert reply_to(name, whole).endswith(frame(EXIT))
    for data in [
        b"",
        b"GET / HTTP/1.1\r\n\r\n",
        whole[:-1],
        whole.replace(b"qc/1", b"qc/2", 1),
        b"qc/1" + struct.pack("6I", *[2**32 - 1] * 6),
        pack_request(good._replace(input=bytes(protocol.MAX_REQUEST_BYTES))),
        pack_request(good._replace(folder="relative")),
    ]:
        assert reply_to(name, data) == b""
    for request in [
        good._replace(arguments=["do", "run the tests", "--yes"]),
        good._replace(arguments=["do", "run the tests", "--", "--dry-run"]),
        good._replace(arguments=["do", "run the tests", "--dry-run", "--yes", "0"]),
        good._replace(arguments=["forget", "--all", "--yes"]),
        good._replace(arguments=["ask", "write a haiku", "--fallback", "touch ran"]),
        good._replace(folder="/no/such/folder"),
        good._replace(environment=b"QC_HOME=%s\0=\0junk\0" % bytes(shop / "other")),
    ]:
        assert reply_to(name, pack_request(request)) == frame(TAKEN)
    assert not {"ran", "other"} & set(os.listdir(shop))
    assert servers.start() == pid


def test_callers_that_never_finish_hold_up_no_other(servers):
    servers.start()
    stalled = []
    for _ in range(40):
        stalled.append(control.connect(servers.name()))
        stalled[-1].sendall(b"qc/")
    assert servers.through(servers.ask)[0] == 0
    for connection in stalled:
        connection.close()


@pytest.mark.parametrize(
    "reply",
    [b"nonsense" * 9, frame(OUTPUT, 2**32 - 1) + b"x", frame(OUTPUT, 1) + b"x" + frame(EXIT, 256)],
    ids=["nonsense", "endless", "no-exit-code"],
)
def test_the_program_shows_nothing_of_a_malformed_reply(servers, reply, monkeypatch):
    servers.start()
    name = servers.name()
    control.remove(name)
    monkeypatch.chdir(Path(control.socket_path(name)).parent)

    def answer():
        with listener.accept()[0] as connection, suppress(OSError):
            connection.recv(1 << 20)
            connection.sendall(frame(TAKEN) + reply)

    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{name}.sock")
        listener.listen()
        (thread := threading.Thread(target=answer, daemon=True)).start()
        assert servers.ask() == servers.ask(env=ALONE)
        thread.join()


def test_only_its_own_user_can_connect(servers, tmp_path, monkeypatch):
    servers.start()
    path = Path(control.socket_path(servers.name()))
    assert (path.stat().st_mode | path.parent.stat().st_mode) & 0o077 == 0
    control.stop_servers()
    as_another = "user = os.geteuid() + 1; os.geteuid = lambda: user"
    inject(tmp_path / "site", monkeypatch, as_another, only_in="resident")
    servers.ask()
    assert reply_to(servers.name(), pack_request(control.STATUS)) == b""


def test_stop_signals_no_process_that_the_kernel_does_not_confirm(servers, monkeypatch):
    pid = servers.start()
    Path(os.environ["QC_HOME"], "server", f"{servers.name()}.pid").write_text(str(os.getpid()))
    monkeypatch.setattr(os, "killpg", lambda *_: pytest.fail("it trusted the file"))
    assert control.stop_servers() == 1
    eventually(lambda: is_gone(pid))


def test_a_dead_server_is_replaced(servers):
    os.kill(pid := servers.start(), signal.SIGKILL)
    eventually(lambda: is_gone(pid))
    assert not control.describe_servers()
    assert servers.start() != pid


WORDS = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@given(st.lists(WORDS, min_size=1), st.binary(), st.binary(), st.data())
def test_a_request_is_parsed_once_it_is_whole(arguments, environment, given_input, data):
    request = Request(arguments, "/a b", environment, given_input, 1500, 3)
    packed = pack_request(request)
    assert parse_request(packed) == request
    assert parse_request(packed[: data.draw(st.integers(0, len(packed) - 1))]) is None
