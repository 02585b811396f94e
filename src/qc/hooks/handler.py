"""Turns a client's event into the hook's reply. It touches no stream and starts no process."""

from __future__ import annotations

import zlib

from qc.base.errors import DamagedCacheError
from qc.base.project import project_root
from qc.base.settings import Settings
from qc.clients.live_log import read_session
from qc.hooks import journal
from qc.hooks.advice import advise
from qc.hooks.events import PROMPT_EVENT, START_EVENT, Event, Reply
from qc.hooks.triage import triage
from qc.hooks.wording import word
from qc.index.store import IndexNotReadyError
from qc.repository import Repository


def handle(event: Event, repository: Repository, settings: Settings) -> Reply:
    """Decides what to say. `repository` is that of `event.tree()`, and must not wait for builds."""
    if event.name != PROMPT_EVENT:
        return Reply(job="all" if event.name == START_EVENT else "")
    prompt, why_not = triage(event.prompt)
    if not prompt:
        return Reply(journal.QUIET, why_not)
    try:
        return _consult(event, prompt, repository, settings)
    except (IndexNotReadyError, DamagedCacheError) as error:
        from qc.hooks.background import is_project

        if not is_project(repository.root):
            return Reply(journal.QUIET, "not a project's folder")
        job = "rebuild" if isinstance(error, DamagedCacheError) else "index"
        return Reply(journal.QUIET, "the index is not built yet", job=job)


def _consult(event: Event, prompt: str, repository: Repository, settings: Settings) -> Reply:
    repository.begin()
    root, least = repository.root, settings.threshold
    allowed = repository.read_rules((event.start or root, event.folder)).allow
    session = read_session(event.transcript, root, event.folder, prompt)
    may_show = settings.hook == "answer"
    found = advise(repository, prompt, session, allowed, threshold=least, may_show=may_show)
    if found.outcome == journal.SHOWN and not _may_stop(event, prompt, root, settings):
        found = advise(repository, prompt, session, allowed, threshold=least)
    if found.outcome == journal.QUIET:
        return Reply(journal.QUIET, found.reason)
    return Reply(found.outcome, text=word(found, root, event.folder))


def _may_stop(event: Event, prompt: str, root: str, settings: Settings) -> bool:
    """Lets a prompt be stopped only once, and only on record, so that it passes the next time."""
    mark = f"{zlib.crc32(ascii(prompt.split()).encode()):08x}"
    for entry in journal.entries(project_root(root), journal.SHOWN):
        if (entry.session, entry.mark) == (event.session, mark):
            return False
    return journal.note(
        root, journal.Entry(journal.SHOWN, session=event.session, mark=mark), settings
    )
