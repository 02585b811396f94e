"""Runs the git commands of one brief, in batches that share a deadline."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Mapping, Sequence

from qc import fanout
from qc.safety.running.git import git_argv, git_environment

_log = logging.getLogger(__name__)

MAX_OUTPUT_BYTES = 32 << 20

Command = Sequence[str]


class GitRunner:
    """Runs commands at the top of a checkout, and records each argv in `commands`."""

    def __init__(self, checkout: str, seconds: float) -> None:
        self.checkout = checkout
        self.commands: list[tuple[str, ...]] = []
        self._end = time.monotonic() + seconds
        # A broken `.git` must not send git on to a repository further up.
        ceiling = {"GIT_CEILING_DIRECTORIES": os.path.dirname(checkout)}
        self._environment = git_environment() | ceiling

    def run(
        self, commands: Mapping[str, Command], options: Sequence[str] = (), share: float = 1.0
    ) -> dict[str, fanout.Result]:
        """Runs named commands at once. They may take this `share` of the time that is left."""
        argvs = [git_argv(self.checkout, command, options) for command in commands.values()]
        self.commands += argvs
        ran = fanout.run(
            argvs,
            deadline=share * (self._end - time.monotonic()),
            max_output=MAX_OUTPUT_BYTES,
            env=self._environment,
        )
        results = dict(zip(commands, ran, strict=True))
        for name, result in results.items():
            if result.returncode:
                _log.debug("git's %s: %s %r", name, result.outcome, result.stderr[:200])
        return results


def outputs(results: Mapping[str, fanout.Result]) -> dict[str, bytes]:
    """Keeps what the successful commands printed."""
    return {name: result.stdout for name, result in results.items() if not result.returncode}
