"""Puts each past prompt back where it was typed: the tree, and all that qc could have known."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from qc.commands.git import TIMEOUT_SECONDS
from qc.harness.snapshots import Snapshot, Timeline
from qc.history.records import Pair
from qc.leads.commits import learn_commits
from qc.leads.memories import Memories
from qc.leads.memory import Memory
from qc.leads.memory_builder import TermKeys
from qc.leads.memory_training import MAX_PAIRS, learn_memory, turn_of

MIN_WORDS = 5


@dataclass(frozen=True)
class Moment:
    """`root` holds the tree until the next moment is drawn, and `intent` names it as its checkout.

    `seen` is what the session had opened before, in order. Of the tree's files that the prompt led
    to, `opened` were new to the session and `reopened` were not.
    """

    pair: Pair
    intent: str
    root: str
    memories: Memories
    seen: tuple[str, ...]
    opened: tuple[str, ...]
    reopened: tuple[str, ...]

    @property
    def is_scored(self) -> bool:
        return bool(self.opened) and has_a_subject(self.pair)


def has_a_subject(pair: Pair) -> bool:
    """A shorter prompt, such as "yes, do that", says nothing about files."""
    return len(pair.intent.split()) >= MIN_WORDS


def moments(
    repository: str,
    pairs: Sequence[Pair],
    wanted: Callable[[Pair, Sequence[str]], bool],
) -> Iterator[Moment]:
    """Session by session, learning only from what was done before each began.

    `pairs` are all of one project's, in time order. `wanted` is given each prompt with the files
    that were new to its session. Prompts older than the first commit are passed over.
    """
    timeline, keys = Timeline(repository), TermKeys()
    turns = [turn_of(pair, keys) for pair in pairs]
    families: dict[str, tuple[int, list[Pair]]] = {}
    for position, pair in enumerate(pairs):
        families.setdefault(pair.family, (position, []))[1].append(pair)
    commits: dict[str, Memory] = {}
    with Snapshot.open(repository) as snapshot:
        for start, session in families.values():
            seen: dict[str, None] = {}
            history = None
            for pair in session:
                before, files = tuple(seen), pair.files
                new = [file for file in files if file not in seen]
                seen |= dict.fromkeys(new)
                commit = timeline.commit_at(pair.time)
                if not (pair.intent and commit and wanted(pair, new)):
                    continue
                snapshot.move_to(commit)
                history = history or learn_memory(turns[max(start - MAX_PAIRS, 0) : start])
                if commit not in commits:
                    commits = {commit: learn_commits(repository, commit, timeout=TIMEOUT_SECONDS)}
                yield Moment(
                    pair,
                    pair.intent.replace(f"{pair.root or repository}/", f"{snapshot.root}/"),
                    snapshot.root,
                    Memories(history, commits[commit]),
                    before,
                    tuple(file for file in new if file in snapshot),
                    tuple(file for file in files if file in snapshot and file not in new),
                )
