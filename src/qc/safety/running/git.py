"""Runs qc's own git commands, so that they write nothing and run nothing that a repository names.

`run_git` is for commands that read only commits, trees and blobs. Those that look at the working
tree, such as `status`, also run content filters, which no one option turns off: give `git_argv`
the options of `qc.safety.running.git_filters` for them.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

from qc import fanout

TIMEOUT_SECONDS = 60.0
MAX_OUTPUT_BYTES = 256 << 20

_GIT = (
    "git", "--no-pager", "--no-optional-locks", "--no-replace-objects",
    "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null",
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
    "status": (_NO_SUBMODULES, "--porcelain"),
    "config": (),
    "ls-files": (),
    "ls-tree": (),
}
# A partial clone fetches what it lacks, with programs that it names. Older versions of git ignore
# the first variable; the second outranks any `protocol.*.allow` of the repository's.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
# The user's own configuration says whose repositories are safe to read.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def git_argv(folder: str, command: Sequence[str], options: Sequence[str] = ()) -> tuple[str, ...]:
    """Spells out a command with its safeguards. `options` are for git itself."""
    name, *rest = command
    return (*_GIT, "-C", folder, *options, name, *_SAFEGUARDS[name], *rest)


def git_environment() -> dict[str, str]:
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    return inherited | _ENVIRONMENT


def run_git(
    folder: str, commands: Iterable[Sequence[str]], timeout: float = TIMEOUT_SECONDS
) -> list[fanout.Result]:
    """Runs commands that read no working file, in `folder`. Without git they merely fail."""
    return fanout.run(
        [git_argv(folder, command) for command in commands],
        timeout=timeout,
        max_output=MAX_OUTPUT_BYTES,
        env=git_environment(),
    )
