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

from qc.harness.moments import Moment, moments
from qc.history.records import Pair
from qc.history.store import History
from qc.index.store import IndexStore
from qc.index.view import Index
from qc.intent.arguments import parse_arguments
from qc.intent.context import Context
from qc.leads.memories import Memories
from qc.leads.ranking import MAX_LISTED
from qc.leads.signals import FEATURES, Candidates
from qc.mining import mine
from training.listwise import Floats

# What qc is given besides the prompt and the tree.
CONTENT, COMMITS, HISTORY, SESSION = SETTINGS = ("content", "+ commits", "+ history", "+ session")
FIRST_DAY = "session without history"
TASKS = Path(__file__).resolve().parents[3] / "shared/leads/tasks.jsonl"

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Example:
    """A row for each candidate. `opened` are new to the session, and `touched` are all in use."""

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


def _examples(name: str, number: int, moment: Moment, index: Index) -> Iterator[Example]:
    pair, arguments = moment.pair, parse_arguments(moment.intent)
    delegated = (path for call in pair.delegated for path in (*call.reads, *call.edits))
    touched = {*pair.files, *delegated}
    pasts = {SESSION: moment.memories}
    if moment.opened or moment.reopened:
        pasts[HISTORY] = moment.memories
    if moment.opened:
        pasts |= {COMMITS: moment.memories.replace(history=None), CONTENT: Memories()}
    if number % 4 == 0:
        pasts[FIRST_DAY] = moment.memories.replace(history=None) if number % 16 else Memories()
    context = Context(pair.previous_intent, pair.previous_reply)
    for setting, memories in pasts.items():
        session = (context, moment.seen) if setting in (SESSION, FIRST_DAY) else (None, ())
        found = Candidates(index, arguments, memories, 2 * MAX_LISTED + len(moment.seen), *session)
        paths = list(map(os.fsdecode, found.paths))
        seen, opened, used = (
            np.array([path in chosen for path in paths], bool)
            for chosen in (moment.seen, moment.opened, touched)
        )
        rows = np.array(found.evidence().rows, np.float32).reshape(-1, len(FEATURES))
        yield Example(name, setting, moment.is_scored, rows, ~seen, opened, used)


def collect(transcripts: Path, tasks: Path, name: str, clone: Path) -> list[Example]:
    examples: list[Example] = []
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QC_HOME"] = os.path.join(scratch, "home")
        pairs = mine_repository(transcripts, tasks, name, os.path.join(scratch, "project"))
        store = None
        for number, moment in enumerate(moments(str(clone), pairs, lambda *_: True)):
            store = store or IndexStore(moment.root)
            examples += _examples(name, number, moment, store.current())
    return examples
