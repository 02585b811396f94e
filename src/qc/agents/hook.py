"""One run of the hook: from a client's event to the reply, if there is one.

This process only sorts the event, keeps the time and writes the journal. The search runs in a
child, which may hang or crash without the prompt being held up.
"""

from __future__ import annotations

import os
import time
import zlib

from qc import quickjson
from qc.agents import apart, journal, protocol
from qc.agents.journal import Entry
from qc.agents.triage import triage
from qc.errors import DamagedCacheError
from qc.project import project_root
from qc.settings import Settings, load_settings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from qc.agents.protocol import Event

DEADLINE_SECONDS = 2.0
CLOSING_SECONDS = 0.5
REFRESH_SECONDS = 1800
# A tree that could not be indexed is not tried again at every prompt.
RETRY_SECONDS = 600

_NOT_INDEXED, _DAMAGED = "the index is not built yet", "the index is damaged"
_READ_BYTES = 1 << 16


def is_disabled() -> bool:
    return os.environ.get("QC_DISABLE", "") not in ("", "0")


def _read_input() -> bytes:
    raw = bytearray()
    while len(raw) <= protocol.MAX_EVENT_BYTES and (chunk := os.read(0, _READ_BYTES)):
        raw += chunk
    return bytes(raw)


def _failure(error: BaseException) -> Entry:
    from qc.agents.failures import describe

    return Entry(journal.FAILED, describe(error))


def _search(event: Event, root: str, prompt: str, threshold: float, may_show: bool) -> Entry:
    from qc.index.store import IndexNotReadyError, IndexStore

    store = IndexStore(root)
    store.begin()

    from qc.agents import advice, live_log, permissions, wording

    rules = permissions.ReadRules(root, (event.start or root, event.folder))
    session = live_log.read_session(event.transcript, root, event.folder, prompt)
    try:
        index = store.current(wait_for_build=False)
        found = advice.advise(
            index, prompt, session, rules.allow, threshold=threshold, may_show=may_show
        )
    except IndexNotReadyError:
        from qc.agents.refresh import is_project

        return Entry(journal.QUIET, _NOT_INDEXED if is_project(root) else "not a project's folder")
    except DamagedCacheError:
        return Entry(journal.QUIET, _DAMAGED)
    if found.outcome == journal.QUIET:
        return Entry(journal.QUIET, found.reason)
    return Entry(found.outcome, text=wording.word(found, root, event.folder))


class _Run:
    """Each step fills in more of what is known, so that a failure is filed where it belongs."""

    def __init__(self) -> None:
        self.settings: Settings | None = None
        self.root = self.project = self.session = ""
        self.is_searching = False

    def note(self, entry: Entry) -> bool:
        """Whether it was written. Nothing is where the user has turned recording off."""
        settings, project = self.settings or Settings(), self.project or project_root(".")
        if not settings.record or settings.excludes(project) or settings.excludes(self.root):
            return False
        return journal.record(project, entry.replace(session=self.session))

    def refresh(self, *, mine: bool, rebuild: bool = False) -> None:
        def work() -> None:
            failed = journal.entries(self.project, journal.REFRESH_FAILED)
            if mine or not failed or abs(time.time() - failed[-1].time) > RETRY_SECONDS:
                from qc.agents.refresh import refresh

                self.note(refresh(self.root, mine=mine, rebuild=rebuild))

        apart.in_background(work, REFRESH_SECONDS)

    def handle(self) -> Entry | None:
        raw = _read_input()  # Even when disabled: Codex reports a hook that does not read it.
        if is_disabled():
            return None
        self.settings = settings = load_settings()
        event = protocol.parse_event(raw)
        self.root, self.session = event.tree(), event.session
        self.project = project_root(self.root)
        if event.name == protocol.START_EVENT:
            self.refresh(mine=True)
        if event.name != protocol.PROMPT_EVENT:
            return None
        prompt, why_not = triage(event.prompt)
        return self._consult(event, prompt, settings) if prompt else Entry(journal.QUIET, why_not)

    def _consult(self, event: Event, prompt: str, settings: Settings) -> Entry:
        mark = f"{zlib.crc32(ascii(prompt.split()).encode()):08x}"
        may_show = settings.hook == "answer" and not any(
            (entry.session, entry.mark) == (self.session, mark)
            for entry in journal.entries(self.project, journal.SHOWN)
        )

        def search(may_show: bool) -> Entry:
            def work() -> str:
                try:
                    entry = _search(event, self.root, prompt, settings.threshold, may_show)
                except Exception as error:
                    entry = _failure(error)
                return quickjson.dumps(entry.as_dict())

            return Entry(**quickjson.loads(apart.result_of(work, int(2 * DEADLINE_SECONDS) + 1)))

        self.is_searching = True
        entry = search(may_show)
        # A prompt is stopped only once it is certain that it will pass when it comes again.
        if entry.outcome == journal.SHOWN and not self.note(Entry(journal.SHOWN, mark=mark)):
            entry = search(may_show=False)
        if entry.reason in (_NOT_INDEXED, _DAMAGED):
            self.refresh(mine=False, rebuild=entry.reason == _DAMAGED)
        return entry


def _send(reply: str) -> None:
    with open(1, "wb", closefd=False) as output:
        output.write(f"{reply}\n".encode())


def respond() -> None:
    """Reads an event on standard input, and replies on standard output or says nothing."""
    run, was_late = _Run(), False
    try:
        with apart.Deadline(DEADLINE_SECONDS):
            entry = run.handle()
    except Exception as error:
        entry, was_late = _failure(error), isinstance(error, apart.OutOfTimeError)
    if entry is None or is_disabled():
        return
    with apart.Deadline(CLOSING_SECONDS):
        if entry.outcome == journal.SHOWN:
            _send(protocol.blocking_reply(entry.text))
            return
        if entry.text:
            _send(protocol.context_reply(entry.text))
        run.note(entry)
        if was_late and run.is_searching:
            # Most likely it was updating the index, which can now run to its end.
            run.refresh(mine=False)
