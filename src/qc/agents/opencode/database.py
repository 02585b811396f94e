"""Presents each session in OpenCode's database as a log of JSON lines.

Version 1 writes the tables `session`, `message` and `part`, and version 2 writes `session_v2`,
`session_message` and `session_part` to the same file. No other table is read, since some hold
credentials. Version 2 copies the older messages under their ids, with small changes to their text.
Where both are there the original is used, so that its pair keeps its id. Every failure is an
`OSError`.
"""

from __future__ import annotations

import heapq
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from operator import itemgetter
from pathlib import Path

from qc.agents.fields import as_time

_V1, _V2 = "session", "session_v2"
_TYPICAL_ROW_BYTES = 2000
# Rows are updated in place, and the session's time does not always follow. The file can hold
# gigabytes, so only an index and a session's latest rows are looked at.
_STATE = """SELECT id, time_updated,
    (SELECT count(*) FROM {rows} WHERE session_id = {sessions}.id),
    (SELECT total(time_updated) FROM (SELECT time_updated FROM {rows}
        WHERE session_id = {sessions}.id ORDER BY {order} DESC LIMIT 32))
    FROM {sessions}"""
_STATES = {
    _V1: _STATE.format(sessions=_V1, rows="part", order="rowid"),
    _V2: _STATE.format(sessions=_V2, rows="session_message", order="seq"),
}

_Message = tuple[float, bytes]  # Its time, and its line.


def is_named_so(name: str) -> bool:
    return name.startswith("opencode") and name.endswith(".db")


@contextmanager
def _opened(path: str) -> Iterator[sqlite3.Connection]:
    # Without a write-ahead log nobody has it open, and a mere reader would leave one behind.
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{Path(path).as_uri()}?{mode}", uri=True)) as database:
            database.text_factory = lambda raw: raw.decode("utf-8", "replace")
            database.execute("BEGIN")
            yield database
    except sqlite3.Error as error:
        raise OSError(f"cannot read {path}: {error}") from error


def _has_table(database: sqlite3.Connection, name: str) -> bool:
    return any(database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)))


def _session_tables(database: sqlite3.Connection) -> list[str]:
    if not (tables := [table for table in (_V1, _V2) if _has_table(database, table)]):
        raise sqlite3.DatabaseError("it has no table of sessions")
    return tables


def sessions(path: str) -> list[tuple[str, int, str]]:
    """Lists each session's id, its rough size, and a state that changes when it does."""
    found: dict[str, tuple[str, int, str]] = {}
    with _opened(path) as database:
        for table in _session_tables(database):
            for session, updated, rows, latest in database.execute(_STATES[table]):
                name, size, state = found.get(str(session), (str(session), 0, ""))
                size = max(size, rows * _TYPICAL_ROW_BYTES)
                found[name] = name, size, f"{state} {updated} {rows} {latest}".lstrip()
    return [*found.values()]


def _line(table: str, data: object = None, **columns: object) -> bytes:
    start = json.dumps({"opencode": table, **columns}, default=str).removesuffix("}")
    return f'{start}, "data": {data or "{}"}}}\n'.encode()


def _with_parts(message: object, rows: Iterable[tuple[object]]) -> str:
    return f'{{"message": {message}, "parts": [{",".join(str(part) for (part,) in rows)}]}}'


def _v1_messages(database: sqlite3.Connection, session: str) -> Iterator[_Message]:
    query = "SELECT id, time_created, data FROM message WHERE session_id = ? ORDER BY 2, 1"
    for message, time, data in database.execute(query, (session,)):
        query = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
        whole = _with_parts(data, database.execute(query, (message,)))
        yield as_time(time) or 0, _line("message", whole, id=message, time=time)


def _v2_messages(database: sqlite3.Connection, session: str, has_v1: bool) -> Iterator[_Message]:
    not_copied = "AND id NOT IN (SELECT id FROM message WHERE session_id = ?1)" * has_v1
    query = f"""SELECT id, type, time_created, data FROM session_message
        WHERE session_id = ?1 {not_copied} ORDER BY seq"""
    has_parts = _has_table(database, "session_part")
    for message, kind, time, data in database.execute(query, (session,)):
        # A reply's parts lie apart from it until it is complete, and for good after a crash.
        query = "SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal"
        whole = _with_parts(data, database.execute(query, (message,)) if has_parts else ())
        yield as_time(time) or 0, _line("session_message", whole, id=message, type=kind, time=time)


def session_lines(path: str, session: str) -> Iterator[bytes]:
    """Yields the session's row, then each of its messages in order."""
    with _opened(path) as database:
        query = "SELECT parent_id, directory, time_created FROM {} WHERE id = ?"
        rows = {
            table: row
            for table in _session_tables(database)
            for row in database.execute(query.format(table), (session,))
        }
        for parent, folder, time in [*rows.values()][:1]:
            yield _line("session", id=session, parent=parent, folder=folder, time=time)
        older = _v1_messages(database, session) if _V1 in rows else ()
        newer = _v2_messages(database, session, _V1 in rows) if _V2 in rows else ()
        yield from map(itemgetter(1), heapq.merge(older, newer, key=itemgetter(0)))
