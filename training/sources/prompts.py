"""Reads real prompts from the logs of the repositories whose past is replayed.

`data/prompts.jsonl` has a row for each log, in time order: the commit that it began at, estimated
from its time, and each prompt's line with mechanical labels. The words come from the log.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from qc.agents.claude.typed import slash_command
from qc.agents.records import Pair
from qc.harness.snapshots import Timeline
from training.sources import DATA, PINS, Row, SourceError, read_rows
from training.sources.logs import folder_of, mine_folder
from training.workspace import Workspace

# By repository, the commit whose history is replayed.
REPLAYED: dict[str, str] = PINS["replayed"]

_AGENT = "claude"
_PROJECT = "/replayed/project"


class Prompt(NamedTuple):
    """Holds a prompt or a slash command, with what the agent then did.

    `line` counts the log's lines before it. `git` lists the views that the first turn asked for,
    with "other" for anything else, and `fits` says that their output would fit in a brief. `opened`
    are the files read or edited before the next prompt, unless the work was `delegated`.
    """

    line: int
    text: str
    git: Sequence[str] = ()
    fits: bool = True
    opened: Sequence[str] = ()
    delegated: bool = False


@dataclass(frozen=True)
class RecordedSession:
    """Holds a log's lines and prompts. It was recorded in `folder`, which stood at `commit`."""

    name: str
    commit: str
    folder: str
    lines: list[bytes]
    prompts: list[Prompt]

    @classmethod
    def read(cls, log: Path, row: Row) -> RecordedSession:
        lines = log.read_bytes().splitlines(keepends=True)
        prompts = [Prompt(text=_typed_at(log, lines, it["line"]), **it) for it in row["prompts"]]
        return cls(log.name, row["commit"], _first_folder(log), lines, prompts)

    def moved_to(self, tree: Path) -> RecordedSession:
        """Returns the session as if it had been recorded in `tree`."""
        lines = [line.replace(self.folder.encode(), bytes(tree)) for line in self.lines]
        prompts = [it._replace(text=it.text.replace(self.folder, str(tree))) for it in self.prompts]
        return RecordedSession(self.name, self.commit, str(tree), lines, prompts)

    def play(self, log: Path) -> Iterator[Prompt]:
        """Writes the log as its client did, and yields each prompt just before it is logged."""
        written = 0
        with log.open("wb", buffering=0) as growing:
            for prompt in self.prompts:
                growing.write(b"".join(self.lines[written : prompt.line]))
                written = prompt.line
                yield prompt
            growing.write(b"".join(self.lines[written:]))


def _typed_at(log: Path, lines: Sequence[bytes], line: int) -> str:
    match json.loads(lines[line]) if line < len(lines) else None:
        case {"type": "user", "message": {"content": str(text)}}:
            pass
        case {"type": "user", "message": {"content": list(blocks)}}:
            text = "\n".join(block["text"] for block in blocks if block["type"] == "text")
        case _:
            raise SourceError(f"{log} has no prompt on line {line + 1}")
    return slash_command(text) or text.strip()


def _first_folder(log: Path) -> str:
    with log.open("rb") as lines:
        for line in lines:
            if b'"cwd"' in line and (folder := json.loads(line).get("cwd")):
                return str(folder).partition("/.worktrees/")[0]
    raise SourceError(f"{log} does not say in which folder it was recorded")


@cache
def _rows() -> list[Row]:
    return read_rows(DATA / "prompts.jsonl")


def _logs(workspace: Workspace, repository: str) -> Iterator[tuple[Path, Row]]:
    files = {log.name: log for log in folder_of(workspace, _AGENT, repository).rglob("*.jsonl")}
    return ((files[row["log"]], row) for row in _rows() if row["repo"] == repository)


def sessions(workspace: Workspace, repository: str) -> Iterator[RecordedSession]:
    """Yields a repository's sessions in the order in which they began."""
    return (RecordedSession.read(log, row) for log, row in _logs(workspace, repository))


def session_named(workspace: Workspace, repository: str, name: str) -> RecordedSession:
    found = (it for it in _logs(workspace, repository) if it[0].name == name)
    return RecordedSession.read(*next(found))


def project_pairs(workspace: Workspace, repository: str) -> list[Pair]:
    """Returns the work in a repository's sessions as one project's, whichever clone it was in."""

    def mine() -> list[Pair]:
        moves = {_first_folder(log): _PROJECT for log, _ in _logs(workspace, repository)}
        pairs = mine_folder(folder_of(workspace, _AGENT, repository), moves)
        return [pair for pair in pairs if pair.project == _PROJECT]

    return workspace.cached(f"project/{repository}", mine)


def history_of(workspace: Workspace, repository: str, pairs: Sequence[Pair] = ()) -> str:
    """Returns a git repository from which the past can be read.

    It has the files of each commit that a session began at, and that one of `pairs` was typed at.
    """
    source, pin = workspace.repositories, REPLAYED[repository]
    version = f"{pin} {source.clones or source.store}"
    folder = workspace.folder(
        f"history/{repository}", version, lambda at: source.link(repository, pin, at)
    )
    timeline = Timeline(str(folder))
    commits = {row["commit"] for row in _rows() if row["repo"] == repository}
    commits.update(filter(None, (timeline.commit_at(pair.time) for pair in pairs)))
    source.fetch_files(repository, commits)
    return str(folder)
