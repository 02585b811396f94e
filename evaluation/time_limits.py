"""Lifts the limits at which qc settles for less, so that a busy machine gives the same figures."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from unittest.mock import patch

from qc.answers.leads import commits
from qc.briefs import compose
from qc.safety.running.git import TIMEOUT_SECONDS


@contextmanager
def lifted() -> Iterator[None]:
    with (
        patch.object(
            commits, "learn_commits", partial(commits.learn_commits, timeout=TIMEOUT_SECONDS)
        ),
        patch.object(compose, "GIT_SECONDS", TIMEOUT_SECONDS),
    ):
        yield
