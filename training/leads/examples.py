"""Replays public logs against their repositories, and keeps each prompt's candidates."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from qc.answers.leads.memories import Memories
from qc.answers.leads.ranking import MAX_LISTED
from qc.answers.leads.signals import FEATURES, Candidates
from qc.answers.question.arguments import parse_arguments
from qc.base.english.context import Context
from qc.harness.replay import PastPrompt, replay
from training.listwise import Floats
from training.sources.prompts import REPLAYED, history_of, project_pairs
from training.workspace import Workspace

# What qc is given besides the prompt and the tree.
CONTENT, COMMITS, HISTORY, SESSION = SETTINGS = ("content", "+ commits", "+ history", "+ session")
FIRST_DAY = "session without history"

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Example:
    """Holds a row for each candidate.

    `opened` are new to the session, and `touched` are all in use.
    """

    repository: str
    setting: str
    is_scored: bool
    rows: Floats
    unseen: Flags
    opened: Flags
    touched: Flags


def _examples(name: str, number: int, past: PastPrompt) -> Iterator[Example]:
    pair, arguments, index = past.pair, parse_arguments(past.intent), past.repository.index()
    delegated = (path for call in pair.delegated for path in (*call.reads, *call.edits))
    touched = {*pair.files, *delegated}
    known = {SESSION: past.memories}
    if past.opened or past.reopened:
        known[HISTORY] = past.memories
    if past.opened:
        known |= {COMMITS: past.memories._replace(history=None), CONTENT: Memories()}
    if number % 4 == 0:
        known[FIRST_DAY] = past.memories._replace(history=None) if number % 16 else Memories()
    context = Context(pair.previous_intent, pair.previous_reply)
    for setting, memories in known.items():
        session = (context, past.seen) if setting in (SESSION, FIRST_DAY) else (None, ())
        found = Candidates(index, arguments, memories, 2 * MAX_LISTED + len(past.seen), *session)
        paths = list(map(os.fsdecode, found.paths))
        seen, opened, used = (
            np.array([path in chosen for path in paths], bool)
            for chosen in (past.seen, past.opened, touched)
        )
        rows = np.array(found.evidence().rows, np.float32).reshape(-1, len(FEATURES))
        yield Example(name, setting, past.is_scored, rows, ~seen, opened, used)


def _replay(workspace: Workspace, name: str) -> list[Example]:
    pairs = project_pairs(workspace, name)
    prompts = enumerate(replay(history_of(workspace, name, pairs), pairs))
    return [example for number, past in prompts for example in _examples(name, number, past)]


def all_examples(workspace: Workspace) -> list[Example]:
    def of_one(name: str) -> list[Example]:
        return workspace.cached(f"leads/{name}", lambda: _replay(workspace, name))

    return [example for name in REPLAYED for example in of_one(name)]
