"""Runs the git commands behind the views, and gathers what they print.

All the views are read in one batch. Before it, git is asked what the batch depends on: its
settings, and the base. After it, git is asked which of the changed files an ignore rule covers.
"""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from qc import fanout
from qc.briefs.git.base import BaseFinder, short_name
from qc.briefs.git.changes import (
    Change,
    Status,
    parse_diff,
    parse_operations,
    parse_status,
    unquoted,
)
from qc.briefs.git.hunks import WHOLE_FILE
from qc.history.predict.looks import BRANCH, BRANCH_DIFF, BRANCH_STAT, DIFF, LOG, STAT, STATUS
from qc.safety.running.git import why_too_old
from qc.safety.running.git_filters import LIST_SETTINGS, filters_off, parse_settings
from qc.safety.running.git_runner import Command, GitRunner, outputs

RECENT_COMMITS = 10
MAX_BRANCH_COMMITS = 30
# A diff of more files than this is only ever summarised, so its files are not checked.
_MAX_CHECKED = 300

STAGED, UNSTAGED, COMMITTED = "staged", "unstaged", "committed"
_AHEAD, _FILTERED, _INDEX, _OPERATIONS = "ahead", "filtered", "index", "operations"
_SETTINGS, _TOP, _IGNORED = "settings", "top", "ignored"

_STATUS = ("status", "--porcelain", "-z", "--branch", "--renames")
# Only the long form names an operation in progress. No file matches its path, so it is quick.
_LONG_STATUS = ("status", "--long", "--no-ahead-behind", "--untracked-files=no", "--", ".git")
_DIFF = ("diff", "-z", "--numstat", "--no-prefix", "--find-renames", "--diff-filter=u")
_PATCH = ("--patch", WHOLE_FILE, "--irreversible-delete")
_SUBJECTS = ("log", "-z", "--format=%h %s")
# These pin down the forms that are parsed, whatever the user's settings for display.
_OPTIONS = (
    "-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false",
    "-c", "color.status=false", "-c", "status.displayCommentPrefix=false",
)  # fmt: skip
_SUBMODULE = re.compile(rb"\x00160000 [^\t]*\t([^\0]*)")
# Git succeeds although it could not look at a file or a folder, and only warns of that.
_SKIPPED_PATH = re.compile(rb"could not open directory|: Permission denied")
_FALSE = ("", "0", "false", "no", "off")


class Reading(NamedTuple):
    """Holds what git said. A part that was not asked for, or that failed, is None or absent.

    `ahead` is the commits that `base` lacks. `is_ignored` says of the changed files whether an
    ignore rule covers them, and `filtered` lists the files that git would pass through a content
    filter. `unread` names the commands that gave nothing, and `cause` says why, if that is known.
    """

    views: Collection[str]
    commands: tuple[tuple[str, ...], ...]
    status: Status | None
    lists_untracked: bool
    operations: list[str] | None
    has_submodules: bool | None
    recent: list[str] | None
    base: str
    ahead: list[str] | None
    diffs: dict[str, list[Change]]
    is_ignored: dict[str, bool]
    filtered: list[str] | None
    unread: list[str]
    cause: str


def _why_unsafe(settings: Mapping[str, str], git: GitRunner) -> str:
    """Says why git must not be asked about the working tree or the index, or gives ""."""

    def is_on(key: str) -> bool:
        return settings.get(key, "").lower() not in _FALSE

    if filters_off(settings) is None:
        return "a content filter cannot be switched off"
    if is_on("index.sparse") and is_on("core.sparsecheckout"):
        return "git may write objects when it reads a sparse index"
    if "core.worktree" in settings or is_on("core.bare"):
        top = git.run({_TOP: ("rev-parse", "--show-toplevel")})[_TOP].stdout.removesuffix(b"\n")
        if not (os.path.isdir(top) and os.path.samefile(top, git.checkout)):
            return "the repository's working tree is not this folder"
    return ""


def _commands(
    views: Collection[str], base: str | None, lists_untracked: bool, *, has_filters: bool
) -> dict[str, Command]:
    """Lists the commands by the part of the reading that each gives, the slowest first."""
    commands: dict[str, Command] = {}
    if STATUS in views or BRANCH in views:
        commands[STATUS] = (*_STATUS, f"--untracked-files={'normal' if lists_untracked else 'no'}")
    if STAT in views or DIFF in views:
        diff = (*_DIFF, *(_PATCH if DIFF in views else ()))
        # A conflict is compared with our side, which shows its markers.
        commands[UNSTAGED], commands[STAGED] = (*diff, "--ours"), (*diff, "--cached")
    if STATUS in commands:
        commands[_OPERATIONS], commands[_INDEX] = _LONG_STATUS, ("ls-files", "-z", "--stage")
    if base:
        patch = _PATCH if BRANCH_DIFF in views else ()
        commands[COMMITTED] = (*_DIFF, *patch, f"{base}...HEAD", "--")
        commands[_AHEAD] = (*_SUBJECTS, f"-{MAX_BRANCH_COMMITS + 1}", f"{base}..HEAD", "--")
    if has_filters and commands:
        commands[_FILTERED] = ("ls-files", "-z", "--", ".", ":(exclude,attr:!filter)")
    if LOG in views:
        commands[LOG] = (*_SUBJECTS, f"-{RECENT_COMMITS}", "--ignore-missing", "HEAD", "--")
    return commands


