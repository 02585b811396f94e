"""Runs qc's own git commands, in batches that share a deadline."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Hashable, Mapping, Sequence
from typing import TypeVar

from qc import fanout
from qc.safety.running.git import git_argv, git_environment

_log = logging.getLogger(__name__)

MAX_OUTPUT_BYTES = 32 << 20

Command = Sequence[str]
Key = TypeVar("Key", bound=Hashable)


class GitRunner:
    """Runs commands at the top of a checkout, and records each argv in `commands`."""

    def __init__(
        self, checkout: str, seconds: float, variables: Mapping[str, str] | None = None
    ) -> None:
        self.checkout = checkout
        self.commands: list[tuple[str, ...]] = []
        self._end = time.monotonic() + seconds
        # A broken `.git` must not send git on to a repository further up.
        ceiling = {"GIT_CEILING_DIRECTORIES": os.path.dirname(checkout)}
        self._environment = git_environment() | ceiling | dict(variables or {})

    def run(
        self, commands: Mapping[Key, Command], options: Sequence[str] = (), share: float = 1.0
    ) -> dict[Key, fanout.Result]:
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
                _log.debug(
                    "git's %s: %s %r", commands[name][0], result.outcome, result.stderr[:200]
                )
        return results


def outputs(results: Mapping[str, fanout.Result]) -> dict[str, bytes]:
    """Keeps what the successful commands printed."""
    return {name: result.stdout for name, result in results.items() if not result.returncode}
