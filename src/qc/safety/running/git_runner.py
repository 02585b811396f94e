"""Runs qc's own git commands, in batches that share a deadline."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import TypeVar

from qc import fanout
from qc.safety.running.git import git_argv, git_environment

_log = logging.getLogger(__name__)

MAX_OUTPUT_BYTES = 32 << 20

Command = Sequence[str]
Key = TypeVar("Key", bound=Hashable)

# The resident server sets this, to run other calls meanwhile. So hold no lock over `GitRunner.run`,
# not even the one that `cached_property` takes in Python 3.11.
while_git_runs: ContextVar[Callable[[], AbstractContextManager[None]]] = ContextVar(
    "while_git_runs", default=nullcontext
)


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
        left = self._end - time.monotonic()
        with while_git_runs.get()():
            began = time.monotonic()
            ran = fanout.run(
                argvs,
                deadline=share * left,
                max_output=MAX_OUTPUT_BYTES,
                cwd=os.sep,  # The server may be in another caller's folder by now.
                env=self._environment,
            )
            left -= time.monotonic() - began
        self._end = time.monotonic() + left  # Waiting for other calls is not git's time.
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
