"""Runs the hook as a process: reads the event, calls the handler and writes the reply.

It owns its process, which it ends at its deadline whatever is then under way.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from threading import Lock, Thread

from qc.base.settings import Settings, load_settings
from qc.clients.registry import start_folder
from qc.hooks import events, journal
from qc.hooks.events import Reply
from qc.hooks.handler import handle
from qc.hooks.journal import Entry
from qc.repository import Repository

DEADLINE_SECONDS = 2.0
# For the reply and the journal.
CLOSING_SECONDS = 1.0

_READ_BYTES = 1 << 16


def is_disabled() -> bool:
    return os.environ.get("QC_DISABLE", "") not in ("", "0")


def _read_input() -> bytes:
    raw = bytearray()
    while len(raw) <= events.MAX_EVENT_BYTES and (chunk := os.read(0, _READ_BYTES)):
        raw += chunk
    return bytes(raw)


def _exit_after(seconds: float, may_exit: Callable[[], bool] = lambda: True) -> None:
    """Ends the process after `seconds`, unless `may_exit` then returns False.

    A thread does it, since a signal's handler would wait for any call into C to return.
    """

    def watch() -> None:
        time.sleep(seconds)
        try:
            if not may_exit():
                return
        except Exception:
            pass
        os._exit(0)

    Thread(target=watch, daemon=True).start()


def _start_refresh(root: str, job: str) -> None:
    """Starts a job that outlives the hook, and holds none of the pipes that the client waits on."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", "qc.hooks.background", job, root]
    Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


class _Run:
    """Keeps what one run knows so far, so that a failure is filed where it belongs."""

    def __init__(self) -> None:
        self._settings, self._root, self._session = Settings(), "", ""
        self._last_word = Lock()

    def _note(self, reply: Reply) -> None:
        entry = Entry(reply.outcome, reply.reason, reply.text, self._session)
        journal.note(self._root or ".", entry, self._settings)

    def give_up(self) -> bool:
        """Files the missed deadline, and says whether the process should end now."""
        if not self._last_word.acquire(blocking=False):
            return False
        if not is_disabled():
            self._note(Reply(journal.FAILED, f"gave up after {DEADLINE_SECONDS:g} s"))
        if self._root:
            # Most likely it was updating the index, which can now run to its end.
            _start_refresh(self._root, "index")
        return True

    def finish(self, reply: Reply) -> None:
        self._last_word.acquire()
        is_shown = reply.outcome == journal.SHOWN
        if reply.text:
            encode = events.blocking_reply if is_shown else events.context_reply
            with open(1, "wb", closefd=False) as output:
                output.write(f"{encode(reply.text)}\n".encode())
        if reply.outcome and not is_shown:
            self._note(reply)

    def handle(self) -> Reply:
        raw = _read_input()  # Even when disabled: some clients report a hook that does not read it.
        if is_disabled():
            return Reply()
        self._settings = load_settings()
        event = events.parse_event(raw, start_folder())
        self._root, self._session = event.tree(), event.session
        reply = handle(event, Repository(self._root, wait_for_build=False), self._settings)
        if reply.job:
            _start_refresh(self._root, reply.job)
        return reply


def respond() -> None:
    """Reads an event on standard input, and replies on standard output or says nothing."""
    run = _Run()
    _exit_after(DEADLINE_SECONDS, run.give_up)
    _exit_after(DEADLINE_SECONDS + CLOSING_SECONDS)
    try:
        reply = run.handle()
    except Exception as error:
        reply = Reply(journal.FAILED, journal.describe(error))
    run.finish(reply)
