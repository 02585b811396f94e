"""One run of the hook: from a client's event to the reply, if there is one.

It owns its process, which it ends at its deadline whatever is then under way.
"""

from __future__ import annotations

import os
import sys
import time
import zlib
from _thread import allocate_lock, start_new_thread

from qc.base.errors import DamagedCacheError
from qc.base.project import project_root
from qc.base.settings import Settings, load_settings
from qc.hooks import events as protocol
from qc.hooks import journal
from qc.hooks.journal import Entry
from qc.hooks.triage import triage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from qc.hooks.advice import Advice
    from qc.hooks.events import Event

DEADLINE_SECONDS = 2.0
# For the reply and the journal.
CLOSING_SECONDS = 1.0

_READ_BYTES = 1 << 16


def is_disabled() -> bool:
    return os.environ.get("QC_DISABLE", "") not in ("", "0")


def _read_input() -> bytes:
    raw = bytearray()
    while len(raw) <= protocol.MAX_EVENT_BYTES and (chunk := os.read(0, _READ_BYTES)):
        raw += chunk
    return bytes(raw)


def _exit_after(seconds: float, last_act: Callable[[], bool] = lambda: True) -> None:
    """Unless `last_act` says no. A thread, since a signal's handler waits for a call into C."""

    def watch() -> None:
        time.sleep(seconds)
        try:
            if not last_act():
                return
        except Exception:
            pass
        os._exit(0)

    start_new_thread(watch, ())


def _start_refresh(root: str, job: str) -> None:
    """It outlives the hook, and holds none of the pipes that the client waits on."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", "qc.hooks.background", job, root]
    Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, start_new_session=True)


class _Run:
    """Each step fills in more of what is known, so that a failure is filed where it belongs."""

    def __init__(self) -> None:
        self._settings, self._root, self._session = Settings(), ".", ""
        self._is_searching = False
        self._last_word = allocate_lock()

    def _note(self, entry: Entry) -> bool:
        return journal.note(self._root, entry.replace(session=self._session), self._settings)

    def give_up(self) -> bool:
        if not self._last_word.acquire(blocking=False):
            return False
        if not is_disabled():
            self._note(Entry(journal.FAILED, f"gave up after {DEADLINE_SECONDS:g} s"))
        if self._is_searching:
            # Most likely it was updating the index, which can now run to its end.
            _start_refresh(self._root, "index")
        return True

    def finish(self, entry: Entry | None) -> None:
        self._last_word.acquire()
        if entry is None:
            return
        is_shown = entry.outcome == journal.SHOWN
        if entry.text:
            reply = protocol.blocking_reply if is_shown else protocol.context_reply
            with open(1, "wb", closefd=False) as output:
                output.write(f"{reply(entry.text)}\n".encode())
        if not is_shown:
            self._note(entry)

    def handle(self) -> Entry | None:
        raw = _read_input()  # Even when disabled: Codex reports a hook that does not read it.
        if is_disabled():
            return None
        self._settings = load_settings()
        event = protocol.parse_event(raw)
        self._root, self._session = event.tree(), event.session
        if event.name == protocol.START_EVENT:
            _start_refresh(self._root, "all")
        if event.name != protocol.PROMPT_EVENT:
            return None
        prompt, why_not = triage(event.prompt)
        return self._consult(event, prompt) if prompt else Entry(journal.QUIET, why_not)

    def _consult(self, event: Event, prompt: str) -> Entry:
        from qc.index.store import IndexNotReadyError, IndexStore

        root, self._is_searching = self._root, True
        store = IndexStore(root)
        store.begin()

        from qc.clients import live_log
        from qc.clients import read_rules as permissions
        from qc.hooks import advice, wording

        allowed = permissions.ReadRules(root, (event.start or root, event.folder)).allow
        session = live_log.read_session(event.transcript, root, event.folder, prompt)

        def advise(*, may_show: bool) -> Advice:
            least = self._settings.threshold
            return store.consult(
                lambda index: advice.advise(
                    index, prompt, session, allowed, threshold=least, may_show=may_show
                ),
                wait_for_build=False,
            )

        try:
            found = advise(may_show=self._settings.hook == "answer")
            if found.outcome == journal.SHOWN and not self._may_stop(prompt):
                found = advise(may_show=False)
        except IndexNotReadyError:
            return self._await_index("index")
        except DamagedCacheError:
            return self._await_index("rebuild")
        if found.outcome == journal.QUIET:
            return Entry(journal.QUIET, found.reason)
        return Entry(found.outcome, text=wording.word(found, root, event.folder))

    def _may_stop(self, prompt: str) -> bool:
        """Only once, and only when it is on record, so that it is sure to pass the next time."""
        mark = f"{zlib.crc32(ascii(prompt.split()).encode()):08x}"
        for entry in journal.entries(project_root(self._root), journal.SHOWN):
            if (entry.session, entry.mark) == (self._session, mark):
                return False
        return self._note(Entry(journal.SHOWN, mark=mark))

    def _await_index(self, job: str) -> Entry:
        from qc.hooks.background import is_project

        if not is_project(self._root):
            return Entry(journal.QUIET, "not a project's folder")
        _start_refresh(self._root, job)
        return Entry(journal.QUIET, "the index is not built yet")


def respond() -> None:
    """Reads an event on standard input, and replies on standard output or says nothing."""
    run = _Run()
    _exit_after(DEADLINE_SECONDS, run.give_up)
    _exit_after(DEADLINE_SECONDS + CLOSING_SECONDS)
    try:
        entry = run.handle()
    except Exception as error:
        entry = Entry(journal.FAILED, journal.describe(error))
    run.finish(entry)
