"""Writes git's views within a budget, and says what was left out.

The short views come first, each cut to a share of the room. What remains goes to the diffs' hunks.
A diff whose hunks do not all fit stays a summary.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from qc.base.display import printable
from qc.briefs.git.changes import Change, StatusLine
from qc.briefs.git.hunks import MAX_PATCH_BYTES, least_size, line_end_change, masked_hunks
from qc.briefs.git.reading import (
    COMMITTED,
    MAX_BRANCH_COMMITS,
    STAGED,
    UNSTAGED,
    Reading,
)
from qc.briefs.git.screen import UNCHECKED, Screen
from qc.history.predict.looks import (
    BRANCH,
    BRANCH_DIFF,
    BRANCH_STAT,
    DIFF,
    LOG,
    STAT,
    STATUS,
    VIEWS,
)
from qc.safety.secrets.redaction import mask

MAX_LISTED = 60
MAX_SUBJECT_CHARACTERS = 120

_MAX_SCREENED = 1000
_INCOMPLETE = "(This list is not complete.)"
_SUMMARY = "(This is a summary: the diff is too long to show.)"
_UNCHECKED = "(This is a summary: git could not say which files are private.)"
_ROOM_FOR_A_CUT = len("(1000000 more are not listed.)\n")


@dataclass
class _Section:
    """Holds one command's part of the brief: a heading, a list that may be cut, and notes.

    `count` is the list's full length. `patches` holds the files whose hunks may still be added,
    by their position in the list. Adding them completes the view that `patch_view` names. They
    are added only if every file `is_checked` against the rules for hiding lines.
    """

    heading: str
    views: set[str]
    lines: list[str]
    notes: list[str] = field(default_factory=list)
    count: int = 0
    patches: dict[int, Change] = field(default_factory=dict)
    patch_view: str = ""
    is_checked: bool = True

    def text(self) -> str:
        more = self.count - len(self.lines)
        cut = [f"({more} more are not listed.)"] if more > 0 else []
        return "\n".join([self.heading, *self.lines, *cut, *self.notes])

    def cut_to(self, room: int) -> None:
        excess = len(self.text()) - room
        excess += _ROOM_FOR_A_CUT if excess > 0 else 0
        while excess > 0 and self.lines:
            excess -= len(self.lines.pop()) + 1


def _safe(name: str) -> str:
    """Masks a path or a branch's name. Each is masked alone, so that none affects the next."""
    return printable(mask(name))


def _name(file: StatusLine | Change) -> str:
    return " -> ".join(_safe(name) for name in (file.source, file.path) if name)


def _status_line(entry: StatusLine, screen: Screen, differing: set[str] | None) -> str:
    """Writes a line of the status. `differing` is the files in the unstaged diff, if known."""
    line = f"{entry.code} {_name(entry)}"
    if entry.code[1] == "M" and entry.path in screen.filtered:
        return f"{line} (perhaps unchanged: its filter was not run)"
    if entry.code[1] == "M" and differing is not None and entry.path not in differing:
        return f"{line} (only line ends changed, and git add will convert them back)"
    return line


def _status_notes(reading: Reading, is_clean: bool) -> list[str]:
    """Says what the status cannot show. "Nothing to commit" needs there to be no such thing."""
    notes = [f"(A {name} is in progress.)" for name in reading.operations or ()]
    if reading.operations is None:
        notes.append("(Whether a merge or a rebase is in progress could not be read.)")
    if reading.status and not reading.status.is_whole:
        notes.append("(This list is not complete: git could not read some files or folders.)")
    if reading.has_submodules is not False:
        notes.append("(Uncommitted work inside submodules is not shown.)")
    if not reading.lists_untracked:
        notes.append("(Untracked files in the home folder are not listed.)")
    if is_clean and reading.filtered != []:
        notes.append("(No change was found, but content filters were not run.)")
    return notes or (["(Nothing to commit.)"] if is_clean else [])


def _status(reading: Reading, screen: Screen) -> list[_Section]:
    if not (status := reading.status):
        return []
    entries = [entry for entry in status.entries if screen.may_name(entry.path)]
    differing = {it.path for it in reading.diffs[UNSTAGED]} if UNSTAGED in reading.diffs else None
    lines = [_status_line(entry, screen, differing) for entry in entries[:MAX_LISTED]]
    notes = _status_notes(reading, is_clean=not status.entries)
    notes += [_INCOMPLETE] if len(entries) < len(status.entries) else []
    heading = f"$ git status --short --branch\n## {_safe(status.branch or '?')}"
    return [_Section(heading, {STATUS, BRANCH}, lines, notes, len(entries))]


def _subject(commit: str, screen: Screen) -> str:
    """Writes a line of the log. The subject is masked whole, and only then cut."""
    abbreviation, _, subject = commit.partition(" ")
    line = printable(f"{abbreviation} {screen.without_denied(mask(subject)[:_MAX_SCREENED])}")
    return line if len(line) <= MAX_SUBJECT_CHARACTERS else f"{line[:MAX_SUBJECT_CHARACTERS]}…"


