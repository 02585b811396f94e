"""Reads a repository's objects through git, without running anything that it configures.

Only commands that read commits, trees and blobs belong here. Those that look at the working tree,
such as `status`, run the repository's filters, and no option turns all of them off.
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
)  # fmt: skip
_PLAIN = (
    "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-mailmap",
    "--no-color", "--no-renames", "--encoding=UTF-8",
)  # fmt: skip
_SAFEGUARDS = {"log": _PLAIN, "show": _PLAIN, "ls-tree": ()}
# A partial clone fetches what it lacks, with programs that it names. Older versions of git ignore
# the first variable; the second outranks any `protocol.*.allow` of the repository's.
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "LC_ALL": "C"}
# The user's own configuration says whose repositories are safe to read.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")


def run_git(
    folder: str, commands: Iterable[Sequence[str]], timeout: float = TIMEOUT_SECONDS
) -> list[fanout.Result]:
    """Runs `log`, `show` or `ls-tree` commands in `folder`. Without git they merely fail."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    return fanout.run(
        [(*_GIT, "-C", folder, name, *_SAFEGUARDS[name], *rest) for name, *rest in commands],
        timeout=timeout,
        max_output=MAX_OUTPUT_BYTES,
        env=inherited | _ENVIRONMENT,
    )
