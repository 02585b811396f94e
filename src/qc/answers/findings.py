"""Defines what an operator with a check of its own is given, and what it gives back."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from qc.answers.question.topic import Topic
from qc.answers.records import Commit, Conversation, Hit
from qc.answers.relations.scope import EVERYWHERE, Scope
from qc.answers.relations.sources import Sources


class Inquiry(NamedTuple):
    """Asks for one action on one topic.

    `said` holds the clause's other words in lower case, such as "who", "last" or "default".
    `limit` is the most files, or None for all. With `code`, each hit has its source. `deadline` is
    a time of `time.monotonic`. A reason may quote only the files in the folder `shown`.
    """

    sources: Sources
    action: str
    topic: Topic
    said: tuple[str, ...] = ()
    scope: Scope = EVERYWHERE
    limit: int | None = 10
    code: bool = False
    deadline: float = inf
    shown: str = ""


class Finding(NamedTuple):
    """Is an operator's result. One whose topic fails its check gives None instead.

    `confidence` is the chance that it is right, given that this action was asked for. If `absent`,
    that is the chance that there truly is none. A finding that is neither sure nor absent has a low
    confidence, and its `reason` says what is in doubt. `total` counts the files before `limit`, and
    `commands` do the same by hand, from the top of the tree.
    """

    hits: tuple[Hit, ...]
    confidence: float
    reason: str
    absent: bool = False
    total: int = 0
    commits: tuple[Commit, ...] = ()
    conversations: tuple[Conversation, ...] = ()
    commands: tuple[list[str], ...] = ()


def unsure_of(finding: Finding, doubt: str) -> Finding:
    """Keeps a finding's hits and commits as leads."""
    return finding._replace(confidence=0.0, absent=False, reason=f"{doubt}; {finding.reason}")
