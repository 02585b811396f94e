"""Records what the hook did, for `qc status`, in one file a project under `QC_HOME/journal`.

A file is JSON lines, oldest first, each a `HookRun` without its empty fields. It holds what the
model was told, but never a prompt. When it outgrows `MAX_BYTES` it is thinned: the older entries
lose their texts, and if that is not enough, the oldest are dropped.
"""

from __future__ import annotations

import json
import os
import time
import traceback
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from qc._ext import backends
from qc.base.errors import QcError
from qc.base.files import read_regular
from qc.base.home import home_path, publish
from qc.base.locks import Lock
from qc.base.project import folder_key, project_root
from qc.base.settings import Settings

MAX_BYTES = 1 << 20

# What became of a prompt. A lookup is `ANSWERED` in a brief, or `SHOWN` in the model's place. Any
# other brief is `LED`.
ANSWERED, SHOWN, LED, QUIET, FAILED = "answered", "shown", "led", "quiet", "failed"
REFRESHED, REFRESH_FAILED = "refreshed", "refresh failed"
# The session was compacted or resumed, and may no longer hold what it was told.
RESTARTED = "restarted"
# The project's briefs were judged against the history.
REVIEWED = "reviewed"
# The kinds of brief. `CODE` is a map or an answer with source lines, and `BOTH` adds git's views.
GIT, MAP, CODE, BOTH, SUBAGENT = "git", "map", "code", "both", "subagent"
SENT, WITHHELD = "sent", "withheld"

_MAX_REASON_CHARACTERS = 500
_LOCK_WAIT_SECONDS = 0.1
_EXCERPT = [str, int, int, int]


class HookRun(NamedTuple):
    """One run. `text` is what the model was told, and `mark` recognises a `SHOWN` prompt.

    An entry with a `kind` is of a brief, which had `size` characters and showed `views` and
    `paths`. Its `arm` is `SENT` or `WITHHELD` if the trial's coin decided that, and else empty.
    `lines` holds each excerpt's path, first and last line, and the time its file was changed.
    A `REVIEWED` entry lists the kinds that are `losing`, and its `mark` is the history's time.
    """

    outcome: str
    reason: str = ""
    text: str = ""
    session: str = ""
    mark: str = ""
    project: str = ""
    time: float = 0.0
    kind: str = ""
    views: Sequence[str] = ()
    paths: Sequence[str] = ()
    size: int = 0
    arm: str = ""
    lines: Sequence[tuple[str, int, int, int]] = ()
    losing: Sequence[str] = ()


def journal_path(project: str) -> str:
    return home_path("journal", folder_key(project))


def _line(entry: HookRun) -> bytes:
    fields = {name: value for name, value in entry._asdict().items() if value}
    return f"{json.dumps(fields)}\n".encode()


def _thinned(journal: bytes) -> bytes:
    """Keeps the latest entries whole, and before them the briefs without their texts."""
    kept, size = [], 0
    for entry in filter(None, map(_entry, reversed(journal.splitlines()))):
        if size > MAX_BYTES // 4:
            if not entry.kind:
                continue
            entry = entry._replace(text="", lines=())
        kept.append(_line(entry))
        if (size := size + len(kept[-1])) > MAX_BYTES * 3 // 4:
            break
    return b"".join(reversed(kept))


def _start_journals() -> None:
    """Makes the folder, marked as holding nothing from an earlier release."""
    from qc.history.store.scrubbing import SCRUBBED_MARK

    publish(home_path("journal", SCRUBBED_MARK), [], durable=False)


def record(project: str, entry: HookRun) -> bool:
    """Appends an entry, and says whether it could: a full disk is no reason to fail a prompt."""
    line = _line(entry._replace(project=project, time=round(time.time(), 3)))
    try:
        if not os.path.isdir(home_path("journal")):
            _start_journals()
        with Lock(journal_path(project), _LOCK_WAIT_SECONDS) as lock:
            if not lock.held:
                return False
            descriptor = lock.descriptor
            if (size := os.fstat(descriptor).st_size) > MAX_BYTES:
                latest = os.pread(descriptor, 2 * MAX_BYTES, max(size - 2 * MAX_BYTES, 0))
                line = _thinned(latest) + line
                os.ftruncate(descriptor, 0)
            elif size and os.pread(descriptor, 1, size - 1) != b"\n":
                line = b"\n" + line
            return os.write(descriptor, line) == len(line)
    except OSError:
        return False


def note(root: str, entry: HookRun, settings: Settings) -> bool:
    """Records an entry about a tree, unless the user wants nothing kept of it."""
    project = project_root(root)
    if not settings.record or settings.excludes(project) or settings.excludes(root):
        return False
    return record(project, entry)


def describe(error: Exception) -> str:
    """Words an error. A fault of qc's own is given by place: its message may quote the prompt."""
    if isinstance(error, QcError | OSError):
        return str(error)[:_MAX_REASON_CHARACTERS]
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {os.path.basename(place.filename)}, line {place.lineno}"


def _entry(line: bytes) -> HookRun | None:
    try:
        entry = HookRun(**json.loads(line.decode()))
    except (ValueError, TypeError, RecursionError):
        return None
    return entry if _is_sound(entry) else None


def _is_sound(entry: HookRun) -> bool:
    lists = entry.views, entry.paths, entry.lines, entry.losing
    if not all(isinstance(items, list | tuple) for items in lists):
        return False
    texts = (*entry[:6], entry.kind, entry.arm, *entry.views, *entry.paths, *entry.losing)
    return (
        all(type(text) is str for text in texts)
        and (type(entry.time), type(entry.size)) == (float, int)
        and 0 <= entry.time < 1e11
        and all(isinstance(it, list | tuple) and [*map(type, it)] == _EXCERPT for it in lists[2])
    )


def _lines_having(journal: bytes, wanted: bytes) -> Iterator[bytes]:
    """Yields those lines without splitting the others, which are most of a journal."""
    end, find = 0, backends.text.find
    while (at := find(journal, wanted, end)) >= 0:
        start, end = journal.rfind(b"\n", 0, at) + 1, journal.find(b"\n", at) + 1 or len(journal)
        yield journal[start:end]


def _read(path: str, having: str) -> list[HookRun]:
    journal = read_regular(path, 2 * MAX_BYTES)
    lines = _lines_having(journal, having.encode()) if having else journal.splitlines()
    return list(filter(None, map(_entry, lines)))


def _paths(project: str | None) -> list[str]:
    if project is not None:
        return [journal_path(project)]
    folder = home_path("journal")
    return [f"{folder}/{name}" for name in os.listdir(folder)] if os.path.isdir(folder) else []


def entries(project: str | None = None, outcome: str = "") -> list[HookRun]:
    """Reads one project's entries or all, oldest first, passing over damaged lines."""
    if not outcome:  # The hook asks only by outcome, and has no time for this.
        from qc.history.store.scrubbing import scrub_journals

        scrub_journals()
    having = outcome and f'"outcome": "{outcome}"'
    found = (entry for path in _paths(project) for entry in _read(path, having))
    return sorted((e for e in found if outcome in ("", e.outcome)), key=lambda entry: entry.time)


def of_session(project: str, session: str) -> list[HookRun]:
    """Reads one session's entries, oldest first."""
    found = _read(journal_path(project), json.dumps(session))
    return [entry for entry in found if entry.session == session]
