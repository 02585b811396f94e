"""Lays out the public agent logs that `data/logs.tsv` points to, and mines them.

The logs are as their authors published them, with names and addresses. Fit words only on what
`anonymised` returns.
"""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from qc.agents.records import Pair
from qc.base.settings import Settings
from qc.history.miner.run import mine_logs
from qc.history.store.database import connect, writer_lock
from qc.history.store.reading import History
from training.sources import DATA, SourceError
from training.workspace import Workspace, digest, throw_away_home

# A word is shipped only if the logs of so many repositories use it, so that it is nobody's own.
MIN_REPOSITORIES = 3

_ACCOUNT = re.compile(r"/(?:Users|home)/([\w.-]+)")
_PRIVATE = (
    r"\[?REDACTED\w*\]?",  # What the publisher or qc's miner left in place of a secret.
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    r"\b\d{1,3}(?:\.\d{1,3}){3}\b",
)


class Log(NamedTuple):
    """Points to a log. `file` is `AGENT/OWNER--NAME/` and then where its client would keep it.

    A `path` that ends with a slash is a folder of projects, whose names hold an account's. The log
    is the file there that has the same path within its project.
    """

    file: str
    repo: str
    commit: str
    path: str

    @property
    def agent(self) -> str:
        return self.file.partition("/")[0]


@cache
def pinned_logs() -> list[Log]:
    with (DATA / "logs.tsv").open(encoding="utf-8") as table:
        return [Log(**row) for row in csv.DictReader(table, delimiter="\t")]


def _path_of(log: Log, paths: Sequence[str]) -> str:
    if not log.path.endswith("/"):
        return log.path
    ending = "/" + log.file.split("/", 3)[3]
    found = [path for path in paths if path.startswith(log.path) and path.endswith(ending)]
    if len(found) != 1:
        raise SourceError(f"{log.repo} has {len(found)} files like {log.path}*{ending}, not one")
    return found[0]


def laid_out(workspace: Workspace, logs: Sequence[Log]) -> Path:
    """Returns the folder that holds `logs`, which are those of one agent in one repository."""
    top, repository = Path(*Path(logs[0].file).parts[:2]), logs[0].repo

    def fill(folder: Path) -> None:
        for commit in dict.fromkeys(log.commit for log in logs):
            own = [log for log in logs if log.commit == commit]
            listed = workspace.repositories.paths(repository, commit)
            paths = [_path_of(log, listed) for log in own]
            contents = workspace.repositories.read(repository, commit, paths)
            for log, content in zip(own, contents, strict=True):
                target = folder / Path(log.file).relative_to(top)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content)

    return workspace.folder(f"logs/{top}", digest(repr(logs).encode()), fill)


def folder_of(workspace: Workspace, agent: str, repository: str) -> Path:
    return laid_out(
        workspace, [it for it in pinned_logs() if (it.agent, it.repo) == (agent, repository)]
    )


def mine_folder(folder: Path, moves: Mapping[str, str] | None = None) -> list[Pair]:
    """Returns all the work in a folder of logs, in time order. Unlike `qc.mine`, it fits nothing.

    `moves` gives new names to the folders that the work was done in.
    """
    with throw_away_home(), writer_lock(), connect(create=True) as database:
        mine_logs(database, [str(folder)], Settings(), list((moves or {}).items()))
        return list(History(database).pairs(with_calls=False, unprompted=True))


def mined(workspace: Workspace, *agents: str) -> dict[str, list[Pair]]:
    """Returns the work in the logs of `agents`, or of all of them, by repository."""

    def mine_once(agent: str, repository: str) -> list[Pair]:
        name = f"pairs/{agent}/{repository}"
        return workspace.cached(name, lambda: mine_folder(folder_of(workspace, agent, repository)))

    found: dict[str, list[Pair]] = {}
    for agent, repository in dict.fromkeys((log.agent, log.repo) for log in pinned_logs()):
        if not agents or agent in agents:
            found.setdefault(repository, []).extend(mine_once(agent, repository))
    return found


def in_time_order(by_repository: Mapping[str, Iterable[Pair]]) -> list[Pair]:
    pairs = (pair for own in by_repository.values() for pair in own)
    return sorted(pairs, key=lambda pair: pair.time)


def prompted_work(pairs: Iterable[Pair]) -> list[Pair]:
    """Keeps the prompts that a person typed and that led to a tool call."""
    return [pair for pair in pairs if pair.intent and pair.calls]


def anonymised(pairs: Sequence[Pair]) -> list[Pair]:
    """Takes the authors' account names, and e-mail and IP addresses, out of what was said."""
    accounts = {name for pair in pairs for name in _ACCOUNT.findall(pair.root)}
    names = (rf"\b{re.escape(name)}\b" for name in sorted(accounts, key=len, reverse=True))
    private = re.compile("|".join((*_PRIVATE, *(f"(?i:{name})" for name in names))))
    return [
        replace(
            pair,
            intent=private.sub("", pair.intent),
            previous_intent=private.sub("", pair.previous_intent),
            previous_reply=private.sub("", pair.previous_reply),
        )
        for pair in pairs
    ]
