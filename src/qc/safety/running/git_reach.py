"""Classifies what a read-only git command can print: only names and messages, or files' text.

`qc do` uses this to decide whether the command could show a secret file, and so needs a yes.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal

from qc.safety.shell.parser import parse

Shown = Literal["names", "current text", "past text", "anything"]

_NAMES = {"branch", "tag", "shortlog", "describe", "rev-parse", "rev-list", "merge-base"}
_NAMES |= {"ls-files", "ls-tree", "worktree", "for-each-ref", "show-ref", "count-objects"}
_LISTS = {"status", "log", "reflog"}
_TEXTS = {"diff", "show", "blame", "grep", "stash"}
_SUMMARIES = {"--stat", "--numstat", "--shortstat", "--name-only", "--name-status"}
_ADDS_NO_TEXT = re.compile(
    r"[^-].*|--|-n?\d*|-[sb]+|-u(?:no|all)|--(?:oneline|graph|all|decorate|no-merges|short|branch"
    r"|porcelain|cached|staged|reverse|first-parent|format|pretty|since|until|author|date)(?:=.*)?",
    re.DOTALL,
)
_UNTRACKED = {"--no-index", "--untracked", "--no-exclude-standard", "--recurse-submodules"}


def _shown_by(words: list[str]) -> Shown:
    name, *rest = [word for word in words if word != "--no-pager"] or [""]
    if name in _NAMES:
        return "names"
    if name not in _LISTS | _TEXTS or _UNTRACKED.intersection(rest):
        return "anything"
    others = [word for word in rest if word not in _SUMMARIES]
    lists = name in _LISTS or [name, *rest[:1]] == ["stash", "list"]
    sums_up = name in ("diff", "stash") and others != rest
    if (lists or sums_up) and all(map(_ADDS_NO_TEXT.fullmatch, others)):
        return "names"
    is_current = name in ("diff", "status") and all(w[:1] == "-" or w == "HEAD" for w in rest)
    return "current text" if is_current else "past text"


def shown_by_git(command: str) -> Iterator[Shown]:
    """Classifies each git command in a script. `obstacle_in_reach` must have accepted it."""
    for words in (each.words for each in parse(command).commands):
        if words[:1] == ["git"]:
            yield _shown_by(words[1:])
        elif words[:1] in (["bash"], ["sh"]):
            yield from shown_by_git(words[2])
