"""Reads the history."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from qc.agents.records import Call, Footprint, ModelTurn, Outline, Pair, SubagentTurn
from qc.agents.usage import Usage
from qc.base.errors import InputError
from qc.base.ops import READ
from qc.base.project import project_root
from qc.history.store.database import connect, connect_unchanged, to_bytes, to_folder
from qc.history.store.fulltext import Phrase, matching_pairs, matching_prompts
from qc.history.store.places import relative

# Rows are fetched a page at a time, so that a slow consumer never holds up a miner.
PAGE_ROWS = 400
SEARCH_PAGE_ROWS = 20

_OUTLINE = """pairs.id, session, family, project, time, intent, ops, turns,
    previous_intent, previous_reply, previous_ops"""
_DETAIL = """agent, checkout, root, branch, commit_id, input_tokens, output_tokens, seconds, calls,
    replies,
    (SELECT json_group_array(json_array(time, position, id, json(call)))
     FROM delegated WHERE pair = pairs.id)"""
_FOOTPRINT = """pairs.id, family, time, intent, root, calls,
    (SELECT json_group_array(json(call)) FROM delegated WHERE pair = pairs.id)"""
_JOINED = "pairs JOIN places ON places.id = place JOIN sessions ON sessions.id = session"

Folder = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Counts:
    """Counts what the history holds.

    `prompts` counts all that people typed, and `pairs` those that led to an op.
    """

    pairs: int
    prompts: int
    sessions: int
    projects: int
    oldest: float | None
    newest: float | None


def _paths(stored: list[str] | None, root: str) -> tuple[str, ...]:
    return tuple([inside for path in stored if (inside := relative(path, root))]) if stored else ()


def _call(stored: dict[str, Any], root: str) -> Call:
    field = stored.get
    return Call(
        op=stored["op"],
        effect=field("effect", READ),
        tool=field("tool", ""),
        turn=field("turn", 0),
        command=field("command"),
        description=field("description"),
        folder=relative(stored["folder"], root) if "folder" in stored else "",
        succeeded=field("succeeded"),
        patterns=tuple(field("patterns", ())),
        reads=_paths(field("reads"), root),
        edits=_paths(field("edits"), root),
        refused=field("refused", False),
    )


def _outline_fields(row: sqlite3.Row) -> dict[str, Any]:
    names = ("id", "session", "family", "time", "intent", "turns", "previous_intent")
    fields = {name: row[name] for name in (*names, "previous_reply")}
    previous_ops = tuple(row["previous_ops"].split())
    return fields | {"project": to_folder(row["project"]), "previous_ops": previous_ops}


def _reply(stored: list[Any]) -> ModelTurn:
    context, output, seconds, chores, *details = stored
    if not details:
        return ModelTurn(context, output, seconds, tuple(chores))
    model, written, read, for_an_hour, ended, *rare = details
    usage = Usage(model, context - written - read, written, read, output, for_an_hour)
    compacted, injected = (bool(rare[0]), tuple(rare[1].items())) if rare else (False, ())
    return ModelTurn(context, output, seconds, tuple(chores), usage, ended, compacted, injected)


def _pair(row: sqlite3.Row) -> Pair:
    root = to_folder(row["root"])
    delegated = sorted(json.loads(row[-1]))
    return Pair(
        **_outline_fields(row),
        calls=tuple([_call(call, root) for call in json.loads(row["calls"])]),
        delegated=tuple([_call(call, root) for *_, call in delegated]),
        agent=row["agent"],
        checkout=to_folder(row["checkout"]),
        root=root,
        branch=row["branch"],
        commit=row["commit_id"],
        input_tokens=row["input_tokens"],
        output_tokens=row["output_tokens"],
        seconds=row["seconds"],
        replies=tuple(map(_reply, json.loads(row["replies"]))),
    )


def _files(calls: str, root: str) -> tuple[str, ...]:
    paths = (p for it in json.loads(calls) for p in (*it.get("reads", ()), *it.get("edits", ())))
    return tuple(dict.fromkeys(_paths([*dict.fromkeys(paths)], root)))


def _footprint(row: sqlite3.Row) -> Footprint:
    _, family, time, intent, root, *chains = row
    return Footprint(family, time, intent, *(_files(calls, to_folder(root)) for calls in chains))


def _project_key(project: Folder | None) -> bytes | None:
    return None if project is None else to_bytes(os.fspath(project))


def _conditions(
    project: Folder | None,
    with_calls: bool,
    unprompted: bool,
    since: float | None,
    until: float | None,
    every_turn: bool = False,
) -> tuple[str, dict[str, object]]:
    """Words a choice of pairs as SQL, with its values."""
    conditions = {
        "place IN (SELECT id FROM places WHERE project = :project)": project is not None,
        "ops != ''": with_calls,
        "intent != ''": not unprompted,
        "(intent != '' OR ops != '')": unprompted and not every_turn,
        "time >= :since": since is not None,
        "time < :until": until is not None,
    }
    where = " AND ".join(text for text, applies in conditions.items() if applies) or "1"
    return where, {"project": _project_key(project), "since": since, "until": until}


class History:
    """Reads the mined pairs.

    A `project` is an identity, as `qc.base.project.project_root` gives it.
    """

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    @classmethod
    @contextmanager
    def open(cls) -> Iterator[History]:
        """Opens the history under `QC_HOME`.

        It is empty, and nothing is created, when there is none.
        """
        with connect(create=False) as database:
            yield cls(database)

    @classmethod
    @contextmanager
    def open_unchanged(cls) -> Iterator[History | None]:
        """Opens it without migrating it. That gives None if there is none in the current format."""
        with connect_unchanged() as database:
            yield cls(database) if database else None

    def pair(self, pair_id: str) -> Pair | None:
        return next(map(_pair, self._rows(f"{_OUTLINE}, {_DETAIL}", [pair_id])), None)

    def pairs(
        self,
        project: Folder | None = None,
        *,
        with_calls: bool = True,
        unprompted: bool = False,
        since: float | None = None,
        until: float | None = None,
        newest: int | None = None,
    ) -> Iterator[Pair]:
        """Yields pairs in time order, from `since` up to but not including `until`; the `newest` so
        many.

        `with_calls=False` adds the prompts that led to no op, and `unprompted=True` the work that
        no prompt set off, whose `intent` is empty.
        """
        chosen = self._choose(project, with_calls, unprompted, since, until)
        if newest is not None:
            chosen = chosen[max(len(chosen) - newest, 0) :]
        return map(_pair, self._rows(f"{_OUTLINE}, {_DETAIL}", chosen))

    def work(self, project: Folder | None = None, until: float | None = None) -> Iterator[Pair]:
        """Yields every turn of the main chain, even a mere reply to a notification."""
        chosen = self._choose(project, False, True, None, until, every_turn=True)
        return map(_pair, self._rows(f"{_OUTLINE}, {_DETAIL}", chosen))

    def outlines(self) -> Iterator[Outline]:
        """Yields every prompted pair that has calls, without the cost of reading them."""
        rows = self._rows(_OUTLINE, self._choose(None, with_calls=True))
        return (Outline(**_outline_fields(row), ops=tuple(row["ops"].split())) for row in rows)

    def footprints(self, project: Folder, newest: int) -> Iterator[Footprint]:
        """Yields the files of a project's `newest` pairs that have calls, prompted or not."""
        chosen = self._choose(project, with_calls=True, unprompted=True)
        return map(_footprint, self._rows(_FOOTPRINT, chosen[max(len(chosen) - newest, 0) :]))

    def subagent_turns(self, project: Folder | None = None) -> list[SubagentTurn]:
        """Lists the replies of subagents, in time order."""
        rows = self._database.execute(
            f"""SELECT coalesce(family, session), project, time, {", ".join(Usage._fields)}
            FROM subagent_turns JOIN places ON places.id = place
            LEFT JOIN sessions ON sessions.id = session
            WHERE ?1 IS NULL OR project = ?1 ORDER BY time, subagent_turns.id""",
            (_project_key(project),),
        )
        return [SubagentTurn(row[0], to_folder(row[1]), row[2], Usage(*row[3:])) for row in rows]

    def projects(self) -> list[str]:
        rows = self._database.execute("SELECT project FROM revisions ORDER BY project")
        return [to_folder(project) for (project,) in rows]

    def project_named(self, name: str) -> str:
        """Returns the project that a person means by a folder, which may be gone, or by its last
        part.
        """
        if not name or "\0" in name:
            raise InputError(f"{name!r} is not a project; give its folder or its name")
        projects = self.projects()
        folder = os.path.realpath(os.path.expanduser(name))
        if exact := {name, folder}.intersection(projects):
            return exact.pop()
        namesakes = [project for project in projects if os.path.basename(project) == name]
        if len(namesakes) > 1:
            raise InputError(f"{name!r} could be {' or '.join(namesakes)}; give the whole path")
        if namesakes:
            return namesakes[0]
        # A folder that is not there must not stand for the repository around it.
        return project_root(folder) if os.path.isdir(folder) else folder

    def revision(self, project: Folder | None = None) -> int:
        """Returns a number below 2**63 that changes whenever the project's pairs do; 0 when it has
        none.

        Without a project it stands for the whole history.
        """
        rows = self._database.execute(
            "SELECT revision FROM revisions WHERE ?1 IS NULL OR project = ?1",
            (_project_key(project),),
        )
        return int(sum(revision for (revision,) in rows) % 2**63)

    def counts(self, project: Folder | None = None) -> Counts:
        row = self._database.execute(
            """SELECT count(nullif(ops, '')), count(*), count(DISTINCT session),
                count(DISTINCT project), min(time), max(time)
            FROM pairs JOIN places ON places.id = place
            WHERE intent != '' AND (?1 IS NULL OR project = ?1)""",
            (_project_key(project),),
        )
        return Counts(*row.fetchone())

    def search(
        self,
        phrases: Sequence[Phrase],
        project: Folder | None = None,
        since: float | None = None,
        until: float | None = None,
    ) -> Iterator[Pair]:
        """Yields the pairs whose prompt, commands and files hold every phrase, best first."""
        where, values = _conditions(project, False, True, since, until)
        chosen = matching_pairs(self._database, phrases, where, values)
        return map(_pair, self._rows(f"{_OUTLINE}, {_DETAIL}", chosen, SEARCH_PAGE_ROWS))

    def prompts_with(
        self, phrases: Sequence[Phrase], project: Folder, most: int
    ) -> list[tuple[str, str]]:
        """Lists the id and prompt of the newest pairs whose prompt holds every phrase."""
        where, values = _conditions(project, False, False, None, None)
        return matching_prompts(self._database, phrases, where, values, most) if phrases else []

    def _choose(
        self,
        project: Folder | None,
        with_calls: bool,
        unprompted: bool = False,
        since: float | None = None,
        until: float | None = None,
        every_turn: bool = False,
    ) -> list[str]:
        where, values = _conditions(project, with_calls, unprompted, since, until, every_turn)
        query = f"SELECT id FROM pairs WHERE {where} ORDER BY time, position, id"
        return [pair_id for (pair_id,) in self._database.execute(query, values)]

    def _rows(
        self, columns: str, chosen: list[str], size: int = PAGE_ROWS
    ) -> Iterator[sqlite3.Row]:
        cursor = self._database.cursor()
        cursor.row_factory = sqlite3.Row
        for first in range(0, len(chosen), size):
            page = chosen[first : first + size]
            marks = ", ".join("?" * len(page))
            cursor.execute(f"SELECT {columns} FROM {_JOINED} WHERE pairs.id IN ({marks})", page)
            found = {row["id"]: row for row in cursor.fetchall()}
            yield from (found[pair_id] for pair_id in page if pair_id in found)
