"""Runs a replay over each of the chosen projects whose repository can still be read."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

from qc.base.errors import QcError
from qc.base.quoting import printable
from qc.base.settings import load_settings
from qc.cli.boards import options
from qc.cli.terminal import progress_line
from qc.history.records import Pair
from qc.history.store import History

Trial = TypeVar("Trial")
# Takes a repository, all its pairs and the threshold of convergence.
Replay = Callable[[str, list[Pair], float], Iterable[Trial]]


def replay_each(
    projects: Iterable[str], replay: Replay[Trial]
) -> tuple[list[Trial], dict[str, QcError]]:
    """The trials, and what stopped each project that could not be replayed to its end."""
    threshold, tried, failures = load_settings().threshold, list[Trial](), {}
    with progress_line() as show:
        for project in sorted(projects):
            with History.open() as history:
                pairs = list(history.pairs(project, with_calls=False, unprompted=True))
            try:
                for trial in replay(project, pairs, threshold):
                    tried.append(trial)
                    show(f"replaying prompt {len(tried):,}")
            except QcError as error:
                failures[project] = error
    return tried, failures


def replay_projects(args: argparse.Namespace, replay: Replay[Trial]) -> list[Trial]:
    """A project that fails is reported and left out, unless nothing else is left."""
    tried, failures = replay_each({pair.project for pair in options.load_pairs(args)}, replay)
    last = failures.popitem()[1] if failures and not tried else None
    for error in failures.values():
        print(printable(f"left out: {error}"), file=sys.stderr)
    if last:
        raise last
    return tried
