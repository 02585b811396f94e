"""Replays public logs prompt by prompt, each with its session, its tree and its history."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from qc.agents.live_log import Session, read_session
from qc.answers.leads.commits import learn_commits
from qc.answers.leads.memories import Memories
from qc.briefs.request import BriefRequest
from qc.harness.snapshots import Snapshot
from qc.history.memory.builder import TermKeys
from qc.history.memory.training import MAX_PAIRS, learn_memory, turn_of
from qc.index.view import Index
from qc.safety.running.git import TIMEOUT_SECONDS
from training.sources.prompts import RecordedSession, history_of, project_pairs, sessions
from training.workspace import Workspace


class Opening(NamedTuple):
    """Holds a prompt with what the agent then did. `key` is its log and its line there."""

    key: tuple[str, int]
    repository: str
    commit: str
    prompt: str
    session: Session
    opened: frozenset[str]
    is_delegated: bool

    @property
    def request(self) -> BriefRequest:
        return BriefRequest.of(self.prompt, self.session)


def _read(repository: str, recorded: RecordedSession) -> Iterator[Opening]:
    with tempfile.TemporaryDirectory() as scratch:
        log, folder = Path(scratch, recorded.name), recorded.folder
        for prompt in recorded.play(log):
            session = read_session(str(log), folder, folder, prompt.text)
            yield Opening(
                (recorded.name, prompt.line),
                repository,
                recorded.commit,
                prompt.text.replace(f"{folder}/", ""),
                session._replace(parts=dict(session.parts)),  # To be pickled.
                frozenset(prompt.opened),
                prompt.delegated,
            )


def openings(workspace: Workspace, repository: str) -> list[Opening]:
    """Lists a repository's prompts in time order."""
    return workspace.cached(
        f"openings/{repository}",
        lambda: [it for each in sessions(workspace, repository) for it in _read(repository, each)],
    )


def replay(
    workspace: Workspace, repository: str, wanted: Callable[[Opening], object]
) -> Iterator[tuple[Opening, Index, Memories]]:
    """Yields each wanted prompt with the tree that its log began at, and what came before that."""
    keys, earlier, history = TermKeys(), set[str](), history_of(workspace, repository)
    turns = [(pair.session, turn_of(pair, keys)) for pair in project_pairs(workspace, repository)]
    commits = lru_cache(1)(partial(learn_commits, history, timeout=TIMEOUT_SECONDS))
    with Snapshot.open(history) as snapshot:
        for log, own in groupby(openings(workspace, repository), lambda it: it.key[0]):
            if chosen := list(filter(wanted, own)):
                snapshot.move_to(commit := chosen[0].commit)
                known = [turn for session, turn in turns if session in earlier]
                memories = Memories(learn_memory(known[-MAX_PAIRS:]), commits(commit))
                index = snapshot.repository.index()
                yield from ((opening, index, memories) for opening in chosen)
            earlier.add(Path(log).stem)
