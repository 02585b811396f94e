"""Replays public logs prompt by prompt, each with its session, its tree and its history."""

from __future__ import annotations

import json
import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from qc.agents.live_log import Session, read_session
from qc.answers.leads.commits import learn_commits
from qc.answers.leads.memories import Memories
from qc.briefs.request import BriefRequest
from qc.harness.snapshots import Snapshot
from qc.history.memory.builder import TermKeys
from qc.history.memory.episodes import Memory
from qc.history.memory.training import MAX_PAIRS, learn_memory, turn_of
from qc.index.view import Index
from qc.safety.running.git import TIMEOUT_SECONDS
from training.leads.examples import mine_repository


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


class Corpus(NamedTuple):
    """Says where one repository's logs, list of prompts and clone are, and what is kept of them."""

    name: str
    transcripts: Path
    listing: Path
    clone: str
    cache: Path

    def _memory_path(self, name: str) -> str:
        return str(self.cache / f"{Path(name).stem}.memory")

    def _read_log(self, log: dict[str, object], scratch: str) -> Iterator[Opening]:
        name, folder, commit = (str(log[field]) for field in ("log", "cwd", "commit"))
        prompts = log["prompts"]
        assert isinstance(prompts, list)
        lines, written = (self.transcripts / name).read_bytes().splitlines(True), 0
        live = os.path.join(scratch, Path(name).name)
        with open(live, "ab", buffering=0) as growing:
            for prompt in prompts:
                growing.write(b"".join(lines[written : prompt["line"]]))
                written = prompt["line"]
                session = read_session(live, folder, folder, prompt["text"])
                session = session._replace(parts=dict(session.parts))  # To be pickled.
                text = prompt["text"].replace(f"{folder}/", "")
                opened, delegated = frozenset(prompt["opened"]), prompt["delegated"]
                key = name, written
                yield Opening(key, self.name, commit, text, session, opened, delegated)
        os.unlink(live)

    def _prepare(self) -> list[Opening]:
        logs = map(json.loads, self.listing.read_text().splitlines())
        openings, keys, earlier = list[Opening](), TermKeys(), set[str]()
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["QC_HOME"] = os.path.join(scratch, "home")
            pairs = mine_repository(self.transcripts, self.listing, self.name, f"{scratch}/project")
            turns = [(pair.session, turn_of(pair, keys)) for pair in pairs]
            for log in (log for log in logs if log["repo"] == self.name and log["prompts"]):
                known = [turn for session, turn in turns if session in earlier]
                learn_memory(known[-MAX_PAIRS:]).write(self._memory_path(log["log"]))
                if not os.path.exists(path := self._memory_path(log["commit"])):
                    learn_commits(self.clone, log["commit"], timeout=TIMEOUT_SECONDS).write(path)
                openings += self._read_log(log, scratch)
                earlier.add(Path(log["log"]).stem)
        return openings

    def openings(self) -> list[Opening]:
        """Lists the prompts in time order. The logs are read only once."""
        if not (path := self.cache / f"{self.name.replace('/', '--')}.pickle").exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            path.write_bytes(pickle.dumps(self._prepare()))
        return list(pickle.loads(path.read_bytes()))

    def replay(
        self, wanted: Callable[[Opening], object] = lambda _: True
    ) -> Iterator[tuple[Opening, Index, Memories]]:
        """Yields each wanted prompt while a scratch tree stands at the commit its log began at."""
        openings = self.openings()
        os.environ["QC_HOME"] = str(self.cache / "home")
        with Snapshot.open(self.clone) as snapshot:
            log = ""
            for opening in filter(wanted, openings):
                if opening.key[0] != log:
                    log = opening.key[0]
                    snapshot.move_to(opening.commit)
                    index = snapshot.repository.index()
                    paths = map(self._memory_path, (log, opening.commit))
                    history, commits = map(Memory.read, paths)
                yield opening, index, Memories(history, commits)
