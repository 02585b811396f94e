"""The server's process, `python -m qc.cli.resident NAME`, and the commands that it runs.

Its listening socket is its standard input. The `qc` program starts it; people do not.
"""

from __future__ import annotations

import os
import signal
import socket
import sys

from qc.answers.repository import Repository
from qc.briefs import compose
from qc.briefs.hook.process import respond_to
from qc.cli.main import dispatch, with_command
from qc.cli.server import control
from qc.cli.server.caller import Declined
from qc.cli.server.loop import Server
from qc.cli.server.protocol import Request
from qc.cli.server.trees import Trees

# With these, a call runs programs for long, and they must be the caller's own children.
_OPTIONS_THAT_RUN_PROGRAMS = ("--fallback", "--engine")


def _is_history_ready() -> bool:
    """Says whether it opens at once. An upgrade, or a wait for a writer, is left to the caller."""
    from qc.history.store.database import connect_unchanged, history_path

    with connect_unchanged() as database:
        return database is not None or not os.path.exists(history_path())


def _may_serve(command: str, arguments: list[str]) -> bool:
    if command in ("ask", "brief"):
        return not any(word.startswith(_OPTIONS_THAT_RUN_PROGRAMS) for word in arguments)
    if command == "do":
        from qc.cli.do import is_dry_run

        return is_dry_run(arguments) and _is_history_ready()
    if command == "audit":
        return any(word.startswith("--search") for word in arguments) and _is_history_ready()
    return command == "status" and _is_history_ready()


def run(request: Request) -> int:
    command, *arguments = with_command(request.arguments)
    if request.is_hook:
        if not respond_to(request.input, request.seconds_left()):
            raise Declined
        return 0
    if not _may_serve(command, arguments):
        raise Declined
    return dispatch(request.arguments)


def _warm(repository: Repository) -> None:
    repository.warm()
    compose.warm(repository)


def _detach() -> socket.socket:
    """Takes the socket, and drops the folder and signal settings of the first caller."""
    os.chdir("/")
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in (signal.SIGALRM, signal.SIGTERM, signal.SIGCHLD):
        signal.signal(number, signal.SIG_DFL)
    listener = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    control.listen(listener)
    return listener


if __name__ == "__main__":
    Server(_detach(), sys.argv[1], Trees(_warm), run).serve()
    os._exit(0)
