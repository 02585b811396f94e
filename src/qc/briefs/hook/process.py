"""Runs the hook as a process: reads the event, calls the handler and writes the reply.

A slow hook holds up the user's prompt, so `respond` exits the process at its deadline, whatever is
then under way. `respond_to` runs in the server, and there the native `qc` keeps the deadline.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from threading import Lock, Thread

from qc.answers.repository import open_repository
from qc.base.settings import Settings, load_settings
from qc.briefs.hook import events, journal
from qc.briefs.hook.events import Reply
from qc.briefs.hook.handler import handle
from qc.briefs.hook.journal import HookRun
from qc.index.folders import storage_problem
from qc.index.place import Place

DEADLINE_SECONDS = 2.0
# For the reply and the journal.
CLOSING_SECONDS = 1.0
# A search ends this long before the deadline, so that what it found can still be sent.
_WORDING_SECONDS = 0.3

# The native `qc` says here how much of the time is left.
_SECONDS_VARIABLE = "_QC_HOOK_SECONDS"
_TOO_LATE = Reply(journal.FAILED, f"gave up after {DEADLINE_SECONDS:g} s")
_LEFT_TO_ANOTHER = Reply(journal.QUIET, "another hook may rewrite the subagent's call")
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


def _start_refresh(place: Place, job: str) -> None:
    """Starts a job that outlives the hook, and holds none of the pipes that the client waits on."""
    from subprocess import DEVNULL, Popen

    if job != "all" and storage_problem(place.root):
        return  # The index would be built at every prompt, and never kept.
    command = [sys.executable, "-P", "-m", "qc.briefs.hook.background", job, *place]
    child = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)
    Thread(target=child.wait, daemon=True).start()  # A server lives long enough to reap it.


class _Run:
    """Remembers one run's project and session, so that a failure is journalled under them."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds
        self._settings, self._place, self._session = Settings(), Place(""), ""
        self._last_word = Lock()

    def _note(self, reply: Reply) -> None:
        entry = HookRun(reply.outcome, reply.reason, reply.text, self._session)
        journal.note(self._place.root or ".", entry, self._settings)

    def give_up(self) -> bool:
        """Journals the missed deadline. Returns False if the reply is already being written."""
        if not self._last_word.acquire(blocking=False):
            return False
        if not is_disabled():
            self._note(_TOO_LATE)
        if self._place.root:
            # Most likely it was updating the index, which can now run to its end.
            _start_refresh(self._place, "index")
        return True

    def finish(self, reply: Reply, line: str, write: Callable[[str], object]) -> None:
        self._last_word.acquire()
        if line:
            write(f"{line}\n")
        if reply.outcome and reply.outcome != journal.SHOWN:
            self._note(reply)

    def handle(self, read: Callable[[], bytes]) -> tuple[Reply, str]:
        """Returns the reply to an event, and the line of JSON to send to the client."""
        try:
            raw = read()  # Even when disabled: some clients report a hook that does not read it.
            return (Reply(), "") if is_disabled() else self._handle(raw)
        except Exception as error:
            return Reply(journal.FAILED, journal.describe(error)), ""

    def _handle(self, raw: bytes) -> tuple[Reply, str]:
        self._settings = load_settings()
        event = events.decode(raw, os.environ)
        self._place, self._session = event.place(), event.session
        would_rewrite = event.launch and self._settings.subagent_briefs and not event.duplicate
        if would_rewrite and events.may_be_rewritten(event, os.environ):
            return _LEFT_TO_ANOTHER, ""
        repository = open_repository(self._place.root, wait_for_build=False)
        reply = handle(event, repository, self._settings, self.deadline - _WORDING_SECONDS)
        if reply.job:
            _start_refresh(self._place, reply.job)
        return reply, events.encode(event, reply)


def _write(line: str) -> None:
    with open(1, "wb", closefd=False) as output:
        output.write(line.encode())


def respond() -> None:
    """Reads an event on standard input, and replies on standard output or says nothing."""
    run = _Run(seconds := float(os.environ.get(_SECONDS_VARIABLE, DEADLINE_SECONDS)))
    _exit_after(seconds, run.give_up)
    _exit_after(seconds + CLOSING_SECONDS)
    run.finish(*run.handle(_read_input), _write)


def respond_to(raw: bytes, seconds: float) -> None:
    """Replies on `sys.stdout`, in the server, for a `qc hook` that leaves after `seconds`."""
    run = _Run(seconds)
    reply, line = run.handle(lambda: raw)
    if time.monotonic() > run.deadline:
        reply, line = _TOO_LATE, ""
    run.finish(reply, line, sys.stdout.write)
