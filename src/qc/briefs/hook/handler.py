"""Turns a client's event into the hook's reply. It touches no stream and starts no job."""

from __future__ import annotations

import os
import zlib
from math import inf
from time import monotonic

from qc.agents.live_log import read_session
from qc.answers.converge.options import Options
from qc.answers.converge.question import parse_question
from qc.answers.repository import SECONDS_ALLOWED, Repository
from qc.base.errors import DamagedCacheError
from qc.base.project import project_root
from qc.base.settings import Settings
from qc.briefs.compose import Composer, Reader, is_settled
from qc.briefs.hook import backoff, journal, sent
from qc.briefs.hook.events import PROMPT, START, SUBAGENT, Event, Reply
from qc.briefs.hook.triage import triage
from qc.briefs.request import BriefRequest
from qc.briefs.wording import word_answer
from qc.index.place import Place, folder_in
from qc.index.store import IndexNotReadyError

# A search ends this long before the deadline, so that what it found can still be sent.
_WORDING_SECONDS = 0.3


def handle(
    event: Event, repository: Repository, settings: Settings, deadline: float = inf
) -> Reply:
    """Decides what to say. `repository` is that of `event.place()`, and must not wait for builds.

    A brief, sent or held back, is filed in the journal here, so its reply has no outcome. It is to
    be ready by the `deadline`, a time of `time.monotonic`.
    """
    if event.duplicate:
        return Reply()
    if event.kind == START:
        sent.note_restart(repository.root, event.session, settings)
        return Reply(job="all")
    if event.kind != PROMPT and not (event.kind == SUBAGENT and _may_brief(event, settings)):
        return Reply()
    prompt, why_not = triage(event.prompt)
    if not prompt:
        return Reply(journal.QUIET, why_not)
    try:
        shown = _show_answer(event, prompt, repository, settings, deadline)
        return shown or _send_brief(event, prompt, repository, settings, deadline)
    except (IndexNotReadyError, DamagedCacheError) as error:
        from qc.briefs.hook.background import is_project

        if not is_project(repository.root):
            return Reply(journal.QUIET, "not a project's folder")
        job = "rebuild" if isinstance(error, DamagedCacheError) else "index"
        return Reply(journal.QUIET, "the index is not built yet", job=job)


def _may_brief(event: Event, settings: Settings) -> bool:
    """Says whether a subagent is briefed. One that is resumed has its context already."""
    return settings.subagent_briefs and not (event.launch or {}).get("resume")


def _send_brief(
    event: Event, prompt: str, repository: Repository, settings: Settings, deadline: float
) -> Reply:
    root, folders = repository.root, (event.start or event.folder, event.folder)
    found_by = deadline - _WORDING_SECONDS
    reader = Reader(folders=folders, cap=event.cap, size=event.size, deadline=found_by)
    if event.kind == SUBAGENT:
        reader = reader._replace(is_subagent=True)
    else:
        session = read_session(event.transcript, root, event.folder, prompt, checks_files=True)
        reader = reader._replace(session=session, sent=sent.lines_sent(root, event.session))
    brief = Composer(repository, settings, reader).brief(prompt)
    if not brief.text:
        return Reply(journal.QUIET, brief.reason)
    if monotonic() > deadline:  # It will not arrive, so it must not be filed as sent.
        return Reply()
    kind = sent.kind_of(brief, reader.is_subagent)
    if backoff.is_a_guess(brief) and (reason := backoff.reason_to_hold(project_root(root), kind)):
        journal.note(root, journal.HookRun(journal.QUIET, reason, session=event.session), settings)
        return Reply()
    arm = (journal.SENT, journal.WITHHELD)[os.urandom(1)[0] % 2] if settings.trial else ""
    is_filed = journal.note(
        root, sent.entry_of(brief, event._replace(prompt=prompt), root, arm), settings
    )
    # A brief is withheld only on record, or nothing would be learned from it.
    return Reply() if is_filed and arm == journal.WITHHELD else Reply(text=brief.text)


def _show_answer(
    event: Event, prompt: str, repository: Repository, settings: Settings, deadline: float
) -> Reply | None:
    """Answers a lookup in the model's place, if the user wants that and would see it."""
    if settings.hook != "answer" or not event.can_show or BriefRequest(prompt).is_command:
        return None
    root = repository.root
    options = Options(place=Place(root, folder_in(root, event.folder)))
    if (
        question := parse_question(prompt, options=options)
    ).highest_confidence < settings.threshold:
        return None
    seconds = min(deadline - _WORDING_SECONDS - monotonic(), SECONDS_ALLOWED)
    answer = repository.answer_for_model(
        question, settings.threshold, start=event.start, seconds=seconds
    )
    if not is_settled(answer) or not _may_stop(event, prompt, root, settings):
        return None
    return Reply(journal.SHOWN, text=word_answer(answer))


def _may_stop(event: Event, prompt: str, root: str, settings: Settings) -> bool:
    """Lets a prompt be stopped only once, and only on record, so that it passes the next time."""
    mark = f"{zlib.crc32(ascii(prompt.split()).encode()):08x}"
    for entry in journal.entries(project_root(root), journal.SHOWN):
        if (entry.session, entry.mark) == (event.session, mark):
            return False
    return journal.note(
        root, journal.HookRun(journal.SHOWN, session=event.session, mark=mark), settings
    )
