"""Runs the fixed commands behind git's views, all at once."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Collection
from typing import NamedTuple

from qc import fanout
from qc.briefs.git.changes import Change, Status, parse_diff, parse_status
from qc.briefs.git.checkout import (
    base_branch,
    is_index_safe_to_read,
    is_unborn,
    operation_in_progress,
    short_name,
)
from qc.history.predict.looks import BRANCH, BRANCH_DIFF, BRANCH_STAT, DIFF, LOG, STAT, STATUS
from qc.safety.running.git import git_argv, git_environment
from qc.safety.running.git_filters import filters_off

_log = logging.getLogger(__name__)

RECENT_COMMITS = 10
MAX_BRANCH_COMMITS = 30
MAX_OUTPUT_BYTES = 4 << 20

STAGED, UNSTAGED, COMMITTED = "staged", "unstaged", "committed"
_AHEAD, _IGNORED, _FILTERED = "ahead", "ignored", "filtered"

_DIFF = ("diff", "-z", "--numstat", "--no-prefix", "--find-renames", "--diff-filter=u")
_PATCH = ("--patch", "--unified=3", "--irreversible-delete")
_SUBJECTS = ("log", "-z", "--format=%h %s")
# The repository may name another working tree. Quoted paths are parsed as ASCII.
_OPTIONS = ("--work-tree=.", "-c", "core.quotePath=true", "-c", "diff.suppressBlankEmpty=false")


class Reading(NamedTuple):
    """Holds what git said. A part that was not asked for, or failed, is None or absent.

    `ahead` is the commits that `base` lacks. `ignored` lists the tracked files that an ignore rule
    covers, and `filtered` those that git would have passed through a filter.
    """

    views: Collection[str]
    commands: tuple[tuple[str, ...], ...]
    status: Status | None
    operation: str | None
    has_submodules: bool
    recent: list[str] | None
    base: str
    ahead: list[str] | None
    diffs: dict[str, list[Change]]
    ignored: list[str] | None
    filtered: list[str] | None


def _commands(
    checkout: str, views: Collection[str], base: str | None, switches: list[str] | None
) -> dict[str, tuple[str, ...]]:
    """Lists the commands by the part that each gives, the slowest first."""
    commands: dict[str, tuple[str, ...]] = {}
    may_read_tree = switches is not None
    # A diff may show a file that the index no longer has, or has under another name.
    tracked = ("ls-files", "-z", "--cached", *([] if is_unborn(checkout) else ["--with-tree=HEAD"]))
    if may_read_tree and (STATUS in views or BRANCH in views):
        commands[STATUS] = ("status", "-z", "--branch", "--untracked-files=normal", "--renames")
    if may_read_tree and (STAT in views or DIFF in views):
        diff = (*_DIFF, *(_PATCH if DIFF in views else ()))
        # A conflict is compared with our side, which shows its markers.
        commands[UNSTAGED], commands[STAGED] = (*diff, "--ours"), (*diff, "--cached")
    if base and (BRANCH_STAT in views or BRANCH_DIFF in views):
        diff = (*_DIFF, *(_PATCH if BRANCH_DIFF in views else ()))
        commands[COMMITTED] = (*diff, f"{base}...HEAD", "--")
        commands[_AHEAD] = (*_SUBJECTS, f"-{MAX_BRANCH_COMMITS + 1}", f"{base}..HEAD", "--")
    if may_read_tree and any("--patch" in command for command in commands.values()):
        commands[_IGNORED] = (*tracked, "--ignored", "--exclude-standard")
    if switches and commands:
        commands[_FILTERED] = (*tracked, "--", ".", ":(exclude,attr:!filter)")
    if LOG in views:
        commands[LOG] = (*_SUBJECTS, f"-{RECENT_COMMITS}", "HEAD", "--")
    return commands


def read_views(checkout: str, views: Collection[str], seconds: float) -> Reading:
    end = time.monotonic() + seconds
    # A broken `.git` must not send git on to a repository further up.
    environment = git_environment() | {"GIT_CEILING_DIRECTORIES": os.path.dirname(checkout)}
    if is_index_safe_to_read(checkout):
        switches = filters_off(checkout, environment, seconds)
    else:
        switches, views = None, [view for view in views if view == LOG]
    base = base_branch(checkout) if BRANCH_STAT in views or BRANCH_DIFF in views else None
    commands = _commands(checkout, views, base, switches)
    options = (*_OPTIONS, *(switches or ()))
    argvs = tuple(git_argv(checkout, command, options) for command in commands.values())
    ran = fanout.run(
        argvs, deadline=end - time.monotonic(), max_output=MAX_OUTPUT_BYTES, env=environment
    )
    results = dict(zip(commands, ran, strict=True))
    whole = {part: result.stdout for part, result in results.items() if not result.returncode}
    for part in results.keys() - whole.keys():
        _log.debug("git's %s: %s %r", part, results[part].outcome, results[part].stderr[:200])

    def listed(part: str) -> list[str] | None:
        return os.fsdecode(whole[part]).split("\0")[:-1] if part in whole else None

    diffs = {
        part: changes
        for part in (STAGED, UNSTAGED, COMMITTED)
        if part in results
        and (changes := parse_diff(results[part].stdout, part in whole)) is not None
    }
    return Reading(
        views=views,
        commands=argvs,
        status=parse_status(whole[STATUS]) if STATUS in whole else None,
        operation=operation_in_progress(checkout),
        has_submodules=os.path.exists(f"{checkout}/.gitmodules"),
        recent=listed(LOG),
        base=short_name(base or ""),
        ahead=listed(_AHEAD),
        diffs=diffs,
        ignored=listed(_IGNORED),
        filtered=listed(_FILTERED) if switches else [],
    )
