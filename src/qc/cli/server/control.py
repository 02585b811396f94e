"""Starts, lists and stops the servers of this `QC_HOME`.

Each has `NAME.sock` and `NAME.pid` in the folder `server`. NAME is a hash of all that a server must
share with its callers: the installation, the locale, the groups and the sandbox. So there is
usually one. A server exits when its socket is gone.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import signal
import socket
import struct
import subprocess
import sys
from typing import Any

from qc.base.files import read_regular
from qc.base.home import home, home_path
from qc.base.locks import Lock
from qc.cli.server.protocol import OUTPUT, Request, pack_request, read_frames

FOLDER = "server"
MAX_SERVERS = 3
STATUS = Request(["server", "status"])
# Callers beyond so many waiting ones take the server for hung, and replace it.
_BACKLOG = 64
_STATUS_SECONDS = 5.0
_STOP_SECONDS = 2.0
_LOCAL_PEERPID, _LOCAL_PEERCRED = 2, 1  # macOS


def socket_path(name: str) -> str:
    return home_path(FOLDER, f"{name}.sock")


def _pid_path(name: str) -> str:
    return home_path(FOLDER, f"{name}.pid")


def _names() -> list[str]:
    """Lists the servers that have a socket, alive or not, oldest first."""
    try:
        with os.scandir(home_path(FOLDER)) as entries:
            found = [(it.stat().st_mtime, it.name) for it in entries if it.name.endswith(".sock")]
    except OSError:
        return []
    return [name.removesuffix(".sock") for _, name in sorted(found)]


def _at(name: str, use: Any) -> None:
    """Binds or connects from inside the folder: an address holds only about a hundred bytes."""
    with contextlib.chdir(home_path(FOLDER)):
        use(f"{name}.sock")


def connect(name: str) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    connection.settimeout(_STATUS_SECONDS)
    try:
        _at(name, connection.connect)
    except OSError:
        connection.close()
        return None
    return connection


def peer(connection: socket.socket) -> tuple[int, int]:
    """Returns the process and the user at the other end, as the kernel knows them."""
    if sys.platform == "darwin":
        _, user = struct.unpack_from("2I", connection.getsockopt(0, _LOCAL_PEERCRED, 76))
        return connection.getsockopt(0, _LOCAL_PEERPID), user
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
    pid, user, _ = struct.unpack("i2I", credentials)
    return pid, user


def is_within_reach(pid: int) -> bool:
    """Says whether a process is confined by every Landlock sandbox that confines this one.

    `can_inspect` in the `qc` program makes the same check of the server, and explains it.
    """
    return not _may_be_landlocked() or os.path.exists(f"/proc/{pid}/root")


@functools.cache
def _may_be_landlocked() -> bool:
    try:
        with open("/proc/self/status", "rb") as status:
            return b"NoNewPrivs:\t1" in status.read()
    except OSError:
        return False


def remove(name: str) -> None:
    for path in socket_path(name), _pid_path(name):
        with contextlib.suppress(OSError):
            os.unlink(path)


def start(name: str) -> None:
    """Starts a server unless it runs, and does not wait for it. Raises `OSError` if it cannot.

    The socket is made here and handed over as standard input. So of many callers only one starts a
    server, and a server never creates anything in a `QC_HOME` that is being removed.
    """
    with contextlib.suppress(FileExistsError):
        os.mkdir(home_path(FOLDER), 0o700)
    with Lock(home_path(FOLDER), 0) as lock, socket.socket(socket.AF_UNIX) as listener:
        if not lock.held:
            return
        if running := connect(name):
            running.close()
            return
        remove(name)
        for oldest in _names()[: 1 - MAX_SERVERS]:
            remove(oldest)
        _at(name, listener.bind)
        os.chmod(socket_path(name), 0o600)
        listen(listener)
        # Not `os.posix_spawn`: in a Python built on an old glibc it cannot start a session.
        server = subprocess.Popen(
            [sys.executable, f"-Xutf8={sys.flags.utf8_mode}", "-P", "-m", "qc.cli.resident", name],
            env=os.environ | {"QC_HOME": home()},
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        server.returncode = 0  # It outlives this process, so `Popen` must not warn that it runs.
        with open(os.open(_pid_path(name), os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
            file.write(str(server.pid))


def listen(listener: socket.socket) -> None:
    """Starts listening. The server calls it again, since Linux reports the last caller as peer."""
    listener.listen(_BACKLOG)


def _recorded_pid(name: str) -> int | None:
    digits = read_regular(_pid_path(name), 9)
    return int(digits) if digits.isdigit() else None


def _describe(name: str, connection: socket.socket) -> dict[str, Any]:
    with connection, contextlib.suppress(OSError, ValueError):
        connection.sendall(pack_request(STATUS))
        reply = b"".join(iter(lambda: connection.recv(1 << 16), b""))
        text = b"".join(data for kind, data in read_frames(reply) if kind == OUTPUT)
        return {"responding": True, **json.loads(text)}
    return {"responding": False, "pid": _recorded_pid(name)}


def describe_servers() -> list[dict[str, Any]]:
    """Asks each live server about itself, and waits for one that is starting."""
    found = [(name, _describe(name, it)) for name in _names() if (it := connect(name))]
    return [facts for name, facts in found if facts["responding"] or _is_alive(name)]


def _is_alive(name: str) -> bool:
    with connect(name) or contextlib.nullcontext() as connection:
        return connection is not None


def _stop(name: str) -> bool:
    """Ends a server and waits for that. Says whether it was running."""
    pid, connection = _recorded_pid(name), connect(name)
    remove(name)
    if connection is None:
        return False
    with connection, contextlib.suppress(OSError):
        # A recorded id may be stale, or of another namespace, so the kernel must confirm it. A
        # server that it does not confirm is starting or out of sight, and will miss its socket.
        if pid and peer(connection)[0] == pid:
            os.killpg(pid, signal.SIGKILL)  # It is only a cache, and may be hung.
        connection.settimeout(_STOP_SECONDS)
        connection.recv(1)
    return True


def stop_servers() -> int:
    """Stops every server, and counts those that were running."""
    stopped = sum(map(_stop, _names()))
    with contextlib.suppress(OSError):
        os.rmdir(home_path(FOLDER))
    return stopped
