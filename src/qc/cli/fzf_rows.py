"""Prints what fzf shows for `qc ask -i`.

A row is three fields between tabs: its `Target`, the line to scroll its preview to, and its text.
The first row is the header. Its caller adds the two empty fields, so that an error can be it too.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

from qc.answers.printing import Style, hit_line, verdict
from qc.answers.records import Answer
from qc.base.display import printable
from qc.base.project import checkout_root
from qc.cli.colours import LINE, paint, percent_encoded
from qc.cli.matches import lines_in

HINT = "Type a question. Enter opens the line in your editor, and Esc leaves."
_LINES_AROUND = 300
_MOST_CHARACTERS = 500
_GIT_SECONDS = 2.0
_CHOSEN = "1;7"
_TARGET = re.compile(r"([0-9a-f]*):([0-9]{1,9}):([0-9]{1,9}):(/[A-Za-z0-9/._~%-]*)")


class Target(NamedTuple):
    """Is a place in the file at an absolute `path`, or a `commit` of the folder there."""

    path: str
    line: int = 1
    column: int = 1
    commit: str = ""

    def __str__(self) -> str:
        return f"{self.commit}:{self.line}:{self.column}:{percent_encoded(self.path)}"

    @classmethod
    def parse(cls, field: str) -> Target | None:
        if not (found := _TARGET.fullmatch(field.strip())):
            return None
        commit, line, column, path = found.groups()
        return cls(os.fsdecode(unquote_to_bytes(path)), int(line), int(column), commit)


def rows(answer: Answer, style: Style, folder: str) -> Iterator[str]:
    yield printable(verdict(answer))
    for commit in answer.commits:
        yield f"{Target(folder, commit=commit.hash)}\t1\t{style.commit(commit)}"
    for hit in answer.hits:
        path = os.path.normpath(os.path.join(folder, hit.path))
        target = Target(path, hit.line or 1, hit.column or 1)
        yield f"{target}\t{min(target.line, _LINES_AROUND + 1)}\t{hit_line(hit, style)}"


def _commit_lines(target: Target) -> list[str]:
    from qc.safety.running.git_runner import GitRunner

    git = GitRunner(checkout_root(target.path) or target.path, _GIT_SECONDS)
    show = ("log", "-1", "--format=medium", "--name-status", "--no-renames", target.commit, "--")
    result = git.run({"show": show})["show"]
    text = "git cannot show it" if result.returncode else result.stdout.decode(errors="replace")
    return text.split("\n")[: 2 * _LINES_AROUND]


def preview(field: str, has_colour: bool) -> Iterator[str]:
    if not (target := Target.parse(field)):
        return
    if target.commit:
        yield from map(printable, _commit_lines(target))
    elif isinstance(lines := lines_in(target.path), str):
        yield f"no preview: {lines}"
    else:
        first = max(target.line - _LINES_AROUND, 1)
        for number, line in enumerate(lines[first - 1 : target.line + _LINES_AROUND], first):
            text, is_chosen = line.decode()[:_MOST_CHARACTERS].expandtabs(4), number == target.line
            margin = f"{number:5}{':' if is_chosen else ' '} "
            if has_colour:
                yield paint(margin, LINE) + (paint(text, _CHOSEN) if is_chosen else printable(text))
            else:
                yield margin + printable(text)
