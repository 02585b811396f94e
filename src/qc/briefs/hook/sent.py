"""Keeps in the journal what each session has been told, so that no code is sent to it twice."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from qc.agents.shown_lines import Lines
from qc.answers.question.arguments import parse_arguments, stems_of
from qc.base.english.chunks import SYMBOL
from qc.base.project import project_root
from qc.base.settings import Settings
from qc.briefs.hook import journal
from qc.briefs.hook.events import SUBAGENT, Event
from qc.briefs.records import Brief
from qc.briefs.safety import defuse
from qc.briefs.wording import CONVERSATION_OPENING, OPENING, SEARCHED

_CUT = "…"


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


def kind_of(brief: Brief, is_subagent: bool = False) -> str:
    if is_subagent:
        return journal.SUBAGENT
    if brief.views:
        return journal.BOTH if brief.paths else journal.GIT
    return journal.CODE if brief.excerpts or brief.answer else journal.MAP


def _without_start(line: str, starts: Sequence[str]) -> str:
    start = next(filter(line.startswith, starts), None) if line.startswith("`") else None
    return f"`{_CUT}` {line[len(start) :]}" if start else line


def _without_the_prompt(brief: Brief, prompt: str) -> str:
    """Takes out what a brief repeats of its prompt, but for the names that it shows in the code."""
    symbols = (span.name for file in brief.map.files for span in file.symbols)
    shown = "\n".join((*(it.text for it in brief.excerpts), *symbols, *brief.paths))
    if not brief.answer:
        stated = {defuse(f"`{it.text}` ") for it in brief.map.mentions if it.text not in shown}
        starts = sorted(stated, key=len, reverse=True)
        return "\n".join(_without_start(line, starts) for line in brief.text.split("\n"))
    terms = parse_arguments(prompt).terms
    private = {it.stem for it in terms if it.type != SYMBOL or it.word not in shown}

    def kept(word: re.Match[str]) -> str:
        stems = (stem for own in stems_of(word[0]) for stem in own)
        return word[0] if private.isdisjoint(stems) else _CUT

    def kept_line(line: str) -> str:
        if line.startswith(CONVERSATION_OPENING):  # It is an earlier prompt.
            return _CUT
        return line if line.startswith((OPENING, SEARCHED)) else re.sub(r"\w+", kept, line)

    return "\n".join(map(kept_line, brief.text.split("\n")))


def entry_of(brief: Brief, event: Event, root: str, arm: str) -> journal.HookRun:
    """Describes a brief. What a subagent is told, the session itself is not."""
    entry = journal.HookRun(
        journal.ANSWERED if brief.answer else journal.LED,
        session=event.session,
        kind=kind_of(brief, event.kind == SUBAGENT),
        views=brief.views,
        paths=brief.paths,
        size=len(brief.text),
        arm=arm,
    )
    if arm == journal.WITHHELD:
        return entry._replace(outcome=journal.QUIET, reason="withheld for the trial")
    lines = [(it.path, it.start, it.end, _changed_at(root, it.path)) for it in brief.excerpts]
    text = _without_the_prompt(brief, event.prompt)
    return entry._replace(text=text, lines=() if event.kind == SUBAGENT else lines)
