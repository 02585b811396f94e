"""Writes git's views within a budget, and says what was left out.

The short views come first, each cut to a share of the room. What remains goes to the diffs' hunks.
A diff whose hunks do not all fit stays a summary.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from qc.base.display import printable
from qc.briefs.git.changes import Change, StatusLine
from qc.briefs.git.reading import COMMITTED, MAX_BRANCH_COMMITS, STAGED, UNSTAGED, Reading
from qc.briefs.git.screen import Screen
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

_INCOMPLETE = "(This list is not complete.)"
_SUMMARY = "(This is a summary: the diff is too long to show.)"
_ROOM_FOR_A_CUT = len("(1000000 more are not listed.)\n")


@dataclass
class _Section:
    """Holds a view: a heading, a list that may be cut, and closing notes.

    `patches` holds the files whose hunks may yet follow their line of the list, by its position.
    """

    heading: str
    views: set[str]
    lines: list[str]
    notes: list[str] = field(default_factory=list)
    count: int = 0
    patches: dict[int, Change] = field(default_factory=dict)
    patch_view: str = ""

    def text(self) -> str:
        more = self.count - len(self.lines)
        cut = [f"({more} more are not listed.)"] if more > 0 else []
        return "\n".join([self.heading, *self.lines, *cut, *self.notes])

    def cut_to(self, room: int) -> None:
        excess = len(self.text()) - room
        excess += _ROOM_FOR_A_CUT if excess > 0 else 0
        while excess > 0 and self.lines:
            excess -= len(self.lines.pop()) + 1


def _safe(lines: Iterable[str]) -> list[str]:
    text = "\n".join(map(printable, lines))
    return mask(text).split("\n") if text else []


def _name(file: StatusLine | Change) -> str:
    return f"{file.source} -> {file.path}" if file.source else file.path


def _status(reading: Reading, screen: Screen) -> list[_Section]:
    if not (status := reading.status):
        return []
    entries = [entry for entry in status.entries if screen.may_name(entry.path)]
    lines = [
        f"{entry.code} {_name(entry)}"
        + (" (perhaps unchanged: its filter was not run)" if is_doubtful else "")
        for entry in entries[:MAX_LISTED]
        for is_doubtful in [entry.code[1] == "M" and entry.path in screen.filtered]
    ]
    notes = [f"(A {reading.operation} is in progress.)"] if reading.operation else []
    if len(entries) < len(status.entries):
        notes.append(_INCOMPLETE)
    elif not entries:
        notes.append("(Nothing to commit.)")
    if reading.has_submodules:
        notes.append("(Uncommitted work inside submodules is not shown.)")
    heading = f"$ git status --short --branch\n## {_safe([status.branch or '?'])[0]}"
    return [_Section(heading, {STATUS, BRANCH}, _safe(lines), notes, len(entries))]


def _subjects(commits: Iterable[str], screen: Screen) -> list[str]:
    most = MAX_SUBJECT_CHARACTERS
    lines = _safe(map(screen.without_denied, commits))
    return [line if len(line) <= most else f"{line[:most]}…" for line in lines]


def _logs(reading: Reading, screen: Screen) -> list[_Section]:
    sections, ahead, recent = [], reading.ahead or [], reading.recent or []
    if reading.ahead is not None:
        lines = _subjects(ahead[:MAX_BRANCH_COMMITS], screen)
        notes = ["(Older ones are not listed.)"] if len(ahead) > len(lines) else []
        heading = f"$ git log --oneline {reading.base}..HEAD"
        sections.append(
            _Section(heading, set(), lines, notes if ahead else ["(None.)"], len(lines))
        )
    if recent:
        skipped = len(ahead) if recent[: len(ahead)] == ahead[: len(recent)] else 0
        if lines := _subjects(recent[skipped:], screen):
            skip = f" --skip={skipped}" if skipped else ""
            heading = f"$ git log --oneline -{len(lines)}{skip}"
            sections.append(_Section(heading, {LOG}, lines, count=len(lines)))
        else:
            sections[0].views.add(LOG)
    return sections


def _diff(part: str, reading: Reading, screen: Screen) -> _Section:
    summary, whole = (BRANCH_STAT, BRANCH_DIFF) if part == COMMITTED else (STAT, DIFF)
    arguments = {STAGED: " --cached", UNSTAGED: "", COMMITTED: f" {reading.base}...HEAD"}[part]
    has_patch = whole in reading.views
    changes = [change for change in reading.diffs[part] if screen.may_name(change.path)]
    lines, patches = [], {}
    for position, change in enumerate(changes[:MAX_LISTED]):
        counts = "+{} -{}".format(*change.counts) if change.counts else "binary"
        remarks = [change.remark] if change.remark else []
        if has_patch and change.counts and change.hunks != b"":
            if why := screen.why_withheld(change.path):
                remarks.append(f"lines not shown: {why}")
            else:
                patches[position] = change
        lines.append(" ".join([f"{_name(change)} | {counts}", *(f"({it})" for it in remarks)]))
    is_complete = len(changes) == len(reading.diffs[part])
    notes = [_INCOMPLETE] if not is_complete else [] if changes else ["(No changes.)"]
    notes += [_SUMMARY] if patches else []
    heading = f"$ git diff{arguments}{'' if has_patch else ' --stat'}"
    patch_view = whole if has_patch and screen.is_informed else ""
    return _Section(heading, {summary}, _safe(lines), notes, len(changes), patches, patch_view)


def _hunks(raw: bytes, path: str) -> str:
    """Masks the lines without their signs, so that they read as they do in the file."""
    lines = [line.removesuffix("\r") for line in raw.decode(errors="replace").split("\n")]
    masked = mask("\n".join(line[1:] for line in lines), path).split("\n")
    return "\n".join(printable(a[:1] + b) for a, b in zip(lines, masked, strict=True))


def _add_hunks(sections: list[_Section], room: int) -> int:
    """Completes one diff if all its hunks fit, and gives the characters added.

    Part of a diff would be wasted, since the agent would have to ask for the whole.
    """
    files = [(it, position, change) for it in sections for position, change in it.patches.items()]
    is_whole = all(len(it.lines) == it.count for it in sections)
    if not is_whole or any(change.hunks is None for *_, change in files):
        return 0
    if sum(len(change.hunks or b"") for *_, change in files) > room:
        return 0
    texts = [f"\n{_hunks(change.hunks or b'', change.path)}" for *_, change in files]
    if (size := sum(map(len, texts))) > room:
        return 0
    for (section, position, _), text in zip(files, texts, strict=True):
        section.lines[position] += text
    for section in sections:
        section.views.add(section.patch_view)
        section.notes = [note for note in section.notes if note != _SUMMARY]
    return size


def _joined(sections: Iterable[_Section], screen: Screen) -> str:
    top = f"(Paths are from the checkout's top; this folder is {printable(screen.prefix)}.)"
    return "\n\n".join([*([top] if screen.prefix else []), *map(_Section.text, sections)])


def lay_out(
    reading: Reading, screen: Screen, budget: int, limits: Mapping[str, int]
) -> tuple[str, tuple[str, ...]]:
    """Gives the text, and the views in it. A diff that was cut counts as its summary."""
    sections = [*_status(reading, screen), *_logs(reading, screen)]
    parts = [COMMITTED] if COMMITTED in reading.diffs else []
    if STAGED in reading.diffs and UNSTAGED in reading.diffs:
        parts[:0] = [part for part in (STAGED, UNSTAGED) if reading.diffs[part]] or [UNSTAGED]
    sections += [_diff(part, reading, screen) for part in parts]

    room = budget - len(_joined([], screen))
    for done, section in enumerate(sorted(sections, key=lambda it: len(it.text()))):
        section.cut_to(room // (len(sections) - done) - 2)
        room -= len(section.text()) + 2
    for view in (DIFF, BRANCH_DIFF):
        parts_of_view = [section for section in sections if section.patch_view == view]
        room -= _add_hunks(parts_of_view, min(room, limits.get(view, room)))
    sections = [section for section in sections if section.lines or not section.count]
    while sections and len(_joined(sections, screen)) > budget:
        sections.pop()
    given = {view for section in sections for view in section.views}
    return _joined(sections, screen) if sections else "", tuple(it for it in VIEWS if it in given)
