"""Takes libraries' commit messages for prompts, since the logs come from only six applications."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import cache
from itertools import islice
from pathlib import Path

from qc.answers.leads.commits import learn_commits
from qc.answers.leads.memories import Memories
from qc.harness.snapshots import Snapshot
from qc.index.kinds import HEADER
from qc.index.view import Index
from qc.safety.running.git import TIMEOUT_SECONDS
from training.sources import read_rows
from training.sources.git import git
from training.sources.lookups import SEARCHES
from training.workspace import Workspace

_COMMITS_BACK, _MOST_KEPT = 350, 100
_FEWEST_WORDS, _MOST_FILES = 8, 4


@cache
def libraries() -> dict[str, str]:
    """Gives each library's pinned commit."""
    return {row["repo"]: row["commit"] for row in read_rows(SEARCHES)}


def _changes(folder: Path, base: str, index: Index) -> Iterator[tuple[str, set[str]]]:
    options = "--no-merges", "--no-renames", "--reverse", "--name-only", "--format=%x01%B%x02"
    for record in git(folder, "log", *options, f"{base}..HEAD").split("\x01")[1:]:
        text, _, paths = record.partition("\x02")
        message = "\n".join(line for line in text.splitlines() if "-by:" not in line.lower())
        files = (index.find(os.fsencode(path)) for path in paths.splitlines())
        changed = {index.path(it) for it in files if it is not None and index.kind(it) <= HEADER}
        if 0 < len(changed) <= _MOST_FILES and len(message.split()) >= _FEWEST_WORDS:
            yield message, changed


def described_changes(
    workspace: Workspace, name: str
) -> Iterator[tuple[str, set[str], Index, Memories]]:
    """Yields messages with the source files that they changed, and a tree from before them all."""
    source, pin = workspace.repositories, libraries()[name]
    version = f"{pin} {source.clones or source.store}"
    folder = workspace.folder(f"history/{name}", version, lambda at: source.link(name, pin, at))
    base = git(
        folder, "rev-list", "--first-parent", f"--max-count={_COMMITS_BACK}", "HEAD"
    ).split()[-1]
    source.fetch_files(name, [base])
    memories = Memories(commits=learn_commits(str(folder), base, timeout=TIMEOUT_SECONDS))
    with Snapshot.open(str(folder)) as snapshot:
        snapshot.move_to(base)
        index = snapshot.repository.index()
        for message, changed in islice(_changes(folder, base, index), _MOST_KEPT):
            yield message, changed, index, memories