def _check_ignored(diffs: Iterable[list[Change]], git: GitRunner) -> dict[str, bool]:
    """Says of each name in the diffs whether an ignore rule covers it, if lines may be shown."""
    changes = list(chain.from_iterable(it for it in diffs if len(it) <= _MAX_CHECKED))
    if not any(change.patch for change in changes):
        return {}
    names = sorted({name for change in changes for name in (change.path, change.source) if name})
    # With "./" in front, no name is taken for an option or for a pathspec's magic.
    command = ("check-ignore", "--no-index", *(f"./{name}" for name in names))
    result = git.run({_IGNORED: command}, _OPTIONS)[_IGNORED]
    if result.returncode not in (0, 1):  # 1 means that none is ignored.
        return {}
    ignored = set(map(unquoted, result.stdout.splitlines()))
    return {name: f"./{name}" in ignored for name in names}


def _has_submodules(checkout: str, index: bytes) -> bool:
    """Says whether any repository within this one is checked out, and so may hold changes."""
    paths = map(os.fsdecode, _SUBMODULE.findall(b"\0" + index))
    return any(os.path.lexists(f"{checkout}/{path}/.git") for path in paths)


def _cause(results: Iterable[fanout.Result]) -> str:
    """Says why commands failed. Git's own message is never passed on: it may hold a denied path."""
    outcomes = {result.outcome for result in results if result.returncode}
    if fanout.EXITED in outcomes and (message := why_too_old()):
        return message
    return "git took too long" if outcomes & {fanout.TIMED_OUT, fanout.NOT_STARTED} else ""


def read_views(
    checkout: str, views: Collection[str], seconds: float, *, prompt: str, lists_untracked: bool
) -> Reading:
    """Reads the views within `seconds`. The `prompt` may name the base."""
    git = GitRunner(checkout, seconds)
    finder = BaseFinder(prompt) if BRANCH_STAT in views or BRANCH_DIFF in views else None
    first = git.run({_SETTINGS: LIST_SETTINGS, **(finder.questions if finder else {})}, share=1 / 2)
    answers = outputs(first)
    base = finder.find(answers, git) if finder else None

    settings = parse_settings(answers.get(_SETTINGS, b""))
    unsafe = _why_unsafe(settings, git) if _SETTINGS in answers else "git's settings are unreadable"
    switches = filters_off(settings) or []
    wanted = _commands(views, base, lists_untracked, has_filters=bool(switches))
    # Any diff reads the index, even one between two commits.
    commands = {part: it for part, it in wanted.items() if not unsafe or part == LOG}
    # Naming the working tree keeps git to this folder, whatever the settings say by now.
    options = ("--work-tree=.", *_OPTIONS, *switches)
    # If one command is late, there must still be time to check the files of the others.
    results = git.run(commands, options, share=0.9)
    whole = outputs(results)

    def listed(part: str) -> list[str] | None:
        return os.fsdecode(whole[part]).split("\0")[:-1] if part in whole else None

    diffs = {
        part: changes
        for part in (STAGED, UNSTAGED, COMMITTED)
        if part in results
        and (changes := parse_diff(results[part].stdout, part in whole)) is not None
    }
    names = {STATUS: "status", STAGED: "diff", UNSTAGED: "diff", LOG: "log"}
    names[COMMITTED] = "diff of the branch"
    unread = [part for part in names if part in wanted and part not in whole and part not in diffs]
    status = parse_status(whole[STATUS]) if STATUS in whole else None
    if status and _SKIPPED_PATH.search(results[STATUS].stderr):
        status = status._replace(is_whole=False)
    return Reading(
        views=views,
        is_ignored=_check_ignored(diffs.values(), git),
        commands=tuple(git.commands),
        status=status,
        lists_untracked=lists_untracked,
        operations=parse_operations(whole[_OPERATIONS]) if _OPERATIONS in whole else None,
        has_submodules=_has_submodules(checkout, whole[_INDEX]) if _INDEX in whole else None,
        recent=listed(LOG),
        base=short_name(base or ""),
        # With no commit in common the diff fails, and the log would list the whole history.
        ahead=listed(_AHEAD) if COMMITTED in diffs else None,
        diffs=diffs,
        filtered=listed(_FILTERED) if switches else [],
        unread=list(dict.fromkeys(names[part] for part in unread)),
        cause=unsafe or _cause(results[part] for part in unread),
    )
