"""Keeps in the journal what each session has been told, so that no code is sent to it twice."""

from __future__ import annotations

import os
import re

from qc.agents.shown_lines import Lines
from qc.base.project import project_root
from qc.base.settings import Settings
from qc.briefs.compose import LOOKUP
from qc.briefs.hook import journal
from qc.briefs.hook.events import SUBAGENT, Event
from qc.briefs.records import Brief

_STATED_NAME = re.compile(r"^`(.*)`(?= occurs | is on )", re.MULTILINE)


def _changed_at(root: str, path: str) -> int:
    try:
        return os.lstat(os.path.join(root, path)).st_ctime_ns
    except (OSError, ValueError):
        return -1


def lines_sent(root: str, session: str) -> dict[str, list[Lines]]:
    """Gives the lines that a session was sent since it last restarted, of files unchanged since."""
    sent: dict[str, list[Lines]] = {}
    for entry in journal.of_session(project_root(root), session) if session else ():
        if entry.outcome == journal.RESTARTED:
            sent.clear()
        for path, start, end, changed_at in entry.lines:
            if changed_at == _changed_at(root, path):
                sent.setdefault(path, []).append((start, end))
    return sent


def note_restart(root: str, session: str, settings: Settings) -> None:
    if lines_sent(root, session):
        journal.note(root, journal.HookRun(journal.RESTARTED, session=session), settings)


def entry_of(brief: Brief, event: Event, root: str, arm: str) -> journal.HookRun:
    """Describes a brief. What a subagent is told, the session itself is not."""
    kind = journal.CODE if not brief.views else journal.BOTH if brief.excerpts else journal.GIT
    entry = journal.HookRun(
        journal.ANSWERED if brief.reason == LOOKUP else journal.LED,
        session=event.session,
        kind=journal.SUBAGENT if event.kind == SUBAGENT else kind,
        views=brief.views,
        paths=tuple(dict.fromkeys(excerpt.path for excerpt in brief.excerpts)),
        size=len(brief.text),
        arm=arm,
    )
    if arm == journal.WITHHELD:
        return entry._replace(outcome=journal.QUIET, reason="withheld for the trial")
    lines = [(it.path, it.start, it.end, _changed_at(root, it.path)) for it in brief.excerpts]
    # A name that no excerpt shows comes from the prompt alone, of which nothing is kept.
    code = "\n".join(excerpt.text for excerpt in brief.excerpts)
    text = _STATED_NAME.sub(lambda name: name[0] if name[1] in code else "`…`", brief.text)
    return entry._replace(text=text, lines=() if event.kind == SUBAGENT else lines)
