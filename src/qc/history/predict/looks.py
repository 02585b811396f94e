"""Labels a past turn by what the agent looked at first: git's views, code, or nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Final, NamedTuple

from qc.base import ops

if TYPE_CHECKING:
    from qc.agents.records import Call

GIT: Final = "git"
CODE: Final = "code"
NOTHING: Final = "nothing"

STATUS: Final = "status"
BRANCH: Final = "branch"
LOG: Final = "log"
STAT: Final = "stat"
DIFF: Final = "diff"
BRANCH_STAT: Final = "branch-stat"
BRANCH_DIFF: Final = "branch-diff"
VIEWS = (STATUS, BRANCH, LOG, STAT, DIFF, BRANCH_STAT, BRANCH_DIFF)

_OTHER = "other"
# These only frame or shorten what another command prints.
_TRIMMINGS = ("cd", "echo", "printf", "pwd", "true")
_PAGERS = ("head", "tail", "cat")
_SUMMARIES = ("--stat", "--name-only", "--name-status", "--numstat", "--shortstat")
_BASE = re.compile(
    r"(?:(?:origin|upstream)/)?(?:main|master|develop|trunk|HEAD)(?:\.{2,3}(?:HEAD)?)?"
)
_PLAIN_LOG = re.compile(r"-n?\d*|\d+|--(?:oneline|format|pretty|no-merges|decorate|max-count).*")


class Look(NamedTuple):
    """Describes an agent's first turn. `is_pure` says that it asked for nothing but `views`."""

    kind: str
    views: frozenset[str] = frozenset()
    is_pure: bool = False


def _git_view(words: list[str]) -> str:
    while words and words[0].startswith("-"):
        words = words[2 if words[0] in ("-C", "-c") else 1 :]
    name, *rest = words or [""]
    operands = [word for word in rest if not word.startswith("-")]
    if name == "status" and not operands:
        return STATUS
    if (name, rest) in (("branch", []), ("branch", ["--show-current"])):
        return BRANCH
    if (name, rest) == ("rev-parse", ["--abbrev-ref", "HEAD"]):
        return BRANCH
    if name == "log" and all(_PLAIN_LOG.fullmatch(it) or _BASE.fullmatch(it) for it in rest):
        return LOG
    if name == "diff" and all(map(_BASE.fullmatch, operands)):
        is_summary = any(word.startswith(_SUMMARIES) for word in rest)
        if operands in ([], ["HEAD"]):
            return STAT if is_summary else DIFF
        return BRANCH_STAT if is_summary else BRANCH_DIFF
    return _OTHER


@lru_cache(maxsize=4096)
def _asked_by(command: str) -> tuple[str, ...]:
    """Lists what a command asks for: views, and `_OTHER` for the rest."""
    if not any(word in command for word in ("status", "log", "diff", "branch", "rev-parse")):
        return (_OTHER,)
    from qc.safety.shell.parser import parse  # Predicting a look needs no parser.
    from qc.safety.shell.syntax import ShellSyntaxError

    try:
        commands = parse(command).commands
    except ShellSyntaxError:
        return (_OTHER,)
    return tuple(
        _git_view(it.words[1:]) if it.words[0] == "git" and not it.captured else _OTHER
        for it in commands
        if it.words and it.words[0] not in _TRIMMINGS and not (it.piped and it.words[0] in _PAGERS)
    )


def look_of(calls: Iterable[Call]) -> Look:
    """Describes the first turn among a pair's calls. Loading a skill is not yet a turn."""
    work = [call for call in calls if call.command or call.op != ops.OTHER]
    first = [call for call in work if call.turn == work[0].turn]
    asked = {it for call in first for it in _asked_by(call.command or "")}
    if views := frozenset(asked - {_OTHER}):
        return Look(GIT, views, _OTHER not in asked)
    return Look(CODE if any(call.op in ops.LOCATING_OPS for call in first) else NOTHING)
