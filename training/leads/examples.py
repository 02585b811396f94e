"""Replays public logs against their repositories, and keeps each prompt's candidates."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qc.agents.records import Pair
from qc.answers.leads.memories import Memories
from qc.answers.leads.ranking import MAX_LISTED
from qc.answers.leads.signals import FEATURES, Candidates
from qc.answers.question.arguments import parse_arguments
from qc.base.english.context import Context
from qc.harness.replay import PastPrompt, replay
from qc.history.mine import mine
from qc.history.store.reading import History
from training.listwise import Floats

# What qc is given besides the prompt and the tree.
CONTENT, COMMITS, HISTORY, SESSION = SETTINGS = ("content", "+ commits", "+ history", "+ session")
FIRST_DAY = "session without history"
TASKS = Path(__file__).resolve().parents[3] / "shared/leads/tasks.jsonl"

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


def mine_repository(transcripts: Path, tasks: Path, name: str, folder: str) -> list[Pair]:
    """Mines into `QC_HOME`. `tasks` says in which folders the repository's logs were recorded."""
    rows = map(json.loads, tasks.read_text().splitlines())
    remap = {row["cwd"]: folder for row in rows if row["repo"] == name}
    mine(transcripts / "claude" / name.replace("/", "--"), remap=remap)
    with History.open() as history:
        return list(history.pairs(os.path.realpath(folder), with_calls=False, unprompted=True))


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


def collect(transcripts: Path, tasks: Path, name: str, clone: Path) -> list[Example]:
    examples: list[Example] = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QC_HOME"] = os.path.join(scratch, "home")
        pairs = mine_repository(transcripts, tasks, name, os.path.join(scratch, "project"))
        for number, past in enumerate(replay(str(clone), pairs)):
            examples += _examples(name, number, past)
    return examples
