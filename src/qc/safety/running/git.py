"""Runs qc's own git commands, so that they write nothing and run nothing that a repository names.

A repository's configuration can make even a reading command start a program, and the repository
may come from a stranger. `run_git` is safe for commands that read no working file. Those that do,
such as `status`, also run content filters, which no single option turns off: give `git_argv` the
options from `qc.safety.running.git_filters` for them.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping, Sequence

from qc import fanout

# `git diff --no-relative`, which `qc do` uses, came in this version. `.ci/gits` tests on it.
OLDEST_GIT = (2, 28)
TIMEOUT_SECONDS = 60.0
MAX_OUTPUT_BYTES = 256 << 20

_GIT = ("git", "--no-pager", "--no-optional-locks", "--no-replace-objects")
_OVERRIDES = (
    # Before 2.36, git would take "false" for the name of a program.
    "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null",
    "-c", "status.submoduleSummary=false",
    "-c", "log.showRoot=true", "-c", "diff.relative=false", "-c", "diff.orderFile=/dev/null",
    # The first would rewrite the index despite --no-optional-locks; the second may store trees.
    "-c", "diff.autoRefreshIndex=false", "-c", "index.sparse=false",
)  # fmt: skip
_NO_DRIVERS = ("--no-ext-diff", "--no-textconv", "--no-color")
_PLAIN = (
    *_NO_DRIVERS, "--no-show-signature", "--no-notes", "--no-mailmap", "--no-renames",
    "--encoding=UTF-8",
)  # fmt: skip
# To look inside a submodule, git runs itself under that repository's configuration.
_NO_SUBMODULES = "--ignore-submodules=dirty"
_SAFEGUARDS = {
    "log": _PLAIN,
    "show": _PLAIN,
    "diff": (*_NO_DRIVERS, _NO_SUBMODULES, "--submodule=short"),
    "status": (_NO_SUBMODULES,),
    "grep": ("--no-textconv", "--no-color", "--no-recurse-submodules"),
    "cat-file": (),
    "check-ignore": (),
    "config": (),
    "for-each-ref": (),
    "ls-files": (),
    "ls-tree": (),
    "rev-list": (),
    "rev-parse": (),
}
# A partial clone fetches what it lacks, with programs that it names. Older versions of git ignore
# the first variable; the second outranks any `protocol.*.allow` of the repository's.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
_VERSION = re.compile(rb"git version (\d+)\.(\d+)")
_VERSION_SECONDS = 2.0


def git_argv(folder: str, command: Sequence[str], options: Sequence[str] = ()) -> tuple[str, ...]:
    """Builds a command's argv with its safeguards. `options` go before the command's name."""
    name, *rest = command
    overrides = () if name == "config" else _OVERRIDES  # They would hide the settings asked for.
    return (*_GIT, *overrides, "-C", folder, *options, name, *_SAFEGUARDS[name], *rest)


def git_environment() -> dict[str, str]:
    """Returns the environment without the variables that redirect git or name programs for it.

    `GIT_CONFIG_*` stays: it holds the user's own settings, such as `safe.directory`. The options
    in `git_argv` outrank them.
    """
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name.startswith("GIT_CONFIG_")
    }
    return inherited | _ENVIRONMENT


def why_too_old(environment: Mapping[str, str] | None = None) -> str | None:
    """Returns a message for the user if the git on the PATH is older than qc supports."""
    (result,) = fanout.run([("git", "version")], timeout=_VERSION_SECONDS, env=environment)
    version = _VERSION.match(result.stdout)
    if not version or (found := (int(version[1]), int(version[2]))) >= OLDEST_GIT:
        return None
    return "git {}.{} is too old for qc; install git {}.{} or later".format(*found, *OLDEST_GIT)


def run_git(
    folder: str, commands: Iterable[Sequence[str]], timeout: float = TIMEOUT_SECONDS
) -> list[fanout.Result]:
    """Runs commands that read no working file, in `folder`. If git is missing, each fails."""
    return fanout.run(
        [git_argv(folder, command) for command in commands],
        timeout=timeout,
        max_output=MAX_OUTPUT_BYTES,
        env=git_environment(),
    )
