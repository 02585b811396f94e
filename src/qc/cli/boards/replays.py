"""Runs a replay over each of the chosen projects whose repository can still be read."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

from qc.cli.boards import options
from qc.harness.snapshots import UnreadableRepositoryError
from qc.history.records import Pair
from qc.history.store import History
from qc.quoting import printable
from qc.settings import load_settings

Trial = TypeVar("Trial")


def replay_projects(
    args: argparse.Namespace, trials: Callable[[str, list[Pair], float], Iterable[Trial]]
) -> list[Trial]:
    """`trials` takes a repository, all its pairs and the threshold of convergence."""
    projects = sorted({pair.project for pair in options.load_pairs(args)})
    threshold = load_settings().threshold
    tried: list[Trial] = []
    for project in projects:
        with History.open() as history:
            pairs = list(history.pairs(project, with_calls=False, unprompted=True))
        try:
            tried += list(trials(project, pairs, threshold))
        except UnreadableRepositoryError as error:
            if project == projects[-1] and not tried:
                raise
            print(printable(f"left out: {error}"), file=sys.stderr)
    return tried
