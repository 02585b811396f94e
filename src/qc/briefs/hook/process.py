"""Runs the hook as a process: reads the event, calls the handler and writes the reply.

A slow hook holds up the user's prompt, so it ends at its deadline, whatever is then under way. The
native `qc` keeps that deadline, and runs this once more to journal a miss. Without that program,
`respond` does both itself.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Lock, Thread

from qc.answers.repository import open_repository
from qc.base.project import project_root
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
# Misses within this time share one refresh. One for each would slow a busy machine into more.
_ONE_REFRESH_SECONDS = 60

# The native `qc` gives its deadline here, as a time of CLOCK_MONOTONIC, or else `_MISSED`.
_DEADLINE_VARIABLE, _MISSED = "_QC_HOOK_DEADLINE", "missed"
# Tests set another deadline here.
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
        time.sleep(max(seconds, 0))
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


def _has_just_missed(root: str) -> bool:
    failures = journal.entries(project_root(root), journal.FAILED)
    misses = (it.time for it in failures if it.reason == _TOO_LATE.reason)
    return any(abs(time.time() - it) < _ONE_REFRESH_SECONDS for it in misses)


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
        may_refresh = self._place.root and not _has_just_missed(self._place.root)
        if not is_disabled():
            self._note(_TOO_LATE)
        if may_refresh:
            # Most likely it was updating the index, which can now run to its end.
            _start_refresh(self._place, "index")
        return True

    def finish(self, reply: Reply, line: str, write: Callable[[str], object]) -> bool:
        """Writes and journals a reply. Returns False, and does neither, if it is too late."""
        if time.monotonic() > self.deadline:
            return False
        self._last_word.acquire()
        if line:
            write(f"{line}\n")
        if reply.outcome and reply.outcome != journal.SHOWN:
            self._note(reply)
        return True

    def handle(self, read: Callable[[], bytes]) -> tuple[Reply, str]:
        """Returns the reply to an event, and the line of JSON to send to the client."""
        try:
            raw = read()  # Even when disabled: some clients report a hook that does not read it.
            return (Reply(), "") if is_disabled() else self._handle(raw)
        except Exception as error:
            return Reply(journal.FAILED, journal.describe(error)), ""

    def decode(self, raw: bytes) -> events.Event:
        self._settings = load_settings()
        event = events.decode(raw, os.environ)
        self._place, self._session = event.place(), event.session
        return event

    def _handle(self, raw: bytes) -> tuple[Reply, str]:
        event = self.decode(raw)
        would_rewrite = event.launch and self._settings.subagent_briefs and not event.duplicate
        if would_rewrite and events.may_be_rewritten(event, os.environ):
            return _LEFT_TO_ANOTHER, ""
        repository = open_repository(self._place.root, wait_for_build=False)
        reply = handle(event, repository, self._settings, self.deadline)
        if reply.job:
            _start_refresh(self._place, reply.job)
        return reply, events.encode(event, reply)


def _write(line: str) -> None:
    with open(1, "wb", closefd=False) as output:
        output.write(line.encode())


def respond() -> None:
    """Reads an event on standard input, and replies on standard output or says nothing."""
    told = os.environ.pop(_DEADLINE_VARIABLE, "")
    if told == _MISSED:
        run = _Run(0)
        with suppress(Exception):
            run.decode(_read_input())
        run.give_up()
        return
    if told:
        run = _Run(seconds := float(told) - time.clock_gettime(time.CLOCK_MONOTONIC))
    else:
        run = _Run(seconds := float(os.environ.get(_SECONDS_VARIABLE, DEADLINE_SECONDS)))
        _exit_after(seconds, run.give_up)
    _exit_after(seconds + CLOSING_SECONDS)
    if not run.finish(*run.handle(_read_input), _write) and not told:
        time.sleep(CLOSING_SECONDS)  # A thread is journalling the miss, and then ends the process.


def respond_to(raw: bytes, seconds: float) -> bool:
    """Replies on `sys.stdout`, in the server. Returns False if `seconds` were not enough."""
    run = _Run(seconds)
    return seconds > 0 and run.finish(*run.handle(lambda: raw), sys.stdout.write)
