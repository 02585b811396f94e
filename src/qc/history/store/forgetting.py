"""Removes pairs for good, and remembers just enough to refuse them when a log offers them again.

A session stays forgotten however it goes on. A project, or everything, is forgotten up to the
present: later work is mined, unless the `exclude` or `record` setting says otherwise.
"""

from __future__ import annotations

import math
import sqlite3
import time
from collections.abc import Collection

from qc.history.store import fulltext
from qc.history.store.database import (
    digest,
    mark_unswept,
    revise,
    sweep,
    to_bytes,
    to_folder,
    transaction,
)

RECORD, SESSION, PROJECT, EVERYTHING = "record", "session", "project", "everything"


class Forgotten:
    """Says what must not be stored again."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._any = bool(database.execute("SELECT 1 FROM forgotten LIMIT 1").fetchone())

    def covers(self, kind: str, name: str, when: float = 0.0) -> bool:
        query = "SELECT 1 FROM forgotten WHERE key = ? AND until >= ?"
        return self._any and bool(
            self._database.execute(query, (digest(kind, name), when)).fetchone()
        )


def _remember(database: sqlite3.Connection, kind: str, name: str, until: float = math.inf) -> None:
    database.execute(
        "INSERT INTO forgotten VALUES (?1, ?2) "
        "ON CONFLICT (key) DO UPDATE SET until = max(until, ?2)",
        (digest(kind, name), until),
    )


def remove_pairs(database: sqlite3.Connection, ids: Collection[str]) -> set[bytes]:
    """Removes pairs, within a transaction. Returns the projects that changed."""
    database.execute("CREATE TEMP TABLE IF NOT EXISTS doomed (id TEXT PRIMARY KEY)")
    database.execute("DELETE FROM doomed")
    database.executemany("INSERT OR IGNORE INTO doomed VALUES (?)", [(each,) for each in ids])
    changed = database.execute(
        """SELECT DISTINCT project FROM pairs JOIN places ON places.id = place
        WHERE pairs.id IN doomed OR previous_id IN doomed"""
    ).fetchall()
    for pair_id in ids:
        _remember(database, RECORD, pair_id)
    _remove_delegated(database, "pair IN doomed")
    if database.execute("DELETE FROM pairs WHERE id IN doomed").rowcount:
        mark_unswept(database)
    database.execute(
        """UPDATE pairs SET previous_id = NULL, previous_intent = '', previous_reply = '',
        previous_ops = '' WHERE previous_id IN doomed"""
    )
    return {project for (project,) in changed}


def _remove_delegated(database: sqlite3.Connection, where: str, *values: object) -> None:
    for table in ("delegated", "subagent_turns"):
        for (row_id,) in database.execute(f"SELECT id FROM {table} WHERE {where}", values):
            _remember(database, RECORD, row_id)
        database.execute(f"DELETE FROM {table} WHERE {where}", values)


def _column(database: sqlite3.Connection, query: str, *values: object) -> list[str]:
    return [value for (value,) in database.execute(query, values)]


def sessions_starting(database: sqlite3.Connection, prefix: str) -> list[str]:
    query = "SELECT DISTINCT session FROM sightings WHERE substr(session, 1, length(?1)) = ?1"
    return sorted(_column(database, query, prefix))


def prompts_of_session(database: sqlite3.Connection, session: str) -> int:
    query = """SELECT count(*) FROM sightings JOIN pairs ON pairs.id = pair
        WHERE sightings.session = ? AND intent != ''"""
    return int(database.execute(query, (session,)).fetchone()[0])


def checkouts_of(database: sqlite3.Connection, project: str) -> list[str]:
    query = "SELECT DISTINCT checkout FROM places WHERE project = ?"
    return [to_folder(checkout) for (checkout,) in database.execute(query, (to_bytes(project),))]


def _forget_session(database: sqlite3.Connection, session: str) -> set[bytes]:
    _remember(database, SESSION, session)
    ids = _column(database, "SELECT pair FROM sightings WHERE session = ?", session)
    _remove_delegated(database, "session = ?", session)
    return remove_pairs(database, ids)


def _forget_project(database: sqlite3.Connection, project: str) -> set[bytes]:
    _remember(database, PROJECT, project, time.time())
    there = "place IN (SELECT id FROM places WHERE project = ?)"
    # Subagents may have worked there for a pair of another project.
    elsewhere = database.execute(
        f"""SELECT DISTINCT project FROM pairs JOIN places ON places.id = place
        WHERE pairs.id IN (SELECT pair FROM delegated WHERE {there})""",
        (to_bytes(project),),
    ).fetchall()
    _remove_delegated(database, there, to_bytes(project))
    ids = _column(database, f"SELECT id FROM pairs WHERE {there}", to_bytes(project))
    return remove_pairs(database, ids) | {other for (other,) in elsewhere}


def _forget_everything(database: sqlite3.Connection) -> set[bytes]:
    _remember(database, EVERYTHING, "", time.time())
    _remove_delegated(database, "1")
    database.execute("DELETE FROM moves")
    return remove_pairs(database, _column(database, "SELECT id FROM pairs"))


def forget(database: sqlite3.Connection, kind: str, name: str = "") -> None:
    """Forgets a `SESSION`, a `PROJECT` or `EVERYTHING`, leaving none of its text in the file."""
    with transaction(database):
        if kind == SESSION:
            changed = _forget_session(database, name)
        elif kind == PROJECT:
            changed = _forget_project(database, name)
        else:
            changed = _forget_everything(database)
        revise(database, changed)
        fulltext.catch_up(database)
        database.execute(
            """DELETE FROM places WHERE id NOT IN (SELECT place FROM pairs
            UNION SELECT place FROM delegated UNION SELECT place FROM subagent_turns)"""
        )
        database.execute(
            """DELETE FROM sessions WHERE family NOT IN
            (SELECT family FROM sessions WHERE id IN (SELECT session FROM sightings))"""
        )
        mark_unswept(database)
    sweep(database)