def _logs(reading: Reading, screen: Screen) -> list[_Section]:
    sections, ahead, recent = [], reading.ahead or [], reading.recent or []
    if reading.ahead is not None:
        lines = [_subject(commit, screen) for commit in ahead[:MAX_BRANCH_COMMITS]]
        notes = ["(Older ones are not listed.)"] if len(ahead) > len(lines) else []
        heading = f"$ git log --oneline {_safe(reading.base)}..HEAD"
        sections.append(
            _Section(heading, set(), lines, notes if ahead else ["(None.)"], len(lines))
        )
    if recent:
        skipped = len(ahead) if recent[: len(ahead)] == ahead[: len(recent)] else 0
        if lines := [_subject(commit, screen) for commit in recent[skipped:]]:
            skip = f" --skip={skipped}" if skipped else ""
            heading = f"$ git log --oneline -{len(lines)}{skip}"
            sections.append(_Section(heading, {LOG}, lines, count=len(lines)))
        else:
            sections[0].views.add(LOG)
    return sections


def _diff(part: str, reading: Reading, screen: Screen) -> _Section:
    summary, whole = (BRANCH_STAT, BRANCH_DIFF) if part == COMMITTED else (STAT, DIFF)
    base = _safe(reading.base)
    arguments = {STAGED: " --cached", UNSTAGED: "", COMMITTED: f" {base}...HEAD"}[part]
    has_patch = whole in reading.views
    changes = [change for change in reading.diffs[part] if screen.may_name(change.path)]
    lines, patches, is_checked = [], {}, True
    for position, change in enumerate(changes[:MAX_LISTED]):
        counts = "+{} -{}".format(*change.counts) if change.counts else "binary"
        is_converted = change.path in screen.filtered or b"\0" in (change.patch or b"")
        line_ends, is_all = line_end_change(b"" if is_converted else change.patch or b"")
        remarks = [remark for remark in (change.remark, line_ends) if remark]
        if has_patch and change.counts and change.patch != b"" and not is_all:
            why = screen.why_withheld(change)
            is_checked &= why != UNCHECKED
            if why not in ("", UNCHECKED):
                remarks.append(f"lines not shown: {why}")
            else:
                patches[position] = change
        lines.append(" ".join([f"{_name(change)} | {counts}", *(f"({it})" for it in remarks)]))
    is_complete = len(changes) == len(reading.diffs[part])
    notes = [_INCOMPLETE] if not is_complete else [] if changes else ["(No changes.)"]
    if patches or (has_patch and len(changes) > MAX_LISTED):
        notes.append(_SUMMARY if is_checked or len(changes) > MAX_LISTED else _UNCHECKED)
    heading = f"$ git diff{arguments}{'' if has_patch else ' --stat'}"
    patch_view = whole if has_patch else ""
    return _Section(heading, {summary}, lines, notes, len(changes), patches, patch_view, is_checked)


def _add_hunks(sections: list[_Section], screen: Screen, room: int) -> int:
    """Adds a diff's hunks if all of them fit, and returns the number of characters added.

    Part of a diff would be wasted, since the agent would have to ask for the whole.
    """
    files = [(it, position, change) for it in sections for position, change in it.patches.items()]
    is_whole = all(it.is_checked and len(it.lines) == it.count for it in sections)
    if not is_whole or any(change.patch is None for *_, change in files):
        return 0
    patches = [change.patch or b"" for *_, change in files]
    if sum(map(len, patches)) > MAX_PATCH_BYTES or sum(map(least_size, patches)) > room:
        return 0
    texts = [f"\n{masked_hunks(change, screen.names(change.path))}" for *_, change in files]
    if (size := sum(map(len, texts))) > room:
        return 0
    for (section, position, _), text in zip(files, texts, strict=True):
        section.lines[position] += text
    for section in sections:
        section.views.add(section.patch_view)
        section.notes = [note for note in section.notes if note != _SUMMARY]
    return size


def _preface(reading: Reading, screen: Screen) -> list[str]:
    """Writes the notes that open the brief. They are never cut."""
    notes = []
    if reading.unread:
        commands = ", ".join(f"git {name}" for name in reading.unread)
        cause = f": {reading.cause}" if reading.cause else ""
        notes.append(f"(This is not complete. It lacks {commands}{cause}.)")
    if screen.prefix:
        here = printable(screen.prefix)
        notes.append(f"(Paths are from the checkout's top; this folder is {here}.)")
    return notes


def _joined(preface: list[str], sections: Iterable[_Section]) -> str:
    return "\n\n".join([*preface, *map(_Section.text, sections)])


def lay_out(
    reading: Reading, screen: Screen, budget: int, limits: Mapping[str, int]
) -> tuple[str, tuple[str, ...]]:
    """Returns the text and the views in it. A diff without its hunks counts as its summary.

    When room runs out, sections are dropped from the end, so none is ever sent without the status.
    """
    preface = _preface(reading, screen)
    sections = [*_status(reading, screen), *_logs(reading, screen)]
    parts = [COMMITTED] if COMMITTED in reading.diffs else []
    if STAGED in reading.diffs and UNSTAGED in reading.diffs:
        parts[:0] = [part for part in (STAGED, UNSTAGED) if reading.diffs[part]] or [UNSTAGED]
    sections += [_diff(part, reading, screen) for part in parts]

    room = budget - len(_joined(preface, []))
    for done, section in enumerate(sorted(sections, key=lambda it: len(it.text()))):
        section.cut_to(room // (len(sections) - done) - 2)
        room -= len(section.text()) + 2
    for view in (DIFF, BRANCH_DIFF):
        parts_of_view = [section for section in sections if section.patch_view == view]
        room -= _add_hunks(parts_of_view, screen, min(room, limits.get(view, room)))
    sections = [it for it in sections if it.lines or not it.count or STATUS in it.views]
    while sections and len(_joined(preface, sections)) > budget:
        sections.pop()
    given = {view for section in sections for view in section.views}
    text = _joined(preface, sections) if sections else ""
    return text, tuple(view for view in VIEWS if view in given)
