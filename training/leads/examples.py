"""Replays public logs and commits against their repositories, and keeps each one's candidates."""

from __future__ import annotations

import inspect
import os
from collections.abc import Container, Iterator, Set
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qc.answers.leads.candidates import Candidates
from qc.answers.leads.memories import Memories
from qc.answers.leads.signals import FEATURES, describe
from qc.answers.lookups.model import FILE_NAME as LOOKUP_WEIGHTS
from qc.answers.question.arguments import parse_arguments
from qc.harness.replay import MIN_WORDS
from qc.kernels.models.cache import shipped_path
from training.leads.changes import described_changes, libraries
from training.listwise import Floats
from training.openings import openings, replay
from training.sources.prompts import REPLAYED
from training.workspace import Workspace

# What qc is given besides the prompt and the tree.
CONTENT, COMMITS, HISTORY, SESSION = SETTINGS = ("content", "+ commits", "+ history", "+ session")
FIRST_DAY, COMMIT_MESSAGE = "session without history", "commit message"

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Example:
    """Holds a row for each candidate, and which of them were `used` and were still `unseen`.

    It `is_scored` if the prompt has a subject and led to a new file. If the work `is_delegated`,
    more may have been used than the log shows.
    """

    repository: str
    setting: str
    rows: Floats
    used: Flags
    unseen: Flags
    is_scored: bool = False
    is_delegated: bool = False

    @property
    def opened(self) -> Flags:
        return self.used & self.unseen


def _labelled(
    found: Candidates, used: Set[str], seen: Container[str]
) -> tuple[Floats, Flags, Flags]:
    paths = list(map(os.fsdecode, found.paths))
    return (
        np.array(describe(found).rows, np.float32).reshape(-1, len(FEATURES)),
        np.array([path in used for path in paths], bool),
        np.array([path not in seen for path in paths], bool),
    )


def _opened_before(workspace: Workspace, name: str) -> dict[tuple[str, int], frozenset[str]]:
    before, so_far = {}, dict[str, frozenset[str]]()
    for opening in openings(workspace, name):
        log = opening.key[0]
        before[opening.key] = so_far.get(log, frozenset())
        so_far[log] = before[opening.key] | opening.opened
    return before


def _prompts(workspace: Workspace, name: str) -> Iterator[Example]:
    before = _opened_before(workspace, name)
    prompts = replay(workspace, name, lambda it: not it.request.only_steers)
    for number, (opening, index, memories) in enumerate(prompts):
        request, commits = opening.request, memories._replace(history=None)
        seen, has_subject = before[opening.key], len(request.subject.split()) >= MIN_WORDS
        is_scored = has_subject and not opening.opened <= seen
        settings = {
            SESSION: (memories, True),
            FIRST_DAY: (commits if number % 16 else Memories(), number % 4 == 0),
            HISTORY: (memories, has_subject and bool(opening.opened)),
            COMMITS: (commits, is_scored),
            CONTENT: (Memories(), is_scored),
        }
        arguments = parse_arguments(request.subject)
        for setting, (known, is_wanted) in settings.items():
            if is_wanted:
                session = (
                    (request.context, request.seen)
                    if setting in (SESSION, FIRST_DAY)
                    else (None, ())
                )
                found = Candidates(index, arguments, known, 0, *session)
                labelled = _labelled(found, opening.opened, {*seen, *session[1]})
                yield Example(name, setting, *labelled, is_scored, opening.is_delegated)


def _commits(workspace: Workspace, name: str) -> Iterator[Example]:
    for message, changed, index, memories in described_changes(workspace, name):
        found = Candidates(index, parse_arguments(message), memories)
        yield Example(name, COMMIT_MESSAGE, *_labelled(found, changed, ()))


def all_examples(workspace: Workspace) -> list[Example]:
    inputs = (
        inspect.getfile(replay),
        inspect.getfile(described_changes),
        shipped_path(LOOKUP_WEIGHTS),
    )

    def of_one(name: str) -> list[Example]:
        source = _prompts if name in REPLAYED else _commits
        return workspace.cached(f"leads/{name}", lambda: list(source(workspace, name)), inputs)

    return [example for name in (*REPLAYED, *libraries()) for example in of_one(name)]
